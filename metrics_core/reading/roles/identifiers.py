"""Id columns: which they are, and whether they repeat."""

from functools import partial

import numpy as np

from metrics_core.data.predictions import Predictions
from metrics_core.language import msg, nmsg
from metrics_core.provenance.about import Notice
from metrics_core.provenance.copies import Copies, Distinct, are_clustered
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells.buffers import matches
from metrics_core.reading.cells.words import IDENTIFIER
from metrics_core.reading.columns.table import Table

# Past this size the check would cost more than the reading, and only the first rows get it.
# A guarantee still has every row checked.
_MOST_BYTES = 64 * 1024**2
_FEWEST_IDS = 20


def id_column(table: Table) -> str | None:
    """The id that comes closest to naming each row."""
    ids = [p for p in table.sample.profiles.values() if p.is_identifier and p.mentions(IDENTIFIER)]
    ids = [p for p in ids if p.distinct > 1 and {"index", "unnamed", "inst"}.isdisjoint(p.words)]
    return max(ids, key=lambda profile: profile.distinct).name if ids else None


def id_to_check(table: Table) -> list[str]:
    column = id_column(table)
    return [column] if column is not None and table.size <= _MOST_BYTES else []


def repeated_ids(table: Table, options: ReadOptions) -> tuple[Notice, ...]:
    column = id_column(table)
    uses = [table.find(name) for name in options.side_texts]
    if column is None or column in uses or any(w.code == "repeated_ids" for w in table.warnings):
        return ()
    if id_to_check(table):
        coded = table.coded(column)
        counts = np.bincount(coded.codes)[matches(coded.values, ".")]
        repeats, where = int((counts - 1).sum()), ""
    else:
        ids = [value for value in table.profile(column).text.to_pylist() if value]
        repeats, where = len(ids) - len(set(ids)), msg(" among the first {ids:,}", ids=len(ids))
    message = msg(
        '{rows}{where} had the id of an earlier row in "{column}", and '
        "each was counted. Remove any duplicates; if they are cases of one customer or patient, "
        "name the column with --group.",
        rows=nmsg("{n:,} row", "{n:,} rows", repeats),
        where=where,
        column=column,
    )
    return (Notice("repeated_ids", message),) if repeats else ()


def find_copies(table: Table, found: Predictions) -> Copies | None:
    if (column := id_column(table) or _unnamed_id(table)) is None:
        return None
    if id_to_check(table) and len((coded := table.coded(column)).values) == len(coded.codes):
        return None
    return Copies(column, partial(_distinct, table, column, found))


def _unnamed_id(table: Table) -> str | None:
    """The column that could be an id whatever its name, such as a file name or an email."""
    profiles = [p for p in table.sample.profiles.values() if not p.is_fractional]
    best = max(profiles, key=lambda profile: profile.distinct, default=None)
    return best.name if best is not None and best.distinct >= _FEWEST_IDS else None


def _distinct(table: Table, column: str, found: Predictions) -> list[Distinct]:
    coded = table.coded(column)
    # Rows with no id have nothing in common.
    alone = len(coded.values) + np.arange(len(coded.codes))
    ids = np.where(matches(coded.values, ".")[coded.codes], coded.codes, alone)
    ids = ids if found.source_rows is None else ids[found.source_rows]
    sides = np.unique(ids[found.is_positive]), np.unique(ids[~found.is_positive])
    # A copy keeps its label, so a column whose values occur in both classes does not name cases.
    if column != id_column(table) and len(np.intersect1d(*sides)) > 0.05 * min(map(len, sides)):
        return []
    classes = []
    for member in (found.is_positive, ~found.is_positive):
        scores, ranks = np.unique(found.scores[member], return_inverse=True)
        own = ids[member]
        pairs = np.count_nonzero(np.diff(np.sort(own * len(scores) + ranks), prepend=-1))
        distinct_ids = int(np.count_nonzero(np.bincount(own)))
        is_named = column == id_column(table) and distinct_ids >= _FEWEST_IDS
        is_clustered = is_named and are_clustered(ranks, own)
        classes.append(Distinct(len(own), distinct_ids, len(scores), int(pairs), is_clustered))
    return classes
