"""Options that several commands share, most of them made from the library's declarations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click import option

from dashboard.cli.declared import Decorator, named, section


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def out(kinds: str) -> Decorator:
    return option("--out", multiple=True, type=Path, help=f"Write a file: {kinds}. Repeatable.")


files: Decorator = click.argument("files", nargs=-1, required=True)
as_json: Decorator = option("--json", "as_json", is_flag=True, help="Print JSON.")
show: Decorator = option(
    "--show", type=click.Choice(["sql", "python"]), help="Print the rule as code."
)

dialect = named("dialect")
columns = section("COLUMNS")
goal = section("GOAL")
seed_and_range = section("RESAMPLING")
force: Decorator = option(
    "--force",
    is_flag=True,
    help="Run even if the scores or the segments are unlike the saved ones.",
)
holdout: Decorator = option(
    "--holdout", metavar="FILE", help="Report on this file, which takes no part in the choice."
)

analysis = _together(
    files,
    columns,
    goal,
    holdout,
    section("HOLDOUT"),
    seed_and_range,
    section("WORDING"),
)
