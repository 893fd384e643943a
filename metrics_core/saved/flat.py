"""An operating point's numbers under flat names, for an experiment tracker."""

import math
from collections.abc import Iterator

from metrics_core.decisions.decision import Decision
from metrics_core.saved.writing import Json, operating_point

_PARTS = ("projected", "holdout", "current")


def flat_metrics(decision: Decision) -> dict[str, float]:
    rule = decision.rule
    found = dict(_figures(operating_point(decision)))
    # Where each segment has its own, no one threshold stands for the rule.
    if not rule.segments:
        found = {"threshold": rule.threshold, "review_threshold": rule.review_threshold} | found
    return {name: float(v) for name, v in found.items() if v is not None and math.isfinite(v)}


def _figures(part: Json, prefix: str = "") -> Iterator[tuple[str, float | None]]:
    for name, value in (part["counts"] | part["metrics"]).items():
        yield prefix + name, value
    for name in _PARTS:
        if name in part:
            yield from _figures(part[name], f"{prefix}{name}_")
