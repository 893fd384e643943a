"""Totals of verdicts on rows, and arithmetic on totals."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metrics_core.arrays import Ints, Numbers
from metrics_core.counts import CELLS, Counts
from metrics_core.decision import Data
from metrics_core.errors import InputError
from metrics_core.predictions import Categories, Predictions
from metrics_core.rule import Verdict
from metrics_core.totals import Totals, after_review

FEWEST_ROWS = 30
FEWEST_OF_A_CLASS = 5


def needed_rows(data: Data, what: str) -> Predictions:
    if not isinstance(data, Predictions):
        raise InputError(f"{what} needs the rows, not only their sweep.")
    return data


def verdict_totals(rows: Predictions, verdicts: Ints, by: Categories | None = None) -> Totals:
    """The totals of a `Verdict` for each row; with `by`, as arrays with one per name."""
    acted = rows.totals(verdicts == Verdict.ACT.value, by)
    if not np.any(verdicts == Verdict.REVIEW.value):
        return acted
    return after_review(rows.totals(verdicts >= Verdict.REVIEW.value, by), acted)


def cellwise(work: Callable[..., Numbers], *parts: Totals) -> Totals:
    """`work` on each matching number of several totals, such as `np.add`."""

    def cells(*counts: Counts) -> Counts:
        return Counts(*(work(*(getattr(c, cell) for c in counts)) for cell in CELLS))

    counts = cells(*(part.counts for part in parts))
    amounts = {name: cells(*(part.amounts[name] for part in parts)) for name in parts[0].amounts}
    reviewed = None
    if any(part.reviewed for part in parts):
        reviewed = cells(*(part.reviewed or Counts(0, 0, 0, 0) for part in parts))
    return Totals(counts, counts.positives, counts.negatives, amounts, reviewed)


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
