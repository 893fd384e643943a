"""One number for how far apart the two classes' scores lie."""

import numpy as np

from metrics_core.counting.cuts import Cuts, SortedScores


def ks(sweep: SortedScores) -> float:
    """Kolmogorov and Smirnov's statistic: the widest gap between the classes' distributions."""
    catches = sweep.catches
    # The gap peaks at a positive, and in the other direction just before one.
    taken, tied = sweep.placement
    before = Cuts(sweep, np.arange(len(taken)), taken - tied)
    return float(np.max([np.abs(cuts.counts.youden).max(initial=0) for cuts in (catches, before)]))


def equal_error_rate(sweep: SortedScores) -> float:
    """Where FPR equals FNR on the ROC curve, drawn straight between its points."""
    catches = sweep.catches
    counts = catches.counts
    if np.isnan(gap := counts.fpr - counts.fnr).any():
        return np.nan
    after = int(np.searchsorted(gap, 0))
    loose = catches[after] if after < len(catches) else sweep.everything
    near = sweep.between(catches[after - 1], loose).counts
    return float(np.interp(0, near.fpr - near.fnr, near.fpr))
