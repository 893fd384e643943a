"""Whether new rows are like those that a rule was chosen on."""

from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.decisions.decision import Decision
from metrics_core.errors import InputError
from metrics_core.rules.rule import Rule
from metrics_core.text import formatting as show

_NAMED = 5


def check_segments(rule: Rule, segments: Categories, *, force: bool = False) -> None:
    """Refuse rows that would all take the fallback, which is then a different rule."""
    if not force and len(segments.codes) and rule.takes_fallback(segments).all():
        raise InputError(
            f'The rule and the file share no segment. In "{rule.segment}" the rule knows '
            f"{_listed(list(rule.segments))}, and the file has {_listed(_names(segments))}. Write "
            "them as they were, or add --force to give every row the fallback threshold."
        )


class Fallback(NamedTuple):
    """The rows that are in none of a rule's segments."""

    rows: int
    message: str


def fallback(rule: Rule, segments: Categories, repeats: Ints | None = None) -> Fallback:
    """`repeats` is how many rows each entry stands for."""
    took = rule.takes_fallback(segments)
    rows = int(took.sum() if repeats is None else repeats[took].sum())
    message = f"{show.plural(rows, 'row')} took the fallback threshold"
    if rows:
        own = f"the rule has none for {_listed(_names(segments[took]))}"
        message += f" ({rule.for_segment(None).label}), because {own}"
    return Fallback(rows, f"{message}.")


def fallback_of(decision: Decision) -> Fallback | None:
    """None for a rule with no segments."""
    rule, rows = decision.rule, decision.data
    if not rule.segments or not isinstance(rows, Predictions) or rows.segments is None:
        return None
    return fallback(rule, rows.segments, rows.repeats)


def _names(segments: Categories) -> list[str]:
    return [segments.names[code] for code in np.flatnonzero(np.bincount(segments.codes))]


def _listed(names: list[str]) -> str:
    shown = ", ".join(f'"{show.clipped(name, 30)}"' for name in names[:_NAMED])
    return shown + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")
