"""A goal applied to data, with its table, alternatives and warnings."""

from metrics_core.choosing.scope import GuaranteeScope, guarantee_scope
from metrics_core.counting.spacing import spaced_thresholds, stepped_thresholds
from metrics_core.decisions.choice import LONGEST, Choice
from metrics_core.decisions.deciding import (
    NO_GOAL,
    by_hand,
    propose,
    starting_band,
    without_guarantee,
)
from metrics_core.decisions.good_range import GoodRange
from metrics_core.decisions.limits import meets_limits, rescaled, review_phrase
from metrics_core.decisions.measured import Baseline, Measured, Part, RowSet
from metrics_core.decisions.sample_checks import MaybeAlertLog, refuse_overlap
from metrics_core.decisions.sensible import is_sensible, neighbours
from metrics_core.decisions.swaps import Side, Swap, Swaps, swapped_rows, swaps_of
from metrics_core.decisions.table import (
    Columns,
    ThresholdTable,
    figure_columns,
    stacked_columns,
    threshold_tables,
)
from metrics_core.decisions.warnings import data_warnings, one_class_warning
from metrics_core.decisions.without_labels import workload_only
from metrics_core.decisions.workload_limits import with_file_caps

__all__ = [
    "LONGEST",
    "NO_GOAL",
    "Baseline",
    "Choice",
    "Columns",
    "GoodRange",
    "GuaranteeScope",
    "MaybeAlertLog",
    "Measured",
    "Part",
    "RowSet",
    "Side",
    "Swap",
    "Swaps",
    "ThresholdTable",
    "by_hand",
    "data_warnings",
    "figure_columns",
    "guarantee_scope",
    "is_sensible",
    "meets_limits",
    "neighbours",
    "one_class_warning",
    "propose",
    "refuse_overlap",
    "rescaled",
    "review_phrase",
    "spaced_thresholds",
    "stacked_columns",
    "starting_band",
    "stepped_thresholds",
    "swapped_rows",
    "swaps_of",
    "threshold_tables",
    "with_file_caps",
    "without_guarantee",
    "workload_only",
]
