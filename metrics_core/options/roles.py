"""The roles that a column can have besides the label and the score."""

from dataclasses import dataclass
from functools import partial

from metrics_core.combinations import Feature
from metrics_core.options.declaring import (
    NO_COLUMN,
    TABLE,
    Content,
    Control,
    Group,
    Role,
    Section,
    declared,
    option,
)

COLUMN = "COLUMN"
_column = partial(option, metavar=COLUMN, section=Section.COLUMNS, depends_on=(TABLE,))


@dataclass(frozen=True, init=False, repr=False, eq=False, kw_only=True)
class RoleColumns:
    """The column in each role: as asked for in `ReadOptions`, and as found in `About`."""

    weight: str | None = _column(
        "A weight for each row, or none.",
        control=Control("Weight", help="Sampling weights.", group=Group.ROWS),
        role=Role(Content.WEIGHTS, "weights"),
        features=(Feature.WEIGHTS,),
        carries_over=True,
    )
    count: str | None = _column(
        "How many identical rows each row stands for.",
        control=Control(
            "Count of identical rows",
            help="For a file in which one row stands for several cases.",
            group=Group.ROWS,
            beside=True,
        ),
        role=Role(Content.COUNTS, "repeats"),
        carries_over=True,
    )
    segment: str | None = _column(
        "Break the result down by this.",
        control=Control("Segment by", "Choose a column"),
        role=Role(Content.SEGMENTS, "segments"),
    )
    split: str | None = _column(
        "Marks the rows to choose on and the test rows.",
        control=Control("Or a column that marks the test rows", group=Group.HOLDOUT),
        section=Section.HOLDOUT,
        role=Role(Content.SPLIT, "held_out"),
        features=(Feature.HOLDOUT,),
        called="A column that marks the test rows",
    )
    time: str | None = _column(
        "Break the result down by this date.",
        control=Control("Or a date column", group=Group.HOLDOUT),
        role=Role(Content.DATES, "times"),
        called="Date",
    )
    group: str | None = _column(
        "Keep a customer's or patient's rows together in resamples.",
        control=Control(
            "Keep rows together by",
            help="A customer or a patient with several rows.",
            group=Group.METHODS,
        ),
        role=Role(Content.GROUPS, "groups"),
        features=(Feature.GROUPS,),
    )
    # Today's decisions.
    current: str | None = option(
        role=Role(Content.DECISIONS, "current"), features=(Feature.CURRENT_COLUMN,), from_goal=True
    )

    @property
    def role_columns(self) -> dict[str, str]:
        """The roles in use, each with its column."""
        named = {role: getattr(self, role) for role in ROLES}
        return {role: name for role, name in named.items() if name not in (None, NO_COLUMN)}


ROLES = {name: each.role for name, each in declared(RoleColumns).items() if each.role}
