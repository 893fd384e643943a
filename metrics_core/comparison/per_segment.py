"""A threshold for each segment, and whether that is really better than one for all."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.choosing.search import objective_loss
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.comparison.paired import Decided, Difference, like_for_like, paired_difference
from metrics_core.comparison.phrases import amount, gap, noun, planned_scale
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.proportions import Interval
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import needed_rows, size_of
from metrics_core.data.sizes import class_rows, too_small
from metrics_core.decisions.deciding import NO_OWN_THRESHOLDS, choose
from metrics_core.decisions.decision import Decision
from metrics_core.goals.goal import Goal
from metrics_core.language import msg
from metrics_core.markup import Rows, as_html
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import ANY_OTHER, Rule
from metrics_core.rules.verdicts import verdict_totals
from metrics_core.text.printing import aligned, printable
from metrics_core.uncertainty.bins import binned_segments
from metrics_core.uncertainty.folds import OPTIMISM_DECAY, assign_folds, refitted

_WHAT = "A threshold per segment"
_PRINTED = 25
_FOLDS = 5
# With this many of each class in the typical segment, half of the rows choose about as well,
# and two folds take a quarter of the sorting.
_AMPLE_CASES = 5000


@dataclass(frozen=True, eq=False, repr=False)
class SegmentThresholds:
    """A saving is how much better `metric` is than under the shared threshold: more is better."""

    decision: Decision
    metric: Metric
    # On the rows that chose the thresholds, so it is optimistic.
    apparent_saving: float
    # On the held-out rows, or else on all rows by cross-fitting. NaN where it cannot be known.
    held_out_saving: float
    # Of `held_out_saving`. None where the rows give no range.
    interval: Interval | None
    # True for real held-out rows, and false for cross-fitting.
    held_out: bool
    # The segments that stay on the shared threshold, being too small for their own.
    on_shared: tuple[str, ...]
    verdict: str

    def __repr__(self) -> str:
        return f"{printable(self.verdict)}\n\n{aligned(self._table())}"

    def _repr_html_(self) -> str:
        return as_html(self.verdict, self._table())

    def _table(self) -> Rows:
        rule = self.decision.rule
        own = [[name, str(value)] for name, value in rule.segment_thresholds.items()]
        more = [[f"({len(own) - _PRINTED:,} more)", "..."]] if len(own) > _PRINTED else []
        table = [["segment", "threshold"], *own[:_PRINTED], *more]
        return [*table, [ANY_OTHER, str(rule.threshold)]]


class _Trial(NamedTuple):
    """The verdicts of both rules on some rows."""

    goal: Goal
    own: Decided
    shared: Decided
    # None for real held-out rows.
    folds: int | None = None


def choose_per_segment(decision: Decision, seed: int = 0) -> SegmentThresholds:
    """Each segment's best threshold, against the best shared one.

    Requirements and a capacity hold for the rule as a whole, not for each segment.
    """
    refuse_conflicts({Feature.SEGMENT_TRIAL: True, Feature.ON_DISK: decision.data.stored})
    goal = replace(decision.goal.following(), per_segment=True)
    chosen = decision.following()
    if chosen.recommended is None or not chosen.goal.per_segment:
        chosen = choose(decision.data, goal, holdout=decision.holdout_data)
    rows, rule, notices = needed_rows(chosen.data, _WHAT), chosen.rule, chosen.notices
    assert rows.segments is not None and goal.objective is not None
    shared, sizes = rule.for_segment(None), class_rows(rows, rows.segments)
    free = ~too_small(*sizes)

    before, after = (
        objective_loss(goal, goal.outcome(each.totals(rows)).planned) for each in (shared, rule)
    )
    apparent = float(before - after)
    held_out = decision.holdout_data is not None
    trial = None
    if isinstance(held := decision.holdout_data, Predictions):
        trial = _tried(held, chosen.holdout_goal, rule)
    elif rule.segments:
        is_ample = np.median(np.minimum(*sizes)[free]) >= _AMPLE_CASES
        trial = _cross_fitted(binned_segments(rows), goal, free, seed, 2 if is_ample else _FOLDS)
    slip = _missed_requirement(trial) if trial else None
    if slip:
        message = msg(
            "On rows that did not choose them, these thresholds fall short of {slip}.", slip=slip
        )
        notices += (Notice("per_segment_requirement_slips", message),)
    if rule.segments:
        saving = _saving(trial, apparent) if trial else Difference(math.nan, None)
        verdict = _verdict(goal, apparent, saving, trial, slip, held_out)
    else:
        saving = Difference(0.0, Interval(0.0, 0.0))
        verdict = NO_OWN_THRESHOLDS.message
    on_shared = [rows.segments.names[code] for code in np.flatnonzero(~free & (sum(sizes) > 0))]
    return SegmentThresholds(
        replace(chosen, notices=notices),
        goal.objective.metric,
        apparent,
        saving.value,
        saving.interval,
        held_out,
        tuple(on_shared),
        verdict,
    )


def _tried(rows: Predictions, goal: Goal, own: Rule) -> _Trial:
    return _Trial(goal, Decided.by(own, rows), Decided.by(own.for_segment(None), rows))


def _cross_fitted(
    rows: Predictions, goal: Goal, free: Bools, seed: int, count: int
) -> _Trial | None:
    """Both rules are chosen again without each fold. None where that cannot be done."""
    size = size_of(rows.sweep)
    rows, folds = assign_folds(rows, seed, count)
    own, shared = (Decided(rows, np.zeros(len(rows), np.int8)) for _ in range(2))
    for fold in range(count):
        inside = folds == fold
        if (rule := refitted(rows.take(~inside), goal, size, free)) is None:
            return None
        # To decide every row is faster than to take the fold's rows out and put them back.
        own.verdicts[:] += inside * rule.verdicts(rows)
        shared.verdicts[:] += inside * rule.for_segment(None).verdicts(rows)
    return _Trial(goal, own, shared, count)


def _saving(trial: _Trial, apparent: float) -> Difference:
    objective = trial.goal.objective
    assert objective is not None
    sides = (trial.own, trial.shared) if objective.maximize else (trial.shared, trial.own)
    saving = like_for_like(trial.goal, objective.metric, *sides)
    if trial.folds is None or (ends := saving.across_folds().interval) is None:
        return saving
    # The folds' thresholds come from fewer rows than the rule's own, so they do worse. Where the
    # rule falls short of the ideal by R, they fall short by `growth` times R, and the apparent
    # figure exceeds the ideal by 3R, as for the peak of a random walk on a parabola.
    growth = (trial.folds / (trial.folds - 1)) ** OPTIMISM_DECAY
    pessimism = max(apparent - saving.value, 0) * (growth - 1) / (growth + 3)
    return Difference(saving.value, Interval(ends.low, ends.high + pessimism))


def _verdict(
    goal: Goal,
    apparent: float,
    saving: Difference,
    trial: _Trial | None,
    slip: str | None,
    held_out: bool,
) -> str:
    assert goal.objective is not None
    metric, maximize = goal.objective.metric, goal.objective.maximize

    def change(value: float) -> str:
        size, scale = gap(abs(value), metric, goal), planned_scale(metric, goal)
        if metric.unit == "money" and not maximize:
            return (
                msg("saves {size}{scale}", size=size, scale=scale)
                if value >= 0
                else msg("costs {size} more{scale}", size=size, scale=scale)
            )
        if metric.name == "false_alarms" and not maximize:
            if value >= 0:
                return msg("lowers false alarms by {size}{scale}", size=size, scale=scale)
            return msg("raises false alarms by {size}{scale}", size=size, scale=scale)
        if value >= 0:
            return msg(
                "is {size}{scale} better on {noun}", size=size, scale=scale, noun=noun(metric)
            )
        return msg("is {size}{scale} worse on {noun}", size=size, scale=scale, noun=noun(metric))

    if trial is None or math.isnan(saving.value):
        return msg(
            "Against the best shared threshold, one per segment {change} on the rows that "
            "chose it, which flatters it. There are too few cases to try it on other rows, "
            "so keep the shared threshold.",
            change=change(apparent),
        )
    where = msg("the held-out rows") if held_out else msg("rows that did not choose it")
    first = msg(
        "On {where}, a threshold per segment {change}, against the best shared one",
        where=where,
        change=change(saving.value),
    )
    if np.array_equal(trial.own.verdicts, trial.shared.verdicts):
        return msg(
            "On {where}, a threshold per segment changes no decision. Keep the shared threshold.",
            where=where,
        )
    if slip:
        return msg(
            "{first}. But it falls short of {slip}, so the two are not like for like.",
            first=first,
            slip=slip,
        )
    if saving.interval is None:
        return msg("{first}. These rows give no range for that, so it may be chance.", first=first)
    low, high = (gap(abs(end), metric, goal) for end in saving.interval)
    if saving.interval.low > 0:
        return msg(
            "{first}. The gain is too large to be chance: it is probably {low} to {high}.",
            first=first,
            low=low,
            high=high,
        )
    if saving.interval.high < 0:
        return msg(
            "{first}. The loss is too large to be chance, so keep the shared threshold.",
            first=first,
        )
    return msg(
        "{first}. It may really be anywhere from {low} worse to {high} better, so the "
        "shared threshold is the safer choice.",
        first=first,
        low=low,
        high=high,
    )


def _missed_requirement(trial: _Trial) -> str | None:
    """A requirement that the thresholds per segment miss by clearly more than the shared one.

    A rule chosen right at a limit misses it about half of the time on new rows, so a miss alone
    says nothing against either rule.
    """
    goal, own, shared, folds = trial
    for requirement in goal.requirements:
        metric = requirement.metric
        value = goal.outcome(verdict_totals(*own)).planned.value(metric)
        if requirement.is_met(value):
            continue
        difference = paired_difference(goal, metric, own, shared)
        difference = difference.across_folds() if folds else difference
        ends = difference.interval or (difference.value, difference.value)
        if max(ends) < 0 if requirement.operator == ">=" else min(ends) > 0:
            mine, theirs = (amount(v, metric, goal) for v in (value, value - difference.value))
            return msg(
                "{phrase} ({mine}, against {theirs} for the shared threshold)",
                phrase=requirement.phrase,
                mine=mine,
                theirs=theirs,
            )
    return None
