"""Where the records and cells of delimited text lie. Arrow parses what is in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyarrow import csv

from metrics_core.arrays import Bools, Ints
from metrics_core.parallel import unlocked_property
from metrics_core.reading.cells import buffers

_QUOTE, _SPACE, _CR, _LF = b'" \r\n'


def parse(text: bytes, separator: str, width: int, wanted: Sequence[int]) -> list[pa.Array]:
    """Some columns of rows that all have `width` cells. Any other row raises ArrowInvalid."""
    keys = [str(place) for place in wanted]
    cells = csv.read_csv(
        buffers.arrow_reader(text),
        csv.ReadOptions(
            column_names=[str(place) for place in range(width)],
            block_size=min(len(text) + 1, 2**30),
            use_threads=False,
        ),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=b'"' in text, ignore_empty_lines=width > 1
        ),
        csv.ConvertOptions(
            include_columns=keys, column_types=dict.fromkeys(keys, pa.string()), check_utf8=False
        ),
    )
    return [buffers.whole(column) for column in cells.columns]


@dataclass(frozen=True, eq=False)
class Records:
    """Text that starts with a record. Every position is a byte's index in it."""

    text: bytes
    separator: str
    # Whether spaces at the start of a cell are dropped, so that a quote can follow them.
    is_padded: bool

    @unlocked_property
    def _bytes(self) -> Ints:
        return np.frombuffer(self.text, np.uint8)

    @unlocked_property
    def has_quotes(self) -> bool:
        return b'"' in self.text

    @unlocked_property
    def _has_returns(self) -> bool:
        return b"\r" in self.text

    def check_utf8(self) -> None:
        """Raises UnicodeError for other text. Unlike `isascii`, NumPy lets other threads run."""
        if self._bytes.max(initial=0) > 127:
            self.text.decode()

    def _is_break(self, found: Ints) -> Bools:
        return np.asarray((found == ord(self.separator)) | (found == _LF) | (found == _CR))

    @unlocked_property
    def _padding(self) -> Bools:
        """The spaces that follow a separator or a line end, in quotes or not."""
        is_space = self._bytes == _SPACE
        spaces = np.flatnonzero(is_space)
        runs = np.maximum.accumulate(np.where(np.diff(spaces, prepend=-2) > 1, spaces, 0))
        is_space[spaces] = (runs == 0) | self._is_break(self._bytes[runs - 1])
        if self.separator == " ":
            is_space[spaces] |= spaces > runs
        return np.asarray(is_space)

    @unlocked_property
    def quotes(self) -> Ints:
        """The quotes that open and close cells, in turn, as Arrow reads them.

        A run of an even number of quotes changes nothing. An odd run closes an open cell, and
        otherwise opens one only at a cell's start: the inch mark in `55" TV` is text.
        """
        if not self.has_quotes:
            return np.empty(0, np.int64)
        found = np.flatnonzero(self._bytes == _QUOTE)
        firsts = np.flatnonzero(np.diff(found, prepend=-2) > 1)
        odd = found[firsts[np.diff(firsts, append=len(found)) & 1 == 1]]
        may_open = (odd == 0) | self._is_break(self._bytes[odd - 1])
        if self.is_padded:
            may_open |= self._padding[odd - 1]
        count = np.arange(1, len(odd) + 1)
        is_open = (count - np.maximum.accumulate(np.where(may_open, 0, count))) & 1
        return np.asarray(odd[np.diff(is_open, prepend=0) != 0])

    @property
    def ends_in_quotes(self) -> bool:
        last = self.text.rfind(b'"')
        # A lone quote after other text leaves no cell open, which spares most texts a scan.
        may_open = last >= 0 and self.text[max(last - 1, 0)] in b'"\r\n ' + self.separator.encode()
        return may_open and len(self.quotes) % 2 == 1

    def _unquoted(self, positions: Ints) -> Bools:
        if not len(self.quotes):
            return np.ones(len(positions), np.bool_)
        return np.asarray(np.searchsorted(self.quotes, positions) & 1 == 0)

    @unlocked_property
    def lines(self) -> tuple[Ints, Ints]:
        """Where each line's text stops, and where its line end does."""
        stops = np.flatnonzero(self._bytes == _LF)
        ends = stops + 1
        if self._has_returns:
            returns = np.flatnonzero(self._bytes == _CR)
            alone = returns[self._bytes.take(returns + 1, mode="clip") != _LF]
            stops = stops - (self._bytes.take(stops - 1, mode="clip") == _CR)
            if len(alone):
                stops, ends = np.sort(np.r_[stops, alone]), np.sort(np.r_[ends, alone + 1])
        if self.text[-1:] not in b"\r\n":
            stops, ends = np.r_[stops, len(self.text)], np.r_[ends, len(self.text)]
        return stops, ends

    @unlocked_property
    def ends_record(self) -> Bools:
        """For each line. A line that ends inside quotes does not."""
        return self._unquoted(self.lines[0])

    @unlocked_property
    def stops(self) -> Ints:
        return self.lines[0][self.ends_record] if self.has_quotes else self.lines[0]

    @unlocked_property
    def starts(self) -> Ints:
        """Of each record, and then the end of the last."""
        return np.asarray(np.r_[0, self.lines[1][self.ends_record]])

    @unlocked_property
    def separators(self) -> Ints:
        found = np.flatnonzero(self._bytes == ord(self.separator))
        found = found[~self._padding[found]] if self.separator == " " else found
        return found[self._unquoted(found)]

    @unlocked_property
    def firsts(self) -> Ints:
        """The index in `cells` of each record's first cell, and then the number of cells."""
        return np.searchsorted(self.separators, self.starts) + np.arange(len(self.starts))

    @unlocked_property
    def cells(self) -> pa.Array:
        """All of them in one column. With a line each, rows of any length suit Arrow."""
        text = np.append(self._bytes[: self.starts[-1]], np.uint8(_LF))
        kept = np.ones(len(text), np.bool_)
        kept[-1] = False
        kept[self.starts[1:] - 1] = self.starts[1:] - self.stops < 2
        kept[self.stops] = True
        text[self.stops] = text[self.separators[self.separators < len(text)]] = _LF
        if self.is_padded:
            spaces = np.flatnonzero(self._padding[: self.starts[-1]])
            kept[spaces[self._unquoted(spaces)]] = False
        return parse(text[kept].tobytes(), self.separator, 1, [0])[0]

    def _grid(self, width: int) -> Ints | None:
        """The separator or line feed after each cell, if every line has `width` unquoted cells."""
        if self.has_quotes or not self.text.endswith(b"\n"):
            return None
        is_mark = self._bytes == _LF
        lines = np.count_nonzero(is_mark)
        is_mark |= self._bytes == ord(self.separator)
        marks = np.flatnonzero(is_mark)
        ends = marks[width - 1 :: width]
        if len(marks) != lines * width or (self._bytes[ends] != _LF).any():
            return None
        if self._has_returns and not np.array_equal(np.flatnonzero(self._bytes == _CR), ends - 1):
            return None
        return marks.reshape(-1, width)

    def columns(self, width: int, wanted: Sequence[int]) -> list[pa.Array]:
        """As `parse`, which takes twice as long as cutting a few columns out of a grid."""
        if len(wanted) > max(8, width // 3) or (grid := self._grid(width)) is None:
            return parse(self.text, self.separator, width, wanted)
        columns = []
        for place in wanted:
            starts = grid[:, place - 1] + 1 if place else np.r_[0, grid[:-1, -1] + 1]
            stops = grid[:, place] - (place == width - 1 and self._has_returns)
            columns.append(buffers.cut_out(self.text, starts, stops))
        return columns

    def rows(self) -> list[list[str]]:
        cells = self.cells.to_pylist() if len(self.stops) else []
        return [cells[start:end] for start, end in pairwise(self.firsts.tolist())]

    def after_cell(self, width: int) -> tuple[Ints, Ints]:
        """Where each record's first `width` cells stop, and how many of them it lacks."""
        lacking = width - np.diff(self.firsts)
        longer = np.flatnonzero(lacking < 0)
        stops = self.stops.copy()
        stops[longer] = self.separators[self.firsts[longer] - longer + width - 1]
        return stops, np.maximum(lacking, 0)

    def stray_quote(self, row_pattern: str | None) -> int | None:
        """The first quote that joins lines which are rows of their own.

        Its cell goes on after the closing quote, or its line and most that it takes look like rows.
        """
        stops, ends = self.lines
        joined = np.flatnonzero(~self.ends_record[:-1])
        closers = np.searchsorted(self.quotes, stops[joined])
        cells, first, sizes = np.unique(closers, return_index=True, return_counts=True)
        closing = buffers.slices(self.text, np.r_[self.quotes[cells], len(self.text)])
        is_stray = ~buffers.matches(closing, f'^"+ *([{self.separator}\r\n]|$)')
        if row_pattern is not None and len(cells):
            lines = buffers.slices(self.text, np.r_[0, ends])

            def are_rows(which: Ints) -> Bools:
                return buffers.matches(lines.take(buffers.from_numpy(which)), row_pattern)

            taken = np.add.reduceat(are_rows(joined + 1).astype(np.int64), first)
            takes_rows = np.flatnonzero(taken * 2 > sizes)
            is_stray[takes_rows] |= are_rows(joined[first[takes_rows]])
        return int(self.quotes[cells[is_stray][0] - 1]) if is_stray.any() else None
