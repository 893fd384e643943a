"""Curves over a sweep, and the areas under them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import SortedScores
from metrics_core.errors import InputError
from metrics_core.parallel import each, pieces


class RocCurve(NamedTuple):
    fpr: Floats
    tpr: Floats
    thresholds: Floats


class PrCurve(NamedTuple):
    precision: Floats
    recall: Floats
    thresholds: Floats


class DecisionCurve(NamedTuple):
    net_benefit: Floats
    flag_everything: Floats
    thresholds: Floats


class PartialAuc(NamedTuple):
    area: float
    # McClish's scale, on which chance is 0.5 and perfect is 1, as scikit-learn reports it.
    standardized: float


def _mean_over_positives(sweep: SortedScores, value: Callable[[slice, Numbers], Numbers]) -> float:
    """The mean of `value(piece, tp)`, which is given the catches at each key of a piece."""
    positive = sweep.positive
    if positive.unseen != 0:
        return np.nan

    def summed(piece: slice) -> float:
        tp = positive.mass(np.arange(piece.start, piece.stop + 1))
        return float(np.sum(np.diff(tp) * value(piece, tp[1:]), dtype=np.float64))

    sums = each(summed, pieces(len(positive)), len(positive))
    return float(ratio(sum(sums), positive.total))


def roc_auc(sweep: SortedScores) -> float:
    negative, (taken, tied) = sweep.negative, sweep.placement

    def outranked(piece: slice, _: Numbers) -> Numbers:
        through = taken[piece]
        return negative.total - (negative.mass(through) + negative.mass(through - tied[piece])) / 2

    return float(np.clip(ratio(_mean_over_positives(sweep, outranked), negative.total), 0, 1))


def average_precision(sweep: SortedScores, factors: tuple[Numbers, Numbers] = (1, 1)) -> float:
    """`factors` reweight the positives and the negatives, to give it at another prevalence."""

    def precision(piece: slice, tp: Numbers) -> Numbers:
        fp = sweep.negative.mass(sweep.placement[0][piece])
        return Counts(tp * factors[0], fp * factors[1], 0, 0).precision

    return float(np.minimum(_mean_over_positives(sweep, precision), 1))


def partial_auc(sweep: SortedScores, min_fpr: float, max_fpr: float) -> PartialAuc:
    if not 0 <= min_fpr < max_fpr <= 1:
        raise InputError(
            f"A range of false positive rates must rise within 0 to 1, not {min_fpr} to {max_fpr}."
        )
    negative, (taken, tied) = sweep.negative, sweep.placement

    def flagged_width(piece: slice, _: Numbers) -> Numbers:
        # A positive counts over the FPRs at which it is flagged; across a tie it ramps up.
        start = ratio(negative.mass(taken[piece] - tied[piece]), negative.total)
        end = ratio(negative.mass(taken[piece]), negative.total)
        low, high = np.clip(start, min_fpr, max_fpr), np.clip(end, min_fpr, max_fpr)
        ramp = ratio((high - low) * ((high + low) / 2 - start), end - start)
        return max_fpr - high + np.where(end > start, ramp, 0)

    area = _mean_over_positives(sweep, flagged_width)
    by_chance = (max_fpr**2 - min_fpr**2) / 2
    return PartialAuc(area, (1 + (area - by_chance) / (max_fpr - min_fpr - by_chance)) / 2)


def net_benefit(counts: Counts, thresholds: Numbers) -> Numbers:
    """Catches per row, less false alarms at the odds that the threshold implies."""
    return ratio(counts.tp - counts.fp * thresholds / (1 - thresholds), counts.total)


def decision_curve(
    sweep: SortedScores, thresholds: Floats, at: Callable[[Floats], Counts]
) -> DecisionCurve:
    if not sweep.is_probability or not np.all((thresholds >= 0) & (thresholds < 1)):
        raise InputError("Net benefit needs probabilities, and thresholds from 0 up to below 1.")
    return DecisionCurve(
        net_benefit(at(thresholds), thresholds),
        net_benefit(sweep.everything.counts, thresholds),
        thresholds,
    )
