"""CSV and its relatives, parsed a block at a time and only for the columns asked for."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain, compress, pairwise

import numpy as np
import pyarrow as pa

from metrics_core.arrays import Bools
from metrics_core.errors import InputError
from metrics_core.parallel import ahead
from metrics_core.reading.cells.buffers import from_numpy, from_strings, matches
from metrics_core.reading.formats import footers, layout, spacing
from metrics_core.reading.formats.records import Records
from metrics_core.reading.formats.sources import Batches, Source, T
from metrics_core.reading.formats.unpacking import Bytes

BLOCK = 1 << 21
# Enough text for some lines.
_GLANCE = 1 << 16
_BOM = "\ufeff".encode()
_LINE_END = re.compile(rb"\n|\r(?=[^\n])")

# Where a run of records starts and ends, in bytes.
Span = tuple[int, int]


class Delimited(Source):
    """Text, which raises UnicodeError unless it is UTF-8.

    `blocks` are the spans of it between the title, repeated headers and totals.
    """

    def __init__(self, data: Bytes, name: str) -> None:
        self.data, self._name = data, name
        self.begin = begin = len(_BOM) if data[: len(_BOM)] == _BOM else 0
        text = data[begin : begin + 16 * _GLANCE]
        self.separator = spacing.find_separator(text)
        self._padded = self.separator == " " or spacing.has_padded_quotes(text, self.separator)
        self._aligned = self.separator == " " and b"  " in text
        # Of the blocks parsed so far: those that Arrow took as they are, and the rows in each.
        self.regular: set[Span] = set()
        self._sizes: dict[Span, int] = {}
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

    def _first_rows(self, begin: int) -> tuple[list[int], list[list[str]]]:
        size = _GLANCE
        while len((found := self.records(begin, begin + size)).stops) <= layout.HEAD_ROWS:
            if begin + size >= len(self.data):
                self._refuse_open_quote(begin, found)
                break
            size *= 4
        starts = (begin + found.starts[: layout.HEAD_ROWS + 1]).tolist()
        rows = self.records(begin, starts[-1]).rows()
        return starts, spacing.without_comment_marks(rows) if self.separator == " " else rows

    def _line_ends(self, start: int) -> Iterator[int]:
        """One about every `BLOCK` bytes, in quotes or not, and then the end of the text.

        The first and last blocks are short, since they are parsed whole for a look at the table.
        """
        short, end = min(4 * _GLANCE, BLOCK), len(self.data)
        near = range(start + short, end - 2 * short, BLOCK)
        for at in [*near, end - short] if near else ():
            if found := _LINE_END.search(self.data[at : at + min(_GLANCE, short)]):
                yield at + found.end()
        yield end

    def _survey(self, header: bytes, span: Span) -> tuple[int, list[Span]]:
        """Where the last whole record in a span ends, and each copy of the header in it."""
        start, found = span[0], self.records(*span)
        found.check_utf8()
        stop = int(found.starts[-1]) if found.ends_in_quotes else len(found.text)
        # Looking for one byte is ten times as fast, and rows of numbers lack most letters.
        may_repeat = header and all(byte in found.text for byte in set(header))
        if not (may_repeat and header in found.text):
            return start + stop, []
        pattern = b"(?:%b)?%b(?:\r\n?|\n|$)" % (_BOM, re.escape(header))
        copies = [match.span() for match in re.finditer(pattern, found.text[:stop])]
        is_record = np.isin([at for at, _ in copies], found.starts)
        return start + stop, [(start + a, start + b) for a, b in compress(copies, is_record)]

    def _between_headers(self, first: int, header: bytes) -> Iterator[Span]:
        """Runs of whole records. Files joined end to end repeat their header."""
        survey = partial(self._survey, header if len(self.columns) > 1 else b"")
        spans = list(pairwise([first, *self._line_ends(first)]))
        done, tried = first, 0
        for (start, end), (stop, copies) in zip(spans, ahead(survey, spans), strict=True):
            if done < start:
                # It starts inside a quoted cell. Waiting for twice the text keeps this linear.
                if end - done < 2 * tried and end < len(self.data):
                    continue
                stop, copies = survey((done, end))
            self.headers += [at for at, _ in copies]
            edges = [done, *chain.from_iterable(copies), stop]
            yield from ((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
            done, tried = stop, end - stop
        self._refuse_open_quote(done, self.records(done, len(self.data)))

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

    def _refuse_open_quote(self, start: int, found: Records) -> None:
        if found.ends_in_quotes:
            raise self._unclosed(start + int(found.quotes[-1]))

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
                    if found.has_quotes and len(columns[0]) != len(found.lines[0]):
                        self._refuse_stray_quote(block[0], found)
                    self.regular.add(block)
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
        return self.converted(names, lambda batch: batch)

    def converted(
        self, names: Sequence[str], convert: Callable[[pa.RecordBatch], T]
    ) -> Iterator[tuple[T, float]]:
        """By the thread that parsed the block, while it is in that core's cache."""
        places = {name: place for place, name in enumerate(self.columns)}
        wanted = [places[name] for name in names]

        def work(block: Span) -> tuple[T, float]:
            batch = pa.record_batch(self._parse(block, wanted), names=list(names))
            self._sizes[block] = len(batch)
            return convert(batch), block[1] / len(self.data)

        return ahead(work, self.blocks)

    @property
    def first_rows(self) -> list[int]:
        """The index of each block's first row, and then the number of rows."""
        unparsed = [block for block in self.blocks if block not in self._sizes]
        sizes = ahead(lambda block: len(self._parse(block, [0])[0]), unparsed)
        self._sizes |= zip(unparsed, sizes, strict=True)
        return [0, *accumulate(self._sizes[block] for block in self.blocks)]

    def place(self, row: int) -> str:
        firsts = self.first_rows
        start, end = self.blocks[index := bisect_right(firsts, row) - 1]
        found = self.records(start, end)
        rows = found.starts[:-1][self.data_rows(start, found)]
        return self._line(start + int(rows[row - firsts[index]]))
