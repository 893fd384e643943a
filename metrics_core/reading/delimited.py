"""CSV and its relatives, parsed a block at a time and only for the columns asked for."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from metrics_core.errors import InputError
from metrics_core.reading import layout
from metrics_core.reading.buffers import from_strings
from metrics_core.reading.sources import Batches

# By preference, since a comma also turns up inside numbers.
_SEPARATORS = "\t;|, "
_BLOCK = 1 << 20
_BOM = "\ufeff".encode()


def find_separator(head: str, name: str) -> str:
    # The sniffer sees only which separators each line holds outside quotes, because it gives up
    # on uneven counts. The middle line is repeated so that it outvotes a title.
    lines = re.sub(r'"[^"]*"|\[[^]\n]*\]', "", head).splitlines()[: layout.HEAD_ROWS]
    held = ["".join(s for s in _SEPARATORS[:-1] if s in line) or line.strip() for line in lines]
    held = [line for line in (re.sub(r"[^\t;|, ]", "", line) for line in held) if line]
    held = ["".join(dict.fromkeys(line)) for line in held] or [","]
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
        # An odd quote can swallow the rest of the file into one cell.
        self._quoted = b'"' in data
        self._strict = self._quoted and data.count(b'"') % 2 == 1
        head = list(islice(self._records(0, len(data)), layout.HEAD_ROWS))
        rows = [cells for _, cells in head]
        starts = [start for start, _ in head]
        starts.append(len(data) if len(head) < layout.HEAD_ROWS else starts[-1])
        found = layout.find_layout(rows, name)
        self.columns, self.notes = found.names, found.notes
        body = rows[found.first :]
        self._spans = [(starts[found.first], self._find_end(starts[found.first], body))]
        if found.header is not None:
            self._cut_out(data[starts[found.header] : starts[found.header + 1]].strip(b"\r\n"))
        self._width = max(len(body[0]) if body else 0, len(self.columns))
        # Arrow takes rows of one length only, and no space before a quote.
        self._regular = not (
            self._strict
            or self._width > len(self.columns) + 1
            or self.separator == " "
            or (self._quoted and f'{self.separator} "'.encode() in data)
        )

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
                lines(), delimiter=self.separator, skipinitialspace=True, strict=self._strict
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
        # A line with an odd quote is part of a longer cell, and so is data.
        lines = lines[-layout.TAIL_ROWS :]
        lines = lines[max((i + 1 for i, x in enumerate(lines) if x.count(b'"') % 2), default=0) :]
        tail = [cells for _, cells in self._records(end - sum(map(len, lines)), end)]
        count, notes = layout.count_footer(tail, body)
        self.notes += notes
        return end - sum(map(len, lines[len(lines) - count :]))

    def _cut_out(self, header: bytes) -> None:
        """Files joined end to end repeat their header."""
        data, (start, end) = self._data, self._spans.pop()
        at = data.find(header, start, end) if len(self.columns) > 1 else -1
        while at >= 0:
            after = at + len(header)
            before = at - len(_BOM) if data.endswith(_BOM, 0, at) else at
            if data[before - 1] in b"\r\n" and data[after : after + 1] in b"\r\n":
                self._spans.append((start, before))
                start = after
            at = data.find(header, after, end)
        if self._spans:
            self.notes += ("Skipped the header where it is repeated among the rows.",)
        self._spans.append((start, end))

    def _rows(self, start: int, end: int) -> Iterator[tuple[int, list[str]]]:
        """The rows that Arrow's parser gives, and the uneven ones that it refuses."""
        width = len(self.columns)
        for position, cells in self._records(start, end):
            if not cells or (len(cells) == 1 < width and (not cells[0] or layout.is_remark(cells))):
                continue
            if len(cells) > width and not layout.is_blank(cells[width:]) and self._width == width:
                raise InputError(
                    f"{self._name}, {self._line(position)}: found {len(cells)} cells, where the "
                    f'table has {width} columns. Put quotes around a cell that holds "'
                    f'{self.separator}".'
                )
            yield position, cells + [""] * (width - len(cells))

    def batches(self, names: Sequence[str]) -> Batches:
        places = {name: place for place, name in enumerate(self.columns)}
        wanted = [places[name] for name in names]
        for start, end in self._spans:
            given = 0
            if self._regular:
                try:
                    for block, batch in enumerate(self._parse(start, end, wanted), start=1):
                        given += len(batch)
                        share = min(start + block * _BLOCK, end) / len(self._data)
                        yield batch.rename_columns(list(names)), share
                    continue
                except pa.ArrowInvalid:
                    pass
            rows = islice(self._rows(start, end), given, None)
            while some := list(islice(rows, max(200_000 // self._width, 1))):
                columns = [from_strings([cells[i] for _, cells in some]) for i in wanted]
                yield pa.record_batch(columns, names=list(names)), some[-1][0] / len(self._data)

    def _parse(self, start: int, end: int, wanted: Sequence[int]) -> Iterator[pa.RecordBatch]:
        keys = [str(place) for place in wanted]
        with arrow_csv.open_csv(
            pa.BufferReader(pa.py_buffer(self._data).slice(start, end - start)),
            arrow_csv.ReadOptions(
                column_names=[str(place) for place in range(self._width)], block_size=_BLOCK
            ),
            arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=self._quoted),
            arrow_csv.ConvertOptions(
                include_columns=keys,
                column_types=dict.fromkeys(keys, pa.string()),
                check_utf8=False,
            ),
        ) as reader:
            yield from reader

    def place(self, row: int) -> str:
        rows = (position for span in self._spans for position, _ in self._rows(*span))
        return self._line(next(islice(rows, row, None), len(self._data)))
