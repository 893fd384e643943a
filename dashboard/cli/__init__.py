"""The `cutline` command. Each subcommand imports what it needs when it runs, to start fast."""

import gc
import os
from pathlib import Path
from typing import Any

import click

from dashboard.cli import declared, options


class _Commands(click.Group):
    command_class = declared.Command

    def main(self, *args: Any, **settings: Any) -> Any:
        try:
            # A glob names one Parquet data set, and must not become several files to join.
            return super().main(*args, windows_expand_args=False, **settings)
        except OSError as error:
            from dashboard.cli.terminal import fail_on_system_error

            fail_on_system_error(error)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """With no command named, the arguments are the dashboard's."""
        if not args or args[0] not in (*self.commands, "--help", "-h", "--version"):
            args = ["open", *args]
        if args[0] != "open":
            # Imports make many objects and no garbage, so collecting during them is time lost.
            gc.set_threshold(500_000)
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        # Cutline runs its own threads, and those of the linear algebra would only spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from dashboard.cli.terminal import fail
        from metrics_core import CutlineError, GoalNotMet

        try:
            return super().invoke(context)
        except CutlineError as error:
            fail(str(error), 1 if isinstance(error, GoalNotMet) else 2)
        except MemoryError:
            fail("There is not enough memory for this. Use Parquet, or a file of counts.", 2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cutline")
def main() -> None:
    """Choose a classifier's decision threshold.

    `cutline [FILE]` opens the dashboard. Exit status: 0 done, 1 the goal cannot be met or the
    check failed, 2 bad input or usage, 3 the check needs labels.
    """


@main.command("open")
@click.argument("files", nargs=-1)
@click.option("--port", type=click.IntRange(1, 65535), help="By default, the first free from 8501.")
@click.option("--host", default="127.0.0.1", help="The address to listen on; by default, loopback.")
@click.option("--allow-host", multiple=True, help="A name under which visitors reach it.")
@click.option(
    "--keep-visits",
    type=click.FloatRange(0, min_open=True),
    metavar="MINUTES",
    help="Keep an absent visitor's work so long; by default 12 hours, or 30 minutes for a team.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.columns
@options.goal
@declared.named("wording", "language")
def open_dashboard(
    files: tuple[str, ...],
    port: int | None,
    host: str,
    allow_host: tuple[str, ...],
    keep_visits: float | None,
    no_browser: bool,
    **given: Any,
) -> None:
    """Open the dashboard. This is what `cutline [FILE]` does."""
    from dashboard.cli.loading import Request
    from dashboard.server.launcher import launch

    request = Request.of(given)
    start = request.opened(files) if files else None
    starting = request.reading | request.goal.given | request.settings.given
    launch(host, port, allow_host, not no_browser, start, starting, keep_visits)


@main.command()
@options.analysis
@click.option("--trust", is_flag=True, help="Add what to expect on new data, and calibration.")
@options.show
@click.option(
    "--rows",
    type=click.Choice(["tp", "fp", "fn", "tn", "added", "dropped"]),
    help="Print as CSV a cell's rows, or those that change sides against --current.",
)
@options.as_json
@options.out(".json, .csv, .xlsx or .html")
def choose(**given: Any) -> None:
    """Find the best threshold for a goal."""
    from dashboard.cli import deciding

    deciding.choose(**given)


@main.command()
@click.argument("reply")
@options.files
@options.holdout
@options.show
@options.dialect
@options.as_json
@options.out(".json, .csv, .xlsx or .html")
def reply(**given: Any) -> None:
    """Open the reply to a report, with the report's data."""
    from dashboard.cli import deciding

    deciding.reply(**given)


@main.command()
@options.analysis
@click.option("--step", type=float, help="A row every so far, instead of about 20 round ones.")
@click.option("--every", is_flag=True, help="A row for every distinct score.")
@options.out(".csv, .xlsx or .html")
def table(**given: Any) -> None:
    """List what each threshold catches and costs."""
    from dashboard.cli import deciding

    deciding.table(**given)


@main.command()
@options.files
@options.columns
@options.seed_and_range
@declared.named("wording", "language")
@click.option("--accuracy", help="With several classes: the accuracy that automatic answers need.")
@options.as_json
@options.out(".json or .html")
def evaluate(**given: Any) -> None:
    """Measure the scores with no threshold; also for several classes."""
    from dashboard.cli import evaluating

    evaluating.evaluate(**given)


@main.command()
@options.analysis
@options.as_json
@options.out(".json or .html")
def compare(**given: Any) -> None:
    """Compare models on the same rows: --score A --score B."""
    from dashboard.cli import evaluating

    evaluating.compare(**given)


@main.command()
@click.argument("point")
@click.argument("file")
@click.option("--out", required=True, type=Path, help=".csv, .tsv, .parquet, .jsonl or .xlsx.")
@click.option("--score", help="The score column, if it has another name in this file.")
@declared.named("sheet", "decimal")
@options.force
def apply(**given: Any) -> None:
    """Run a saved rule on a file: adds `flagged`, or for a band `decision`."""
    from dashboard.cli import shipping

    shipping.apply(**given)


@main.command()
@click.argument("point")
@options.files
@options.columns
@click.option("--require", multiple=True, help="A requirement besides the saved ones.")
@click.option("--prevalence", help="The true share of positives now, instead of the saved one.")
@declared.named("period")
@options.as_json
@options.out(".html or .json")
@options.force
def check(**given: Any) -> None:
    """Measure a saved rule on new data, with or without labels.

    Exits 1 if a requirement fails, and 3 if none fails but some need labels that the file lacks.
    """
    from dashboard.cli import checking

    checking.check(**given)
