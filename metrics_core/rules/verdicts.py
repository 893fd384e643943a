"""What a rule does with a row, and the totals of such verdicts."""

from enum import IntEnum

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.counting.totals import Totals, after_review
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions


class Verdict(IntEnum):
    """`ACT` is 1 and `PASS` is 0, so that a plain threshold's verdicts are its predicted labels."""

    NO_SCORE = -1
    PASS = 0
    ACT = 1
    REVIEW = 2


def is_handled(verdicts: Ints) -> Bools:
    """The rows that are acted on or reviewed."""
    return verdicts > Verdict.PASS.value


def verdict_totals(rows: Predictions, verdicts: Ints, by: Categories | None = None) -> Totals:
    """The totals of a `Verdict` for each row; with `by`, as arrays with one per name."""
    acted = rows.totals(verdicts == Verdict.ACT.value, by)
    if not np.any(verdicts == Verdict.REVIEW.value):
        return acted
    return after_review(rows.totals(is_handled(verdicts), by), acted)
