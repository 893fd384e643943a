"""What shapes a page or a report, and never the rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from metrics_core.errors import InputError
from metrics_core.language import LANGUAGES, WORDINGS, Voice
from metrics_core.options.declaring import (
    FILE,
    THE_RANKING,
    Control,
    Group,
    Options,
    Section,
    declared,
    option,
)

_wording = partial(option, section=Section.WORDING)
_resampling = partial(option, section=Section.RESAMPLING)
Dialect = Literal[
    "postgres", "mysql", "sqlserver", "bigquery", "snowflake", "spark", "duckdb", "sqlite"
]

_SHARE = {"min_value": 0.0, "max_value": 1.0, "step": 0.05}


@dataclass(frozen=True)
class Settings(Options):
    title: str | None = _wording(
        "The report's title.", control=Control("Title", group=Group.REPORT), depends_on=(FILE,)
    )
    note: str | None = _wording(
        "A note at the top of the report.",
        control=Control("A note for the reader", group=Group.REPORT, is_paragraph=True),
        depends_on=(FILE,),
    )
    cases_noun: str | None = _wording(
        "What the rows are, such as transactions.",
        "WORDS",
        Control("The rows are", "such as transactions", group=Group.REPORT),
        depends_on=("label",),
    )
    positives_noun: str | None = _wording(
        "What the positives are, such as frauds.",
        "WORDS",
        Control("The positives are", "such as frauds", group=Group.REPORT, beside=True),
        depends_on=("positive",),
    )
    wording: str | None = _wording(
        "Use a field's own terms and figures.",
        control=Control(
            "Wording",
            "Alerts and misses",
            group=Group.REPORT,
            names={name: name.capitalize() for name in WORDINGS},
        ),
        choices=WORDINGS,
    )
    language: str | None = _wording(
        "Of the report and the workbook; by default, English.",
        control=Control(
            "Language of the report and workbook",
            "English",
            group=Group.REPORT,
            beside=True,
            names=LANGUAGES,
        ),
        choices=tuple(LANGUAGES),
    )
    warn_and_block: bool = _wording(
        "Call a band's steps so, not review and act.",
        control=Control(
            "Warn, then block", help="In place of review, then act.", group=Group.BAND, first=True
        ),
        default=False,
    )
    # A band is its two thresholds: act, then review.
    pinned: Mapping[str, float | tuple[float, float]] = _wording(
        "Add an option to the shortlist. A band is NAME=ACT:REVIEW.",
        "NAME=THRESHOLD",
        spelled="pin",
        default={},
        depends_on=THE_RANKING,
        called="Pin it",
    )
    trained_on: Literal["yes", "no"] | None = option(
        "Did these rows train the model?",
        control=Control(
            "Were these rows used to train the model?",
            "Not answered",
            "No statistical method can see this, and it makes every figure look too good.",
            names={"no": "No, the model never saw them", "yes": "Yes, some or all of them"},
            widget={"width": 330},
        ),
        section=Section.HOLDOUT,
        depends_on=("score",),
    )
    seed: int = _resampling(
        "For resampling; by default, 0.",
        "N",
        Control("Random seed", group=Group.METHODS),
        default=0,
        least=0,
    )
    period: Literal["day", "week", "month"] | None = _wording(
        "For --time.",
        control=Control("Per", "Automatic", widget={"width": 160}),
        depends_on=("time",),
    )
    min_fpr: float = _resampling(
        "Where the partial AUC starts; by default, 0.",
        control=Control("Partial AUC: FPR from", group=Group.METHODS, widget=_SHARE),
        default=0.0,
    )
    max_fpr: float = _resampling(
        "Where it ends; by default, 0.1.",
        control=Control("up to", group=Group.METHODS, beside=True, widget=_SHARE),
        default=0.1,
        called="Partial AUC: up to",
    )
    dialect: Dialect | None = _wording(
        "The database that the SQL is for. By default it runs on DuckDB and SQLite.",
        called="Database",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.min_fpr < self.max_fpr <= 1:
            raise InputError(
                "The partial AUC's range of false positive rates must rise within 0 to 1, not "
                f"{self.min_fpr} to {self.max_fpr}."
            )

    @property
    def voice(self) -> Voice:
        """For the page, the terminal and the CSV table, which stay in English."""
        return Voice(self.wording)

    @property
    def report_voice(self) -> Voice:
        """For the report and the workbook."""
        return Voice(self.wording, self.language or "en")


SETTINGS = declared(Settings)
