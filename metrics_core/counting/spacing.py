"""Round thresholds to list, spread over a sweep."""

from decimal import Decimal

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.counting.cuts import Cuts, round_between
from metrics_core.counting.sweep import Sweep
from metrics_core.errors import InputError

MAX_STEPS = 100_000
_CROWDING = 1.7


def finite_threshold(sweep: Sweep, threshold: float) -> float:
    return threshold if np.isfinite(threshold) else sweep.cuts_at(threshold).threshold(finite=True)


def progress(cuts: Cuts) -> Floats:
    """How far along cuts are, from 0 to 1, by their catches and their alerts.

    The root gives the first alerts, among which most decisions lie, more room than the last.
    """
    counts, end = cuts.counts, cuts.sweep.everything.counts
    alerts = np.sqrt(counts.flagged / end.flagged)
    return np.asarray(0.6 * counts.tp / end.tp + 0.4 * alerts if end.tp > 0 else alerts)


def spaced_thresholds(sweep: Sweep, count: int, around: float | None = None) -> Floats:
    """About `count` round thresholds from nothing to everything, at steps of `progress`.

    The steps are even, or else shortest `around` one threshold.
    """
    outline = sweep.outline
    strict = loose = np.arange(len(outline))
    if len(outline) > count + 5:
        along = progress(outline)
        steps: Floats = np.linspace(0, 1, count, dtype=np.float64)
        if around is not None:
            steps = _uneven_steps(count, float(progress(sweep.exact_at([around]).cuts_at(around))))
        targets, reach = steps[1:-1], 0.2 * (steps[2:] - steps[:-2])
        inside = (1, len(outline) - 2)
        nearest = np.rint(np.interp(targets, along, strict)).astype(np.int64).clip(*inside)
        first = np.minimum(np.searchsorted(along, targets - reach), nearest).clip(*inside)
        last = np.maximum(np.searchsorted(along, targets + reach) - 1, nearest).clip(*inside)
        strict, loose = (np.r_[0, part, len(outline) - 1] for part in (first, last))
    gaps = zip(outline[strict].last_key, sweep.next_key(outline[loose]), strict=True)
    rounded = [round_between(sweep, flagged, passed, finite=True) for flagged, passed in gaps]
    thresholds = np.array(rounded)
    _, distinct = np.unique(sweep.cuts_at_keys(sweep.to_score(thresholds)).rank, return_index=True)
    return thresholds[distinct]


def _uneven_steps(count: int, middle: float) -> Floats:
    """From 0 to 1, in steps that grow with their distance from the middle."""
    even = np.linspace(-(middle ** (1 / _CROWDING)), (1 - middle) ** (1 / _CROWDING), count)
    return middle + np.sign(even) * np.abs(even) ** _CROWDING


def stepped_thresholds(sweep: Sweep, step: float) -> Floats:
    if not 0 < step < np.inf:
        raise InputError(f"The step must be a number above 0, not {step}.")
    lowest, highest = sweep.score_range
    if not (highest - lowest) / step <= MAX_STEPS:
        raise InputError(
            f"A step of {step} gives more than {MAX_STEPS:,} rows. Use a larger one, or ask for "
            "every threshold."
        )
    # In decimal, so that three steps of 0.1 are 0.3.
    size = Decimal(repr(float(step)))
    first, last = (Decimal(repr(score)) / size for score in (lowest, highest))
    return np.array([float(size * n) for n in range(first.__floor__(), last.__ceil__() + 1)])
