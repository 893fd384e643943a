"""What a user can say about a file. Whatever is left unsaid is proposed from the file."""

from dataclasses import dataclass, fields
from typing import Any

from metrics_core.errors import InputError
from metrics_core.provenance.about import Conversion

NO_COLUMN = "none"


@dataclass(frozen=True)
class ReadOptions:
    """Column names match exactly first, then ignoring case and stray spaces."""

    label: str | None = None
    score: str | None = None
    positive: str | None = None
    lower_is_positive: bool = False
    # Given when re-reading for a saved rule, so that the score is made in the same way.
    conversion: Conversion | None = None
    # The column of predicted classes that the score is the confidence in, or "none".
    predicted: str | None = None
    # Other models' score columns.
    rivals: tuple[str, ...] = ()
    weight: str | None = None
    # A column that says how many identical rows each row stands for.
    count: str | None = None
    amounts: tuple[str, ...] = ()
    segment: str | None = None
    group: str | None = None
    time: str | None = None
    date_order: str | None = None
    # A column of today's decisions.
    current: str | None = None
    # A column that marks validation and test rows, and the value of the rows to report on.
    split: str | None = None
    test_value: str | None = None
    # With `time`: the rows on or after this date are held out.
    split_date: str | None = None
    decimal: str | None = None
    alert_log: bool = False
    known_misses: int | None = None

    def __post_init__(self) -> None:
        # Python callers pass lists, one name, `positive=1` and dates.
        for name in ("rivals", "amounts"):
            value = getattr(self, name) or ()
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name in ("positive", "test_value", "split_date"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(value))
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f'The date order is "dmy" or "mdy", not "{self.date_order}".')
        if self.decimal not in (None, ".", ","):
            raise InputError(f'The decimal mark is "." or ",", not "{self.decimal}".')
        if self.split_date is not None and (self.time is None or self.split is not None):
            raise InputError("--split-date needs the date column in --time, and no --split.")
        if self.test_value is not None and self.split is None:
            raise InputError("--test-value needs the column that holds it in --split.")
        if self.known_misses is not None and self.known_misses < 0:
            raise InputError("The number of known misses cannot be negative.")
        if self.known_misses is not None and not self.alert_log:
            raise InputError("--known-misses is for a file of flagged cases only. Add --alert-log.")
        if self.known_misses is not None and (self.split, self.split_date) != (None, None):
            raise InputError(
                "Known misses cannot be shared between the rows to choose on and the rows held "
                "out. Leave out --known-misses, or the split."
            )

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults, less the columns that the goal names."""
        return {
            field.name: value
            for field in fields(self)
            if field.name not in ("amounts", "current")
            and (value := getattr(self, field.name)) != field.default
        }

    @property
    def side_numbers(self) -> tuple[str, ...]:
        """The number columns in use besides the scores."""
        return tuple(name for name in (self.weight, self.count, *self.amounts) if name is not None)

    @property
    def side_texts(self) -> tuple[str, ...]:
        """The other columns in use besides the label."""
        names = (self.segment, self.group, self.time, self.current, self.split)
        return tuple(name for name in names if name is not None)
