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
    descending = flagged != rule.lower_is_positive
    return predictions.source_positions(np.flatnonzero(member), descending=descending)
