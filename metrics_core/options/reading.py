"""What a user can say about a file. Whatever is left unsaid is proposed from the file."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from metrics_core.combinations import Feature
from metrics_core.options.declaring import Control, Group, Options, Section, declared, option
from metrics_core.options.roles import COLUMN, RoleColumns

# A threshold means nothing once the score is another.
OF_THE_SCORE = ("conversion", "predicted", "threshold", "review_threshold", "pinned")
_DIRECTIONS = ("lower_for", "higher_for")

_reading = partial(option, section=Section.COLUMNS)
_of_the_rule = partial(_reading, saved=False, carries_over=True)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _FileOptions:
    """These act before there is a table, so they are not among the `ReadOptions`."""

    id: str | None = _reading("Join several files on this.", COLUMN, Control("Join on"))
    sheet: str | None = _reading(
        "The sheet of a workbook, or A/B for two.",
        control=Control(
            "Sheet",
            "The one with data",
            clears=("label", "score", "positive", "negative", *OF_THE_SCORE),
        ),
    )


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _LabelAndScore:
    label: str | None = _of_the_rule(
        "The true labels.",
        COLUMN,
        Control("True label", "Choose", clears=("positive", "negative", "conversion")),
    )
    score: str | None = _of_the_rule(
        "The scores. Repeat it for more models.",
        COLUMN,
        Control("Score", "Choose", clears=(*OF_THE_SCORE, "rivals", *_DIRECTIONS)),
        repeatable=True,
    )
    positive: str | None = _of_the_rule(
        "The class to catch.",
        "CLASS",
        Control(
            "Positive class", "Choose", "The class that you want to catch.", clears=OF_THE_SCORE
        ),
    )
    negative: str | None = _reading(
        "The class to tell it from. Other labels are left out.",
        "CLASS",
        Control("Negative class", "All the others", "Rows with any other label are left out."),
        carries_over=True,
    )
    lower_is_positive: bool = _of_the_rule(
        "Flag when the score is at or below.",
        control=Control("A lower score means positive", clears=(*OF_THE_SCORE, *_DIRECTIONS)),
        default=False,
    )
    predicted: str | None = _reading(
        "The class that the score is a confidence in, or none.",
        COLUMN,
        Control("Predicted class"),
        carries_over=True,
    )
    # Other models' score columns. On the command line they are the repeats of --score.
    rivals: tuple[str, ...] = option(default=(), features=(Feature.MODELS,))
    lower_for: tuple[str, ...] = _reading(
        "Of several models, one whose lower scores mean positive. Repeatable.",
        COLUMN,
        default=(),
        features=(Feature.MODELS,),
    )
    higher_for: tuple[str, ...] = _reading(
        "Of several models, one whose higher scores mean positive. Repeatable.",
        COLUMN,
        default=(),
        features=(Feature.MODELS,),
    )


@dataclass(frozen=True, init=False, repr=False, eq=False)
class ReadingOptions(Options, RoleColumns, _LabelAndScore):
    # The columns that costs are made from.
    amounts: tuple[str, ...] = option(default=(), from_goal=True)
    date_order: Literal["dmy", "mdy"] | None = _reading(
        "For dates like 01/02/2026.", control=Control("Order of day, month and year")
    )
    test_value: str | None = option(
        "The value of --split that is held out.",
        control=Control("Rows to report on"),
        section=Section.HOLDOUT,
    )
    split_date: str | None = option(
        "With --time: hold out the rows from this date.",
        "DATE",
        Control(
            "Hold out from this date on", "such as 2026-05-01", group=Group.HOLDOUT, needs="time"
        ),
        section=Section.HOLDOUT,
        features=(Feature.HOLDOUT,),
    )
    decimal: Literal[".", ","] | None = _reading(
        "The decimal mark, if it is unclear.", control=Control("Decimal mark")
    )
    alert_log: bool = _reading(
        "The file holds only flagged cases.",
        control=Control(
            "This file holds only flagged cases (an alert log)",
            help="Recall, and whatever else needs the unflagged cases, is then unknown.",
            group=Group.ROWS,
            clears=("known_misses",),
        ),
        default=False,
        features=(Feature.ALERT_LOG,),
        carries_over=True,
    )
    no_alert_log: bool = _reading(
        "It holds all cases, though its scores look cut off.", default=False, carries_over=True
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
    )


# Less the columns that the goal names.
READING_OPTIONS = {
    name: each
    for name, each in (declared(ReadingOptions) | declared(_FileOptions)).items()
    if not each.from_goal
}
SAVED_READING = tuple(name for name, each in READING_OPTIONS.items() if each.saved)
