"""The steps inside which a better answer to a goal could hide."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.choosing.search import Best, best_among, contenders, cut_losses
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.totals import after_review
from metrics_core.decisions.alternatives import good_range
from metrics_core.decisions.decision import Decision
from metrics_core.engines.step_bounds import Reach, Span
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE, Requirement
from metrics_core.rules.rule import Rule


def check_goal(goal: Goal) -> None:
    """Refuse the goals whose answer cannot be bounded from a step's totals."""
    has_limit = goal.requirements or goal.review_limit is not None
    refuse_conflicts(
        {
            Feature.SUMMARY: True,
            Feature.GUARANTEE: goal.confidence is not None,
            Feature.LIMITED_BAND: goal.has_band and has_limit,
        }
    )


def hiding_places(reach: Reach, goal: Goal) -> Bools:
    """Where a hidden cut could change the decision, or the alternatives shown beside it."""
    if goal.has_band:
        return _for_band(reach, goal)
    best, wanted = _for_best(reach, goal)
    if best is None:
        others = _nearest_misses(goal)
    else:
        others = _shortlist_goals(best.cut)
        wanted |= _for_good_range(reach, goal, best.cut)
    for other in others:
        wanted |= _for_best(reach, other)[1]
    return wanted


def _for_best(reach: Reach, goal: Goal) -> tuple[Best | None, Bools]:
    """The best counted cut, and the steps that may beat it or matter to the rule for ties."""
    assert goal.objective is not None
    cuts = contenders(reach.sweep, goal)
    loss = cut_losses(goal, cuts)
    best = best_among(cuts, loss)
    span = reach.span(goal.objective.metric, goal)
    floor = -span.most if goal.objective.maximize else span.least
    possible = reach.meets(goal)[0] & ~np.isnan(floor)
    if best is None:
        return None, possible

    least = loss.min()
    slack = TOLERANCE * abs(least)
    start, end = reach.cuts[:-1], reach.cuts[1:]
    is_before, is_level = end.rank <= best.cut.rank, start.negatives == best.cut.negatives
    # A tie may fill most of the rows, so it is followed only where it could change the answer:
    # to fewer false alarms, to more catches at the same, or to the news that there is a tie.
    catches_more = (end.positives > best.cut.positives) & (is_level | (not best.tied))
    matters = np.where(is_before, ~is_level, catches_more)
    return best, possible & ((floor < least - slack) | ((floor <= least + slack) & matters))


def _for_good_range(reach: Reach, goal: Goal, best: Cuts) -> Bools:
    """The step beyond each end of the range, and those within it that may break it."""
    assert goal.objective is not None
    wanted = np.zeros(len(reach.steps), np.bool_)
    rule = Rule.on(reach.sweep.about, best.threshold())
    found = good_range(Decision(reach.sweep, goal, rule, rule))
    if found is None:
        return wanted
    ends = reach.sweep.cuts_at([found.strict, found.loose])
    first, last = (int(np.searchsorted(reach.cuts.rank, rank)) for rank in ends.rank)
    dearest = cut_losses(goal, reach.cuts[first : last + 1]).max()
    may_exceed = reach.span(goal.objective.metric, goal).most > dearest + TOLERANCE * abs(dearest)
    wanted[first:last] = (may_exceed | ~reach.meets(goal)[1])[first:last]
    wanted[max(first - 1, 0) : first] = wanted[last : last + 1] = True
    return wanted


def _shortlist_goals(best: Cuts) -> list[Goal]:
    """The cautious and the aggressive option, as goals."""
    counts = best.counts
    return [
        Goal(maximize="recall", require=[f"false_alarms<={counts.fp / 2!r}"]),
        Goal(minimize="flagged", require=[f"missed<={counts.fn / 2!r}"]),
    ]


def _nearest_misses(goal: Goal) -> list[Goal]:
    """For a goal that cannot be met: each required metric at its best, alone and with the rest."""

    def pursuing(wanted: Requirement, others: Iterable[Requirement]) -> Goal:
        name, is_floor = wanted.metric.name, wanted.operator == ">="
        return replace(
            goal,
            maximize=name if is_floor else None,
            minimize=None if is_floor else name,
            require=[str(other) for other in others if other is not wanted],
            capacity=None,
        )

    return [pursuing(r, others) for r in goal.requirements for others in ((), goal.requirements)]


def _for_band(reach: Reach, goal: Goal) -> Bools:
    """A band's cost is a part for each threshold, so each is bounded with the other at its best."""
    if goal.costs is None:
        return np.zeros(len(reach.steps), np.bool_)
    cuts, sweep, review = reach.cuts, reach.sweep, Cost(goal.costs.review)

    def cost(reviewed: Cuts, acted: Cuts) -> Floats:
        return np.asarray(goal.outcome(after_review(reviewed.totals, acted.totals)).planned.cost)

    nothing, everything = cuts[np.zeros(len(cuts), np.int64)], cuts[np.full(len(cuts), -1)]
    reviewing = cost(cuts, nothing)
    acting = cost(everything, cuts) - cost(sweep.everything, sweep.nothing)
    travels = (
        reach.travel(goal, goal.costs.gain_per_catch - review, review),
        reach.travel(goal, review, goal.costs.loss_per_false_alarm - review),
    )
    review_floor, act_floor = (
        np.where(reach.steps.unresolved, Span.of_sum(part, travel).least, _lesser_end(part))
        for part, travel in zip((reviewing, acting), travels, strict=True)
    )
    totals = reviewing + np.minimum.accumulate(acting)
    least = totals.min()
    slack = TOLERANCE * max(np.abs(reviewing).max(), np.abs(acting).max())
    # Of tied bands, the one that reviews from the strictest cut and then acts from the loosest.
    chosen = int(np.argmax(totals <= least + slack))
    acts = np.flatnonzero(acting[: chosen + 1] <= acting[: chosen + 1].min() + slack)[-1]
    step = np.arange(len(reach.steps))

    def may_win(floor: Floats, ties_matter: Numbers) -> Bools:
        return np.asarray((floor < least - slack) | ((floor <= least + slack) & ties_matter))

    to_review = review_floor + np.minimum.accumulate(act_floor)
    to_act = act_floor + np.minimum.accumulate(review_floor[::-1])[::-1]
    return may_win(to_review, step < chosen) | may_win(to_act, (step >= acts) & (step < chosen))


def _lesser_end(at_cuts: Floats) -> Floats:
    return np.minimum(at_cuts[:-1], at_cuts[1:])
