"""An option is a dataclass field. Its annotation gives its kind, and `option` says the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from metrics_core.combinations import Feature
from metrics_core.errors import InputError

# A number, or text such as "5%", "200/day" or "0.8*amount".
Given = int | float | str | None


# In place of a column's name, this declines a question about one.
NO_COLUMN = "none"

# What an option can depend on besides other options. Another sheet of a file is another table.
FILE, TABLE = "file", "table"
# All that gives a threshold its meaning.
THE_SCORE = ("score", "positive", "lower_is_positive", "predicted")
# The fitted numbers and the costs that go into a score by value, and whether there is one.
FIT = "fit"
# Today's threshold is on the file's own score, and any other is on the score that ranks the rows.
THE_RANKING = (*THE_SCORE, FIT)


class Kind(Enum):
    TEXT = auto()
    NUMBER_OR_TEXT = auto()
    NUMBER = auto()
    INTEGER = auto()
    SWITCH = auto()
    CHOICE = auto()
    TEXTS = auto()
    NAMED_NUMBERS = auto()
    # Only Python can give it.
    OBJECT = auto()


class Section(Enum):
    """A set of options that commands take together."""

    COLUMNS = auto()
    GOAL = auto()
    HOLDOUT = auto()
    RESAMPLING = auto()
    WORDING = auto()


class Group(Enum):
    """Controls that appear together. The sidebar shows the goal's groups in this order."""

    MISTAKES = "What mistakes cost"
    ACTING = "What acting costs"
    RIGHT_DECISIONS = "Costs of right decisions"
    BY_VALUE = "Rank by value"
    METRIC = "A metric to optimise"
    REQUIREMENTS = "Requirements"
    CAPACITY = "Alert capacity"
    BAND = "Review band"
    PRODUCTION = "Production volume and prevalence"
    TODAY = "Today's rule"
    CURRENCY = "Currency"
    PER_SEGMENT = "A threshold per segment"

    ROWS = "Weights, counts and alert logs"
    HOLDOUT = "Hold out test rows"
    METHODS = "Repeat customers or patients, and methods"
    REPORT = "The report's words"


@dataclass(frozen=True, eq=False)
class Control:
    """How the page asks for an option. Without a group, a page places it by name."""

    label: str
    example: str = ""
    help: str | None = None
    group: Group | None = None
    # Whether it opens its group, and whether it shares a line with the control before it.
    first: bool = False
    beside: bool = False
    is_paragraph: bool = False
    # The option that must be set before this one shows.
    needs: str | None = None
    # A choice's wording, by value.
    names: Mapping[str, str] = field(default_factory=dict)
    # Keywords for the widget, such as its width.
    widget: Mapping[str, Any] = field(default_factory=dict)


class Content(Enum):
    """What a column holds, which decides how it is read and checked."""

    WEIGHTS = auto()
    COUNTS = auto()
    SEGMENTS = auto()
    GROUPS = auto()
    DATES = auto()
    DECISIONS = auto()
    SPLIT = auto()


@dataclass(frozen=True, eq=False)
class Role:
    """A use for a column. `attribute` holds its values in `Predictions` and in `from_arrays`."""

    content: Content
    attribute: str

    @property
    def is_numeric(self) -> bool:
        return self.content in (Content.WEIGHTS, Content.COUNTS)


