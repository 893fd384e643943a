"""CSV and its relatives, parsed a block at a time and only for the columns asked for."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from metrics_core.errors import InputError
from metrics_core.reading.cells.buffers import arrow_reader, from_strings, matches, whole
from metrics_core.reading.formats import footers, layout, spacing
from metrics_core.reading.formats.sources import Batches

# In order of preference. The comma comes late, because it also occurs inside numbers.
_SEPARATORS = "\t;|, "
_BLOCK = 1 << 20
# How many blocks are parsed while the caller works on one.
_PREFETCH = 3
_LINE_END = re.compile(rb"\r\n?|\n")
_BOM = "\ufeff".encode()

# Where a run of rows starts and ends, in bytes.
Span = tuple[int, int]


def _separators_in(line: str) -> str:
    """A space counts only where there is nothing else."""
    return "".join(mark for mark in _SEPARATORS[:-1] if mark in line) or " " * (" " in line.strip())


def find_separator(head: str, name: str) -> str:
    # The sniffer sees only which separators each line holds outside quotes, because it gives up
    # on uneven counts. The middle line is repeated so that it outvotes a title.
    lines = re.sub(r'"[^"]*"|\[[^]\n]*\]', "x", head).splitlines()[: layout.HEAD_ROWS]
    held = [marks for line in lines if (marks := _separators_in(line))] or [","]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        sample = "\n".join(held + [held[len(held) // 2]] * 10 * len(held))
        return sniffer.sniff(sample, _SEPARATORS).delimiter
    except csv.Error as error:
        raise InputError(
            f"The lines of {name} share no separator. Save it as CSV, with one row per case."
        ) from error


class Delimited:
    """UTF-8 text. The data rows are the spans of it between title, repeated headers and totals."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self.separator = find_separator(data[:_BLOCK].decode(errors="ignore"), name)
        self._quoted = b'"' in data
        # An unmatched quote would make the rest of the file one cell.
        self._strict = self._quoted and data.count(b'"') % 2 == 1
        self._padded = self.separator == " " or (
            self._quoted and f'{self.separator} "'.encode() in data
        )
        self._aligned = self.separator == " " and b"  " in data[:_BLOCK]
        head = list(islice(self._records(0, len(data)), layout.HEAD_ROWS))
        rows = [cells for _, cells in head]
        rows = spacing.without_comment_marks(rows) if self.separator == " " else rows
        starts = [start for start, _ in head]
        starts.append(len(data) if len(head) < layout.HEAD_ROWS else starts[-1])
        found = layout.find_layout(rows, name)
        self.columns, self.notes = found.names, found.notes
        body = rows[found.first :]
        is_quoted = data.startswith(b'"', starts[found.first]) and found.names[0] == "column 1"
        end = data[-4096:].decode(errors="ignore")
        if self.separator == "," and spacing.has_split_numbers(rows, found, end, is_quoted):
            raise InputError(
                f"{name}, from {self._line(starts[found.first])}: commas seem to separate the "
                "cells and to mark decimals too, which cuts 0,9 in two. Export it with semicolons "
                "between the cells, or with decimal points."
            )
        # A separator at the end of each row makes one more cell than there are columns.
        self._width = len(self.columns) + (bool(body) and len(body[0]) == len(self.columns) + 1)
        spans = [(starts[found.first], self._find_end(starts[found.first], body))]
        self.header = self.columns
        if found.header is not None:
            line = data[starts[found.header] : starts[found.header + 1]].strip(b"\r\n")
            spans = self._skip_repeated_headers(line, *spans[0])
            if len(cells := rows[found.header][: len(self.columns)]) == len(self.columns):
                self.header = tuple(cells)
        self._blocks = [block for span in spans for block in self._split_into_blocks(*span)]

    def _records(self, start: int, end: int) -> Iterator[tuple[int, list[str]]]:
        """Each row and the byte at which it starts, by Python's slower and more lenient parser."""
        position = start

        def lines() -> Iterator[str]:
            nonlocal position
            stream = io.BytesIO(self._data)
            stream.seek(start)
            for line in io.TextIOWrapper(stream, "utf-8", newline=""):
                if position >= end:
                    return
                position += len(line.encode())
                yield line

        begun = start
        try:
            for cells in csv.reader(
                lines(),
                delimiter=self.separator,
                skipinitialspace=self._padded,
                strict=self._strict,
            ):
                yield begun, cells
                begun = position
        except csv.Error as error:
            raise InputError(
                f"{self._name}, {self._line(begun)}: a quote is not closed, or a cell is too "
                f"long ({error}). Mend that line."
            ) from error

    def _line(self, position: int) -> str:
        ends = [self._data.count(end, 0, position) for end in (b"\n", b"\r", b"\r\n")]
        return f"line {ends[0] + ends[1] - ends[2] + 1}"

    def _find_end(self, start: int, body: Sequence[layout.Row]) -> int:
        end = len(self._data)
        lines = self._data[max(start, end - _BLOCK) :].splitlines(keepends=True)
        while lines and not lines[-1].strip(b" \r\n" + self.separator.encode()):
            end -= len(lines.pop())
        # A line with an unmatched quote belongs to a multi-line cell, so it is data.
        lines = lines[-footers.TAIL_ROWS :]
        lines = lines[max((i + 1 for i, x in enumerate(lines) if x.count(b'"') % 2), default=0) :]
        above = end - sum(map(len, lines))
        tail = [cells for _, cells in self._records(above, end)]

        def earlier(place: int) -> pa.Array:
            blocks = self._split_into_blocks(start, above) if place < len(self.columns) else ()
            return pa.concat_arrays(
                [from_strings([]), *(self._parse(b, [place])[0] for b in blocks)]
            )

        count, notes = footers.count_footer(tail, body, earlier)
        self.notes += notes
        return end - sum(map(len, lines[len(lines) - count :]))

    def _skip_repeated_headers(self, header: bytes, start: int, end: int) -> list[Span]:
        """Files joined end to end repeat their header."""
        data, spans = self._data, []
        # Looking for one byte is ten times as fast, and rows of numbers lack most letters.
        is_possible = all(data.find(byte, start, end) >= 0 for byte in set(header))
        at = data.find(header, start, end) if is_possible and len(self.columns) > 1 else -1
        while at >= 0:
            after = at + len(header)
            before = at - len(_BOM) if data.endswith(_BOM, 0, at) else at
            if data[before - 1] in b"\r\n" and data[after : after + 1] in b"\r\n":
                spans.append((start, before))
                start = after
            at = data.find(header, after, end)
        if spans:
            self.notes += ("Skipped the header where it is repeated among the rows.",)
        return [*spans, (start, end)]

    def _split_into_blocks(self, start: int, end: int) -> Iterator[Span]:
        """Blocks of whole rows: a line that ends inside quotes does not end its row."""
        while start < end:
            stop, quotes = start, 0
            while stop == start or (quotes % 2 and stop < end):
                found = _LINE_END.search(self._data, max(stop, start + _BLOCK), end)
                counted, stop = stop, found.end() if found else end
                quotes += self._data.count(b'"', counted, stop) if self._quoted else 0
            yield start, stop
            start = stop

    def _rows(self, block: Span) -> Iterator[tuple[int, list[str]]]:
        """A block's rows, padded to the table's width. Unlike Arrow, it accepts short rows."""
        width = len(self.columns)
        for position, cells in self._records(*block):
            if len(cells) <= 1 < width and (layout.is_blank(cells) or layout.is_remark(cells)):
                continue
            if self.separator == " " and cells[:1] == ["#"]:
                continue
            if not layout.is_blank(cells[width:]):
                raise InputError(
                    f"{self._name}, {self._line(position)}: found {len(cells)} cells, where the "
                    f'table has {width} columns. Put quotes around a cell that holds "'
                    f'{self.separator}".'
                )
            held = layout.extent(cells) if self._aligned else len(cells)
            if self.separator == " " and held < width and not layout.is_blank(cells):
                raise InputError(
                    f"{self._name}, {self._line(position)}: found {held} cells, where the table "
                    f"has {width} columns, and spaces do not show which is blank. Export it as CSV."
                )
            yield position, cells + [""] * (width - len(cells))

    def _parse(self, block: Span, wanted: Sequence[int]) -> list[pa.Array]:
        # Arrow takes rows of one length only, and no space before a quote.
        if not (self._strict or self._padded):
            spare = range(len(self.columns), self._width)
            with suppress(pa.ArrowInvalid):
                columns = self._parse_regular(block, [*wanted, *spare])
                if not any(matches(cells, r"\S").any() for cells in columns[len(wanted) :]):
                    return columns[: len(wanted)]
        rows = [[cells[place] for place in wanted] for _, cells in self._rows(block)]
        return [from_strings([row[i] for row in rows]) for i in range(len(wanted))]

    def _parse_regular(self, block: Span, wanted: Sequence[int]) -> list[pa.Array]:
        start, end = block
        keys = [str(place) for place in wanted]
        cells = arrow_csv.read_csv(
            arrow_reader(memoryview(self._data)[start:end]),
            arrow_csv.ReadOptions(
                column_names=[str(place) for place in range(self._width)],
                block_size=min(end - start + 1, 2**30),
                use_threads=False,
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=self._quoted,
                ignore_empty_lines=len(self.columns) > 1,
            ),
            arrow_csv.ConvertOptions(
                include_columns=keys,
                column_types=dict.fromkeys(keys, pa.string()),
                check_utf8=False,
            ),
        )
        return [whole(column) for column in cells.columns]

    def batches(self, names: Sequence[str]) -> Batches:
        places = {name: place for place, name in enumerate(self.columns)}
        wanted = [places[name] for name in names]
        with ThreadPoolExecutor(_PREFETCH) as pool:
            jobs = (pool.submit(self._parse, block, wanted) for block in self._blocks)
            running = deque(islice(jobs, 1))
            for _, end in self._blocks:
                batch = pa.record_batch(running.popleft().result(), names=list(names))
                yield batch, end / len(self._data)
                running.extend(islice(jobs, _PREFETCH - len(running)))

    def place(self, row: int) -> str:
        for block, (batch, _) in zip(self._blocks, self.batches(self.columns[:1]), strict=True):
            if row < len(batch):
                return self._line(next(islice(self._rows(block), row, None), block)[0])
            row -= len(batch)
        raise IndexError(row)
