"""Options from the command line, the sidebar or a saved file, as the values they stand for."""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from dashboard.analysis.settings import Settings
from metrics_core import Goal
from metrics_core.goals import NUMBER, THOUSANDS
from metrics_core.reading import ReadOptions

GOAL_FIELDS = tuple(field.name for field in fields(Goal))
SETTINGS = tuple(field.name for field in fields(Settings))
# The goal names the other two columns.
READING = (
    "sheet",
    "id",
    *(f.name for f in fields(ReadOptions) if f.name not in ("amounts", "current")),
)
_ALWAYS_TEXT = ("currency", "maximize", "minimize")


def _said(given: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    def is_blank(value: object) -> bool:
        return value is None or value is False or value in ("", (), [], {})

    return {name: given[name] for name in names if not is_blank(given.get(name))}


def _number(value: Any) -> Any:
    """Typed digits as a number, so that a saved goal holds 100 and not "100"."""
    if not isinstance(value, str) or not re.fullmatch(NUMBER, value.strip()):
        return value
    if THOUSANDS.fullmatch(value.strip()):
        return value
    number = float(value)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def goal_from(given: Mapping[str, Any]) -> Goal:
    said = _said(given, GOAL_FIELDS).items()
    return Goal(**{name: value if name in _ALWAYS_TEXT else _number(value) for name, value in said})


def reading_from(given: Mapping[str, Any]) -> dict[str, Any]:
    return _said(given, READING)


def settings_from(given: Mapping[str, Any]) -> Settings:
    return Settings(**_said(given, SETTINGS))
