"""Totals and remarks below a table. A row that looks like the other rows is data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from metrics_core.arrays import Floats
from metrics_core.reading.cells.buffers import from_strings
from metrics_core.reading.cells.numerals import scan
from metrics_core.reading.formats.layout import Row, extent, is_blank, is_remark

TAIL_ROWS = 12
# In fewer rows, a number can be the sum of those above it by chance.
_ENOUGH_ROWS = 10

_TOTAL = re.compile(
    r"((grand |sub)?totals?|totale|sum|summe|gesamt\w*|ergebnis|合计|总计|總計|合計|итого|всего|"
    r"average|mean|mittelwert|平均)(?P<more> .*)?:?",
    re.IGNORECASE,
)

# The text of the column at some place, in the rows above the tail.
Earlier = Callable[[int], pa.Array]


def _numbers(text: pa.Array) -> Floats:
    cells = scan(text)
    return cells.values(cells.mark or ".")


def _cells(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place].strip() if place < len(row) else "" for row in rows]


@dataclass(frozen=True, eq=False)
class _Cell:
    """A cell of a possible footer row, with its column's cells in the rows known to be data."""

    text: str
    value: float
    others: list[str]
    numbers: Floats

    @classmethod
    def at(cls, place: int, row: Row, known: Sequence[Row]) -> "_Cell":
        text, *others = cells = _cells([row, *known], place)
        values = _numbers(from_strings(cells))
        return cls(text, float(values[0]), others, values[1:][np.isfinite(values[1:])])

    @property
    def is_among_numbers(self) -> bool:
        return len(self.numbers) * 2 > sum(map(bool, self.others))

    @property
    def is_among_names(self) -> bool:
        return not self.is_among_numbers and len(set(self.others)) > 0.8 * len(self.others)

    @property
    def is_gap(self) -> bool:
        return not self.text and all(self.others)

    @property
    def is_outlier(self) -> bool:
        """Above 1 among probabilities, or a third value among 0 and 1."""
        if not self.is_among_numbers or np.isnan(self.value) or self.numbers.max() > 1:
            return False
        return self.value > 1 or (set(self.numbers) == {0, 1} and self.value % 1 != 0)

    @property
    def could_be_sum(self) -> bool:
        if not self.is_among_numbers or np.isnan(self.value):
            return False
        return bool(self.numbers.min() < 0 or self.value >= 0.99 * self.numbers.sum())

    def equals(self, figure: float) -> bool:
        """Equal after rounding to the digits that the cell shows."""
        decimals = re.search(r"[.,](\d+)$", self.text)
        rounding = 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0
        return abs(self.value - figure) <= rounding + 1e-3 * abs(figure)


def count_footer(tail: Sequence[Row], head: Sequence[Row], earlier: Earlier) -> int:
    """How many of the last rows are not data."""
    for end in reversed(range(len(tail))):
        if is_blank(tail[end]) or is_remark(tail[end]):
            continue
        above = [row for row in tail[:end] if not is_blank(row) and not _total_word(row)]
        # A short file's first rows include its last.
        known = [row for row in head if not is_blank(row) and row not in tail] + above
        is_footer = known and (
            _is_note(tail[: end + 1], known)
            if _is_phrase(tail[end]) and sum(map(bool, known[0])) > 1
            else _is_total(tail[end], known, above, earlier)
        )
        if not is_footer:
            return len(tail) - end - 1
    return len(tail)


def _is_phrase(row: Row) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    return len(filled) == 1 and " " in filled[0]


def _is_note(rows: Sequence[Row], known: Sequence[Row]) -> bool:
    """Whether the phrase in the last row is a remark, and not a data row with only a name."""
    row = rows[-1]
    cell = _Cell.at(extent(row) - 1, row, known)
    if cell.text in cell.others or not np.isnan(cell.value):
        return False
    *upper, before = [[], *(each for each in rows if not _is_phrase(each))][-3:]
    is_double_spaced = len(upper) == 2 and len(rows) > 4 and is_blank(upper[0])
    is_set_apart = not is_double_spaced if is_blank(before) else _total_word(before) is not None
    is_worded_so = not cell.is_among_names and re.search(r": |^[(*]|\d", cell.text) is not None
    # A data row with only a name still has its separators.
    return is_set_apart or is_worded_so or cell.is_among_numbers or len(row) < len(known[0])


def _total_word(row: Row) -> re.Match[str] | None:
    return _TOTAL.fullmatch(next(cell.strip() for cell in row if cell.strip()))


def _is_total(row: Row, known: Sequence[Row], above: Sequence[Row], earlier: Earlier) -> bool:
    filled = [place for place, cell in enumerate(row) if cell.strip()]
    first, word = _Cell.at(filled[0], row, known), _total_word(row)
    if np.isnan(first.value) and first.text in first.others:
        return False
    if word and first.is_among_numbers:
        return True
    places = filled[1:] if word else filled
    if not word and not all(_Cell.at(p, row, known).could_be_sum for p in places):
        return False
    cells = [_Cell.at(place, row, known) for place in range(max(len(row), len(known[0])))]
    is_outlier, has_gap = any(c.is_outlier for c in cells), any(c.is_gap for c in cells)
    # "Total" is seldom a name, but "Total Energies" is one.
    is_word_alone = word is not None and not word["more"]
    is_large = len(known) > 2 and any(c.value >= np.abs(c.numbers).sum() > 0 for c in cells)
    if is_word_alone and (is_outlier or (has_gap and is_large)):
        return True
    if word and is_outlier and (has_gap or not first.is_among_names):
        return True
    stands_out = is_outlier or (word is not None and (has_gap or not first.is_among_names))
    if not (is_word_alone or len(known) >= _ENOUGH_ROWS or (stands_out and len(known) > 2)):
        return False

    def sums_up(place: int) -> bool:
        parts = [earlier(place), from_strings(_cells(above, place))]
        values = _numbers(pa.concat_arrays(parts))
        values = values[np.isfinite(values)]
        figures = [values.sum()]
        if word and not first.is_among_names:
            figures.append(len(values))
        if is_word_alone and len(values):
            figures.append(values.mean())
        return any(map(cells[place].equals, figures))

    return bool(places) and all(map(sums_up, places))
