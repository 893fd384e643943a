"""The four cells of a confusion matrix, and their sums."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from metrics_core.arrays import Numbers

Cell = Literal["tp", "fp", "fn", "tn"]


CELLS: tuple[Cell, ...] = get_args(Cell)


def plain(value: Numbers) -> Numbers:
    """A NumPy scalar as a Python number. An array stays as it is."""
    array = np.asarray(value)
    return value if array.ndim else array.item()


@np.errstate(divide="ignore", invalid="ignore")
def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """A quotient in float64, where 0/0 is NaN."""
    return np.divide(numerator, denominator, dtype=np.float64)


@dataclass(frozen=True)
class Cells:
    """What the formula of a metric is given."""

    tp: Numbers
    fp: Numbers
    fn: Numbers
    tn: Numbers

    @property
    def labelled(self) -> "Cells":
        """The same, for only the rows that have a label."""
        return self

    @property
    def flagged(self) -> Numbers:
        return self.tp + self.fp

    @property
    def positives(self) -> Numbers:
        return self.tp + self.fn

    @property
    def negatives(self) -> Numbers:
        return self.fp + self.tn

    @property
    def total(self) -> Numbers:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> Numbers:
        return plain(ratio(self.positives, self.labelled.total))
