"""Intervals for the figures that are a share of some rows."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counts import Counts, plain
from metrics_core.goal import Goal
from metrics_core.metrics import ratio
from metrics_core.sweeps import Sweep

CONFIDENCE = 0.95


class Interval(NamedTuple):
    """Two numbers, or two arrays of one shape. NaN where there is no interval."""

    low: Numbers
    high: Numbers


def widest(a: Interval, b: Interval) -> Interval:
    """The interval that takes in both, or the one that is known."""
    return Interval(plain(np.fmin(a.low, b.low)), plain(np.fmax(a.high, b.high)))


def z_score(confidence: float = CONFIDENCE) -> float:
    """How many standard errors an interval reaches to each side."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(successes: Numbers, trials: Numbers, confidence: float = CONFIDENCE) -> Interval:
    """Wilson's score interval for a share. It is NaN where there are no trials.

    >>> [round(end, 2) for end in wilson(25, 30)]
    [0.66, 0.93]
    """
    share, pull = ratio(successes, trials), ratio(z_score(confidence) ** 2, trials)
    with np.errstate(invalid="ignore"):
        middle = (share + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return _around(share, middle - reach, middle + reach)


def why_no_intervals(sweep: Sweep) -> str | None:
    """The reason that these data get no intervals, or None when they do."""
    if not sweep.is_weighted:
        return None
    return (
        "The rows have weights, so no ranges are given: sampling weights need other methods, "
        "which depend on how the sample was drawn. If the column counts identical rows, give it "
        "as counts instead (--count)."
    )


def count_intervals(
    counts: Counts, goal: Goal | None = None, confidence: float = CONFIDENCE
) -> dict[str, Interval]:
    """An interval for each share, from measured counts: numbers, or arrays for many rules.

    Where the goal has a true prevalence, they are intervals for the projected figures.
    """

    def share(successes: Numbers, trials: Numbers) -> Interval:
        return wilson(successes, trials, confidence)

    c = counts
    found = {
        "recall": share(c.tp, c.positives),
        "specificity": share(c.tn, c.negatives),
        "fpr": share(c.fp, c.negatives),
        "fnr": share(c.fn, c.positives),
    }
    if goal is None or goal.true_prevalence is None:
        return found | {
            "precision": share(c.tp, c.flagged),
            "fdr": share(c.fp, c.flagged),
            "npv": share(c.tn, c.tn + c.fn),
            "accuracy": share(c.tp + c.tn, c.total),
            "flag_rate": share(c.flagged, c.total),
        }

    def part(name: str, weight: float) -> _Part:
        value, (low, high) = c.metric(name), found[name]
        return _Part(*(weight * np.asarray(number) for number in (value, low, high)))

    positive, negative = goal.true_prevalence, 1 - goal.true_prevalence
    tp, fn = part("recall", positive), part("fnr", positive)
    fp, tn = part("fpr", negative), part("specificity", negative)
    return found | {
        "precision": _share_of_both(tp, fp),
        "fdr": _share_of_both(fp, tp),
        "npv": _share_of_both(tn, fn),
        "accuracy": _sum(tp, tn),
        "flag_rate": _sum(tp, fp),
    }


class _Part(NamedTuple):
    """A cell's share of production, known from one class's rows and so independent of the other.

    Two parts combine by recovering a variance from each end of their intervals (MOVER), which
    keeps the lopsidedness of a small count.
    """

    value: Numbers
    low: Numbers
    high: Numbers


def _sum(a: _Part, b: _Part) -> Interval:
    total = a.value + b.value
    below = np.hypot(a.value - a.low, b.value - b.low)
    return _around(total, total - below, total + np.hypot(a.high - a.value, b.high - b.value))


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
    """Rounding must not leave a share outside its own interval, and NaN must reach both ends."""
    return Interval(plain(np.clip(low, 0, share)), plain(np.clip(high, share, 1)))
