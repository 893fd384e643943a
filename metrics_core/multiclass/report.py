"""The evaluation of predicted classes, which needs no threshold."""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.counting.proportions import wilson
from metrics_core.data.predictions import ClassPredictions
from metrics_core.multiclass.checks import class_warnings, named
from metrics_core.multiclass.figures import ClassFigures
from metrics_core.multiclass.intervals import matrix_intervals
from metrics_core.multiclass.matrix import (
    AVERAGED,
    class_counts,
    confusion_matrix,
    matrix_metrics,
    mean_of_defined,
)
from metrics_core.multiclass.probabilities import (
    class_areas,
    holds_counts,
    log_loss,
    one_column_each,
    rank_totals,
)
from metrics_core.multiclass.summary import summary_text

TOP_KS = (2, 3, 5)


@dataclass(frozen=True, eq=False, repr=False)
class ClassReport(ClassFigures):
    """The figures, which print as a table."""

    def summary(self) -> str:
        """Plain text for a log."""
        return summary_text(self)

    def __repr__(self) -> str:
        return self.summary()


def evaluate_classes(
    predictions: ClassPredictions, *, zero_division: float = np.nan, seed: int = 0
) -> ClassReport:
    """The matrix, each class's figures, and their averages.

    A class for which a metric is 0/0 is left out of that average, unless `zero_division` gives
    it a value.

    >>> from metrics_core.multiclass import classes
    >>> evaluate_classes(classes([0, 1, 2, 2], [0, 2, 2, 2])).metrics["accuracy"]
    0.75
    """
    names, matrix = predictions.classes, confusion_matrix(predictions)
    counts = class_counts(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0))
    left_out = {"balanced_accuracy": named(names, np.isnan(counts.recall))}
    for name in AVERAGED:
        undefined = np.isnan(counts.metric(name, zero_division=zero_division))
        left_out[f"macro_{name}"] = named(names, undefined)
        left_out[f"weighted_{name}"] = named(names, undefined & (counts.positives > 0))
    metrics = matrix_metrics(counts, zero_division)
    rows = int(matrix.sum()) if holds_counts(predictions) else len(predictions)
    report = ClassReport(
        names, matrix, counts, metrics, left_out, rows, predictions.about, zero_division
    )
    if predictions.probabilities is not None:
        table = one_column_each(predictions.probabilities, len(names))
        report = _with_probabilities(report, predictions, table)
    if predictions.weights is None or holds_counts(predictions):
        report = _with_intervals(report, seed)
    return replace(
        report,
        has_confidence=predictions.has_confidence,
        left_out={average: left for average, left in report.left_out.items() if left},
        warnings=class_warnings(predictions, counts, report.metrics),
    )


def _with_probabilities(
    report: ClassReport, predictions: ClassPredictions, table: Floats
) -> ClassReport:
    truth, weights = predictions.truth, predictions.weights
    areas = class_areas(predictions, report.support)
    report = replace(
        report,
        roc_auc=areas.roc_auc,
        average_precision=areas.average_precision,
        top_k_totals=rank_totals(table, truth, weights),
    )
    metrics = report.metrics | {"log_loss": log_loss(table, truth, weights)}
    metrics |= {f"top_{k}_accuracy": report.top_k(k) for k in TOP_KS if k < len(report.classes)}
    left_out = dict(report.left_out)
    for name, values, by_size in (
        ("roc_auc_ovr", areas.roc_auc, "weighted_roc_auc_ovr"),
        ("roc_auc_ovo", areas.one_vs_one, None),
        ("macro_average_precision", areas.average_precision, "weighted_average_precision"),
    ):
        metrics[name] = mean_of_defined(values)
        left_out[name] = named(report.classes, np.isnan(values))
        if by_size:
            metrics[by_size] = mean_of_defined(values, report.support)
    return replace(report, metrics=metrics, left_out=left_out)


def _with_intervals(report: ClassReport, seed: int) -> ClassReport:
    counts = report.per_class
    intervals = matrix_intervals(report.matrix, report.zero_division, seed)
    for k in TOP_KS:
        if (name := f"top_{k}_accuracy") in report.metrics:
            intervals[name] = wilson(report.top_k_totals[k - 1], report.rows)
    per_class = {
        "precision": wilson(counts.tp, counts.flagged),
        "recall": wilson(counts.tp, counts.positives),
    }
    return replace(report, intervals=intervals, class_intervals=per_class)
