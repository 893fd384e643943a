"""A table as lines of terminal text. Rich's own tables take a second for a few hundred rows."""

import textwrap
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len, chop_cells

from dashboard.content.blocks import Cell, Column, Table
from metrics_core.text import printable

_GAP = "  "
_NARROWEST_TEXT = 12


def wrapped(text: str, width: int) -> list[str]:
    """Lines that fit, where a Chinese character is two cells wide."""
    if cell_len(text) <= width:
        return [text]
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)]


def grid(table: Table, room: int, dash: str = "─") -> Iterator[str]:
    columns, rows = list(table.columns), [[*map(_text, row.cells)] for row in table.rows]
    if any(row.is_marked or row.is_muted for row in table.rows):
        columns.insert(0, Column("", is_number=False))
        for cells, row in zip(rows, table.rows, strict=True):
            cells.insert(0, ">" if row.is_marked else "x" if row.is_muted else "")
    widths = _widths(columns, rows, room)

    def padded(text: str, width: int, column: Column) -> str:
        space = " " * (width - cell_len(text))
        return space + text if column.is_number else text + space

    def lines(cells: Sequence[str], is_bold: bool, is_heading: bool = False) -> Iterator[str]:
        parts = list(map(wrapped, cells, widths))
        height = max(map(len, parts))
        blanks = ([""] * (height - len(part)) for part in parts)
        filled = (b + p if is_heading else p + b for b, p in zip(blanks, parts, strict=True))
        for line in zip(*filled, strict=True):
            text = _GAP.join(map(padded, line, widths, columns)).rstrip()
            yield click.style(text, bold=True) if is_bold else text

    yield from lines([printable(column.label) for column in columns], True, is_heading=True)
    yield dash * (sum(widths) + len(_GAP) * (len(widths) - 1))
    for cells, row in zip(rows, table.rows, strict=True):
        yield from lines(cells, row.is_marked)


def _text(cell: Cell) -> str:
    return printable(f"{cell.text} ({cell.detail})" if cell.detail else cell.text)


def _widths(columns: Sequence[Column], rows: list[list[str]], room: int) -> list[int]:
    """A figure is never cut short or split: on a narrow terminal the lines run over instead."""
    widths = []
    for index, column in enumerate(columns):
        label = printable(column.label)
        heading = cell_len(label)
        if column.is_number and label.strip().count(" "):
            heading = max(heading // 2 + 2, *map(cell_len, label.split()))
        widths.append(max([heading, *(cell_len(cells[index]) for cells in rows)]))
    texts = [index for index, column in enumerate(columns) if not column.is_number]
    for _ in range(sum(widths) + len(_GAP) * (len(widths) - 1) - room if texts else 0):
        if widths[widest := max(texts, key=widths.__getitem__)] <= _NARROWEST_TEXT:
            break
        widths[widest] -= 1
    return widths
