"""Adds the other columns to the label and the score, and leaves out rows that lack a value."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from metrics_core.arrays import Bools
from metrics_core.data.class_names import class_key
from metrics_core.data.leaving_out import Cause
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.options.roles import ROLES
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.holdout import after_date
from metrics_core.reading.assembly.role_columns import read_role
from metrics_core.reading.assembly.today import read_today
from metrics_core.reading.cells import buffers
from metrics_core.reading.columns.classes import Classes
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.identifiers import find_copies
from metrics_core.reading.roles.proposing import beyond_chance, is_cut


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
    return as_alert_log(about)


def as_alert_log(about: About) -> About:
    message = msg(
        "Only the cases beyond a certain score have a label, so the file is read as an alert log, "
        "and the share caught is unknown. Label some of the other cases, or give the known misses."
    )
    return replace(about, alert_log=True).with_messages(Notice("alert_log", message))


def _cost_column(table: Table, name: str) -> str:
    """A mistyped number, such as 1O0, arrives here as a name."""
    try:
        return table.find(name)
    except InputError as error:
        raise InputError(f"A cost is a number or a column, and {error}") from None


def complete(
    table: Table, options: ReadOptions, found: Predictions, labels: Classes | None = None
) -> Predictions:
    """Adds the side columns, and leaves out the entries that lack a value which they need.

    Where a row of the table gives more than one entry, `found` has each entry's `source_rows`.
    """
    rows = slice(None) if found.source_rows is None else found.source_rows
    unlabelled = np.zeros(len(found), np.bool_) if labels is None else labels.codes < 0
    about = _detect_alert_log(found, unlabelled)
    amounts = {
        name: np.asarray(
            read_numbers(table, _cost_column(table, name), options.decimal), np.float64
        )[rows]
        for name in options.amounts
    }
    columns = {
        role: read_role(table, ROLES[role].content, table.find(name), options)
        for role, name in options.named_columns.items()
    }
    if "current" in options.role_columns:
        columns["current"] = read_today(table, options, found, unlabelled, rows)
    values: dict[str, Any] = {ROLES[role].attribute: c.values[rows] for role, c in columns.items()}
    named: dict[str, Any] = {role: column.name for role, column in columns.items()}
    about = replace(about, account=_skipped(table, about), **named)
    about = about.with_messages(*(text for each in columns.values() for text in each.messages))
    if (date := options.split_date) is not None:
        values["held_out"] = after_date(values["times"], date, options.date_order)
        note = msg("The rows on or after {split_date} are held out.", split_date=date)
        about = about.with_messages(note)
    rivals = {
        name: replace(m, about=replace(about, score=m.about.score, conversion=m.about.conversion))
        for name, m in found.rivals.items()
    }
    found = replace(found, about=about, rivals=rivals, amounts=amounts, **values)

    unscored = np.isnan(found.scores)
    marked = [
        Cause(column.reason, column.name, column.left_out[rows])
        for column in columns.values()
        if column.left_out is not None
    ]
    set_aside = None if labels is None else labels.set_aside
    # An entry is counted under the first cause that it has.
    causes = [
        Cause(Reason.BLANK, None, _blank_rows(table, unlabelled & unscored)),
        *(cause for cause in marked if cause.reason is Reason.NEITHER_SIDE),
        *([] if set_aside is None else [Cause(Reason.OTHER_LABEL, about.label, set_aside)]),
        Cause(Reason.NO_LABEL, about.label, unlabelled),
        Cause(Reason.NO_SCORE, about.score, unscored),
        *(cause for cause in marked if cause.reason is Reason.NO_VALUE),
        *([] if found.mass is None else [Cause(Reason.ZERO_WEIGHT, None, found.mass == 0)]),
    ]
    if unlabelled.any():
        others = np.logical_or.reduce([c.entries for c in causes if c.reason != Reason.NO_LABEL])
        found = replace(found, unlabelled=_unlabelled_part(found, unlabelled & ~others, options))
    found = found.without(causes)
    found = found.noting(copies=find_copies(table, found))
    return found.with_costs(options.needs) if options.needs else found


def _unlabelled_part(found: Predictions, wanted: Bools, options: ReadOptions) -> Predictions | None:
    """The `wanted` entries, which lack nothing but a label."""
    about = replace(found.about, has_labels=False, alert_log=options.alert_log, known_misses=None)
    rows = replace(found, about=about).take(np.flatnonzero(wanted))
    return rows.with_costs(()) if len(rows) else None


def _skipped(table: Table, about: About) -> Account:
    """The account of the rows that never reached the table."""
    skipped = [LeftOut(Reason[name.upper()], rows) for name, rows in table.skipped.items()]
    if table.skipped.get("unmatched") and about.positive and about.label in table.columns:
        labels = table.source.unjoined(about.label).items()
        positives = sum(n for label, n in labels if class_key(label) == class_key(about.positive))
        skipped.append(LeftOut(Reason.UNMATCHED, 0, positives=positives))
    return Account().adding(skipped)


def _blank_rows(table: Table, suspects: Bools) -> Bools:
    """Rows of bare separators, which a spreadsheet writes for its empty rows."""
    blank = np.zeros_like(suspects)
    if table.separator is not None and suspects.any():
        cells = table.take(np.flatnonzero(suspects))
        filled = [pc.match_substring_regex(column, r"\S") for column in cells.columns]
        blank[suspects] = ~np.logical_or.reduce([buffers.to_bools(rows) for rows in filled])
    return blank
