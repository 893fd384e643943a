"""The K x K confusion matrix, and the metrics that come from it alone."""

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.counting.cells import CELLS, plain, ratio
from metrics_core.counting.counts import Counts
from metrics_core.data.predictions import ClassPredictions
from metrics_core.errors import InputError
from metrics_core.multiclass.probabilities import holds_counts

# A matrix of this size takes 200 MB. More classes than this are nearly always ids or scores.
MOST_CLASSES = 5000
AVERAGED = ("precision", "recall", "f1")


def confusion_matrix(predictions: ClassPredictions) -> Numbers:
    size = len(predictions.classes)
    if size > MOST_CLASSES:
        raise InputError(
            f"There are {size:,} different classes, and at most {MOST_CLASSES:,} can be compared. "
            "Check that the columns hold classes, not ids or scores."
        )
    cell = predictions.truth.astype(np.int64) * size + predictions.predicted
    matrix = np.bincount(cell, predictions.weights, minlength=size * size).reshape(size, size)
    if not matrix.any():
        raise InputError("There are no rows to count: none was given, or all have weight 0.")
    return matrix.astype(np.int64) if holds_counts(predictions) else matrix


def class_counts(tp: Numbers, actual: Numbers, predicted: Numbers) -> Counts:
    """One-vs-rest counts from a matrix's diagonal and margins. The last axis is the class."""
    fp = predicted - tp
    # A difference of summed weights can round to just below zero.
    return Counts(tp, fp, actual - tp, np.maximum(_others(actual) - fp, 0))


def mean_of_defined(values: Floats, weights: Numbers = 1.0) -> Numbers:
    defined: Bools = ~np.isnan(values)
    total = np.sum(values * weights, axis=-1, where=defined)
    return plain(ratio(total, np.sum(defined * weights, axis=-1)))


def matrix_metrics(counts: Counts, zero_division: float) -> dict[str, Numbers]:
    support, predicted = counts.positives * 1.0, counts.flagged * 1.0
    pooled = Counts(*(getattr(counts, cell).sum(axis=-1) for cell in CELLS))
    total = support.sum(axis=-1)
    agreement = pooled.tp * total - np.vecdot(support, predicted)

    def scaled_agreement(scale: Numbers) -> Numbers:
        return np.where(scale > 0, ratio(agreement, scale), zero_division)

    spread = np.vecdot(support, _others(support)) * np.vecdot(predicted, _others(predicted))
    metrics = {
        "accuracy": pooled.recall,
        "majority_accuracy": support.max(axis=-1) / total,
        "balanced_accuracy": mean_of_defined(counts.recall),
        "mcc": scaled_agreement(np.sqrt(spread)),
        "kappa": scaled_agreement(np.vecdot(predicted, _others(support))),
    }
    for name in AVERAGED:
        values = counts.metric(name, zero_division=zero_division)
        metrics[f"macro_{name}"] = mean_of_defined(values)
        metrics[f"micro_{name}"] = pooled.metric(name)
        metrics[f"weighted_{name}"] = mean_of_defined(values, support)
    return {name: plain(value) for name, value in metrics.items()}


def _others(sizes: Numbers) -> Numbers:
    return sizes.sum(axis=-1, keepdims=True) - sizes
