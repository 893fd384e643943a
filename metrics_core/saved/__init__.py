"""The operating point: a decision as a file that production can run and check."""

from metrics_core.saved.fit import check_segments, fallback, fallback_of
from metrics_core.saved.loading import SavedPoint
from metrics_core.saved.writing import (
    Json,
    about_json,
    areas_json,
    data_json,
    operating_point,
    outcome_json,
    rule_json,
    to_json,
)

__all__ = [
    "Json",
    "SavedPoint",
    "about_json",
    "areas_json",
    "check_segments",
    "data_json",
    "fallback",
    "fallback_of",
    "operating_point",
    "outcome_json",
    "rule_json",
    "to_json",
]
