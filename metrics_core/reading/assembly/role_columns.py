"""A reader for each kind of content that a column role can have."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Bools, Floats
from metrics_core.data.categories import BLANK, Categories
from metrics_core.language import msg
from metrics_core.options.declaring import Content
from metrics_core.options.roles import ROLES
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.holdout import by_mark
from metrics_core.reading.columns.classes import read_classes
from metrics_core.reading.columns.dates import read_times
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_categories, read_numbers, refuse
from metrics_core.text.words import fold

_MOST_REPEATS = 2**53


@dataclass(frozen=True, eq=False)
class Column:
    """One value for each row of the table."""

    name: str
    values: NDArray[Any] | Categories
    # The rows to leave out: those that lack a value are reported, and the unused ones are not.
    lacking: Bools | None = None
    unused: Bools | None = None
    notes: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()


def read_roles(table: Table, options: ReadOptions, about: About) -> dict[str, Column]:
    return {
        role: _READERS[ROLES[role].content](table, table.find(name), options, about)
        for role, name in options.named_columns.items()
    }


def read_weights(table: Table, column: str, decimal: str | None) -> Floats:
    weights = read_numbers(table, column, decimal)
    refuse(table, column, weights < 0, "is a negative weight. Weights must be 0 or more.")
    return weights.astype(np.float64, copy=False)


def read_counts(table: Table, column: str, decimal: str | None) -> Floats:
    counts = read_numbers(table, column, decimal).astype(np.float64, copy=False)
    wrong = (counts < 0) | (counts > _MOST_REPEATS) | (counts > np.floor(counts))
    refuse(table, column, wrong, "is not a count. Give whole numbers from 0, or use --weight.")
    return counts


def _weights(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    weights = read_weights(table, column, options.decimal)
    return Column(column, weights, np.isnan(weights))


def _counts(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    counts = read_counts(table, column, options.decimal)
    # A row with no count is left out, and reported as one row.
    return Column(column, np.nan_to_num(counts, nan=1).astype(np.int64), np.isnan(counts))


def _segments(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    segments = read_categories(table, column)
    return Column(column, segments, warnings=_similar(segments, column))


def _similar(segments: Categories, column: str) -> tuple[Notice, ...]:
    """Warns of names that differ only in case or punctuation. A rule treats them as different."""
    seen: dict[str, str] = {}
    for name in segments.names:
        if (other := seen.setdefault(fold(name).rstrip("."), name)) != name:
            message = msg(
                'In "{column}", "{other}" and "{name}" are separate segments. If they are one, '
                "spell them the same way.",
                column=column,
                other=other,
                name=name,
            )
            return (Notice("similar_segments", message),)
    return ()


def _groups(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    """Rows with no group have nothing in common, so each is a group of its own."""
    groups = read_categories(table, column)
    if BLANK not in groups.names:
        return Column(column, groups)
    blank = np.flatnonzero(groups.codes == groups.names.index(BLANK))
    codes = groups.codes.copy()
    codes[blank] = len(groups.names) + np.arange(len(blank))
    names = groups.names + tuple(f"{BLANK} {i + 1}" for i in range(len(blank)))
    return Column(column, Categories(codes, names))


def _dates(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    return Column(column, read_times(table, column, options.date_order))


def _split(table: Table, column: str, options: ReadOptions, about: About) -> Column:
    split = by_mark(read_classes(table, column), options.test_value)
    return Column(column, split.held_out, unused=split.unused, notes=split.notes)


_READERS: dict[Content, Callable[[Table, str, ReadOptions, About], Column]] = {
    Content.WEIGHTS: _weights,
    Content.COUNTS: _counts,
    Content.SEGMENTS: _segments,
    Content.GROUPS: _groups,
    Content.DATES: _dates,
    Content.SPLIT: _split,
}
