"""Branch and bound: which steps must be split, because their bounds allow a better answer."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.choosing.search import Best, best_among, contenders, cut_losses
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.totals import after_review
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.good_range import LikelihoodRatioTest, good_range
from metrics_core.engines.step_bounds import Limits, StepBounds
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE, Requirement
from metrics_core.provenance.about import About
from metrics_core.rules.rule import Rule

# A step at an end of the good range may hold this share of the rows in the range.
_RANGE_RESOLUTION = 0.02


def check_goal(goal: Goal, about: About) -> None:
    """Refuse the goals whose answer cannot be bounded from a step's totals."""
    has_limit = goal.requirements or goal.review_limit is not None
    refuse_conflicts(
        {
            Feature.SUMMARY: True,
            Feature.GUARANTEE: goal.confidence is not None,
            Feature.LIMITED_BAND: goal.has_band and has_limit,
            Feature.LIMITED_SEGMENTS: goal.per_segment and has_limit,
            Feature.ALERT_LOG: about.alert_log,
        }
    )


def steps_to_split(bounds: StepBounds, goal: Goal) -> Bools:
    """The steps in which a cut could change the decision, or the alternatives shown beside it."""
    if goal.has_band:
        return _for_band(bounds, goal)
    best, wanted = _for_best(bounds, goal)
    if best is None:
        others = _unmet_goal_alternatives(goal)
    elif not bounds.sweep.about.has_labels:
        others = []
    else:
        others = _shortlist_goals(best.cut)
        wanted |= _for_good_range(bounds, goal, best.cut)
    for other in others:
        wanted |= _for_best(bounds, other)[1]
    return wanted


def _for_best(bounds: StepBounds, goal: Goal) -> tuple[Best | None, Bools]:
    """The incumbent (the best cut counted so far), and the steps that its loss cannot prune."""
    cuts = contenders(bounds.sweep, goal)
    loss = cut_losses(goal, cuts)
    best = best_among(cuts, loss)
    lower_bound = _least_loss(bounds, goal)
    possible = bounds.meets(goal)[0] & ~np.isnan(lower_bound)
    if best is None:
        return None, possible

    least = loss.min()
    tolerance = TOLERANCE * abs(least)
    start, end = bounds.cuts[:-1], bounds.cuts[1:]
    is_before, same_alarms = end.rank <= best.cut.rank, start.negatives == best.cut.negatives
    # Most steps may tie with the incumbent, so one is split only if a tie there would change the
    # result: it has fewer false alarms, or as many and more catches, or no tie is known yet.
    catches_more = (end.positives > best.cut.positives) & (same_alarms | (not best.tied))
    matters = np.where(is_before, ~same_alarms, catches_more)
    return best, possible & (
        (lower_bound < least - tolerance) | ((lower_bound <= least + tolerance) & matters)
    )


def _least_loss(bounds: StepBounds, goal: Goal) -> Floats:
    assert goal.objective is not None
    metric = goal.objective.metric
    if metric.name == "recall" and not bounds.sweep.about.has_labels:
        # As in `objective_loss`, more alerts stand in for more catches.
        metric = METRICS["flagged"]
    limits = bounds.limits(metric, goal)
    return np.asarray(-limits.most if goal.objective.maximize else limits.least)


def _for_good_range(bounds: StepBounds, goal: Goal, best: Cuts) -> Bools:
    """The steps that may widen the good range by much, and those in it that may interrupt it."""
    rule = Rule.on(bounds.sweep.about, best.threshold())
    found = good_range(Decision(bounds.sweep, goal, rule, rule))
    if found is None:
        return np.zeros(len(bounds.steps), np.bool_)
    ends = bounds.sweep.cuts_at([found.strict, found.loose])
    first, last = (int(np.searchsorted(bounds.cuts.rank, rank)) for rank in ends.rank)
    before = bounds.steps.rows_before
    # Each step at its best, and at the edge where the most rows lie between it and the best cut.
    step, (possible, certain) = np.arange(len(bounds.steps)), bounds.meets(goal)
    far_edges = bounds.cuts[step + (step >= last)]
    wanted = possible & LikelihoodRatioTest.to(best, goal).is_close(
        far_edges, _least_loss(bounds, goal)
    )
    wanted &= np.diff(before) > _RANGE_RESOLUTION * (before[last] - before[first])
    wanted[first:last] = ~certain[first:last]
    return wanted


def _shortlist_goals(best: Cuts) -> list[Goal]:
    """The cautious and the aggressive option, as goals."""
    counts = best.counts
    return [
        Goal(maximize="recall", require=[f"false_alarms<={counts.fp / 2!r}"]),
        Goal(minimize="flagged", require=[f"missed<={counts.fn / 2!r}"]),
    ]


def _unmet_goal_alternatives(goal: Goal) -> list[Goal]:
    """For a goal that cannot be met: each required metric at its best, alone and with the rest."""

    def optimising(wanted: Requirement, others: Iterable[Requirement]) -> Goal:
        name, is_floor = wanted.metric.name, wanted.operator == ">="
        return replace(
            goal,
            maximize=name if is_floor else None,
            minimize=None if is_floor else name,
            require=[str(other) for other in others if other is not wanted],
            capacity=None,
        )

    return [optimising(r, others) for r in goal.requirements for others in ((), goal.requirements)]


def _for_band(bounds: StepBounds, goal: Goal) -> Bools:
    """A band's cost has one term per threshold. Each is bounded using the other's minimum."""
    if goal.costs is None:
        return np.zeros(len(bounds.steps), np.bool_)
    cuts, sweep, review = bounds.cuts, bounds.sweep, Cost(goal.costs.review)

    def cost(reviewed: Cuts, acted: Cuts) -> Floats:
        return np.asarray(goal.outcome(after_review(reviewed.totals, acted.totals)).planned.cost)

    nothing, everything = cuts[np.zeros(len(cuts), np.int64)], cuts[np.full(len(cuts), -1)]
    reviewing = cost(cuts, nothing)
    acting = cost(everything, cuts) - cost(sweep.everything, sweep.nothing)
    variations = (
        bounds.variation(goal, goal.costs.gain_per_catch - review, review),
        bounds.variation(goal, review, goal.costs.loss_per_false_alarm - review),
    )
    review_bound, act_bound = (
        np.where(
            bounds.steps.unresolved, Limits.of_sum(part, variation).least, _smaller_endpoint(part)
        )
        for part, variation in zip((reviewing, acting), variations, strict=True)
    )
    totals = reviewing + np.minimum.accumulate(acting)
    least = totals.min()
    tolerance = TOLERANCE * max(np.abs(reviewing).max(), np.abs(acting).max())
    # Among tied bands, take the strictest review cut, and then the loosest cut for acting.
    chosen = int(np.argmax(totals <= least + tolerance))
    acts = np.flatnonzero(acting[: chosen + 1] <= acting[: chosen + 1].min() + tolerance)[-1]
    step = np.arange(len(bounds.steps))

    def may_win(lower_bound: Floats, ties_matter: Numbers) -> Bools:
        return np.asarray(
            (lower_bound < least - tolerance) | ((lower_bound <= least + tolerance) & ties_matter)
        )

    to_review = review_bound + np.minimum.accumulate(act_bound)
    to_act = act_bound + np.minimum.accumulate(review_bound[::-1])[::-1]
    return may_win(to_review, step < chosen) | may_win(to_act, (step >= acts) & (step < chosen))


def _smaller_endpoint(at_cuts: Floats) -> Floats:
    return np.minimum(at_cuts[:-1], at_cuts[1:])
