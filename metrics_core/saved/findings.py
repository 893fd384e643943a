"""The parts of an operating point that take more than counting: intervals and breakdowns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from metrics_core.counting.proportions import Interval
from metrics_core.decisions import guarantee_scope
from metrics_core.decisions.deciding import without_guarantee
from metrics_core.decisions.decision import Decision
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import Rule
from metrics_core.rules.written import rule_json
from metrics_core.saved.writing import Json, operating_point, outcome_json, strict

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown


@dataclass(frozen=True)
class Findings:
    """A caller that has already computed these passes its own to `full_point`."""

    warnings: Sequence[Notice]
    intervals: dict[str, Interval]
    holdout_intervals: dict[str, Interval] | None
    # A breakdown that the data rule out is the reason, or None.
    segments: "Breakdown | str | None"
    periods: "Breakdown | str | None"
    without_guarantee: Rule | None


def point_dict(decision: Decision) -> Json:
    point: Json = strict(full_point(decision, _findings(decision)))
    return point


def full_point(decision: Decision, found: Findings) -> Json:
    point = operating_point(decision)
    point["warnings"] = [asdict(warning) for warning in found.warnings]
    point["intervals"] = found.intervals
    if found.holdout_intervals is not None:
        point["holdout"]["intervals"] = found.holdout_intervals
    for name, breakdown in (("segments", found.segments), ("periods", found.periods)):
        if breakdown is not None and not isinstance(breakdown, str):
            point[name] = breakdown_json(decision, breakdown)
            if name == "periods":
                point["trends"] = {key: asdict(trend) for key, trend in breakdown.trends.items()}
    if decision.goal.confidence:
        scope = guarantee_scope(decision.goal, decision.sweep)._asdict()
        point["guarantee"] = {part: list(map(str, limits)) for part, limits in scope.items()}
        if found.without_guarantee:
            point["without_guarantee"] = rule_json(found.without_guarantee)
    return point


def _findings(decision: Decision) -> Findings:
    # Imported here so that a command which needs neither starts fast.
    from metrics_core import comparison, uncertainty

    def intervals(held_out: bool) -> dict[str, Interval]:
        rows = decision.reported_on if held_out else decision.chosen_on
        areas = uncertainty.area_intervals(rows.data, 0)
        return areas | uncertainty.decision_intervals(decision, held_out=held_out)

    def broken_down(by: "Callable[[Decision], Breakdown]") -> "Breakdown | None":
        try:
            return by(decision)
        except InputError:
            return None

    goal, warnings = decision.goal, decision.warnings
    if decision.status == "following" and goal.per_segment and goal.requirements:
        # Only a trial on other rows shows whether thresholds per segment keep to a requirement.
        with suppress(InputError, GoalNotMet):
            warnings = comparison.choose_per_segment(decision).decision.warnings
    return Findings(
        (*warnings, *comparison.time_warnings(decision)),
        intervals(held_out=False),
        None if decision.holdout_data is None else intervals(held_out=True),
        broken_down(comparison.by_segment),
        broken_down(comparison.by_period),
        without_guarantee(decision) if goal.confidence else None,
    )


def breakdown_json(decision: Decision, breakdown: "Breakdown") -> Json:
    return {
        name: {
            **outcome_json(breakdown.outcome[i], decision.goal),
            "intervals": {
                key: [low[i], high[i]] for key, (low, high) in breakdown.intervals.items()
            },
            "small": breakdown.is_small[i],
            "rows": breakdown.rows[i],
            "labelled": 1.0 if breakdown.labelled is None else breakdown.labelled[i],
            "few_labels": breakdown.has_few_labels is not None and breakdown.has_few_labels[i],
        }
        for i, name in enumerate(breakdown.names)
    }
