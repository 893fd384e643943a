"""The operating point, with all that the dashboard needs to open it again."""

from dataclasses import asdict

from dashboard.analysis.analysis import Analysis
from dashboard.content.value import offer_warnings
from metrics_core.saved import (
    Findings,
    Json,
    full_point,
    to_json,
)


def point_text(analysis: Analysis, *, trust: bool = False) -> str:
    found = Findings(
        (*analysis.warnings, *offer_warnings(analysis)),
        analysis.intervals_on(analysis.data),
        None if analysis.holdout is None else analysis.intervals_on(analysis.holdout),
        analysis.segments,
        analysis.periods,
        analysis.unguaranteed if analysis.goal.confidence else None,
    )
    point = full_point(analysis.decision, found)
    if trust:
        point |= _trust(analysis)
    point["settings"] = analysis.settings.given
    return to_json(point)


def _trust(analysis: Analysis) -> Json:
    found: Json = {}
    if analysis.settings.trained_on != "yes" and not isinstance(new := analysis.expectation(), str):
        found["new_data"] = asdict(new)
    if calibration := analysis.calibration:
        found["calibration"] = asdict(calibration)
    return found
