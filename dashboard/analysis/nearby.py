"""The rows on either side of a threshold."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from metrics_core import Predictions
from metrics_core.arrays import Floats, Ints

if TYPE_CHECKING:
    from metrics_core.reading import Table

EACH_SIDE = 4
_MOST_COLUMNS = 4


@dataclass(frozen=True)
class Case:
    # From 0, among the file's rows.
    row: int
    score: np.floating
    is_positive: bool
    cells: list[Any]


@dataclass(eq=False)
class Nearby:
    """One sort and one pass over the file serve every stop of the slider."""

    predictions: Predictions
    table: "Table"
    # The cells of the rows that were last read, by row.
    _cells: dict[int, list[Any]] = field(default_factory=dict)

    @cached_property
    def columns(self) -> list[str]:
        """Those with the longest text, and then the file's first, in the file's order."""
        about, head = self.predictions.about, self.table.head(200)

        def text_length(name: str) -> int:
            if self.table.profile(name).numbers is not None:
                return 0
            return sum(len(str(cell or "")) for cell in head[name].to_pylist())

        others = [name for name in self.table.columns if name not in (about.label, about.score)]
        kept = sorted(others, key=text_length, reverse=True)[:_MOST_COLUMNS]
        return [name for name in others if name in kept]

    def around(self, threshold: float, likely: Floats) -> tuple[list[Case], list[Case]]:
        """The cases just above and just below, each from the highest score down.

        If the file has to be read, the cases around the `likely` thresholds are read too.
        """
        (places,) = self._windows(np.array([threshold]))
        if self.columns and not self._cells.keys() >= set(self._rows(places).tolist()):
            rows = np.unique(self._rows(self._windows(np.append(likely, threshold))))
            found = self.table.take(rows)
            cells = zip(*(found[name].to_pylist() for name in self.columns), strict=True)
            self._cells = dict(zip(rows.tolist(), map(list, cells), strict=True))
        return self._cases(places[:EACH_SIDE]), self._cases(places[EACH_SIDE:])

    @cached_property
    def _order(self) -> Ints:
        """The entries that count, by rising score."""
        order, mass = np.argsort(self.predictions.scores), self.predictions.mass
        return order if mass is None else order[mass[order] > 0]

    def _windows(self, thresholds: Floats) -> Ints:
        """For each threshold, the places in `_order` around it. Some may lie outside it."""
        data = self.predictions
        sweep = data.sweep
        cuts = sweep.cuts_at(thresholds)
        flagged = cuts.rows
        below = flagged if data.about.lower_is_positive else len(self._order) - flagged
        places: Ints = below[:, None] + np.arange(EACH_SIDE - 1, -EACH_SIDE - 1, -1)
        return places

    def _entries(self, places: Ints) -> Ints:
        return self._order[places[(places >= 0) & (places < len(self._order))]]

    def _rows(self, places: Ints) -> Ints:
        entries, source_rows = self._entries(places), self.predictions.source_rows
        return entries if source_rows is None else source_rows[entries]

    def _cases(self, places: Ints) -> list[Case]:
        data = self.predictions
        return [
            Case(row, data.scores[entry], bool(data.is_positive[entry]), self._cells.get(row, []))
            for entry, row in zip(self._entries(places), self._rows(places).tolist(), strict=True)
        ]
