"""From a column to the positive class's score."""

import re

from metrics_core.arrays import Floats
from metrics_core.errors import InputError
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells.words import SCORE, STATED_CLASS
from metrics_core.reading.columns.classes import Classes, evident_positive, find_class
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.confidence import (
    confidence_in,
    find_confidence,
    scale_of,
)
from metrics_core.reading.roles.families import class_of
from metrics_core.reading.roles.items import item_at, positive_item
from metrics_core.reading.roles.proposing import free_columns, predicted_columns
from metrics_core.reading.roles.score_columns import ScoreColumns
from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.scoring.shares import Complement, Percent
from metrics_core.text.words import fold


def find_score(table: Table, name: str) -> tuple[str, Conversion | None]:
    """The column that a user means. `probability[1]` is an item of a vector."""
    if name not in table.columns and (item := re.fullmatch(r"(.+)\[(\d{1,4})\]", name)):
        column = table.find(item[1])
        return column, item_at(table.profile(column), int(item[2]))
    return _find_column(table, name), None


def _find_column(table: Table, name: str) -> str:
    """A join puts the file's name after a column's, as in `score (old)`."""
    joined = re.fullmatch(r"(.+) \(.+\)", name)
    if joined and joined[1] in table.columns and fold(name) not in map(fold, table.columns):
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


def _named_class(table: Table, column: str, labels: Classes) -> tuple[str, bool] | None:
    """The class that the score is for, by its own name or by a column that says so."""
    others = free_columns(table, [labels.column])
    stated = (
        (name, False)
        for other in others
        if other.distinct == 1
        and STATED_CLASS.fullmatch(other.name.lower())
        and (name := find_class(other.first, labels.names))
    )
    named = class_of(table.profile(column), labels.names, labels.column, others)
    return named or next(stated, None)


def find_conversion(
    table: Table, column: str, labels: Classes, positive: str, options: ReadOptions
) -> Conversion | None:
    """How a column gives the positive class's score."""
    profile = table.profile(column)
    if options.predicted and options.predicted != NO_COLUMN:
        return confidence_in(table, column, options.predicted, labels, positive, options.decimal)
    if profile.vectors is not None:
        predicted = predicted_columns(free_columns(table, [column, labels.column]), labels.names)
        return positive_item(table, profile, labels, positive, predicted[0] if predicted else None)
    named, found = _named_class(table, column, labels), None
    if named is not None and len(labels.names) <= 2:
        is_negative = (named[0] == positive) == named[1]
        if is_negative and not options.lower_is_positive:
            found = _complement(table, profile, options.decimal)
    elif named is None and options.predicted is None:
        found = find_confidence(table, profile, labels, positive, options)
    return found or (Percent() if profile.percent else None)


def _complement(table: Table, profile: Profile, decimal: str | None) -> Conversion | None:
    """The conversion of a score that is named for the negative class."""
    if not (profile.is_probability or SCORE.is_in(profile.words)):
        return None
    whole = scale_of(read_numbers(table, profile.name, decimal))
    if whole is None and not profile.is_probability:
        raise InputError(
            f'"{profile.name}" is named as the score of the negative class. If it is, add '
            "--lower-is-positive; if not, rename the column."
        )
    return Complement(out_of=None if profile.is_probability or whole == 1 else 100)


def positive_of(table: Table, labels: Classes, score: str | None) -> str | None:
    """The positive class, where the names of the classes or of the score say which it is."""
    if len(labels.names) > 2:
        return None
    evident = evident_positive(labels)
    if evident is not None or score is None:
        return evident
    named = _named_class(table, score, labels)
    if named is None or (named[1] and len(labels.names) == 1):
        return None
    return next(name for name in labels.names if (name == named[0]) != named[1])


def explain(column: str, conversion: Conversion | None, positive: str) -> tuple[str, ...]:
    return (conversion or PLAIN).notes(column, positive)
