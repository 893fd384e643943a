"""Notices a column of decisions that marks the cases which pass, such as `approved`."""

import math

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints

# In standard errors. A rule seldom flags most cases, so one that does needs less evidence.
_BEYOND_CHANCE, _IF_MOST_ARE_FLAGGED = 3.5, 2.0
_LARGEST_ODDS_RATIO = 0.7


def looks_inverted(flagged: Bools, is_positive: Bools, repeats: Ints | None = None) -> bool:
    """Whether positives are flagged clearly less often than negatives.

    This is a one-sided test of two proportions, with a continuity correction.
    """
    cells = np.bincount(2 * flagged.view(np.uint8) + is_positive.view(np.uint8), repeats, 4)
    tn, fn, fp, tp = cells.astype(float).tolist()
    if tp * tn >= _LARGEST_ODDS_RATIO * fp * fn:
        return False
    total = tn + fn + fp + tp
    spread = math.sqrt((tp + fp) * (fn + tn) * (tp + fn) * (fp + tn) / total)
    least = _IF_MOST_ARE_FLAGGED if 2 * (tp + fp) > total else _BEYOND_CHANCE
    return bool(fp * fn - tp * tn - total / 2 > least * spread)


def suspect_half(scores: Floats, lower_is_positive: bool) -> Bools:
    """Stands in for the positives where there are no labels."""
    known = scores[~np.isnan(scores)]
    middle = np.median(known) if len(known) else np.nan
    return np.asarray(scores < middle if lower_is_positive else scores > middle)
