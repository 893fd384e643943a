"""The gaps between segments that fairness reviews ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.comparison.estimates import Estimate, Slices, bonferroni
from metrics_core.counting.cells import ratio
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import Interval

GAP_METRICS = ("flag_rate", "recall", "fpr")


@dataclass(frozen=True)
class Gap:
    metric: str
    highest: str
    lowest: str
    highest_value: float
    lowest_value: float
    difference: float
    # Widened for the number of pairs from which these two were picked.
    interval: Interval
    # The lowest over the highest, as the four-fifths rule reads it.
    ratio: float


def find_gaps(slices: Slices, names: Sequence[str], judged: Bools) -> dict[str, Gap]:
    gaps = {}
    for name in GAP_METRICS:
        values = slices.value(METRICS[name])
        among = np.flatnonzero(judged & ~np.isnan(values))
        if len(among) < 2:
            continue
        low, high = among[np.argsort(values[among], kind="stable")[[0, -1]]]
        pairs = len(among) * (len(among) - 1) // 2
        found = (values, *slices.interval(METRICS[name], bonferroni(pairs)))
        top, bottom = (Estimate(*(float(part[end]) for part in found)) for end in (high, low))
        difference = top.less(bottom)
        gaps[name] = Gap(
            name,
            names[high],
            names[low],
            top.value,
            bottom.value,
            difference.value,
            Interval(float(difference.low), float(difference.high)),
            float(ratio(bottom.value, top.value)),
        )
    return gaps
