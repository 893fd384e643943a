"""Intervals for many thresholds at once, as a table or the slider shows them."""

import numpy as np

from dashboard.analysis.analysis import Analysis
from metrics_core.arrays import Bools
from metrics_core.counting import Interval, share_intervals
from metrics_core.decisions import Measured


def threshold_intervals(analysis: Analysis, measured: Measured) -> dict[str, Interval]:
    """For thresholds that were fixed beforehand. They need only counts, so any number do."""
    if analysis.is_grouped:
        return {}
    rows, counts = measured.rows, measured.outcome.measured.counts
    return share_intervals(rows.sweep, counts, rows.goal.true_prevalence)


def allowing_for_choice(
    analysis: Analysis, intervals: dict[str, Interval], is_recommended: Bools
) -> dict[str, Interval]:
    """Intervals for many thresholds on the headline's rows, with the recommended rule's own."""
    if analysis.base.recommended is None or not (intervals and is_recommended.any()):
        return intervals
    own = analysis.rule_intervals(analysis.base, analysis.holdout is not None)
    return {
        name: Interval(*np.where(is_recommended, np.array(own[name])[:, None], plain))
        for name, plain in intervals.items()
    }
