"""The operating point, with all that the dashboard needs to open it again."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from dashboard.analysis.analysis import Analysis
from dashboard.content.value import offer_warnings
from metrics_core.decisions import guarantee_scope
from metrics_core.saved import Json, operating_point, outcome_json, rule_json, to_json

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown


def point_text(analysis: Analysis, *, trust: bool = False) -> str:
    point = operating_point(analysis.decision)
    point["warnings"] = [
        asdict(warning) for warning in (*analysis.warnings, *offer_warnings(analysis))
    ]
    point["intervals"] = analysis.intervals_on(analysis.data)
    if analysis.holdout is not None:
        point["holdout"]["intervals"] = analysis.intervals_on(analysis.holdout)
    for name, breakdown in (("segments", analysis.segments), ("periods", analysis.periods)):
        if breakdown is not None and not isinstance(breakdown, str):
            point[name] = _breakdown(analysis, breakdown)
            if name == "periods":
                point["trends"] = {key: asdict(trend) for key, trend in breakdown.trends.items()}
    if analysis.goal.confidence:
        scope = guarantee_scope(analysis.goal, analysis.sweep)._asdict()
        point["guarantee"] = {part: list(map(str, limits)) for part, limits in scope.items()}
        if observed := analysis.unguaranteed:
            point["without_guarantee"] = rule_json(observed)
    if trust:
        point |= _trust(analysis)
    point["settings"] = analysis.settings.given
    return to_json(point)


def _breakdown(analysis: Analysis, breakdown: "Breakdown") -> Json:
    return {
        name: {
            **outcome_json(breakdown.outcome[i], analysis.goal),
            "intervals": {
                key: [low[i], high[i]] for key, (low, high) in breakdown.intervals.items()
            },
            "small": breakdown.is_small[i],
        }
        for i, name in enumerate(breakdown.names)
    }


def _trust(analysis: Analysis) -> Json:
    found: Json = {}
    if analysis.settings.trained_on != "yes" and not isinstance(new := analysis.expectation(), str):
        found["new_data"] = asdict(new)
    if calibration := analysis.calibration:
        found["calibration"] = asdict(calibration)
    return found
