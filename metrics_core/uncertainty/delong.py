"""DeLong's interval for ROC AUC, and his test of two models on the same rows.

Both rest on each row's placement: the share of the other class that it is ranked ahead of.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.key_index import KeyIndex
from metrics_core.counting.proportions import Interval, widest, z_score
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.parallel import each, pieces, piecewise

_FEWEST_OF_CLASS = 30
# The normal approximation needs about so many misplaced rows in the smaller class, as for a share.
# On the logit scale it needs half as many.
_FEWEST_MISPLACED = 10


@dataclass(frozen=True)
class PairedAuc:
    """The first model's AUC less the second's. The rest is NaN where it cannot be known."""

    difference: float
    interval: Interval
    z: float
    p_value: float


def auc_variance(sweep: Sweep) -> float:
    """NaN for an alert log, and with fewer than two rows of either class."""
    if not _has_variance(sweep):
        return math.nan
    positive, negative, (taken, tied) = sweep.positive, sweep.negative, sweep.placement
    auc = sweep.roc_auc

    def squares(piece: slice) -> tuple[float, float]:
        # Negatives between two positive keys share one placement, so none is visited alone.
        keys, ends = (
            np.arange(piece.start, piece.stop + 1),
            (taken[piece] - tied[piece], taken[piece]),
        )
        caught = positive.mass(keys) / positive.total
        behind = 1 - sum(map(negative.mass, ends)) / (2 * negative.total)
        before, through = map(negative.squares, ends)
        earlier = negative.squares(taken[piece.start - 1]) if piece.start else 0
        between = before - np.append(earlier, through[:-1])
        ahead, level = caught[:-1], (caught[:-1] + caught[1:]) / 2
        return (
            np.sum(np.diff(positive.squares(keys)) * (behind - auc) ** 2),
            np.sum(between * (ahead - auc) ** 2 + (through - before) * (level - auc) ** 2),
        )

    of_positives, of_negatives = np.sum(each(squares, pieces(len(positive)), len(positive)), axis=0)
    of_negatives += (negative.squares(len(negative)) - negative.squares(taken[-1])) * (1 - auc) ** 2
    return _variance_of_mean(of_positives, positive) + _variance_of_mean(of_negatives, negative)


def auc_interval(sweep: Sweep) -> Interval:
    """DeLong's interval, widened where the sample is too small or too clean to show its spread."""
    variance = auc_variance(sweep)
    delong = _interval(sweep.roc_auc, variance, lowest=0)
    fewest = min(sweep.positive.effective_rows, sweep.negative.effective_rows)
    misplaced = fewest * min(sweep.roc_auc, 1 - sweep.roc_auc)
    is_small = fewest < _FEWEST_OF_CLASS or misplaced < _FEWEST_MISPLACED / 2
    if variance == 0 or (is_small and variance > 0):
        return widest(delong, Interval(_score_limit(sweep, 0), _score_limit(sweep, 1)))
    if misplaced < _FEWEST_MISPLACED and variance > 0:
        return widest(delong, _logit_interval(sweep.roc_auc, variance))
    return delong


def paired_test(a: Predictions, b: Predictions) -> PairedAuc:
    """Whether two models' AUCs differ by more than chance. Rows of one group count together."""
    if not np.array_equal(a.is_positive, b.is_positive):
        raise InputError("Two models can be compared only on the same rows, in the same order.")
    difference = a.sweep.roc_auc - b.sweep.roc_auc
    variance = _paired_variance(a, b, difference) if _has_variance(a.sweep) else math.nan
    # Models that rank every pair alike have no difference and no spread.
    z = 0.0 if difference == variance == 0 else float(ratio(difference, math.sqrt(variance)))
    interval = _interval(difference, variance, lowest=-1)
    return PairedAuc(difference, interval, z, math.erfc(abs(z) / math.sqrt(2)))


def _has_variance(sweep: Sweep) -> bool:
    enough = min(sweep.positive_rows, sweep.negative_rows) > 1
    return enough and not sweep.about.alert_log


def _variance_of_mean(squares: float, side: SortedClass) -> float:
    """From the sum of the squared weights times the squared deviations."""
    return float(ratio(squares, float(side.total) ** 2 - side.squares(len(side))))


def _interval(value: float, variance: float, lowest: float) -> Interval:
    reach = z_score() * math.sqrt(variance)
    return Interval(*np.clip([value - reach, value + reach], lowest, 1).tolist())


def _logit_interval(auc: float, variance: float) -> Interval:
    factor = math.exp(z_score() * math.sqrt(variance) / (auc * (1 - auc)))
    return Interval(auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor))


def _score_limit(sweep: Sweep, outer: float) -> float:
    """One end of Newcombe's score interval, whose variance follows from the AUC that is tried."""
    positives, negatives = sweep.positive.effective_rows, sweep.negative.effective_rows
    inner = sweep.roc_auc
    for _ in range(50):
        auc = (inner + outer) / 2
        shared = ((positives + negatives) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        variance = auc * (1 - auc) * (1 + shared) / (positives * negatives)
        is_within = abs(auc - sweep.roc_auc) <= z_score() * math.sqrt(variance)
        inner, outer = (auc, outer) if is_within else (inner, auc)
    return inner


def _paired_variance(a: Predictions, b: Predictions, difference: float) -> float:
    positive, negative = a.sweep.positive, a.sweep.negative

    of_a, of_b = _placements(a), _placements(b)

    def deviations(piece: slice) -> tuple[Floats, Floats]:
        """Weighted, for one row of each entry and for all of its rows."""
        own = of_a(piece) - of_b(piece) - difference
        own = own if a.weights is None else own * a.weights[piece]
        return own, own if a.repeats is None else own * a.repeats[piece]

    def squares(piece: slice) -> Numbers:
        return np.bincount(a.is_positive[piece], np.multiply(*deviations(piece)), 2)

    if a.groups is None:
        sums = np.sum(each(squares, pieces(len(a)), len(a)), axis=0)
        return _variance_of_mean(sums[1], positive) + _variance_of_mean(sums[0], negative)
    summed = piecewise(lambda piece: deviations(piece)[1], len(a), np.float64)
    pulls = np.bincount(
        a.groups.codes, summed / np.where(a.is_positive, positive.total, negative.total)
    )
    groups = np.count_nonzero(np.bincount(a.groups.codes, a.mass))
    return float(np.sum(pulls**2) * groups / (groups - 1)) if groups > 1 else math.nan


def _placements(data: Predictions) -> Callable[[slice], Floats]:
    """For each row of a piece, the share of its pairs with the other class that rank correctly."""
    sweep = data.sweep
    positive, negative, (taken, tied) = sweep.positive, sweep.negative, sweep.placement
    index = KeyIndex(positive.keys)

    def share_ahead(side: SortedClass, through: Ints, is_tied: Bools) -> Numbers:
        return (side.mass(through) + side.mass(through - is_tied)) / (2 * side.total)

    def placements(piece: slice) -> Numbers:
        keys = sweep.to_score(data.scores[piece].astype(np.float64, copy=False))
        through = index.search(keys)
        last = np.maximum(through - 1, 0)
        found = share_ahead(positive, through, positive.keys.take(last) == keys)
        # A positive has found its own key, whose place among the negatives is known.
        own = np.flatnonzero(data.is_positive[piece])
        found[own] = 1 - share_ahead(negative, taken[last[own]], tied[last[own]])
        return found

    return placements