@dataclass(frozen=True, eq=False)
class Option:
    help: str = ""
    metavar: str | None = None
    control: Control | None = None
    # None keeps it off the command line.
    section: Section | None = None
    # Its name on the command line, where that is not the field's.
    spelled: str | None = None
    repeatable: bool = False
    least: int | None = None
    most: int | None = None
    # What it asks for, in the table of features that cannot be combined.
    features: tuple[Feature, ...] = ()
    role: Role | None = None
    # Whether the goal names this column, so that it is not an option of its own.
    from_goal: bool = False
    # False where the saved rule or the data's identity already states it.
    saved: bool = True
    # Whether `check` reads next month's file with it too.
    carries_over: bool = False
    # On the page it is cleared when one of these changes: other options, `FILE` or `TABLE`.
    depends_on: tuple[str, ...] = ()
    # Its name in the page's messages, where it has no control or the label cannot stand alone.
    called: str | None = None
    # Where no `Literal` lists them.
    choices: tuple[str, ...] = ()
    # `declared` fills these in from the field.
    name: str = ""
    annotation: Any = None
    default: Any = None
    kind: Kind = Kind.OBJECT

    @property
    def flag(self) -> str:
        return "--" + (self.spelled or self.name).replace("_", "-")

    @property
    def label(self) -> str:
        return self.control.label if self.control else self.flag

    @property
    def title(self) -> str:
        return self.called or (self.control.label if self.control else "")

    @property
    def group(self) -> Group | None:
        return self.control.group if self.control else None

    def checked(self, value: Any) -> Any:
        """The value in its usual type: Python callers pass lists, one name, 1 for "1" and dates."""
        if self.kind is Kind.TEXTS:
            return (value,) if isinstance(value, str) else tuple(() if value is None else value)
        if value is None:
            return self.default
        if self.choices and value not in self.choices:
            allowed = " or ".join(f'"{choice}"' for choice in self.choices)
            raise InputError(f'{self.flag} is {allowed}, not "{value}".')
        if self.least is not None and value < self.least:
            below = "negative" if self.least == 0 else f"less than {self.least:,}"
            raise InputError(f"{self.flag} cannot be {below}, and it is {value}.")
        if self.most is not None and value > self.most:
            raise InputError(f"{self.flag} cannot be more than {self.most:,}, and it is {value}.")
        return str(value) if self.kind is Kind.TEXT else value


def option(
    help: str = "",
    metavar: str | None = None,
    control: Control | None = None,
    *,
    default: Any = None,
    kw_only: bool = False,
    **more: Any,
) -> Any:
    """A dataclass field that declares an option. Further keywords are those of `Option`."""
    metadata = {"option": Option(help, metavar, control, **more)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, kw_only=kw_only, metadata=metadata)
    return field(default=default, kw_only=kw_only, metadata=metadata)


_KINDS: dict[tuple[object, ...], Kind] = {
    (str,): Kind.TEXT,
    (int, float, str): Kind.NUMBER_OR_TEXT,
    (float,): Kind.NUMBER,
    (int,): Kind.INTEGER,
    (bool,): Kind.SWITCH,
    (Literal,): Kind.CHOICE,
    (Sequence,): Kind.TEXTS,
    (tuple,): Kind.TEXTS,
    (Mapping,): Kind.NAMED_NUMBERS,
}


@cache
def declared(owner: type[Any]) -> dict[str, Option]:
    """A dataclass's options, by name."""
    options = {}
    for each in fields(owner):
        is_union = get_origin(each.type) in (Union, UnionType)
        types = [t for t in (get_args(each.type) if is_union else [each.type]) if t is not NoneType]
        kind = _KINDS.get(tuple(get_origin(t) or t for t in types), Kind.OBJECT)
        choices = get_args(types[0]) if kind is Kind.CHOICE else each.metadata["option"].choices
        options[each.name] = replace(
            each.metadata["option"],
            name=each.name,
            annotation=each.type,
            default=each.default if each.default_factory is MISSING else each.default_factory(),
            kind=Kind.CHOICE if choices else kind,
            choices=choices,
        )
    return options


class Options:
    """The base of a frozen dataclass whose fields are all options."""

    def __post_init__(self) -> None:
        for name, each in self._declared.items():
            object.__setattr__(self, name, each.checked(getattr(self, name)))

    @property
    def _declared(self) -> dict[str, Option]:
        owner: type = type(self)
        return declared(owner)

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults, less the columns that the goal names."""
        values = {name: getattr(self, name) for name in self._in_use}
        return {name: v for name, v in values.items() if not self._declared[name].from_goal}

    @property
    def declared_features(self) -> dict[Feature, str | bool]:
        """For `refuse_conflicts`: the features in use, each with its column if it has one."""
        return {
            feature: getattr(self, name) if each.role else True
            for name, each in self._in_use.items()
            for feature in each.features
            if not (each.role and getattr(self, name) == NO_COLUMN)
        }

    @property
    def _in_use(self) -> dict[str, Option]:
        options = self._declared.items()
        return {name: each for name, each in options if getattr(self, name) != each.default}
