"""Adds the other columns to the label and the score, and leaves out rows that lack a value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Ints
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.options.roles import ROLES
from metrics_core.provenance.about import About, Excluded, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.holdout import after_date
from metrics_core.reading.assembly.role_columns import read_roles
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import quoted
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.proposing import beyond_chance, is_cut


@dataclass(frozen=True, eq=False)
class Rows:
    """The table's rows that are used. `about` counts the others."""

    # None when all are.
    used: Ints | None
    about: About


def _without_unused_names(found: Predictions) -> Predictions:
    """A segment or group whose rows were all left out no longer exists."""
    trimmed: dict[str, Any] = {}
    for role in ROLES.values():
        if isinstance(column := getattr(found, role.attribute), Categories):
            present = np.bincount(column.codes, minlength=len(column.names)) > 0
            codes = (np.cumsum(present, dtype=np.int32) - 1)[column.codes]
            trimmed[role.attribute] = Categories(codes, tuple(compress(column.names, present)))
    return replace(found, **trimmed)


def _detect_alert_log(found: Predictions, unlabelled: Bools) -> About:
    """Where only the rows beyond some score have a label, the labelled rows are an alert log."""
    about = found.about
    if about.alert_log or not unlabelled.any():
        return about
    scored = ~np.isnan(found.scores)
    labelled, scores = ~unlabelled[scored], found.scores[scored]
    sizes = np.bincount(labelled).tolist()
    if not (beyond_chance(sizes) and is_cut(labelled != about.lower_is_positive, scores)):
        return about
    notice = Notice(
        "alert_log",
        "Only the cases beyond a certain score have a label, so the file is read as an alert log, "
        "and the share caught is unknown. Label some of the other cases, or give the known misses.",
    )
    return replace(about, alert_log=True, warnings=(*about.warnings, notice))


def complete(
    table: Table,
    options: ReadOptions,
    found: Predictions,
    unlabelled: Bools,
    origin: Ints | None = None,
) -> Predictions:
    """Adds the side columns, and leaves out the entries that lack a value.

    `origin` is each entry's row in the table, where a row gives more than one entry.
    """
    rows = slice(None) if origin is None else origin
    about = _detect_alert_log(found, unlabelled)
    amounts = {
        name: read_numbers(table, table.find(name), options.decimal).astype(np.float64, copy=False)[
            rows
        ]
        for name in options.amounts
    }
    numbers = {about.score: found.scores} | amounts
    numbers |= {name: model.scores for name, model in found.rivals.items()}
    lacking = {name: np.isnan(values) for name, values in numbers.items()}
    columns = read_roles(table, options, about)
    unused = None
    for column in columns.values():
        about = replace(
            about, notes=about.notes + column.notes, warnings=about.warnings + column.warnings
        )
        if column.lacking is not None:
            lacking[column.name] = column.lacking[rows]
        if column.unused is not None:
            unused = column.unused[rows] if unused is None else unused | column.unused[rows]
    values: dict[str, Any] = {
        ROLES[role].attribute: column.values if origin is None else column.values[origin]
        for role, column in columns.items()
    }
    found = replace(found, amounts=amounts, source_rows=origin, **values)
    if found.repeats is not None:
        unused = found.repeats == 0 if unused is None else unused | (found.repeats == 0)
    if options.split_date is not None and (times := found.times) is not None:
        found = replace(found, held_out=after_date(times, options.split_date, options.date_order))
        lacking[columns["time"].name] = np.isnat(times)
        note = f"The rows on or after {options.split_date} are held out."
        about = replace(about, notes=(*about.notes, note))
    named: dict[str, Any] = {role: column.name for role, column in columns.items()}
    about = replace(about, **named)
    kept = leave_out(table, about, found.is_positive, unlabelled, lacking, found.repeats, unused)
    if kept.used is not None:
        found = _without_unused_names(found.take(kept.used))
    rivals = {
        name: replace(
            model,
            about=replace(kept.about, score=model.about.score, conversion=model.about.conversion),
        )
        for name, model in found.rivals.items()
    }
    return replace(found, about=kept.about, rivals=rivals)


def leave_out(
    table: Table,
    about: About,
    is_positive: Bools,
    unlabelled: Bools,
    lacking: Mapping[str, Bools],
    repeats: Ints | None = None,
    unused: Bools | None = None,
) -> Rows:
    """Counts, by class, the rows that lack a value. Blank and `unused` rows go uncounted."""
    causes = {
        name: rows for name, rows in {**lacking, about.label: unlabelled}.items() if rows.any()
    }
    if not causes and unused is None:
        return Rows(None, about)
    unused = np.zeros_like(unlabelled) if unused is None else unused
    unused = unused | _blank_rows(table, unlabelled & lacking[about.score])
    lost = np.logical_or.reduce([np.zeros_like(unused), *causes.values()]) & ~unused
    used = np.flatnonzero(~lost & ~unused)
    columns = quoted([name for name, rows in causes.items() if (rows & lost).any()])
    if not len(used):
        raise InputError(
            f"No row of {table.name} can be used: each lacks a value in {columns}. Fill them in."
            if columns
            else f"{table.name} has no rows to use. Export it again, with a row for each case."
        )

    def count(rows: Bools) -> int:
        return int(rows.sum() if repeats is None else repeats[rows].sum())

    known = lost & ~unlabelled
    out = Excluded(
        count(known & is_positive), count(known & ~is_positive), count(lost & unlabelled)
    )
    if out.total:
        classes = f'{out.positive:,} "{about.positive}", {out.negative:,} "{about.negative}"'
        notice = Notice(
            "rows_left_out",
            f"Left out {out.total:,} {'row' if out.total == 1 else 'rows'} with no value in "
            f"{columns}: {classes if about.positive else f'{out.negative:,} labelled'} and "
            f"{out.unlabelled:,} unlabelled. If they differ from the rest, so will the results: "
            "fill them in where you can.",
        )
        about = replace(about, excluded=out, warnings=(*about.warnings, notice))
    return Rows(None if len(used) == len(lost) else used, about)


def _blank_rows(table: Table, suspects: Bools) -> Bools:
    """Rows of bare separators, which a spreadsheet writes for its empty rows."""
    blank = np.zeros_like(suspects)
    if table.separator is not None and suspects.any():
        cells = table.take(np.flatnonzero(suspects))
        filled = [pc.match_substring_regex(column, r"\S") for column in cells.columns]
        blank[suspects] = ~np.logical_or.reduce([buffers.to_bools(rows) for rows in filled])
    return blank
