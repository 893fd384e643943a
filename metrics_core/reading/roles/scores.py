"""From a column to the positive class's score."""

import re

from metrics_core.arrays import Floats
from metrics_core.errors import InputError
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.reading.cells.words import SCORE, STATED_CLASS
from metrics_core.reading.columns.classes import evident_positive, find_class
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles.confidence import (
    confidence_in,
    find_confidence,
    scale_of,
)
from metrics_core.reading.roles.families import class_of
from metrics_core.reading.roles.items import item_at, positive_item
from metrics_core.reading.roles.score_columns import ScoreColumns
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.scoring.shares import Complement, Percent


def find_score(table: Table, name: str) -> tuple[str, Conversion | None]:
    """The column that a user means. `probability[1]` is an item of a vector."""
    if name not in table.columns and (item := re.fullmatch(r"(.+)\[(\d{1,4})\]", name)):
        column = table.find(item[1])
        return column, item_at(table.profile(column), int(item[2]))
    return _find_column(table, name), None


def _find_column(table: Table, name: str) -> str:
    """A join puts the file's name after a column's, as in `score (old)`."""
    joined = re.fullmatch(r"(.+) \(.+\)", name)
    if joined and joined[1] in table.columns and not table.has(name):
        raise InputError(
            f'{table.name} has no column "{name}". If "{joined[1]}" holds the scores of that '
            "model, name it with --score."
        )
    return table.find(name)


def read_scores(
    table: Table, score: str, conversion: Conversion | None = None, *, decimal: str | None = None
) -> Floats:
    """One score per row of the table, with NaN where it is missing."""
    return (conversion or PLAIN).scores(ScoreColumns(table, decimal), _find_column(table, score))


def _named_class(task: Task, column: str) -> tuple[str, bool] | None:
    """The class that the score is for, by its own name or by a column that says so."""
    labels, others = task.labels, task.other_columns()
    stating = (c for c in others if c.distinct == 1 and STATED_CLASS.fullmatch(c.name.lower()))
    stated = ((name, False) for c in stating if (name := find_class(c.first, labels.names)))
    named = class_of(task.table.profile(column), labels.names, labels.column, others)
    return named or next(stated, None)


def find_conversion(task: Task, column: str) -> Conversion | None:
    """How a column gives the positive class's score."""
    profile, options = task.table.profile(column), task.options
    if options.predicted and options.predicted != NO_COLUMN:
        return confidence_in(task, column, options.predicted)
    if profile.vectors is not None:
        return positive_item(task, profile, profile.vectors.shape[1])
    named, found = _named_class(task, column), None
    if named is not None and len(task.labels.names) <= 2:
        name, is_negated = named
        if (name == task.positive) == is_negated and not options.lower_is_positive:
            found = _complement(task, profile)
    elif named is None and options.predicted is None:
        found = find_confidence(task, profile)
    return found or (Percent() if profile.percent else None)


def _complement(task: Task, profile: Profile) -> Conversion | None:
    """The conversion of a score that is named for the negative class."""
    if profile.is_probability or not profile.mentions(SCORE):
        return Complement() if profile.is_probability else None
    if (whole := scale_of(task.numbers(profile.name))) is None:
        raise InputError(
            f'"{profile.name}" is named as the score of the negative class. If it is, add '
            "--lower-is-positive; if not, rename the column."
        )
    return Complement(out_of=None if whole == 1 else 100)


def positive_of(task: Task, score: str = "") -> str:
    """The positive class, where it was given or the names of the classes or the score say it."""
    names = task.labels.names
    if task.positive or len(names) > 2:
        return task.positive
    if (evident := evident_positive(task.labels)) or not score:
        return evident or ""
    if (named := _named_class(task, score)) is None:
        return ""
    return next((name for name in names if (name == named[0]) != named[1]), "")
