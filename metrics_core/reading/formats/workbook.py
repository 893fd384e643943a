"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.language import msg
from metrics_core.reading.cells.buffers import from_strings, from_values, spell
from metrics_core.reading.cells.numerals import scan
from metrics_core.reading.cells.words import find_name
from metrics_core.reading.formats import footers, layout, limits
from metrics_core.reading.formats.sources import InMemory, Progress


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # The parser's panics derive from BaseException, and their class cannot be imported.
        if isinstance(error, InputError) or not (
            isinstance(error, Exception) or type(error).__name__ == "PanicException"
        ):
            raise
        raise InputError(
            f"{name} cannot be opened as a workbook: it is damaged, spans too many cells or has "
            "a password. Save it again as .xlsx or CSV."
        ) from error


def read_workbook(
    data: bytes, name: str, sheet: str | None, progress: Progress
) -> tuple[InMemory, tuple[str, ...]]:
    """The cells of one sheet, and the names of all."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    progress(0.0)
    with _opening(name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in found)
        offered = [s.name for s in found if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            offered = [find_name(sheet, names, "sheet", name)]
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False) for title in offered
        }
        tables = [title for title in sheets if _holds_numbers(sheets[title])]
        tables = tables or [title for title in sheets if sheets[title].height] or offered[:1]
        if len(tables) > 1:
            raise NeedsChoice(f"Which sheet of {name} holds the predictions?", "sheet", tables)
        chosen = sheets[tables[0]]
        limits.check_cells(chosen.height * chosen.width, name)
        rows = chosen.to_python(preserve_errors=True, empty_as_none=True)
    progress(0.6)
    notes = (msg('Read the sheet "{tables}".', tables=tables[0]),) if len(names) > 1 else ()
    source = _from_rows(rows, (chosen.start or (0, 0))[0], name, notes)
    progress(1.0)
    return source, names


def _cell(value: Any) -> object:
    """A workbook has one kind of number, and errors such as #DIV/0! that are not blanks."""
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value.value if type(value).__name__ == "CellError" else value


def _texts(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [[spell(_cell(value)) for value in row] for row in rows]


def _holds_numbers(sheet: Any) -> bool:
    if sheet.width < 2:
        return False
    rows = _texts(sheet.to_python(nrows=layout.HEAD_ROWS))
    numeric = scan(from_strings([cell for row in rows for cell in row])).numeric
    # A sheet of notes has a number or two; a sheet of text labels is long.
    return bool(numeric.reshape(len(rows), -1).sum(axis=0).max() > 1 or sheet.height > 30)


def _from_rows(
    rows: Sequence[Sequence[Any]], top: int, name: str, notes: tuple[str, ...]
) -> InMemory:
    head = _texts(rows[: layout.HEAD_ROWS])
    found = layout.find_layout(head, name)
    header = None if found.header is None else rows[found.header]
    filled = [p for p in range(found.first, len(rows)) if rows[p].count(None) < len(rows[p])]
    places = [place for place in filled if rows[place] != header]
    above = places[: -footers.TAIL_ROWS]
    # With its empty rows, which set a remark apart from the table.
    last = range(places[len(above)], places[-1] + 1) if places else range(0)
    count = footers.count_footer(
        _texts([rows[place] for place in last]),
        head[found.first :],
        lambda column: from_strings([spell(_cell(rows[place][column])) for place in above]),
    )
    end, repeats = last.stop - count, len(filled) - len(places)
    below, places = [p for p in places if p >= end], [p for p in places if p < end]
    columns = [
        from_values([_cell(rows[place][column]) for place in places])
        for column in range(len(found.names))
    ]
    source = InMemory(
        pa.table(columns, names=list(found.names)),
        notes + found.notes,
        lambda row: f"row {top + places[row] + 1}",
        lambda: (dict(zip(found.names, map(_cell, rows[p]), strict=False)) for p in places),
        [] if header is None else [spell(cell) for cell in header[: len(found.names)]],
    )
    source.footer = [list(map(_cell, rows[place])) for place in below]
    source.count_skipped(found.has_units, repeats)
    return source
