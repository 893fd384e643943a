"""Options from the command line, the sidebar or a saved file, as the values they stand for."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from metrics_core import Goal
from metrics_core.goals import NUMBER, THOUSANDS
from metrics_core.options import GOAL_OPTIONS, SETTINGS, Kind, Settings
from metrics_core.provenance import READ_KEYWORDS


def is_blank(value: object) -> bool:
    return value is None or value is False or value in ("", (), [], {})


def _said(given: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: given[name] for name in names if not is_blank(given.get(name))}


def typed_number(value: Any) -> Any:
    """Typed digits as a number, so that a saved goal holds 100 and not "100"."""
    if not isinstance(value, str) or not re.fullmatch(NUMBER, value.strip()):
        return value
    if THOUSANDS.fullmatch(value.strip()):
        return value
    number = float(value)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def goal_from(given: Mapping[str, Any]) -> Goal:
    said = _said(given, GOAL_OPTIONS).items()
    return Goal(
        **{
            name: value if GOAL_OPTIONS[name].kind is Kind.TEXT else typed_number(value)
            for name, value in said
        }
    )


def reading_from(given: Mapping[str, Any]) -> dict[str, Any]:
    return _said(given, READ_KEYWORDS)


def settings_from(given: Mapping[str, Any]) -> Settings:
    return Settings(**_said(given, SETTINGS))
