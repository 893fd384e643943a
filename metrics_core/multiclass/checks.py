"""Warnings about predicted classes, each with its remedy."""

from collections.abc import Mapping, Sequence

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.counting.counts import Counts
from metrics_core.data.predictions import ClassPredictions
from metrics_core.language import msg
from metrics_core.multiclass.probabilities import (
    holds_counts,
    one_column_each,
    probability_of,
    row_sums,
)
from metrics_core.provenance.about import Notice
from metrics_core.text.formatting import first_few

FEW_CASES = 10
# Probabilities rounded to two decimals can miss 1 by about this much.
SUM_TOLERANCE = 0.02


def named(names: Sequence[str], where: Bools) -> tuple[str, ...]:
    return tuple(names[index] for index in np.flatnonzero(where).tolist())


def class_warnings(
    predictions: ClassPredictions, counts: Counts, metrics: Mapping[str, float]
) -> tuple[Notice, ...]:
    names, occurs = predictions.classes, counts.positives > 0
    repeats = predictions.weights if holds_counts(predictions) else None
    rows = np.bincount(predictions.truth, repeats, len(names))
    found: dict[str, str] = {}
    if np.count_nonzero(occurs) == 1:
        found["one_class"] = msg(
            "Every row is {quoted}, so the classes cannot be compared. Check the label "
            "column, and add cases of the other classes.",
            quoted=first_few(named(names, occurs)),
        )
    elif metrics["accuracy"] <= metrics["majority_accuracy"]:
        found["no_better_than_majority"] = msg(
            'The model is right {accuracy:.1%} of the time, and always answering "{names}" '
            "would be right {majority_accuracy:.1%} of the time. Check that predictions "
            "and labels name the classes alike, and judge the model class by class.",
            accuracy=metrics["accuracy"],
            names=names[np.argmax(counts.positives)],
            majority_accuracy=metrics["majority_accuracy"],
        )
    if never := named(names, occurs & (counts.flagged == 0)):
        found["class_never_predicted"] = msg(
            "The model never predicts {quoted}, so precision is undefined there. Check "
            "that it was trained on every class.",
            quoted=first_few(never),
        )
    if absent := named(names, ~occurs):
        found["class_never_true"] = msg(
            "No row is truly {quoted}, so recall is undefined there. Check the spelling of "
            "the classes, or add such cases.",
            quoted=first_few(absent),
        )
    if few := named(names, occurs & (rows < FEW_CASES)):
        found["few_cases"] = msg(
            "There are fewer than {few_cases} cases of {quoted}, so their figures, and the "
            "macro averages, will move a lot on new data. Label more cases before relying "
            "on them.",
            few_cases=FEW_CASES,
            quoted=first_few(few),
        )
    if predictions.probabilities is not None:
        table = one_column_each(predictions.probabilities, len(names))
        if unknown := named(names, occurs & ~table.any(axis=0)):
            found["class_without_probability"] = msg(
                "The model gives no probability to {quoted}, so those rows always count as "
                "mistakes. Check the spelling of the classes, and that no column is missing.",
                quoted=first_few(unknown),
            )
        if off := np.count_nonzero(np.abs(row_sums(table) - 1) > SUM_TOLERANCE):
            found["probabilities_do_not_add_up"] = msg(
                "In {off:,} of {table:,} rows the probabilities do not add up to 1. Log loss "
                "scales them so that they do. Check that no class's column is missing.",
                off=off,
                table=len(table),
            )
        if other := np.count_nonzero(
            table.max(axis=1) > probability_of(table, predictions.predicted)
        ):
            found["prediction_not_likeliest"] = msg(
                "In {other:,} of {table:,} rows the predicted class is not the likeliest. The "
                "matrix uses the predicted class. Check which column belongs to which class.",
                other=other,
                table=len(table),
            )
    own = (Notice(code, message) for code, message in found.items())
    return (*predictions.about.warnings, *own)
