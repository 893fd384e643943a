"""Scores made from a probability or a percentage."""

from dataclasses import dataclass, field
from typing import Literal

from metrics_core.arrays import Floats
from metrics_core.language import msg
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.inputs import Columns, Writer


@dataclass(frozen=True, kw_only=True)
class Percent(Conversion):
    """The cells are text such as `85%`, and the score is 0.85."""

    kind: Literal["percent"] = "percent"

    def scores(self, columns: Columns, column: str) -> Floats:
        return columns.percentage(column)

    def code(self, writer: Writer, column: str) -> str:
        return writer.percentage(column)

    @property
    def cell_form(self) -> str:
        return "a percentage, such as 85% or 85,5 %"

    def describe(self, column: str) -> str:
        return msg("{column} as a fraction", column=column)

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        return (msg('"{column}" holds percentages, so 85% is read as 0.85.', column=column),)


@dataclass(frozen=True, kw_only=True)
class Complement(Conversion):
    """The column is the negative class's probability, and the score is 1 (or `out_of`) minus it."""

    kind: Literal["complement"] = "complement"
    out_of: Literal[100] | None = None

    changes_score = True

    @property
    def whole(self) -> int:
        return self.out_of or 1

    def scores(self, columns: Columns, column: str) -> Floats:
        return self.whole - columns.share(column, self.whole)

    def code(self, writer: Writer, column: str) -> str:
        return f"({self.whole} - {writer.share(column, self.whole)})"

    @property
    def cell_form(self) -> str:
        return f"the probability of the other class, from 0 to {self.whole}"

    def describe(self, column: str) -> str:
        return msg("{whole} minus {column}", whole=self.whole, column=column)

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        return (
            msg(
                '"{column}" is the probability of the other class, so the score for '
                '"{positive}" is {whole} minus it.',
                column=column,
                positive=positive,
                whole=self.whole,
            ),
        )


@dataclass(frozen=True, kw_only=True)
class Confidence(Conversion):
    """The column where the column `predicted` holds `positive`, else 1 (or `out_of`) minus it."""

    kind: Literal["confidence"] = "confidence"
    predicted: str
    positive: str
    # The other class, where the file had it. Exported code stops at any third one.
    other: str | None = field(default=None, compare=False)
    out_of: Literal[100] | None = None

    changes_score = True

    @property
    def whole(self) -> int:
        return self.out_of or 1

    def scores(self, columns: Columns, column: str) -> Floats:
        share = columns.share(column, self.whole)
        return columns.if_class(self.predicted, self.positive, share, self.whole - share)

    def code(self, writer: Writer, column: str) -> str:
        share = writer.share(column, self.whole)
        rest = f"{self.whole} - {share}"
        return writer.if_class(self.predicted, self.positive, share, rest, self.other)

    @property
    def cell_form(self) -> str:
        return f"the confidence in the predicted class, from 0 to {self.whole}"

    def describe(self, column: str) -> str:
        return msg(
            "{column} where {predicted} is {positive}, and {whole} minus it elsewhere",
            column=column,
            predicted=self.predicted,
            positive=self.positive,
            whole=self.whole,
        )

    def notes(self, column: str, positive: str) -> tuple[str, ...]:
        meaning = (
            ""
            if self.positive == positive
            else msg(' (taken to mean "{positive}")', positive=positive)
        )
        return (
            msg(
                '"{column}" is the confidence in the class in "{predicted}", so the score is '
                'that where "{positive}"{meaning} is predicted, and {whole} minus it elsewhere.',
                column=column,
                predicted=self.predicted,
                positive=self.positive,
                meaning=meaning,
                whole=self.whole,
            ),
        )
