"""The operating point: a decision as a file that production can run and check."""

from metrics_core.rules.written import rule_json
from metrics_core.saved.applying import Application
from metrics_core.saved.changes import LEAST_PSI, Change
from metrics_core.saved.checked import Checked, Move, Result
from metrics_core.saved.coverage import Coverage
from metrics_core.saved.findings import Findings, breakdown_json, full_point
from metrics_core.saved.fit import (
    ScoreFit,
    fallback_of,
    refuse_stray_labels,
)
from metrics_core.saved.loading import SavedPoint, resolved_current
from metrics_core.saved.reply import Reply, is_reply, point_for_reply
from metrics_core.saved.workload import Workload
from metrics_core.saved.writing import (
    Json,
    about_json,
    areas_json,
    data_json,
    operating_point,
    to_json,
)

__all__ = [
    "LEAST_PSI",
    "Application",
    "Change",
    "Checked",
    "Coverage",
    "Findings",
    "Json",
    "Move",
    "Reply",
    "Result",
    "SavedPoint",
    "ScoreFit",
    "Workload",
    "about_json",
    "areas_json",
    "breakdown_json",
    "data_json",
    "fallback_of",
    "full_point",
    "is_reply",
    "operating_point",
    "point_for_reply",
    "refuse_stray_labels",
    "resolved_current",
    "rule_json",
    "to_json",
]
