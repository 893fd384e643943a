"""Models against each other, segments, periods, and a threshold per segment."""

from metrics_core.comparison.breakdown import Breakdown, by_period, by_segment, time_warnings
from metrics_core.comparison.gaps import Gap
from metrics_core.comparison.model_results import ModelPair, ModelResult
from metrics_core.comparison.models import ModelComparison, compare_models
from metrics_core.comparison.offering import ValueOffer, value_offer
from metrics_core.comparison.per_segment import SegmentThresholds, choose_per_segment
from metrics_core.comparison.trends import Trend
from metrics_core.comparison.winners import Winner

__all__ = [
    "Breakdown",
    "Gap",
    "ModelComparison",
    "ModelPair",
    "ModelResult",
    "SegmentThresholds",
    "Trend",
    "ValueOffer",
    "Winner",
    "by_period",
    "by_segment",
    "choose_per_segment",
    "compare_models",
    "time_warnings",
    "value_offer",
]
