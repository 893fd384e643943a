"""Intervals for the figures that are a share of some rows."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import CELLS, Cell, plain, ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import SortedScores
from metrics_core.counting.metrics import METRICS

CONFIDENCE = 0.95
_POSITIVE_CELLS = ("tp", "fn")


class Interval(NamedTuple):
    """Two numbers, or two arrays of one shape. NaN where there is no interval."""

    low: Numbers
    high: Numbers


def widest(a: Interval, b: Interval) -> Interval:
    """The interval that takes in both, or the one that is known."""
    return Interval(plain(np.fmin(a.low, b.low)), plain(np.fmax(a.high, b.high)))


def allowing_for(ends: Interval, excess: float) -> Interval:
    """Extended on one side, for a figure that is too high by about `excess`."""
    return Interval(ends.low - max(excess, 0), ends.high - min(excess, 0))


def is_material(change: float, share: float) -> bool:
    """Whether a share moved by a point, or by 5% of itself. Less is not reported."""
    return abs(change) >= min(0.01, 0.05 * share)


def z_score(confidence: float = CONFIDENCE) -> float:
    """How many standard errors an interval reaches to each side."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(successes: Numbers, trials: Numbers, confidence: float = CONFIDENCE) -> Interval:
    """Wilson's score interval for a share. It is NaN where there are no trials.

    >>> [round(end, 2) for end in wilson(25, 30)]
    [0.66, 0.93]
    """
    share, shrinkage = ratio(successes, trials), ratio(z_score(confidence) ** 2, trials)
    with np.errstate(invalid="ignore"):
        middle = (share + shrinkage / 2) / (1 + shrinkage)
        margin = np.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4) / (1 + shrinkage)
    return _around(share, middle - margin, middle + margin)


def share_intervals(
    sweep: SortedScores,
    counts: Counts,
    prevalence: float | None = None,
    confidence: float = CONFIDENCE,
) -> dict[str, Interval]:
    """`count_intervals` for counts that thresholds gave on this sweep, allowing for its weights."""
    if not sweep.about.has_labels:
        held = Counts(0, counts.flagged, 0, counts.total - counts.flagged)
        unit = sweep.negative.typical_weight
        weights = Counts(0, unit(0, held.fp), 0, unit(held.fp, np.inf))
        with np.errstate(invalid="ignore"):
            return {"flag_rate": count_intervals(held, None, confidence, weights)["flag_rate"]}
    if not sweep.is_weighted:
        return count_intervals(counts, prevalence, confidence)
    positive, negative = sweep.positive.typical_weight, sweep.negative.typical_weight
    tp, fp = counts.tp, counts.fp
    weights = Counts(positive(0, tp), negative(0, fp), positive(tp, np.inf), negative(fp, np.inf))
    return count_intervals(counts, prevalence, confidence, weights)


def count_intervals(
    counts: Counts,
    prevalence: float | None = None,
    confidence: float = CONFIDENCE,
    weights: Counts | None = None,
) -> dict[str, Interval]:
    """An interval for each share, from measured counts: numbers, or arrays for many rules.

    With a true `prevalence`, they are intervals for the projected figures. For weighted counts,
    `weights` holds each cell's Σw² / Σw.
    """

    def measured(part: Sequence[Cell], whole: Sequence[Cell]) -> Interval:
        successes, trials = (sum(getattr(counts, c) for c in cells) for cells in (part, whole))
        if weights is None:
            return wilson(successes, trials, confidence)
        # The variance of a ratio, as that of a plain share of fewer trials.
        share, rest = ratio(successes, trials), [cell for cell in whole if cell not in part]
        unit = (1 - share) * _pooled(counts, weights, part) + share * _pooled(counts, weights, rest)
        return wilson(successes / unit, trials / unit, confidence)

    def projected(cell: Cell) -> _Part:
        assert prevalence is not None
        is_positive = cell in _POSITIVE_CELLS
        size = counts.positives if is_positive else counts.negatives
        own_class = [other for other in CELLS if (other in _POSITIVE_CELLS) == is_positive]
        weight = prevalence if is_positive else 1 - prevalence
        numbers = (ratio(getattr(counts, cell), size), *measured([cell], own_class))
        return _Part(*(weight * np.asarray(number) for number in numbers))

    found = {}
    for name, metric in METRICS.items():
        if metric.share_cells is None:
            continue
        part, whole = metric.share_cells
        if prevalence is None or len({cell in _POSITIVE_CELLS for cell in whole}) == 1:
            found[name] = measured(part, whole)
        elif len(whole) == len(CELLS):
            found[name] = _sum([projected(cell) for cell in part])
        elif len(whole) == 2:
            (rest,) = set(whole) - set(part)
            found[name] = _share_of_both(projected(part[0]), projected(rest))
    return found


def ratio_intervals(counts: Counts, shares: Mapping[str, Interval]) -> dict[str, Interval]:
    """For the likelihood ratios, from the intervals of their two shares (MOVER).

    Unlike the usual interval on the log scale, it has an end where a cell is empty.
    """
    found = {}
    for name, metric in METRICS.items():
        if metric.ratio_of and set(metric.ratio_of) <= set(shares):
            a, b = (_Part(counts.metric(share), *shares[share]) for share in metric.ratio_of)
            ends = _least_ratio(a, b), ratio(1, _least_ratio(b, a))
            is_known = ~np.isnan(counts.metric(name) + a.low + b.low)
            found[name] = Interval(*(plain(np.where(is_known, end, np.nan)) for end in ends))
    return found


def _pooled(counts: Counts, weights: Counts, cells: Sequence[Cell]) -> Numbers:
    """The typical weight of some cells together, with one more row in each so none is empty."""
    pairs = [(getattr(counts, cell), getattr(weights, cell)) for cell in cells]
    return ratio(sum((mass + each) * each for mass, each in pairs), sum(map(sum, pairs)))


class _Part(NamedTuple):
    """A cell's share of production, known from one class's rows and so independent of the other.

    Two parts combine by recovering a variance from each end of their intervals (MOVER), which
    keeps the asymmetry of a small count's interval.
    """

    value: Numbers
    low: Numbers
    high: Numbers


def _sum(parts: list[_Part]) -> Interval:
    total = sum(part.value for part in parts)
    below = np.sqrt(sum((part.value - part.low) ** 2 for part in parts))
    above = np.sqrt(sum((part.high - part.value) ** 2 for part in parts))
    return _around(total, total - below, total + above)


def _share_of_both(a: _Part, b: _Part) -> Interval:
    """For a / (a + b)."""
    low, high = _least_ratio(a, b), _least_ratio(b, a)
    return _around(ratio(a.value, a.value + b.value), low / (1 + low), 1 / (1 + high))


def _least_ratio(a: _Part, b: _Part) -> Numbers:
    """The ratio r at which the interval for a - r b just reaches 0."""
    product = a.value * b.value
    top, bottom = a.low * (2 * a.value - a.low), b.high * (2 * b.value - b.high)
    # This form of the quadratic's root stays finite when `bottom` passes through 0.
    root = ratio(top, product + np.sqrt(np.maximum(product**2 - top * bottom, 0)))
    return np.where(a.value == 0, 0, root)


def _around(share: Numbers, low: Numbers, high: Numbers) -> Interval:
    """Rounding must not leave a share outside its own interval, and a NaN makes both ends NaN."""
    return Interval(plain(np.clip(low, 0, share)), plain(np.clip(high, share, 1)))
