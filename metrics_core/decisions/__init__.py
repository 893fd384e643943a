"""A goal applied to data, with its table, alternatives and warnings."""

from metrics_core.decisions.alternatives import GoodRange
from metrics_core.decisions.decision import (
    NO_GOAL,
    by_hand,
    review_thresholds,
    totals_at,
    unmet_requirements,
)
from metrics_core.decisions.table import (
    Columns,
    figure_columns,
    finite_threshold,
    spaced_thresholds,
    stepped_thresholds,
    threshold_table,
)
from metrics_core.decisions.warnings import data_warnings

__all__ = [
    "NO_GOAL",
    "Columns",
    "GoodRange",
    "by_hand",
    "data_warnings",
    "figure_columns",
    "finite_threshold",
    "review_thresholds",
    "spaced_thresholds",
    "stepped_thresholds",
    "threshold_table",
    "totals_at",
    "unmet_requirements",
]
