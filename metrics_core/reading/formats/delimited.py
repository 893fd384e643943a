"""CSV and its relatives, parsed a block at a time and only for the columns asked for."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import TypeVar

import numpy as np
import pyarrow as pa

from metrics_core.arrays import Bools
from metrics_core.errors import InputError
from metrics_core.reading.cells.buffers import from_numpy, from_strings, matches
from metrics_core.reading.formats import footers, layout, spacing
from metrics_core.reading.formats.records import Records
from metrics_core.reading.formats.sources import Batches, Source
from metrics_core.reading.formats.unpacking import Bytes

BLOCK = 1 << 21
# How many blocks are worked on while the caller takes one.
_PREFETCH = 3
_BOM = "\ufeff".encode()

# Where a run of records starts and ends, in bytes.
Span = tuple[int, int]
T = TypeVar("T")
U = TypeVar("U")


def ahead(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """`map` on threads. It starts with one item, since many callers want only the first."""
    with ThreadPoolExecutor(_PREFETCH) as pool:
        jobs = (pool.submit(work, item) for item in items)
        running = deque(islice(jobs, 1))
        while running:
            yield running.popleft().result()
            running.extend(islice(jobs, _PREFETCH - len(running)))


class Delimited(Source):
    """UTF-8 text. `blocks` are the spans of it between title, repeated headers and totals."""

    def __init__(self, data: Bytes, name: str) -> None:
        self.data, self._name = data, name
        self.begin = begin = len(_BOM) if data[: len(_BOM)] == _BOM else 0
        text = data[begin:BLOCK]
        self.separator = spacing.find_separator(text)
        self._padded = self.separator == " " or spacing.has_padded_quotes(text, self.separator)
        self._aligned = self.separator == " " and b"  " in text
        # The number of rows in each block that Arrow took as it is.
        self.regular: dict[Span, int] = {}
        self._row_pattern: str | None = None
        starts, rows = self._first_rows(begin)
        self.layout = found = layout.find_layout(rows, name)
        self.columns, self.notes = found.names, found.notes
        body, first = rows[found.first :], starts[found.first]
        is_quoted = data[first : first + 1] == b'"' and found.names[0] == "column 1"
        end = data[-4096:].decode(errors="ignore")
        if self.separator == "," and spacing.has_split_numbers(rows, found, end, is_quoted):
            raise self._error(
                first,
                "commas seem to separate the cells and to mark decimals too, which cuts 0,9 in "
                "two. Export it with semicolons between the cells, or with decimal points.",
            )
        self._row_pattern = spacing.row_pattern(body, len(self.columns), self.separator)
        # A separator at the end of each row makes one more cell than there are columns.
        self.width = len(self.columns) + (bool(body) and len(body[0]) == len(self.columns) + 1)
        self.header, self.headers, line = self.columns, [], b""
        if found.header is not None:
            self.headers = [starts[found.header]]
            line = data[starts[found.header] : starts[found.header + 1]].strip(b"\r\n")
            if len(cells := rows[found.header][: len(self.columns)]) == len(self.columns):
                self.header = tuple(cells)
        self.blocks = list(self._between_headers(first, line))
        self._take_off_footer(body)
        self.count_skipped(found.has_units, repeated_headers=len(self.headers[1:]))

    def records(self, start: int, end: int) -> Records:
        return Records(self.data[start:end], self.separator, self._padded)

    def _error(self, position: int, problem: str) -> InputError:
        return InputError(f"{self._name}, {self._line(position)}: {problem}")

    def _line(self, position: int) -> str:
        ends = list(map(self.data[:position].count, (b"\n", b"\r", b"\r\n")))
        return f"line {ends[0] + ends[1] - ends[2] + 1}"

    def _unclosed(self, position: int) -> InputError:
        return self._error(
            position,
            "a quote is not closed in its cell, so the lines below would become part of that "
            'cell. Remove the quote, or export the file with its quotes escaped, as in "a ""b".',
        )

    def _split(self, start: int, size: int) -> Iterator[tuple[int, int, bytes]]:
        """Runs of whole records, of about `size` bytes or one record.

        Each is its start, its length, and text that begins with it, which spares a copy.
        """
        reach = size
        while start < len(self.data):
            text = self.data[start : start + reach]
            is_last = start + reach >= len(self.data)
            stop = len(text) if is_last else (text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1)
            quote = text.rfind(b'"', 0, stop)
            # A lone quote after other text leaves no cell open, which spares most blocks a scan.
            if quote >= 0 and text[max(quote - 1, 0)] in b'"\r\n ' + self.separator.encode():
                found = self.records(start, start + stop)
                if is_last and len(found.quotes) % 2:
                    raise self._unclosed(start + int(found.quotes[-1]))
                stop = int(found.starts[-1])
            if stop:
                yield start, stop, text
            start, reach = start + stop, size if stop else reach * 2

    def _first_rows(self, begin: int) -> tuple[list[int], list[list[str]]]:
        starts = [begin]
        for start, length, _ in self._split(begin, BLOCK >> 5):
            starts += (start + self.records(start, start + length).starts[1:]).tolist()
            if len(starts := starts[: layout.HEAD_ROWS + 1]) > layout.HEAD_ROWS:
                break
        rows = self.records(begin, starts[-1]).rows()
        return starts, spacing.without_comment_marks(rows) if self.separator == " " else rows

    def _between_headers(self, first: int, header: bytes) -> Iterator[Span]:
        """Files joined end to end repeat their header."""
        letters = sorted(set(header), reverse=True) if len(self.columns) > 1 else []
        for start, length, text in self._split(first, BLOCK):
            done = 0
            # Looking for one byte is ten times as fast, and rows of numbers lack most letters.
            if letters and all(byte in text for byte in letters) and header in text:
                starts = self.records(start, start + length).starts
                pattern = b"(?:%b)?%b(?:\r\n?|\n|$)" % (_BOM, re.escape(header))
                for found in re.finditer(pattern, text[:length]):
                    if starts[np.searchsorted(starts, found.start())] == found.start():
                        self.headers.append(start + found.start())
                        yield from [(start + done, start + found.start())] * (found.start() > done)
                        done = found.end()
            yield from [(start + done, start + length)] * (length > done)

    def _take_off_footer(self, body: Sequence[layout.Row]) -> None:
        """Ends the blocks at the last data row."""
        starts: list[int] = []
        tail: list[list[str]] = []
        filler = b" \r\n" + self.separator.encode()
        for start, end in reversed(self.blocks):
            found = self.records(start, end)
            last = np.searchsorted(
                found.starts, len(found.text if tail else found.text.rstrip(filler))
            )
            edges = start + found.starts[max(last - footers.TAIL_ROWS + len(tail), 0) : last + 1]
            self._refuse_stray_quote(start, found)
            starts, tail = (
                edges[:-1].tolist() + starts,
                self.records(edges[0], edges[-1]).rows() + tail,
            )
            if not tail:
                self.blocks.pop()
            elif len(starts) == len(edges) - 1:
                starts.append(int(edges[-1]))
            if len(tail) == footers.TAIL_ROWS:
                break

        def until(stop: int) -> list[Span]:
            return [(start, min(end, stop)) for start, end in self.blocks if start < stop]

        def earlier(place: int) -> pa.Array:
            blocks = until(starts[0]) if place < len(self.columns) else ()
            return pa.concat_arrays(
                [from_strings([]), *(self._parse(b, [place])[0] for b in blocks)]
            )

        kept = len(tail) - footers.count_footer(tail, body, earlier)
        self.footer = [row for row in tail[kept:] if not layout.is_blank(row)]
        self.blocks = until(starts[kept]) if tail else []

    def _refuse_stray_quote(self, start: int, found: Records) -> None:
        if not found.ends_record.all() and (at := found.stray_quote(self._row_pattern)) is not None:
            raise self._unclosed(start + at)

    def data_rows(self, start: int, found: Records) -> Bools:
        """Which records are rows, and not empty lines or comments. A short row ends in blanks."""
        width, counts = len(self.columns), np.diff(found.firsts)
        leading = found.cells.take(from_numpy(found.firsts[:-1]))
        is_row = ~((counts == 1) & (width > 1) & matches(leading, rf"^\s*$|{layout.REMARK}"))
        extents = counts
        if self.separator == " " or (counts > width).any():
            places = np.arange(len(found.cells)) - np.repeat(found.firsts[:-1] - 1, counts)
            extents = np.maximum.reduceat(places * matches(found.cells, r"\S"), found.firsts[:-1])
        wrong, remedy = extents > width, f'Put quotes around a cell that holds "{self.separator}".'
        if self.separator == " ":
            is_row &= ~matches(leading, "^#$")
            counts = extents if self._aligned else counts
            if not (wrong & is_row).any():
                wrong = (counts < width) & (extents > 0)
                remedy = "Spaces do not show which is blank, so export it as CSV."
        for at in np.flatnonzero(wrong & is_row)[:1]:
            raise self._error(
                start + int(found.starts[at]),
                f"found {counts[at]} cells, where the table has {width} columns. {remedy}",
            )
        return np.asarray(is_row)

    def _parse(self, block: Span, wanted: Sequence[int]) -> list[pa.Array]:
        found = self.records(*block)
        # Arrow takes rows of one length only, and no space before a quote.
        if not self._padded:
            spare = range(len(self.columns), self.width)
            with suppress(pa.ArrowInvalid):
                columns = found.columns(self.width, [*wanted, *spare])
                if not any(matches(cells, r"\S").any() for cells in columns[len(wanted) :]):
                    if b'"' in found.text and len(columns[0]) != len(found.lines[0]):
                        self._refuse_stray_quote(block[0], found)
                    self.regular[block] = len(columns[0])
                    return columns[: len(wanted)]
        self._refuse_stray_quote(block[0], found)
        is_row = self.data_rows(block[0], found)
        firsts, ends = found.firsts[:-1][is_row], found.firsts[1:][is_row]
        cells = pa.concat_arrays([found.cells, from_strings([""])])
        picks = (
            np.where(firsts + place < ends, firsts + place, len(cells) - 1) for place in wanted
        )
        return [cells.take(from_numpy(pick)) for pick in picks]

    def batches(self, names: Sequence[str]) -> Batches:
        places = {name: place for place, name in enumerate(self.columns)}
        wanted = [places[name] for name in names]
        parsed = ahead(lambda block: self._parse(block, wanted), self.blocks)
        for (_, end), columns in zip(self.blocks, parsed, strict=True):
            yield pa.record_batch(columns, names=list(names)), end / len(self.data)

    def place(self, row: int) -> str:
        for block, (batch, _) in zip(self.blocks, self.batches(self.columns[:1]), strict=True):
            if row < len(batch):
                found = self.records(*block)
                return self._line(
                    block[0] + int(found.starts[:-1][self.data_rows(block[0], found)][row])
                )
            row -= len(batch)
        raise IndexError(row)
