"""Counts, metrics and totals, and the sweep that gives them at any threshold."""

from metrics_core.counting.cells import CELLS, Cell, ratio
from metrics_core.counting.curves import average_precision, net_benefit
from metrics_core.counting.cuts import Cuts, round_between
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import find_metric
from metrics_core.counting.proportions import (
    Interval,
    count_intervals,
    ratio_intervals,
    share_intervals,
)
from metrics_core.counting.rounding import shortest_key
from metrics_core.counting.spacing import finite_threshold
from metrics_core.counting.tallies import tallied
from metrics_core.counting.totals import Totals, after_review

__all__ = [
    "CELLS",
    "Cell",
    "Cuts",
    "Interval",
    "Metric",
    "Totals",
    "after_review",
    "average_precision",
    "count_intervals",
    "find_metric",
    "finite_threshold",
    "net_benefit",
    "ratio",
    "ratio_intervals",
    "round_between",
    "share_intervals",
    "shortest_key",
    "tallied",
]
