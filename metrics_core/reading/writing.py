"""A table written out again, with one more column and nothing else changed."""

import codecs
import io
import json
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import chain, islice, repeat
from typing import Any, BinaryIO, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.numerals import MISSING, scan
from metrics_core.reading.columns.table import Table, parsing
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.formats.delimited import Delimited
from metrics_core.reading.formats.sources import InMemory, with_plain_strings
from metrics_core.reading.splicing import in_delimited, in_json_lines, is_json_lines, splice
from metrics_core.text.words import fold

_SHEET_ROWS = 1_048_576
_SHEET_TEXT = 32_767
_PLAIN_NUMBER = r"^-?((0|[1-9]\d{0,14})([.,]\d+)*|[.,]\d+)([eE][-+]\d+)?$|^-?\d\.\d+[eE]\d+$"

Records = Iterator[dict[str, Any]]


class NewColumn(Protocol):
    """An Arrow array, or for a source that is not text, a column that is made slice by slice."""

    def __len__(self) -> int: ...

    def slice(self, offset: int, length: int) -> pa.Array: ...


def write_with_column(
    table: Table,
    name: str,
    values: NewColumn,
    out: BinaryIO,
    suffix: str,
    decimal: str | None = None,
) -> None:
    """Writes every row as .csv, .tsv, .parquet, .jsonl or .xlsx. `values` has one item per row.

    Text that keeps its format keeps its bytes. Totals below the table get no value.
    """
    # In JSON, `a.b` is a key inside the key `a`.
    keys = [each.partition(".")[0] for each in table.columns if table.text and not table.separator]
    if fold(name) in map(fold, [*table.columns, *keys]):
        raise InputError(f'{table.name} already has a column "{name}". Rename or remove it first.')
    source, text = table.source, table.text
    values = buffers.whole(values) if isinstance(values, pa.ChunkedArray) else values
    kind = suffix.lower().lstrip(".")
    separator = {"csv": _separator(table), "tsv": "\t"}.get(kind)
    if text and isinstance(source, Delimited) and separator == source.separator:
        return splice(text, in_delimited(source, name, values), out)
    if isinstance(values, pa.DictionaryArray):
        values = values.dictionary_decode()
    if separator:
        return _write_text(table, name, values, out, separator)
    if kind == "parquet":
        return _write_parquet(table, name, values, out, decimal)
    if kind in ("jsonl", "ndjson"):
        if text and not table.separator and is_json_lines(text):
            return splice(text, in_json_lines(text, name, values), out)
        return _write_json_lines(_records(table, name, values, decimal, keeps_originals=True), out)
    if kind == "xlsx":
        # A sheet has no room for JSON's nesting, so only another sheet's cells are copied.
        records = _records(table, name, values, decimal, keeps_originals=bool(table.sheets))
        return _write_workbook(records, out, len(values) + len(source.footer))
    raise InputError(f'Cannot write "{suffix}". Use .csv, .tsv, .parquet, .jsonl or .xlsx.')


def _as_numbers(table: Table, decimal: str | None) -> dict[str, pa.Array]:
    """A text file's columns of plain numbers. An id with a leading zero or 16 digits is text."""
    plain = dict.fromkeys(table.number_columns() if table.separator else (), True)
    for batch in table.batches(list(plain)) if plain else ():
        for name, is_whole in list(plain.items()):
            cells = pc.utf8_trim_whitespace(batch[name])
            plain[name] = is_whole and not buffers.matches(cells, r"\d[.,eE]|[.,]\d").any()
            if not buffers.matches(cells, f"{_PLAIN_NUMBER}|{MISSING}").all():
                del plain[name]
    table.load(numbers=plain)
    columns = {}
    for name, is_whole in plain.items():
        with suppress(InputError):
            numbers = pa.array(read_numbers(table, name, decimal), from_pandas=True)
            columns[name] = numbers.cast(pa.int64()) if is_whole else numbers
    return columns


def _footer(table: Table, decimal: str | None) -> Records:
    """The rows below the table. In those of a text file, numbers are read as the table's are."""
    for row in table.source.footer:
        cells = list(row)
        if table.separator:
            found = scan(buffers.from_strings(row))
            numbers = found.values(decimal or table.sample.mark or found.mark or ".").tolist()
            cells = [
                n if math.isfinite(n) else c or None for c, n in zip(row, numbers, strict=True)
            ]
        yield dict(zip(table.columns, chain(cells, repeat(None)), strict=False))


