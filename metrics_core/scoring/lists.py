"""Scores made from a cell that holds several numbers."""

from dataclasses import dataclass
from typing import Literal

from metrics_core.arrays import Floats
from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.inputs import Columns, Writer

_LAST_INDEX = 100_000


@dataclass(frozen=True, kw_only=True)
class Item(Conversion):
    """Each cell is a list such as `[0.9, 0.1]`, and the score is item `index`, counted from 0."""

    kind: Literal["vector"] = "vector"
    index: int

    changes_score = True

    def __post_init__(self) -> None:
        if not 0 <= self.index <= _LAST_INDEX:
            raise InputError(f"A list's index is from 0 to {_LAST_INDEX:,}, not {self.index}.")

    def scores(self, columns: Columns, column: str) -> Floats:
        return columns.item(column, self.index)

    def code(self, writer: Writer, column: str) -> str:
        return writer.item(column, self.index)

    @property
    def cell_form(self) -> str:
        return "a list of numbers, such as [0.2, 0.8]"

    def describe(self, column: str) -> str:
        return msg("item {index} (counted from 0) of {column}", index=self.index, column=column)

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        return (
            msg(
                'The score is item {index}, counted from 0, of "{column}".',
                index=self.index,
                column=column,
            ),
        )

    def option(self, column: str) -> str:
        return f"{column}[{self.index}]"


@dataclass(frozen=True, kw_only=True)
class Difference(Conversion):
    """Each cell is two logits, and the score is item `index` minus the other."""

    kind: Literal["difference"] = "difference"
    index: int

    changes_score = True

    def __post_init__(self) -> None:
        if self.index not in (0, 1):
            raise InputError(f"The lists have no item {self.index}: they hold 2, counted from 0.")

    def scores(self, columns: Columns, column: str) -> Floats:
        return columns.item(column, self.index, 2) - columns.item(column, 1 - self.index, 2)

    def code(self, writer: Writer, column: str) -> str:
        own, other = writer.item(column, self.index, 2), writer.item(column, 1 - self.index, 2)
        return f"({own} - {other})"

    @property
    def cell_form(self) -> str:
        return "a list of two logits, such as [-1.2, 0.7]"

    def describe(self, column: str) -> str:
        return msg(
            "item {index} (counted from 0) of {column} minus the other item",
            index=self.index,
            column=column,
        )

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        return (
            msg(
                '"{column}" holds two logits, so the score is item {index}, counted from 0, '
                "minus the other.",
                column=column,
                index=self.index,
            ),
        )

    def option(self, column: str) -> str:
        return f"{column}[{self.index}]"


@dataclass(frozen=True, kw_only=True)
class ByClass(Conversion):
    """The number for the class `positive`, which each cell names or the column `classes` lists."""

    kind: Literal["by_class"] = "by_class"
    positive: str
    classes: str | None = None

    changes_score = True

    def scores(self, columns: Columns, column: str) -> Floats:
        return columns.class_score(column, self.positive, self.classes)

    def code(self, writer: Writer, column: str) -> str:
        return writer.class_score(column, self.positive, self.classes)

    @property
    def cell_form(self) -> str:
        if self.classes is not None:
            return "a list of numbers, in the order of the list of classes beside it"
        return "each class's probability, as {class: 0.8} or [{label: class, score: 0.8}]"

    def describe(self, column: str) -> str:
        return msg('the number for "{positive}" in {column}', positive=self.positive, column=column)

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        return (
            msg(
                'The score is the number for "{positive}" in "{column}".',
                positive=self.positive,
                column=column,
            ),
        )
