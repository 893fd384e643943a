"""What `read` was asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from metrics_core.combinations import refuse_conflicts
from metrics_core.errors import InputError
from metrics_core.options.declaring import declared, option
from metrics_core.options.reading import READING_OPTIONS, ReadingOptions
from metrics_core.options.roles import ROLES
from metrics_core.scoring.conversion import Conversion

# Pairs of a cost column and a class that uses it: true for the positives.
Needs = tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class ReadOptions(ReadingOptions):
    """Column names match exactly first, then ignoring case and stray spaces."""

    # Given when re-reading for a saved rule, so that the score is made in the same way.
    conversion: Conversion | None = option(saved=False, carries_over=True)
    # Given for a later file, which may not have its labels yet.
    labels_may_be_late: bool = option(default=False, saved=False, carries_over=True)
    # The saved point's `group`, for a later file that has that column.
    saved_group: str | None = option(saved=False, carries_over=True)
    # While the goal is unknown, a blank cost stays NaN and its row is kept.
    needs: Needs = option(default=(), saved=False, from_goal=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.split_date is not None and (self.time is None or self.split is not None):
            raise InputError("--split-date needs the date column in --time, and no --split.")
        if self.test_value is not None and self.split is None:
            raise InputError("--test-value needs the column that holds it in --split.")
        if self.known_misses is not None and not self.alert_log:
            raise InputError("--known-misses is for a file of flagged cases only. Add --alert-log.")
        refuse_conflicts(self.declared_features)

    @classmethod
    def of_keywords(cls, given: Mapping[str, Any]) -> Self:
        """In Python, `alert_log=False` is an answer, and differs from leaving it out."""
        return cls(**{"no_alert_log": given.get("alert_log") is False, **given})

    @property
    def named_columns(self) -> dict[str, str]:
        """The roles that are given by one column's name. Today's rule can be more than that."""
        return {role: name for role, name in self.role_columns.items() if role != "current"}

    @property
    def side_numbers(self) -> tuple[str, ...]:
        """The number columns in use besides the scores."""
        numeric = (name for role, name in self.role_columns.items() if ROLES[role].is_numeric)
        return (*numeric, *self.amounts)

    @property
    def side_texts(self) -> tuple[str, ...]:
        """The other columns in use besides the label."""
        return tuple(
            name for role, name in self.named_columns.items() if not ROLES[role].is_numeric
        )


# The keywords of `read` that a user or a saved rule gives, and those that next month's file keeps.
READ_KEYWORDS = (*READING_OPTIONS, "conversion", "labels_may_be_late", "saved_group")
CARRIED_OVER = tuple(name for name, each in declared(ReadOptions).items() if each.carries_over)
