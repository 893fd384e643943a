"""Every row of a file: used, held out, or left out for a named reason."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import Enum

from metrics_core.language import joined, listed, msg, nmsg


class Reason(Enum):
    """Why rows were left out. The name is the key in JSON, and the value follows "12 rows"."""

    NO_LABEL = msg("with no label")
    NO_SCORE = msg("with no score")
    NO_VALUE = msg("with no value")
    OTHER_LABEL = msg("with another label")
    ZERO_WEIGHT = msg("with a weight or count of 0")
    NEITHER_SIDE = msg("marked for training or not marked")
    UNMATCHED = msg("with an id that another file lacks")
    REPEATED_ID = msg("with a repeated id")
    TOTALS = msg("of totals or remarks")
    UNITS = msg("of units")
    BLANK = msg("with every cell blank")
    REPEATED_HEADER = msg("repeating the header")

    @property
    def keeps_class(self) -> bool:
        """Whether these are cases of a known class that lack a number."""
        return self in (Reason.NO_SCORE, Reason.NO_VALUE)


@dataclass(frozen=True)
class LeftOut:
    reason: Reason
    rows: int
    # The column that the reason is about.
    column: str | None = None
    # The positive cases among them, where that is known.
    positives: int = 0

    @property
    def why(self) -> str:
        reason: str = self.reason.value
        return msg('{why} in "{column}"', why=reason, column=self.column) if self.column else reason

    def __str__(self) -> str:
        rows = nmsg("{n:,} row {why}", "{n:,} rows {why}", self.rows, why=self.why)
        if self.positives:
            return msg("{rows} ({count:,} positive)", rows=rows, count=self.positives)
        return rows


@dataclass(frozen=True)
class Account:
    """In rows of the file, even where one row stands for many cases. A joined row counts once."""

    used: int = 0
    held_out: int = 0
    left_out: tuple[LeftOut, ...] = ()

    @property
    def rows_left_out(self) -> int:
        return sum(part.rows for part in self.left_out)

    @property
    def in_file(self) -> int:
        return self.used + self.held_out + self.rows_left_out

    @property
    def unscored_positives(self) -> int:
        """Those with a blank score, and those that the file of scores lacks."""
        reasons = (Reason.NO_SCORE, Reason.UNMATCHED)
        return sum(part.positives for part in self.left_out if part.reason in reasons)

    def positives_lacking(self, columns: Collection[str]) -> int:
        """Those left out for a blank in one of these cost columns."""
        blank = (part for part in self.left_out if part.reason is Reason.NO_VALUE)
        return sum(part.positives for part in blank if part.column in columns)

    def adding(self, parts: Iterable[LeftOut]) -> "Account":
        """With more rows left out, and one entry for each reason and column."""
        merged: dict[tuple[Reason, str | None], LeftOut] = {}
        for part in (*self.left_out, *parts):
            same = merged.get(key := (part.reason, part.column), LeftOut(part.reason, 0))
            merged[key] = replace(
                part, rows=same.rows + part.rows, positives=same.positives + part.positives
            )
        return replace(self, left_out=tuple(p for p in merged.values() if p.rows or p.positives))

    def sentence(self) -> str:
        """The account in one line, or nothing where every row was used.

        >>> Account(90, 0, (LeftOut(Reason.NO_SCORE, 10, "p", 4),)).sentence()
        'Of 100 rows read, 90 were used. Left out: 10 rows with no score in "p" (4 positive).'
        """
        if not self.held_out and not self.left_out:
            return ""
        if self.held_out:
            used = nmsg(
                "Of {read:,} rows read, {n:,} was used to choose and {held_out:,} held out.",
                "Of {read:,} rows read, {n:,} were used to choose and {held_out:,} held out.",
                self.used,
                read=self.in_file,
                held_out=self.held_out,
            )
        else:
            used = nmsg(
                "Of {read:,} rows read, {n:,} was used.",
                "Of {read:,} rows read, {n:,} were used.",
                self.used,
                read=self.in_file,
            )
        reasons = (
            msg("Left out: {rows}.", rows=listed(map(str, self.left_out))) if self.left_out else ""
        )
        return joined([used, reasons])
