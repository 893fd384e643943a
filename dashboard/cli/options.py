"""Options that several commands share, most of them made from the library's declarations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click import option

from metrics_core.options import OPTIONS, Kind, Option, Section

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _type(declared: Option) -> Any:
    if declared.kind is Kind.CHOICE:
        return click.Choice(declared.choices)
    if declared.kind is Kind.INTEGER:
        return click.IntRange(declared.least, declared.most)
    return float if declared.kind is Kind.NUMBER else str


def _option(declared: Option) -> Decorator:
    """It has no default of its own, so that what was left unsaid can be told."""
    if declared.kind is Kind.SWITCH:
        return option(declared.flag, declared.name, is_flag=True, help=declared.help)
    return option(
        declared.flag,
        declared.name,
        type=_type(declared),
        metavar=declared.metavar,
        multiple=declared.repeatable or declared.kind in (Kind.TEXTS, Kind.NAMED_NUMBERS),
        help=declared.help,
    )


def _section(section: Section) -> Decorator:
    return _together(*(_option(each) for each in OPTIONS.values() if each.section is section))


def named(*names: str) -> Decorator:
    return _together(*(_option(OPTIONS[name]) for name in names))


def out(kinds: str) -> Decorator:
    return option("--out", multiple=True, type=Path, help=f"Write a file: {kinds}. Repeatable.")


files: Decorator = click.argument("files", nargs=-1, required=True)
as_json: Decorator = option("--json", "as_json", is_flag=True, help="Print JSON.")

columns = _section(Section.COLUMNS)
goal = _section(Section.GOAL)
seed_and_range = _section(Section.RESAMPLING)
force: Decorator = option(
    "--force",
    is_flag=True,
    help="Run the rule even where the file does not look like the one that chose it.",
)
_holdout: Decorator = option(
    "--holdout", metavar="FILE", help="Report on this file, which takes no part in the choice."
)

analysis = _together(
    files,
    columns,
    goal,
    _holdout,
    _section(Section.HOLDOUT),
    seed_and_range,
    _section(Section.WORDING),
)
