"""What a user can say about a file. Whatever is left unsaid is proposed from the file."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from metrics_core.combinations import Feature
from metrics_core.options.declaring import (
    FILE,
    TABLE,
    Control,
    Group,
    Options,
    Section,
    declared,
    option,
)
from metrics_core.options.roles import COLUMN, RoleColumns

_reading = partial(option, section=Section.COLUMNS, depends_on=(TABLE,))
_of_the_rule = partial(_reading, saved=False, carries_over=True)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _FileOptions:
    """These act before there is a table, so they are not among the `ReadOptions`."""

    id: str | None = _reading(
        "Join several files on this.", COLUMN, Control("Join on"), depends_on=(FILE,)
    )
    sheet: str | None = _reading(
        "The sheet of a workbook, or A/B for two.",
        control=Control("Sheet", "The one with data"),
        depends_on=(FILE,),
    )


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _LabelAndScore:
    label: str | None = _of_the_rule(
        "The true labels, or none.",
        COLUMN,
        Control("True label", "Choose"),
    )
    score: str | None = _of_the_rule(
        "The scores. Repeat it for more models.",
        COLUMN,
        Control("Score", "Choose"),
        repeatable=True,
    )
    positive: str | None = _of_the_rule(
        "The class to catch.",
        "CLASS",
        Control("Positive class", "Choose", "The class that you want to catch."),
        depends_on=("label",),
    )
    negative: str | None = _reading(
        "The class to tell it from. Other labels are left out.",
        "CLASS",
        Control("Negative class", "All the others", "Rows with any other label are left out."),
        carries_over=True,
        depends_on=("positive",),
    )
    lower_is_positive: bool = _of_the_rule(
        "Flag when the score is at or below.",
        control=Control("A lower score means positive"),
        default=False,
        depends_on=("score", "positive"),
    )
    predicted: str | None = _reading(
        "The class that the score is a confidence in, or none.",
        COLUMN,
        Control("Predicted class"),
        carries_over=True,
        depends_on=("score",),
    )
    # Other models' score columns. On the command line they are the repeats of --score.
    rivals: tuple[str, ...] = option(
        default=(), features=(Feature.MODELS,), depends_on=("score",), called="Other models' scores"
    )
    lower_for: tuple[str, ...] = _reading(
        "Of several models, one whose lower scores mean positive. Repeatable.",
        COLUMN,
        default=(),
        features=(Feature.MODELS,),
        depends_on=("score", "lower_is_positive", "alert_log"),
        called="A lower score means positive for",
    )
    higher_for: tuple[str, ...] = _reading(
        "Of several models, one whose higher scores mean positive. Repeatable.",
        COLUMN,
        default=(),
        features=(Feature.MODELS,),
        depends_on=("score", "lower_is_positive", "alert_log"),
        called="A higher score means positive for",
    )


@dataclass(frozen=True, init=False, repr=False, eq=False)
class ReadingOptions(Options, RoleColumns, _LabelAndScore):
    # The columns that costs are made from.
    amounts: tuple[str, ...] = option(default=(), from_goal=True)
    date_order: Literal["dmy", "mdy"] | None = _reading(
        "For dates like 01/02/2026.",
        control=Control(
            "Order of day, month and year",
            names={"dmy": "Day first (dmy)", "mdy": "Month first (mdy)"},
        ),
        depends_on=("time",),
    )
    test_value: str | None = option(
        "The value of --split that is held out.",
        control=Control("Rows to report on"),
        section=Section.HOLDOUT,
        depends_on=("split",),
    )
    split_date: str | None = option(
        "With --time: hold out the rows from this date.",
        "DATE",
        Control(
            "Hold out from this date on", "such as 2026-05-01", group=Group.HOLDOUT, needs="time"
        ),
        section=Section.HOLDOUT,
        features=(Feature.HOLDOUT,),
        depends_on=("time", "split"),
    )
    decimal: Literal[".", ","] | None = _reading(
        "The decimal mark, if it is unclear.",
        control=Control("Decimal mark", names={".": "A point: 1.5", ",": "A comma: 1,5"}),
        carries_over=True,
    )
    alert_log: bool = _reading(
        "The file holds only flagged cases.",
        control=Control(
            "This file holds only flagged cases (an alert log)",
            help="Recall, and whatever else needs the unflagged cases, is then unknown.",
            group=Group.ROWS,
        ),
        default=False,
        features=(Feature.ALERT_LOG,),
        carries_over=True,
        called="This file holds only flagged cases",
    )
    no_alert_log: bool = _reading(
        "It holds all cases, though its scores look cut off.",
        default=False,
        carries_over=True,
        control=Control("The file holds all cases, though its scores look cut off"),
        depends_on=("alert_log",),
    )
    known_misses: int | None = _reading(
        "Positives that the log lacks.",
        "N",
        Control(
            "Known misses",
            "Unknown",
            "Positives that were found some other way. With this, recall is known again.",
            Group.ROWS,
            needs="alert_log",
            widget={"width": 260},
        ),
        least=0,
        most=2**53 - 1,
        features=(Feature.KNOWN_MISSES,),
        depends_on=("alert_log", "positive"),
    )


# Less the columns that the goal names.
READING_OPTIONS = {
    name: each
    for name, each in (declared(ReadingOptions) | declared(_FileOptions)).items()
    if not each.from_goal
}
SAVED_READING = tuple(name for name, each in READING_OPTIONS.items() if each.saved)
