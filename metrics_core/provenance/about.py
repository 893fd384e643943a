"""What is known about a set of predictions besides its numbers. It holds no row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from metrics_core.options.roles import RoleColumns


@dataclass(frozen=True)
class Notice:
    """A warning: a stable code for programs, and a message that includes the remedy."""

    code: str
    message: str


@dataclass(frozen=True)
class Excluded:
    """Rows left out: those with a label and a missing number, by class, and those with no label."""

    positive: int = 0
    negative: int = 0
    unlabelled: int = 0

    @property
    def total(self) -> int:
        return self.positive + self.negative + self.unlabelled


@dataclass(frozen=True)
class Conversion:
    """How the score is made from the score column, when it is not the column's own value.

    - `confidence`: the column is the confidence in the class predicted in `predicted`. The score
      is that value where the prediction is `positive`, and 1 minus it elsewhere.
    - `vector`: each cell is a list such as `[0.9, 0.1]`, and the score is item `index`, from 0.
    - `difference`: each cell is two logits, and the score is item `index` minus the other.
    - `by_class`: the score is the number for the class `positive`. Each cell names its classes,
      or else the column `classes` lists them in the order of the cell's numbers.
    - `complement`: the column is the negative class's probability, and the score is 1 minus it.
    - `percent`: the cells are text such as `85%`, and the score is 0.85.

    With `out_of`, a confidence or a complement runs from 0 to 100, and is taken from 100.
    """

    kind: Literal["confidence", "vector", "difference", "by_class", "complement", "percent"]
    predicted: str | None = None
    positive: str | None = None
    index: int | None = None
    classes: str | None = None
    out_of: int | None = None


@dataclass(frozen=True)
class About(RoleColumns):
    """The reading that was used, and the identity of the data."""

    label: str = "label"
    positive: str = "1"
    negative: str = "0"
    score: str = "score"
    conversion: Conversion | None = None
    lower_is_positive: bool = False
    # An alert log holds only flagged cases, so what lies below it is unknown.
    alert_log: bool = False
    known_misses: int | None = None
    file: str | None = None
    sha256: str | None = None
    excluded: Excluded = Excluded()
    # Plain sentences on how the file was understood, such as a skipped title or a conversion.
    notes: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    # The keywords of `read` that were given, less the columns that the goal names.
    reading: Mapping[str, Any] = field(default_factory=dict, compare=False)
    # The files, named as they were given.
    files: tuple[str, ...] = field(default=(), compare=False)
