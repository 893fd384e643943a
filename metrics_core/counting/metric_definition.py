"""What a metric is, and what can be worked out about one from its formula."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import CELLS, Cell, Cells, ratio
from metrics_core.language import msg


class Share(NamedTuple):
    """What a formula returns for a plain share of some rows, which then gets an interval."""

    part: Numbers
    whole: Numbers


Formula = Callable[[Cells], Numbers]
Unit = Literal["share", "count", "number", "money"]


# Each cell on its own, to find which cells a sum takes in.
_EACH_CELL = Cells(*np.eye(len(CELLS)))


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    question: str
    formula: str
    best: Literal["high", "low"]
    unit: Unit
    undefined_when: str
    definition: Formula
    aliases: tuple[str, ...] = ()
    # For a count, the metric that gives it as a share, by which segments of any size compare.
    as_share: str | None = None
    # For a ratio of two shares, one from each class, their names. It can be infinite.
    ratio_of: tuple[str, str] | None = None

    @property
    def term(self) -> str:
        """Its name, for the middle of a sentence."""
        return msg(self.name)

    @property
    def is_total(self) -> bool:
        """Whether it is a sum over the rows, and so grows with the size of the data."""
        return self.unit in ("count", "money")

    def compute(self, cells: Cells) -> Numbers:
        if (labelled := cells.labelled) is not cells:
            passed = cells.total - cells.flagged
            cells = Cells(0, cells.flagged, 0, passed) if self.counts_alerts else labelled
        value = self.definition(cells)
        return ratio(*value) if isinstance(value, Share) else value

    @cached_property
    def share_cells(self) -> tuple[tuple[Cell, ...], tuple[Cell, ...]] | None:
        """For a plain share, the cells of its part and of its whole."""
        value = self.definition(_EACH_CELL)
        if not isinstance(value, Share):
            return None
        return tuple(compress(CELLS, value.part)), tuple(compress(CELLS, value.whole))

    def uses(self, cell: Cell) -> bool:
        """Whether the metric is unknown when this cell is, as in an alert log."""
        return bool(np.isnan(self.compute(replace(Cells(1, 1, 1, 1), **{cell: np.nan}))))

    @cached_property
    def limits_misses(self) -> bool:
        """Whether catching every positive makes it perfect, at any number of false alarms."""
        few, many = (self.compute(Cells(10, fp, 0, 100 - fp)) for fp in (1, 99))
        return self.unit != "money" and bool(few == many)

    @cached_property
    def counts_alerts(self) -> bool:
        """Whether it measures workload: a catch and a false alarm add to it alike."""
        caught, wrong = Cells(8, 2, 3, 87), Cells(2, 8, 9, 81)
        return self.unit != "money" and bool(self.compute(caught) == self.compute(wrong))
