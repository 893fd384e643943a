"""What is known about a set of predictions besides its numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from metrics_core.options.roles import RoleColumns
from metrics_core.provenance.account import Account
from metrics_core.provenance.copies import Copies
from metrics_core.scoring.conversion import Conversion, unwrapped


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
class About(RoleColumns):
    """The reading that was used, and the identity of the data."""

    label: str = "label"
    positive: str = "1"
    negative: str = "0"
    score: str = "score"
    conversion: Conversion | None = None
    lower_is_positive: bool = False
    # Without labels the rows are held as negatives, and every count by class is unknown.
    has_labels: bool = True
    # An alert log holds only flagged cases, so what lies below it is unknown.
    alert_log: bool = False
    # The user has said that it is not one.
    no_alert_log: bool = False
    known_misses: int | None = None
    file: str | None = None
    sha256: str | None = None
    excluded: Excluded = Excluded()
    account: Account = field(default=Account(), compare=False)
    # Whether these are the rows that `account` calls held out.
    is_held_out: bool = field(default=False, compare=False)
    # None where no row can be a copy: there is no id, or none repeats.
    copies: Copies | None = field(default=None, compare=False, repr=False)
    # Plain sentences on how the file was understood, such as a skipped title or a conversion.
    notes: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    # The keywords of `read` that were given, less the columns that the goal names.
    reading: Mapping[str, Any] = field(default_factory=dict, compare=False)
    # Each column's name as written in the file, by its tidy name. Exported code needs it.
    header: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # The columns in which 1.234 is a thousand, which exported code must not misread.
    thousands_points: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    # The files, named as they were given.
    files: tuple[str, ...] = field(default=(), compare=False)

    def with_messages(self, *messages: str | Notice) -> "About":
        """With each text added to the notes, and each `Notice` to the warnings."""
        notes = (*self.notes, *(each for each in messages if isinstance(each, str)))
        warnings = (*self.warnings, *(each for each in messages if isinstance(each, Notice)))
        return replace(self, notes=notes, warnings=warnings)

    def with_fit(self, fitted: Conversion | None) -> "About":
        """With any fitted score in place of the file's own. Higher is then more suspect."""
        return self if fitted is None else replace(self, conversion=fitted, lower_is_positive=False)

    @property
    def as_read(self) -> "About":
        """With the file's own score, where a fitted one has taken its place."""
        conversion, lower = unwrapped(self.conversion, self.lower_is_positive)
        return replace(self, conversion=conversion, lower_is_positive=lower)

    @property
    def unseen(self) -> tuple[float, float]:
        """The positives and negatives that are not among the rows. NaN where that is unknown."""
        if not self.alert_log:
            return 0, 0
        return math.nan if self.known_misses is None else self.known_misses, math.nan
