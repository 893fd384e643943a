"""A reader for each kind of content that a column role can have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Bools, Floats
from metrics_core.data.categories import BLANK, Categories
from metrics_core.language import msg
from metrics_core.options.declaring import Content
from metrics_core.provenance.about import Notice
from metrics_core.provenance.account import Reason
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
    # The rows to leave out, and why.
    left_out: Bools | None = None
    reason: Reason = Reason.NO_VALUE
    messages: Sequence[str | Notice] = ()


def read_counts(table: Table, column: str, decimal: str | None) -> Floats:
    counts = read_numbers(table, column, decimal).astype(np.float64, copy=False)
    wrong = (counts < 0) | (counts > _MOST_REPEATS) | (counts > np.floor(counts))
    refuse(table, column, wrong, "is not a count. Give whole numbers from 0, or use --weight.")
    return counts


def read_role(table: Table, content: Content, column: str, options: ReadOptions) -> Column:
    match content:
        case Content.WEIGHTS:
            weights = read_numbers(table, column, options.decimal).astype(np.float64, copy=False)
            refuse(table, column, weights < 0, "is a negative weight. Weights must be 0 or more.")
            return Column(column, weights, np.isnan(weights))
        case Content.COUNTS:
            counts = read_counts(table, column, options.decimal)
            # A row with no count is left out, and reported as one row.
            return Column(column, np.nan_to_num(counts, nan=1).astype(np.int64), np.isnan(counts))
        case Content.SEGMENTS:
            segments = read_categories(table, column)
            return Column(column, segments, messages=_similar_names(segments, column))
        case Content.GROUPS:
            return Column(column, _with_blanks_apart(read_categories(table, column)))
        case Content.DATES:
            times = read_times(table, column, options.date_order)
            return Column(column, times, None if options.split_date is None else np.isnat(times))
        case Content.SPLIT:
            held_out, unused, note = by_mark(read_classes(table, column), options.test_value)
            return Column(column, held_out, unused, Reason.NEITHER_SIDE, [note])
    raise NotImplementedError(content)


def _similar_names(segments: Categories, column: str) -> list[Notice]:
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
            return [Notice("similar_segments", message)]
    return []


def _with_blanks_apart(groups: Categories) -> Categories:
    """Rows with no group have nothing in common, so each is a group of its own."""
    if BLANK not in groups.names:
        return groups
    blank = np.flatnonzero(groups.codes == groups.names.index(BLANK))
    codes = groups.codes.copy()
    codes[blank] = len(groups.names) + np.arange(len(blank))
    return Categories(codes, groups.names + tuple(f"{BLANK} {i + 1}" for i in range(len(blank))))
