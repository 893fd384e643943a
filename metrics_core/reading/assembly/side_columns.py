"""The columns that ride along with the label and the score, and the rows that lack one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Floats, Ints
from metrics_core.data.categories import BLANK, Categories
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.provenance.about import About, Excluded, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.holdout import read_holdout
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import fold, polarity, quoted
from metrics_core.reading.columns.classes import evident_positive, find_class, read_classes
from metrics_core.reading.columns.dates import read_times
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_categories, read_numbers, refuse
from metrics_core.reading.roles.proposing import beyond_chance, is_cut

_MOST_REPEATS = 2**53
_ACTIONS = {"flag", "flagged", "alert", "block", "blocked", "review", "decline", "declined"}


@dataclass(frozen=True, eq=False)
class Rows:
    """Which of the table's rows are used, and the account of the others."""

    # None when all are.
    used: Ints | None
    about: About


def read_weights(table: Table, options: ReadOptions) -> Floats | None:
    if options.weight is None:
        return None
    column = table.find(options.weight)
    weights = read_numbers(table, column, options.decimal)
    refuse(table, column, weights < 0, "is a negative weight. Weights must be 0 or more.")
    return weights.astype(np.float64, copy=False)


def read_counts(table: Table, column: str, decimal: str | None) -> Floats:
    counts = read_numbers(table, column, decimal).astype(np.float64, copy=False)
    wrong = (counts < 0) | (counts > _MOST_REPEATS) | (counts > np.floor(counts))
    refuse(table, column, wrong, "is not a count. Give whole numbers from 0, or use --weight.")
    return counts


def _read_current(table: Table, column: str, about: About) -> tuple[Bools, Bools]:
    """Which rows are flagged today, and which do not say."""
    said = read_classes(table, column)
    names = said.names
    flag = None
    if len(names) <= 2:
        is_yes_no = all(polarity(name) is not None for name in (*names, about.positive))
        same = about.positive if about.positive in names or not is_yes_no else None
        flag = (find_class(same, names) if same else None) or evident_positive(said)
        flag = flag or next((name for name in names if name.lower() in _ACTIONS), None)
        flag = flag or (about.positive if names == (about.negative,) else None)
    if flag is None:
        raise InputError(
            f'Column "{column}" holds {quoted(names)}, which does not say what is flagged today. '
            f'Use 1 and 0, yes and no, or "{about.positive}" and one other value.'
        )
    return said.rows_of(flag), said.codes < 0


def _read_groups(table: Table, column: str) -> Categories:
    """Rows with no group have nothing in common, so each is a group of its own."""
    groups = read_categories(table, column)
    if BLANK not in groups.names:
        return groups
    blank = np.flatnonzero(groups.codes == groups.names.index(BLANK))
    codes = groups.codes.copy()
    codes[blank] = len(groups.names) + np.arange(len(blank))
    return Categories(codes, groups.names + tuple(f"{BLANK} {i + 1}" for i in range(len(blank))))


def _similar(segments: Categories, column: str) -> tuple[Notice, ...]:
    """They stay apart, because a rule in production compares names letter for letter."""
    seen: dict[str, str] = {}
    for name in segments.names:
        if (other := seen.setdefault(fold(name).rstrip("."), name)) != name:
            message = (
                f'In "{column}", "{other}" and "{name}" are separate segments. '
                "If they are one, spell them the same way."
            )
            return (Notice("similar_segments", message),)
    return ()


def _used_names(column: Categories | None) -> Categories | None:
    if column is None:
        return None
    present = np.bincount(column.codes, minlength=len(column.names)) > 0
    codes = (np.cumsum(present, dtype=np.int32) - 1)[column.codes]
    return Categories(
        codes, tuple(n for n, kept in zip(column.names, present, strict=True) if kept)
    )


def _with_log_noticed(found: Predictions, unlabelled: Bools) -> About:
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
    about, decimal = _with_log_noticed(found, unlabelled), options.decimal
    named = {
        role: table.find(name)
        for role in ("weight", "count", "segment", "group", "time")
        if (name := getattr(options, role)) is not None
    }
    amounts = {
        name: read_numbers(table, table.find(name), decimal).astype(np.float64, copy=False)[rows]
        for name in options.amounts
    }
    numbers = {about.score: found.scores} | amounts
    numbers |= {name: model.scores for name, model in found.rivals.items()}
    found = replace(found, amounts=amounts, source_rows=origin)
    if (weights := read_weights(table, options)) is not None:
        numbers[named["weight"]] = weights[rows]
        found = replace(found, weights=weights[rows])
    if "count" in named:
        numbers[named["count"]] = counts = read_counts(table, named["count"], decimal)[rows]
        found = replace(found, repeats=np.nan_to_num(counts, nan=1).astype(np.int64))
    lacking = {name: np.isnan(values) for name, values in numbers.items()}
    if "time" in named:
        times = read_times(table, named["time"], options.date_order)[rows]
        found = replace(found, times=times)
        if options.split_date is not None:
            lacking[named["time"]] = np.isnat(times)
    if options.current is not None:
        current, unsaid = _read_current(table, table.find(options.current), about)
        found, lacking[options.current] = replace(found, current=current[rows]), unsaid[rows]
    if "segment" in named:
        segments = read_categories(table, named["segment"])
        found = replace(found, segments=_at(segments, origin))
        about = replace(about, warnings=about.warnings + _similar(segments, named["segment"]))
    if "group" in named:
        found = replace(found, groups=_at(_read_groups(table, named["group"]), origin))
    unused = None if found.repeats is None else found.repeats == 0
    if holdout := read_holdout(table, options):
        found = replace(found, held_out=holdout.held_out[rows])
        about = replace(about, notes=about.notes + holdout.notes)
        unused = holdout.unused[rows] if unused is None else unused | holdout.unused[rows]
    about = replace(about, weight=named.get("weight"), count=named.get("count", about.count))
    about = replace(about, segment=named.get("segment"), group=named.get("group"))
    about = replace(about, time=named.get("time"))
    kept = leave_out(table, about, found.is_positive, unlabelled, lacking, found.repeats, unused)
    if kept.used is not None:
        found = found.take(kept.used)
        found = replace(
            found, segments=_used_names(found.segments), groups=_used_names(found.groups)
        )
    rivals = {
        name: replace(
            model,
            about=replace(kept.about, score=model.about.score, conversion=model.about.conversion),
        )
        for name, model in found.rivals.items()
    }
    return replace(found, about=kept.about, rivals=rivals)


def _at(column: Categories, rows: Ints | None) -> Categories:
    return column if rows is None else column[rows]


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
