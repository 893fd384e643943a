"""What a conversion makes its score from: a file's columns, or expressions in SQL or Python."""

from typing import Literal, Protocol

from metrics_core.arrays import Floats


class Columns(Protocol):
    """One value per row, NaN where it is missing. A cell of another form raises `InputError`."""

    def number(self, column: str) -> Floats: ...

    def percentage(self, column: str) -> Floats:
        """85% as 0.85."""

    def share(self, column: str, whole: int) -> Floats:
        """A number from 0 to `whole`, in float64."""

    def item(self, column: str, index: int, length: int | None = None) -> Floats:
        """An item, counted from 0, of a list, which must have `length` items if that is given."""

    def class_score(self, column: str, name: str, classes: str | None) -> Floats:
        """The number for one class, which the cell names or the column `classes` lists."""

    def if_class(self, column: str, name: str, then: Floats, otherwise: Floats) -> Floats:
        """One value where a column of two classes holds `name`, and another elsewhere."""


class Writer(Protocol):
    """The same readings as expressions, which arithmetic joins alike in SQL and in Python."""

    def number(self, column: str) -> str: ...

    def percentage(self, column: str) -> str: ...

    def share(self, column: str, whole: int) -> str: ...

    def item(self, column: str, index: int, length: int | None = None) -> str: ...

    def class_score(self, column: str, name: str, classes: str | None) -> str: ...

    def if_class(self, column: str, name: str, then: str, otherwise: str, other: str | None) -> str:
        """Where the classes are words and `other` is known, any third one is an error."""

    def constant(self, value: float) -> str:
        """A float64, with every digit."""

    def call(self, function: Literal["exp", "log"], argument: str) -> str: ...

    def clipped(self, value: str, low: float, high: float) -> str:
        """A missing value stays missing."""

    def named(self, name: str, value: str) -> str:
        """A name for the value, so that it is computed once and can be read."""
