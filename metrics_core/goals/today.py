"""The forms that today's rule takes: a threshold, a column, a comparison or an operating point."""

import json
import re
from os import PathLike, fspath
from typing import Any, NamedTuple, Protocol, runtime_checkable

from metrics_core.errors import InputError
from metrics_core.goals.quantities import TYPED_NUMBER

_COMPARISON = re.compile(
    r"""\s*("[^"]+"|'[^']+'|`[^`]+`|[^<>=≥≤≠]+?)\s*(>=|<=|==|!=|<>|[<>=≥≤≠])(.*)""", re.DOTALL
)
_SPELLINGS = {"=": "==", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}


@runtime_checkable
class Point(Protocol):
    def as_current(self) -> str: ...


class Comparison(NamedTuple):
    """Today's rule flags the rows where this holds."""

    column: str
    operator: str
    value: str

    def __str__(self) -> str:
        column = f'"{self.column}"' if re.search("[<>=!≥≤≠]", self.column) else self.column
        value = f'"{self.value}"' if self.value.startswith(tuple("<>=")) else self.value
        return f"{column}{self.operator}{value}"


def as_current(given: Any) -> Any:
    """Python callers may pass a loaded operating point, or a path."""
    if isinstance(given, Point):
        return given.as_current()
    return fspath(given) if isinstance(given, PathLike) else given


def is_threshold(current: object) -> bool:
    return bool(re.fullmatch(rf"{TYPED_NUMBER}%?", str(current).strip()))


def today_columns(current: str | None) -> tuple[str, ...]:
    """The columns that today's rule names."""
    if current is None or is_threshold(current):
        return ()
    if (point := parse_point(current)) is not None:
        return tuple(filter(None, map(point["rule"].get, ("score", "segment"))))
    comparison = parse_comparison(current)
    return (comparison.column if comparison else current,)


def is_point_file(current: object) -> bool:
    return isinstance(current, str) and bool(re.fullmatch(r"(?is)[^<>]+\.json", current))


def parse_point(current: object) -> dict[str, Any] | None:
    """What `SavedPoint.as_current` wrote, or None for any other form."""
    if not (isinstance(current, str) and current.startswith('{"rule":')):
        return None
    try:
        point = json.loads(current)
        return {**point, "rule": {**point["rule"]}}
    except (ValueError, TypeError, RecursionError):
        raise InputError("Today's rule is damaged. Give its operating point again.") from None


def parse_comparison(text: str) -> Comparison | None:
    """None for a text that compares nothing.

    >>> parse_comparison("old model ≥ 0.05")
    Comparison(column='old model', operator='>=', value='0.05')
    """
    if not (match := _COMPARISON.fullmatch(text)):
        return None
    column, operator, value = match.groups()
    if not value.strip() or value[0] in "<>=":
        raise InputError(
            f'Today\'s rule "{text}" is not a comparison. Write a column, then one of >=, <=, >, '
            "<, == and !=, then a value, such as 'old_model>=0.05'."
        )
    return Comparison(_unquoted(column), _SPELLINGS.get(operator, operator), _unquoted(value))


def _unquoted(text: str) -> str:
    return re.sub(r"""\A(["'`])(.+)\1\Z""", r"\2", text.strip())
