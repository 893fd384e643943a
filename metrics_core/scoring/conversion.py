"""What every way of making a score offers."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from metrics_core.arrays import Floats
from metrics_core.scoring.inputs import Columns, Writer


@dataclass(frozen=True)
class Conversion:
    """How the score is made from the score column. This base class takes the column as it is.

    A subclass's fields are its saved form, and include a `kind` that names it.
    """

    # False where the score is the number that a reader sees in the column.
    changes_score: ClassVar[bool] = False
    # True where it was fitted to labels, and wraps the way in which the file gives its score.
    is_fitted: ClassVar[bool] = False
    # What to call the score, where it is not the model's own.
    name: ClassVar[str | None] = None

    def scores(self, columns: Columns, column: str) -> Floats:
        return columns.number(column)

    @property
    def amounts(self) -> tuple[str, ...]:
        """The cost columns that go into the score."""
        return ()

    @property
    def class_columns(self) -> tuple[str, ...]:
        """The columns that say which class the score column is for."""
        return tuple(filter(None, map(self.saved().get, ("predicted", "classes"))))

    def unwrapped(self, lower_is_positive: bool) -> "tuple[Conversion | None, bool]":
        """The way in which the file gives its own score, and that score's direction."""
        return self, lower_is_positive

    def finish(self, scores: Floats, amounts: Mapping[str, Floats]) -> Floats:
        """The score, from the file's own scores and the columns in `amounts`."""
        return scores

    def code(self, writer: Writer, column: str) -> str:
        """The score as an expression in the writer's language, SQL or Python."""
        return writer.number(column)

    @property
    def cell_form(self) -> str:
        """What a score cell must hold. It goes in comments, so it has none of the user's text."""
        return "a number"

    def describe(self, column: str) -> str:
        """The words that follow "The score is"."""
        return column

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        """Sentences that tell the user how the column was understood."""
        return ()

    def option(self, column: str) -> str:
        """The value of `--score` that asks for this score."""
        return column

    def saved(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})


PLAIN = Conversion()


def unwrapped(
    conversion: Conversion | None, lower_is_positive: bool
) -> tuple[Conversion | None, bool]:
    return conversion.unwrapped(lower_is_positive) if conversion else (None, lower_is_positive)
