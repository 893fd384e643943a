"""What each setting depends on, which part of the page it is in, and what to call it."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import Any

from dashboard.analysis.given import is_blank
from dashboard.state import goal_form
from dashboard.state.work import Form
from metrics_core import text as show
from metrics_core.goals import is_threshold, parse_point
from metrics_core.options import (
    FILE,
    FIT,
    GOAL_OPTIONS,
    OPTIONS,
    TABLE,
    THE_RANKING,
    THE_SCORE,
    Group,
)
from metrics_core.provenance import READ_KEYWORDS

BY_HAND = ("threshold", "review_threshold")

# The options declare their own. These are the settings that only the page has.
DEPENDS_ON: dict[str, tuple[str, ...]] = {
    TABLE: (FILE, "sheet"),
    "holdout_files": (FILE,),
    "amount": (TABLE,),
    "conversion": THE_SCORE,
    "step": ("score", FIT),
    "point": THE_SCORE,
    "saved_rule": (*THE_RANKING, Group.BAND.value),
    "force": ("point",),
    "choice": THE_RANKING,
} | {name: option.depends_on for name, option in OPTIONS.items()}

_CALLED = {
    "threshold": "the threshold set by hand",
    "review_threshold": "the review threshold",
    "holdout_files": "the holdout file",
    "amount": "the column of costs",
    "step": "the table's step",
    "point": "the loaded operating point",
    "saved_rule": "the saved rule",
    "choice": "the record of who chose the rule",
}


class Part(Enum):
    """Settings that are validated together. One part's refusal holds up no other."""

    READING = auto()
    GOAL = auto()
    OTHER = auto()


def part_of(name: str) -> Part:
    if name in (*READ_KEYWORDS, "holdout_files"):
        return Part.READING
    is_of_goal = name in GOAL_OPTIONS or goal_form.has_control(name)
    return Part.GOAL if is_of_goal and name not in BY_HAND else Part.OTHER


def dependents(changed: Iterable[str]) -> set[str]:
    """All that the changed settings make stale, directly or through another setting."""
    stale, causes = set[str](), set(changed)
    while causes:
        causes = {name for name, on in DEPENDS_ON.items() if causes & {*on}} - stale
        stale |= causes
    return stale


def stale_in(form: Form, changed: Collection[str]) -> set[str]:
    """The settings of a form that a change clears."""
    stale = dependents(changed)
    if not is_threshold(form.get("current")) and TABLE not in stale:
        # A rule that names its own columns holds for any score, unlike today's threshold.
        stale.discard("current")
    return {name for name in stale if not is_blank(form.get(name))}


def called(name: str, value: Any) -> str:
    """A setting and its value, for a sentence. Blank for one that the visitor never sees."""
    if name == "pinned" and value:
        pins = show.listed([f'"{show.clipped(pin, 30)}"' for pin in value])
        return f"the pin{'s' * (len(value) > 1)} {pins}"
    if name == "current" and parse_point(value):
        return "today's operating point"
    title = OPTIONS[name].title if name in OPTIONS else ""
    named = _CALLED.get(name) or (f"“{title}”" if title else "")
    if named and isinstance(value, float):
        return f"{named} ({show.threshold(value)})"
    return f"{named} ({show.clipped(value, 30)})" if named and isinstance(value, str) else named


def cause(values: Form, changed: Collection[str]) -> str:
    """What to call a change. Its first value is the one that the visitor chose."""
    name = next((name for name in values if name in changed), "")
    return "the goal" if part_of(name) is Part.GOAL else called(name, None) or "a setting"


def named(form: Form, names: Collection[str]) -> list[str]:
    """In the order of the form, which is the order in which they were set."""
    return list(filter(None, (called(name, form[name]) for name in form if name in names)))
