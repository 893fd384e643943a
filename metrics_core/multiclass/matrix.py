"""The K x K confusion matrix, and the metrics that come from it alone."""

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.counts import CELLS, Counts
from metrics_core.errors import InputError
from metrics_core.metrics import ratio
from metrics_core.predictions import ClassPredictions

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
    return matrix


def class_counts(matrix: Numbers) -> Counts:
    """Each class against the rest."""
    tp, actual = matrix.diagonal(), matrix.sum(axis=1)
    fp = matrix.sum(axis=0) - tp
    # A difference of summed weights can round to just below zero.
    return Counts(tp, fp, actual - tp, np.maximum(actual.sum() - actual - fp, 0))


def mean_of_defined(values: Floats, weights: Numbers = 1.0) -> float:
    defined: Bools = ~np.isnan(values)
    return float(ratio(np.sum(values * weights, where=defined), np.sum(defined * weights)))


def matrix_metrics(counts: Counts, zero_division: float) -> dict[str, float]:
    support = counts.positives.astype(np.float64)
    predicted = counts.flagged.astype(np.float64)
    total = support.sum()
    pooled = Counts(*(getattr(counts, cell).sum() for cell in CELLS))
    agreement = np.sum(counts.tp * total - support * predicted)
    spread = np.sum(support * (total - support)) * np.sum(predicted * (predicted.sum() - predicted))
    by_chance = np.sum(predicted * (total - support))
    metrics = {
        "accuracy": pooled.recall,
        "majority_accuracy": support.max() / total,
        "balanced_accuracy": mean_of_defined(counts.recall),
        "mcc": ratio(agreement, np.sqrt(spread)) if spread else zero_division,
        "kappa": ratio(agreement, by_chance) if by_chance else zero_division,
    }
    for name in AVERAGED:
        values = counts.metric(name, zero_division=zero_division)
        metrics[f"macro_{name}"] = mean_of_defined(values)
        metrics[f"micro_{name}"] = pooled.metric(name)
        metrics[f"weighted_{name}"] = mean_of_defined(values, support)
    return {name: float(value) for name, value in metrics.items()}
