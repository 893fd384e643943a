"""The pieces that a section is made of. All their text is plain, and each renderer escapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from dashboard.content.chart import Chart
from dashboard.content.ranges import Ranges


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "lead", "failure", "note", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    caption: str
    text: str
    language: str = "text"


@dataclass(frozen=True)
class Cell:
    text: str
    # A second, quieter line, such as an interval.
    detail: str = ""
    # From 0 to 1, for a matrix.
    shade: float = 0.0
    # The figure that it shows, where the explorer keeps this one cell up to date.
    slot: str = ""


@dataclass(frozen=True)
class Column:
    label: str
    help: str = ""
    is_number: bool = True
    # The figure that it shows, by which the explorer keeps it up to date.
    slot: str = ""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    is_marked: bool = False
    is_muted: bool = False
    # Where a click on the row moves the slider.
    threshold: float | None = None


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    caption: str = ""


@dataclass(frozen=True)
class Charts:
    """Side by side where there is room."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: "Sequence[Block]"
    is_folded: bool = False


Block = Text | Bullets | Code | Table | Charts | Ranges | Section


def text_row(*texts: str | Cell, is_marked: bool = False, is_muted: bool = False) -> Row:
    cells = [text if isinstance(text, Cell) else Cell(text) for text in texts]
    return Row(cells, is_marked, is_muted)


def name_column(label: str) -> Column:
    return Column(label, is_number=False)


def charts_in(blocks: Sequence[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Charts):
            yield from block.charts
        elif isinstance(block, Section):
            yield from charts_in(block.blocks)