def _records(
    table: Table, name: str, values: pa.Array, decimal: str | None, keeps_originals: bool
) -> Records:
    source = table.source
    if keeps_originals and isinstance(source, InMemory) and source.records:
        for record, value in zip(source.records(), values.to_pylist(), strict=True):
            yield record | {name: value}
    else:
        for batch in _extended(table, name, values, _as_numbers(table, decimal)):
            for row in batch.to_pylist():
                yield {column: _finite(value) for column, value in row.items()}
    yield from (row | {name: None} for row in _footer(table, decimal))


def _extended(
    table: Table, name: str, values: pa.Array, numbers: dict[str, pa.Array]
) -> Iterator[pa.RecordBatch]:
    """The source's own batches, since the table's have one type for all kinds of text."""
    start, batches = 0, table.source.batches(table.columns)
    while True:
        with parsing(table.name):
            batch, _ = next(batches, (None, 1.0))
        if batch is None:
            break
        for column, cells in numbers.items():
            place = table.columns.index(column)
            batch = batch.set_column(place, column, cells.slice(start, len(batch)))
        yield batch.append_column(name, values.slice(start, len(batch)))
        start += len(batch)
    if start != len(values):
        raise ValueError(f"{len(values)} values were given for {start} rows.")


def _separator(table: Table) -> str:
    """The source's own, unless that would make a .csv of what was a .tsv."""
    kept = (";", "|", "\t", " ") if table.name.lower().endswith(".csv") else (";", "|")
    return next((mark for mark in kept if mark == table.separator), ",")


def _write_text(table: Table, name: str, values: pa.Array, out: BinaryIO, separator: str) -> None:
    between, end, nothing = buffers.from_strings([separator, "\n", ""])

    def write(columns: Iterable[pa.Array]) -> None:
        cells = [buffers.quoted(buffers.to_text(column), separator) for column in columns]
        rows = pc.binary_join_element_wise(*cells, between)
        out.write(buffers.concatenated(pc.binary_join_element_wise(rows, end, nothing)))

    # Excel takes UTF-8 for another encoding unless it starts with a byte-order mark.
    if table.text and (table.text.encoding != "utf-8" or table.text.utf8[:3] == codecs.BOM_UTF8):
        out.write(codecs.BOM_UTF8)
    write(buffers.from_strings([cell]) for cell in (*table.header.values(), name))
    for batch in _extended(table, name, values, {}):
        if len(batch):
            write(with_plain_strings(batch).columns)
    for row in table.source.footer:
        cells = islice(chain(row, repeat(None)), len(table.columns))
        write(buffers.from_strings([buffers.spell(cell)]) for cell in (*cells, None))


def _write_parquet(
    table: Table, name: str, values: pa.Array, out: BinaryIO, decimal: str | None
) -> None:
    import pyarrow.parquet as pq

    batches = _extended(table, name, values, _as_numbers(table, decimal))
    first = next(batches)
    schema = first.schema
    if len(set(written := [*table.header.values(), name])) == len(schema) and all(written):
        fields = [field.with_name(each) for field, each in zip(schema, written, strict=True)]
        schema = pa.schema(fields)
    schema = schema.with_metadata(table.source.metadata or {})
    with pq.ParquetWriter(out, schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(pa.record_batch(batch.columns, schema=schema))
        for row in _footer(table, decimal):
            cells = map(_fitted, [*row.values(), None], schema.types)
            writer.write_batch(pa.record_batch(list(cells), schema=schema))


def _fitted(value: object, kind: pa.DataType) -> pa.Array:
    """A column has one type, so the word "Total" under numbers becomes a blank."""
    with suppress(pa.ArrowException):
        return pa.array([value]).cast(kind)
    return pa.nulls(1, kind)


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
    # Excel keeps 15 digits of a number.
    if isinstance(value, int | Decimal) and -(10**15) < value < 10**15:
        return _InFull(value) if isinstance(value, Decimal) else value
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
    # Zipped in memory, so that a full disk is met by one write and not inside the library.
    zipped = io.BytesIO()
    try:
        with xlsxwriter.Workbook(zipped, settings) as book:
            sheet = book.add_worksheet()
            # Text stays text, even where it looks like a formula or a link.
            sheet.add_write_handler(str, lambda to, *cell: to.write_string(*cell) if cell[2] else 0)
            for line, record in enumerate(records, start=1):
                if line == 1:
                    sheet.write_row(0, 0, list(record))
                sheet.write_row(line, 0, [_sheet_cell(value) for value in record.values()])
    except xlsxwriter.exceptions.FileCreateError as error:
        # It wraps the OSError from its temporary files.
        raise error.args[0] from None
    out.write(zipped.getbuffer())
