"""The reply file, in which a report's reader sends back their choice."""

from typing import Any

from metrics_core.decisions.decision import Decision
from metrics_core.saved.writing import Json, operating_point, strict


def point_for_reply(decision: Decision, settings: dict[str, Any]) -> Json:
    """What a reply carries to be opened: the analyst's rule, goal, reading and settings."""
    point: Json = strict(operating_point(decision) | {"warnings": [], "settings": settings})
    return point
