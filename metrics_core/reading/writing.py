"""A table written out again, with one more column and nothing else changed."""

import codecs
import json
import math
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import fold
from metrics_core.reading.columns.table import Table
from metrics_core.reading.formats.sources import InMemory

_SHEET_ROWS = 1_048_576
_SHEET_TEXT = 32_767

Records = Iterator[dict[str, Any]]


def write_with_column(
    table: Table, name: str, values: pa.Array, out: BinaryIO, suffix: str
) -> None:
    """Writes every row as .csv, .tsv, .parquet, .jsonl or .xlsx. `values` has one item per row."""
    if fold(name) in map(fold, table.columns):
        raise _taken(table, name)
    batches = _extended(table, name, buffers.whole(values))
    match suffix.lower().lstrip("."):
        case "csv" | "tsv" as kind:
            _write_text(table, name, batches, out, "\t" if kind == "tsv" else _separator(table))
        case "parquet":
            _write_parquet(batches, out)
        case "jsonl" | "ndjson":
            _write_json_lines(_originals(table, name, values) or _records(batches), out)
        case "xlsx":
            # A sheet has no room for JSON's nesting, so only another sheet's cells are copied.
            originals = _originals(table, name, values) if table.sheets else None
            _write_workbook(originals or _records(batches), out, len(values))
        case _:
            raise InputError(f'Cannot write "{suffix}". Use .csv, .tsv, .parquet, .jsonl or .xlsx.')


def _taken(table: Table, name: str) -> InputError:
    return InputError(f'{table.name} already has a column "{name}". Rename or remove it first.')


def _originals(table: Table, name: str, values: pa.Array) -> Records | None:
    """The file's own records with the new value, where the source keeps them."""

    def extended(records: Records) -> Records:
        for record, value in zip(records, values.to_pylist(), strict=True):
            if name in record:
                raise _taken(table, name)
            yield record | {name: value}

    source = table.source
    return extended(source.records()) if isinstance(source, InMemory) and source.records else None


def _records(batches: Iterator[pa.RecordBatch]) -> Records:
    for batch in batches:
        for row in batch.to_pylist():
            yield {name: _finite(value) for name, value in row.items()}


def _extended(table: Table, name: str, values: pa.Array) -> Iterator[pa.RecordBatch]:
    start = 0
    for batch in table.batches(table.columns):
        yield batch.append_column(name, values.slice(start, len(batch)))
        start += len(batch)
    if start != len(values):
        raise ValueError(f"{len(values)} values were given for {start} rows.")


def _lines(columns: Sequence[pa.Array], separator: str) -> bytes:
    """Arrow's writer quotes all text or none, and here every cell of a CSV is text."""
    quote, nothing, between, end = buffers.from_strings(['"', "", separator, "\n"])
    cells = []
    for column in columns:
        text = buffers.to_text(column)
        needs_quotes = pc.match_substring_regex(text, f'["\r\n{separator}]')
        if pc.any(needs_quotes).as_py():
            inner = pc.replace_substring(text, '"', '""')
            text = pc.if_else(
                needs_quotes, pc.binary_join_element_wise(quote, inner, quote, nothing), text
            )
        cells.append(text)
    lines = pc.binary_join_element_wise(pc.binary_join_element_wise(*cells, between), end, nothing)
    return bytes(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


def _separator(table: Table) -> str:
    """The source's own, unless that would make a .csv of what was a .tsv."""
    kept = (";", "|", "\t") if table.name.lower().endswith(".csv") else (";", "|")
    return next((mark for mark in kept if mark == table.separator), ",")


def _write_text(
    table: Table, name: str, batches: Iterator[pa.RecordBatch], out: BinaryIO, separator: str
) -> None:
    if table.spelling and table.spelling.needs_mark:
        out.write(codecs.BOM_UTF8)
    header = table.spelling.header if table.spelling else table.columns
    out.write(_lines([buffers.from_strings([cell]) for cell in (*header, name)], separator))
    for batch in batches:
        out.write(_lines(batch.columns, separator))


def _write_parquet(batches: Iterator[pa.RecordBatch], out: BinaryIO) -> None:
    import pyarrow.parquet as pq

    first = next(batches)
    with pq.ParquetWriter(out, first.schema) as writer:
        writer.write_batch(first)
        for batch in batches:
            writer.write_batch(batch)


def _finite(value: object) -> object:
    """JSON and workbooks have no NaN and no infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def _write_json_lines(records: Records, out: BinaryIO) -> None:
    for record in records:
        line = json.dumps(record, ensure_ascii=False, default=str)
        out.write(line.encode(errors="backslashreplace") + b"\n")


class _InFull(float):
    """XlsxWriter formats a number with 16 digits, and some floats need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).upper()


def _sheet_cell(value: object) -> object:
    """A workbook has only floats and no time zone, so what needs more is written as text."""
    if isinstance(value, float):
        return _InFull(value)
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else str(value)
    if value is None or (isinstance(value, date) and getattr(value, "tzinfo", None) is None):
        return value
    if len(text := buffers.spell(value)) > _SHEET_TEXT:
        raise InputError("A cell is too long for a workbook. Write .csv or .parquet instead.")
    return text


def _write_workbook(records: Records, out: BinaryIO, rows: int) -> None:
    import xlsxwriter

    if rows >= _SHEET_ROWS:
        raise InputError(f"{rows:,} rows do not fit in a workbook. Write .csv or .parquet instead.")
    settings = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(out, settings) as book:
        sheet = book.add_worksheet()
        # Text stays text, even where it looks like a formula or a link.
        sheet.add_write_handler(str, lambda to, *cell: to.write_string(*cell) if cell[2] else 0)
        for line, record in enumerate(records, start=1):
            if line == 1:
                sheet.write_row(0, 0, list(record))
            sheet.write_row(line, 0, [_sheet_cell(value) for value in record.values()])
