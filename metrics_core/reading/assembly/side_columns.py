"""Adds the other columns to the label and the score, and leaves out rows that lack a value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.data.class_names import class_key
from metrics_core.data.leaving_out import Cause, account_for
from metrics_core.data.predictions import Predictions
from metrics_core.language import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.options.roles import ROLES
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.holdout import after_date
from metrics_core.reading.assembly.role_columns import read_roles
from metrics_core.reading.assembly.today import read_today
from metrics_core.reading.cells import buffers
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.identifiers import find_copies
from metrics_core.reading.roles.proposing import beyond_chance, is_cut


@dataclass(frozen=True, eq=False)
class Rows:
    """The table's rows that are used. `about` counts the others."""

    # None when all are.
    used: Ints | None
    about: About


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
        msg(
            "Only the cases beyond a certain score have a label, so the file is read as an "
            "alert log, and the share caught is unknown. Label some of the other cases, or "
            "give the known misses."
        ),
    )
    return replace(about, alert_log=True, warnings=(*about.warnings, notice))


def complete(
    table: Table,
    options: ReadOptions,
    found: Predictions,
    unlabelled: Bools,
    origin: Ints | None = None,
    other_labels: Bools | None = None,
) -> Predictions:
    """Adds the side columns, and leaves out the entries that lack a value which they need.

    `origin` is each entry's row in the table, where a row gives more than one entry.
    """
    rows = slice(None) if origin is None else origin
    about = _detect_alert_log(found, unlabelled)
    amounts = {
        name: np.asarray(read_numbers(table, table.find(name), options.decimal), np.float64)[rows]
        for name in options.amounts
    }
    columns = read_roles(table, options, about)
    if options.current not in (None, NO_COLUMN):
        columns["current"] = read_today(table, options, found, unlabelled, rows)
    lacking = {c.name: c.lacking[rows] for c in columns.values() if c.lacking is not None}
    unused = [
        Cause(Reason.NEITHER_SIDE, c.name, c.unused[rows])
        for c in columns.values()
        if c.unused is not None
    ]
    notes = [note for column in columns.values() for note in column.notes]
    warnings = [warning for column in columns.values() for warning in column.warnings]
    values: dict[str, Any] = {ROLES[role].attribute: c.values[rows] for role, c in columns.items()}
    found = replace(found, amounts=amounts, source_rows=origin, **values)
    if options.split_date is not None and (times := found.times) is not None:
        found = replace(found, held_out=after_date(times, options.split_date, options.date_order))
        lacking[columns["time"].name] = np.isnat(times)
        notes.append(
            msg("The rows on or after {split_date} are held out.", split_date=options.split_date)
        )
    named: dict[str, Any] = {role: column.name for role, column in columns.items()}
    about = replace(about, notes=(*about.notes, *notes), warnings=(*about.warnings, *warnings))
    about = replace(about, no_alert_log=options.no_alert_log, **named)
    lacking[about.score] = np.isnan(found.scores)
    about, causes = _causes(table, about, unlabelled, lacking, other_labels, found.mass, unused)
    rivals = {
        name: replace(m, about=replace(about, score=m.about.score, conversion=m.about.conversion))
        for name, m in found.rivals.items()
    }
    waiting = _scored_without_label(
        replace(found, about=replace(about, alert_log=options.alert_log)), causes
    )
    found = replace(found, about=about, rivals=rivals, unlabelled=waiting).without(causes)
    found = found.noting(copies=find_copies(table, found))
    return found.with_costs(options.needs) if options.needs else found


def _scored_without_label(found: Predictions, causes: Sequence[Cause]) -> Predictions | None:
    """The entries that lack nothing but a label."""
    (wanted,) = [cause.entries for cause in causes if cause.reason is Reason.NO_LABEL]
    if not wanted.any():
        return None
    for cause in causes:
        wanted = wanted if cause.reason is Reason.NO_LABEL else wanted & ~cause.entries
    if not wanted.any():
        return None
    about = replace(found.about, has_labels=False, known_misses=None)
    rows = replace(found, about=about, rivals={}).take(np.flatnonzero(wanted))
    return rows.with_costs(())


def leave_out(
    table: Table,
    about: About,
    is_positive: Bools,
    unlabelled: Bools,
    lacking: Mapping[str, Bools],
    other_labels: Bools | None = None,
    weights: Floats | None = None,
) -> Rows:
    """Counts the rows that lack a value, where the rest do not make `Predictions`."""
    about, causes = _causes(table, about, unlabelled, lacking, other_labels, weights)
    stays, about = account_for(about, causes, is_positive)
    return Rows(None if stays is None else np.flatnonzero(stays), about)


def _causes(
    table: Table,
    about: About,
    unlabelled: Bools,
    lacking: Mapping[str, Bools],
    other_labels: Bools | None,
    mass: Numbers,
    unused: Sequence[Cause] = (),
) -> tuple[About, list[Cause]]:
    """`about` with the rows that never reached the table, and why others go, first reason first."""
    causes = [
        Cause(Reason.BLANK, None, _blank_rows(table, unlabelled & lacking[about.score])),
        *unused,
        *([] if other_labels is None else [Cause(Reason.OTHER_LABEL, about.label, other_labels)]),
        Cause(Reason.NO_LABEL, about.label, unlabelled),
        Cause(Reason.NO_SCORE, about.score, lacking[about.score]),
        *(Cause(Reason.NO_VALUE, name, rows) for name, rows in lacking.items()),
        *([] if mass is None else [Cause(Reason.ZERO_WEIGHT, None, mass == 0)]),
    ]
    skipped = [LeftOut(Reason[name.upper()], rows) for name, rows in table.skipped.items()]
    if table.skipped.get("unmatched") and about.positive and about.label in table.columns:
        labels = table.source.unjoined(about.label).items()
        positives = sum(n for label, n in labels if class_key(label) == class_key(about.positive))
        skipped.append(LeftOut(Reason.UNMATCHED, 0, positives=positives))
    return replace(about, account=Account().adding(skipped)), causes


def _blank_rows(table: Table, suspects: Bools) -> Bools:
    """Rows of bare separators, which a spreadsheet writes for its empty rows."""
    blank = np.zeros_like(suspects)
    if table.separator is not None and suspects.any():
        cells = table.take(np.flatnonzero(suspects))
        filled = [pc.match_substring_regex(column, r"\S") for column in cells.columns]
        blank[suspects] = ~np.logical_or.reduce([buffers.to_bools(rows) for rows in filled])
    return blank
