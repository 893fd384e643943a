"""The operating point, formats 1 and 2. `docs/operating-point.schema.json` is made from this."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    create_model,
    model_validator,
)

from metrics_core.decisions.choice import LONGEST
from metrics_core.options import GOAL_OPTIONS, READING_OPTIONS, SETTINGS, Kind, Option
from metrics_core.rules.schema import Part, Rule, Value

# A figure is shown as a percentage, and subtracted from another, so it needs room to grow.
Figure = Annotated[float, Field(ge=-1e300, le=1e300)] | None
# A sum of shares can pass 1 by a rounding error.
Share = Annotated[float, Field(ge=0, le=1 + 1e-9)]
Size = Annotated[int, Field(ge=0, lt=2**63)]


class Excluded(Part):
    positive: Size
    negative: Size
    unlabelled: Size


class LeftOut(Part):
    reason: str
    rows: Size
    column: str | None
    positives: Size


class Account(Part):
    """`in_file` is `used`, `held_out` and the rows `left_out` together."""

    in_file: Size
    used: Size
    held_out: Size
    left_out: list[LeftOut]


class Data(Part):
    """The rows that the figures were measured on. With no labels, what needs them is null."""

    label: str | None
    positive: str | None
    rows: Annotated[int, Field(gt=0, lt=2**63)]
    positives: Size | None
    excluded: Excluded
    sha256: str | None
    negative: str | None = None
    file: str | None = None
    account: Account | None = None
    total_weight: Annotated[float, Field(gt=0)] | None = None


class Closed(Part):
    # An unknown setting could change the result, so it is refused.
    model_config = ConfigDict(extra="forbid")


def _field(option: Option) -> tuple[Any, Any]:
    if option.kind is Kind.TEXTS:
        return list[str], []
    if option.kind is Kind.NAMED_NUMBERS:
        return dict[str, float | tuple[float, float]], {}
    return option.annotation, Field(option.default, ge=option.least, le=option.most)


def _model(name: str, summary: str, options: Mapping[str, Option]) -> type[Closed]:
    saved: dict[str, Any] = {key: _field(each) for key, each in options.items() if each.saved}
    return create_model(name, __base__=Closed, __doc__=summary, **saved)


if TYPE_CHECKING:
    # A type checker cannot follow a class that is made at run time.
    Goal = Closed
    Reading = Closed
    Settings = Closed
else:
    Goal = _model(
        "Goal",
        "The goal as it was given. The keys are the options of `cutline choose`.",
        GOAL_OPTIONS,
    )
    Reading = _model(
        "Reading",
        "Reading options beyond the label, the positive class and the rule's score.",
        READING_OPTIONS,
    )
    Settings = _model("Settings", "What shapes the report, and not the rule.", SETTINGS)


class Counts(Part):
    """Rows, or their weights. A count that the data cannot give is null."""

    tp: Figure
    fp: Figure
    fn: Figure
    tn: Figure


class Band(Part):
    positives: Figure
    negatives: Figure


class Figures(Part):
    counts: Counts
    metrics: dict[str, Figure]
    bands: dict[str, Band] = Field({})


class Outcome(Figures):
    projected: Figures | None = None
    intervals: dict[str, list[Value]] = Field(default={})


class Swap(Part):
    """`saving` is what the change does to the money: negative for a loss."""

    cases: Figure
    positives: Figure
    negatives: Figure
    saving: Figure = None


class Swaps(Part):
    """The cases that the rule flags and today's does not, and the reverse."""

    added: Swap
    dropped: Swap


class Holdout(Outcome):
    data: Data | None = None
    swaps: Swaps | None = None


class Distribution(Part):
    """Every scored row behind the headline figures, labelled or not, at any true prevalence.

    `shares` are those of the bins that the thresholds in `edges` make, strictest first. `flagged`
    has, for each segment and last the fallback, the share of all rows that reach each of its cuts.
    """

    effective_rows: Annotated[float, Field(gt=0, le=1e300)]
    quantiles: dict[str, float]
    edges: list[float]
    shares: list[Share]
    flagged: list[list[Share]]

    @model_validator(mode="after")
    def _has_its_bins(self) -> Self:
        if len(self.shares) != len(self.edges) + 1:
            raise ValueError("there must be one more share than there are edges")
        return self


class Scores(Part):
    """The scores that chose the rule. Those of an alert log are `cut_off`."""

    min: float
    max: float
    cut_off: bool = False
    distribution: Distribution | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError("min must not be above max")
        return self


class Notice(Part):
    code: str
    message: str


def _one_line(text: str) -> str:
    """Without control characters, which could hide or reorder the text around it."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


class Answer(Part):
    """What a report's reader gave. `costs` are those that they changed."""

    name: Annotated[str, Field(max_length=LONGEST["name"]), AfterValidator(_one_line)]
    reason: Annotated[str, Field(max_length=LONGEST["reason"]), AfterValidator(_one_line)]
    date: Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]
    costs: dict[Literal["cost_fn", "cost_fp", "loss", "action_cost"], float]


class Choice(Answer):
    """Who chose `rule` and why, where the analyst had `proposed` a rule."""

    rule: Rule
    proposed: Rule


class Reply(Answer):
    """The file that a report saves. With no threshold, the reader takes the point's own rule."""

    reply: Literal[1]
    threshold: Value
    review: Value
    point: dict[str, Any]


class OperatingPoint(Outcome):
    """A chosen rule, the goal that chose it, and what it did on the data."""

    format: Literal[1, 2]
    rule: Rule
    data: Data
    goal: Goal
    warnings: list[Notice]
    reading: Reading = Reading()
    settings: Settings = Settings()
    scores: Scores | None = None
    holdout: Holdout | None = None
    current: Outcome | None = None
    swaps: Swaps | None = None
    choice: Choice | None = None
    # The number that each limit of `today` stood for, such as {"flagged<=today": 412}.
    today: dict[str, float] = Field(default={})
    segments: dict[str, Outcome] = Field(default={})


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **OperatingPoint.model_json_schema()}
