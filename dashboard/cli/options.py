"""Options that several commands share, each named as in `ReadOptions`, `Goal` or `Settings`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click import option

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _column(name: str, help: str) -> Decorator:
    return option(name, metavar="COLUMN", help=help)


def _cost(name: str, help: str) -> Decorator:
    return option(name, metavar="COST", help=help)


def out(kinds: str) -> Decorator:
    return option("--out", multiple=True, type=Path, help=f"Write a file: {kinds}. Repeatable.")


files: Decorator = click.argument("files", nargs=-1, required=True)
as_json: Decorator = option("--json", "as_json", is_flag=True, help="Print JSON.")

columns = _together(
    _column("--label", "The true labels."),
    option(
        "--score", metavar="COLUMN", multiple=True, help="The scores. Repeat it for more models."
    ),
    option("--positive", metavar="CLASS", help="The class to catch."),
    option("--lower-is-positive", is_flag=True, help="Flag when the score is at or below."),
    _column("--predicted", "The class that the score is a confidence in, or none."),
    _column("--weight", "A weight for each row."),
    _column("--count", "How many identical rows each row stands for."),
    _column("--segment", "Break the result down by this."),
    _column("--time", "Break the result down by this date."),
    _column("--group", "Keep a customer's or patient's rows together in resamples."),
    _column("--id", "Join several files on this."),
    option("--sheet", help="The sheet of a workbook."),
    option("--date-order", type=click.Choice(["dmy", "mdy"]), help="For dates like 01/02/2026."),
    option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if it is unclear."),
    option("--alert-log", is_flag=True, help="The file holds only flagged cases."),
    option(
        "--known-misses",
        type=click.IntRange(0, 2**53),
        metavar="N",
        help="Positives that the log lacks.",
    ),
)

goal = _together(
    _cost("--cost-fp", "A false alarm: a number, a column, or '0.8*amount+15'."),
    _cost("--cost-fn", "A miss."),
    _cost("--cost-tp", "A catch."),
    _cost("--cost-tn", "A correct pass."),
    _cost("--action-cost", "Instead of those: what acting on an alert costs,"),
    _cost("--loss", "what a miss loses,"),
    option("--effectiveness", metavar="SHARE", help="and the share of it that acting prevents."),
    option("--maximize", metavar="METRIC", help="Such as f1, f2, mcc, youden or precision."),
    option("--minimize", metavar="METRIC", help="Such as error_rate or flagged."),
    option("--threshold", type=float, help="Set the threshold by hand."),
    option("--require", metavar="LIMIT", multiple=True, help="Such as 'recall>=0.9'. Repeatable."),
    option("--capacity", metavar="ALERTS", help="At most so many alerts: 200, 200/day or 5%."),
    option("--prevalence", metavar="SHARE", help="The true share of positives in production."),
    option("--volume", metavar="CASES", help="Cases in production, such as 5000/day."),
    option("--current", metavar="RULE", help="Today's threshold, or a column of its decisions."),
    _cost("--review-cost", "Add a review band, at this cost per review."),
    option("--review-capacity", metavar="REVIEWS", help="At most so many: 200, 200/day or 5%."),
    option("--review-threshold", type=float, help="With --threshold: review from here."),
    option("--guarantee", metavar="CONFIDENCE", help="The requirements must hold on new data."),
    option("--currency", metavar="LABEL", help="Such as $ or EUR."),
)

seed_and_range = _together(
    option("--seed", type=click.IntRange(0), metavar="N", help="For resampling; by default, 0."),
    option("--min-fpr", type=float, help="Where the partial AUC starts; by default, 0."),
    option("--max-fpr", type=float, help="Where it ends; by default, 0.1."),
)

trust = _together(
    option(
        "--holdout", metavar="FILE", help="Report on this file, which takes no part in the choice."
    ),
    _column("--split", "Marks the rows to choose on and the test rows."),
    option("--test-value", help="The value of --split that is held out."),
    option("--split-date", metavar="DATE", help="With --time: hold out the rows from this date."),
    option(
        "--trained-on", type=click.Choice(["yes", "no"]), help="Did these rows train the model?"
    ),
    seed_and_range,
)

wording = _together(
    option("--title", help="The report's title."),
    option("--note", help="A note at the top of the report."),
    option("--cases-noun", metavar="WORDS", help="What the rows are, such as transactions."),
    option("--positives-noun", metavar="WORDS", help="What the positives are, such as frauds."),
    option(
        "--pin", metavar="NAME=THRESHOLD", multiple=True, help="Add an option to the shortlist."
    ),
    option("--warn-and-block", is_flag=True, help="Call a band's steps so, not review and act."),
    option("--period", type=click.Choice(["day", "week", "month"]), help="For --time."),
)

analysis = _together(files, columns, goal, trust, wording)
