"""How many rows a segment or a period has, and whether that is enough to judge it."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Ints, Numbers
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions

FEWEST_ROWS = 30


FEWEST_OF_A_CLASS = 5


def class_rows(rows: Predictions, by: Categories) -> tuple[Ints, Ints]:
    """The positive and the negative rows of each name, whatever their weights above zero."""
    repeats = rows.repeats
    if rows.weights is not None:
        repeats = (rows.weights > 0) * (1 if repeats is None else repeats)
    about = replace(rows.about, alert_log=False)
    bare = Predictions(rows.is_positive, rows.scores, about, repeats=repeats)
    totals = bare.totals(rows.is_positive, by)
    return totals.positives, totals.negatives


def too_small(positives: Ints, negatives: Ints) -> Numbers:
    scarcer = np.minimum(positives, negatives)
    return (positives + negatives < FEWEST_ROWS) | (scarcer < FEWEST_OF_A_CLASS)
