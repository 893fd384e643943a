"""The rows behind a cell of the matrix."""

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.counting.cells import Cell
from metrics_core.data.predictions import Predictions
from metrics_core.rules.rule import Rule
from metrics_core.rules.verdicts import Verdict, is_handled


def rows_in_cell(predictions: Predictions, rule: Rule, cell: Cell) -> Ints:
    """Their positions in the source table, the model's most confident first.

    Under a band, a reviewed positive is caught and a reviewed negative is cleared.
    """
    verdicts = rule.verdicts(predictions)
    positive, flagged = cell in ("tp", "fn"), cell in ("tp", "fp")
    is_flagged = is_handled(verdicts) if positive else verdicts == Verdict.ACT
    member = (predictions.is_positive == positive) & (is_flagged == flagged)
    rows = np.flatnonzero(member if predictions.mass is None else member & (predictions.mass > 0))
    scores = predictions.scores[rows]
    rows = rows[np.argsort(-scores if flagged != rule.lower_is_positive else scores, kind="stable")]
    return rows if predictions.source_rows is None else predictions.source_rows[rows]
