"""Intervals for the metrics of a K x K matrix of plain rows."""

import numpy as np

from metrics_core.arrays import Ints, Numbers
from metrics_core.counting.proportions import CONFIDENCE, Interval, wilson
from metrics_core.multiclass.checks import FEW_CASES
from metrics_core.multiclass.matrix import AVERAGED, class_counts, matrix_metrics

_RESAMPLES = 1000
# Beyond this many filled cells, resampling would take longer than all the rest.
_MOST_CELLS = 5000


def matrix_intervals(matrix: Ints, zero_division: float, seed: int) -> dict[str, Interval]:
    """Wilson intervals for metrics equal to the accuracy, and the bootstrap for the others."""
    rows, correct, support = matrix.sum(), matrix.trace(), matrix.sum(axis=1)
    same_as_accuracy = ["accuracy", *(f"micro_{name}" for name in AVERAGED), "weighted_recall"]
    found = dict.fromkeys(same_as_accuracy, wilson(correct, rows))
    # With few cases, a bootstrap interval is too narrow.
    fewest = min(support[support > 0].min(), correct, rows - correct)
    if fewest < FEW_CASES or np.count_nonzero(matrix) > _MOST_CELLS:
        return found

    true, predicted = np.nonzero(matrix)
    rng = np.random.default_rng(seed)
    draws = rng.multinomial(rows, matrix[true, predicted] / rows, _RESAMPLES)

    def by_class(cells: Numbers, classes: Ints) -> Numbers:
        return np.array([np.bincount(classes, draw, len(matrix)) for draw in cells])

    hits = by_class(draws * (true == predicted), true)
    counts = class_counts(hits, by_class(draws, true), by_class(draws, predicted))
    tail = (1 - CONFIDENCE) / 2
    for name, values in matrix_metrics(counts, zero_division).items():
        if name not in (*found, "majority_accuracy") and not np.isnan(values).any():
            found[name] = Interval(*np.quantile(values, [tail, 1 - tail]).tolist())
    return found
