"""The first pass over an engine's rows: which labels occur, what is missing, what is refused."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import narwhals as nw
import numpy as np

from metrics_core.data.leaving_out import entered
from metrics_core.engines.labels import Classify
from metrics_core.engines.native import Frame, fetch, select_columns
from metrics_core.engines.queries import FrameEngine, is_among
from metrics_core.errors import InputError
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.provenance.options import Needs, ReadOptions
from metrics_core.reading import open_table
from metrics_core.reading.assembly.holdout import by_mark
from metrics_core.reading.columns.classes import read_classes
from metrics_core.reading.formats.limits import MAX_CLASSES

_SIDE_ROLES = ("segment", "time", "split")
# True for the positives, and None for the rows with no label.
_Side = bool | None


def survey(
    frame: object,
    about: About,
    options: ReadOptions,
    classify: Classify,
    needs: Needs | None = None,
) -> FrameEngine:
    """Check the columns that `about` names, in one query. Without `needs`, all rows need all."""
    amounts = tuple(dict.fromkeys(options.amounts))
    always = {"score": about.score} | ({} if about.weight is None else {"weight": about.weight})
    costs = {f"amount{place}": name for place, name in enumerate(amounts)}
    numbers = always | costs
    sides = {role: name for role in _SIDE_ROLES if (name := getattr(about, role)) is not None}
    rows = select_columns(frame, {"label": about.label or about.score, **numbers, **sides})
    narrow: dict[Any, type[np.floating]] = {nw.Float32(): np.float32, nw.Float16(): np.float16}
    dtype = narrow.get(rows.collect_schema()["score"], np.float64)
    rows = _typed(rows, about, numbers)

    needed: dict[_Side, list[str]] = {
        side: [*always, *(r for r, name in costs.items() if needs is None or (name, side) in needs)]
        for side in (True, False)
    }
    needed[None] = [*always]
    everything = found = _by_label(rows, numbers, needed, about)
    classes = classify(list(dict.fromkeys(g["label"] for g in found if g["label"] is not None)))
    about = replace(about, positive=classes.positive, negative=classes.negative)
    held: list[Any] = []
    if about.split is not None:
        marks = list(dict.fromkeys(group["split"] for group in found))
        table = open_table({about.split: marks})
        is_held, is_unused, note = by_mark(
            read_classes(table, table.columns[0]), options.test_value
        )
        held, kept = list(compress(marks, is_held)), list(compress(marks, ~is_unused))
        found = [group for group in found if group["split"] in kept]
        about = about.with_messages(note)
        rows = rows.filter(is_among("split", kept)).with_columns(held_out=is_among("split", held))
    labels: dict[_Side, list[Any]] = {
        True: classes.positives,
        False: classes.negatives,
        None: [None],
    }
    by_side = {side: [g for g in found if g["label"] in own] for side, own in labels.items()}
    _refuse_bad_numbers(found, numbers)

    def counted(side: _Side, held_out: bool) -> int:
        own = [group for group in by_side[side] if (group.get("split") in held) == held_out]
        return _total(own, f"counted_{side}")

    used_rows, held_rows = (counted(True, side) + counted(False, side) for side in (False, True))
    if not (usable := used_rows + held_rows):
        raise InputError(
            "There are no rows to count: each lacks a label or a number, or has weight 0."
        )
    parts = _left_out(about, numbers, needed, by_side, _total(everything, "rows"), usable)
    parts.sort(key=lambda part: part.column in amounts)
    about = replace(about, account=Account(held_out=held_rows))

    ends = [group[end] for group in found for end in ("low", "high") if group["counted_None"]]
    return FrameEngine(
        _usable_rows(rows, about, classes.positives, needed, [*costs]),
        entered(about, used_rows, [(part, part.rows) for part in parts]),
        amounts,
        dtype,
        {side: counted(None, side) for side in (False, True)},
        (min(ends), max(ends)),
        about.split is not None,
        options.date_order,
    )


def _left_out(
    about: About,
    numbers: dict[str, str],
    needed: dict[_Side, list[str]],
    by_side: dict[_Side, list[dict[str, Any]]],
    in_frame: int,
    usable: int,
) -> list[LeftOut]:
    """The rows that are not usable, by reason."""
    on_a_side = sum(_total(groups, "rows") for groups in by_side.values())
    parts = [
        LeftOut(Reason.NEITHER_SIDE, in_frame - on_a_side, about.split),
        LeftOut(Reason.NO_LABEL, _total(by_side[None], "rows"), about.label),
    ]
    for role, name in numbers.items():
        lacking = {
            side: _total(by_side[side], f"lacks_{role}_{side}")
            for side in (True, False)
            if role in needed[side]
        }
        reason = Reason.NO_SCORE if role == "score" else Reason.NO_VALUE
        parts.append(LeftOut(reason, sum(lacking.values()), name, lacking.get(True, 0)))
    return [*parts, LeftOut(Reason.ZERO_WEIGHT, in_frame - usable - sum(p.rows for p in parts))]


def _usable_rows(
    rows: Frame,
    about: About,
    positives: list[Any],
    needed: dict[_Side, list[str]],
    costs: list[str],
) -> Frame:
    """With the columns that `FrameEngine` counts."""
    is_labelled, is_positive = ~nw.col("label").is_null(), is_among("label", positives)
    is_counted = _is_counted(needed[None])
    if costs:
        is_negative = is_labelled & ~is_positive
        is_counted &= (~is_positive | _is_counted(needed[True])) & (
            ~is_negative | _is_counted(needed[False])
        )
    return rows.filter(is_counted).with_columns(
        key=_key(about),
        is_positive=is_positive,
        is_labelled=is_labelled,
        **{role: nw.when(_is_present(role)).then(nw.col(role)).otherwise(0.0) for role in costs},
    )


def _typed(rows: Frame, about: About, numbers: dict[str, str]) -> Frame:
    """Numbers in float64, a weight for every row, and null for a missing label or name."""
    schema = rows.collect_schema()
    for role, name in numbers.items():
        if not (schema[role].is_numeric() or schema[role] == nw.Boolean):
            raise InputError(f'Column "{name}" must hold numbers, not {schema[role]}.')
    columns = {"weight": nw.lit(1.0)} | {role: nw.col(role).cast(nw.Float64) for role in numbers}
    for role in schema.keys() & {"label", *_SIDE_ROLES}:
        if schema[role].is_nested():
            name = getattr(about, role)
            raise InputError(f'Column "{name}" must hold one {role} per row, not a list.')
        if schema[role].is_float():
            columns[role] = nw.when(_is_present(role)).then(nw.col(role))
        elif schema[role] in (nw.Categorical, nw.Enum):
            columns[role] = nw.col(role).cast(nw.String)
    if not about.has_labels:
        # False in every row. An engine would take a constant in a GROUP BY for a position.
        columns["label"] = nw.col("score").is_null() & ~nw.col("score").is_null()
    return rows.with_columns(**columns)


def _is_present(role: str) -> nw.Expr:
    # NaN is filtered out, because these engines rank it above every number. `is_nan` would not do:
    # DuckDB answers it from a Parquet file's statistics, which leave NaN out.
    return ~nw.col(role).is_null() & nw.col(role).is_finite()


def _key(about: About) -> nw.Expr:
    return nw.col("score") * (1.0 if about.lower_is_positive else -1.0)


def _has_all(roles: Sequence[str]) -> nw.Expr:
    return nw.all_horizontal(*map(_is_present, roles), ignore_nulls=False)


def _is_counted(roles: Sequence[str]) -> nw.Expr:
    return _has_all(roles) & (nw.col("weight") > 0)


def _by_label(
    rows: Frame, numbers: dict[str, str], needed: dict[_Side, list[str]], about: About
) -> list[dict[str, Any]]:
    """Each label is tallied in all three ways, since its class is not yet known."""
    tallies = {
        "below_zero": nw.col("weight") < 0,
        **{f"infinite_{role}": nw.col(role).abs() == np.inf for role in numbers},
    }
    for side, roles in needed.items():
        tallies[f"counted_{side}"] = _is_counted(roles)
        for place, role in enumerate(roles if side is not None else ()):
            # A row counts under its first reason, and a weight of 0 comes before a blank cost.
            earlier = _is_counted if role.startswith("amount") else _has_all
            lacks = ~_is_present(role)
            tallies[f"lacks_{role}_{side}"] = lacks & earlier(roles[:place]) if place else lacks
    ones = {name: nw.when(test).then(1).otherwise(0) for name, test in tallies.items()}
    by = {role: name for role in ("label", "split") if (name := getattr(about, role)) is not None}
    key = nw.col("key")
    query = (
        rows.select(*by, key=nw.when(_is_counted(needed[None])).then(_key(about)), **ones)
        .with_columns(nw.col(*ones).cast(nw.Int64))
        .group_by(*by)
        .agg(nw.col(*ones).sum(), rows=nw.len(), low=key.min(), high=key.max())
    )
    found: list[dict[str, Any]] = fetch(query.head(MAX_CLASSES + 1)).to_pylist()
    if len(found) > MAX_CLASSES:
        role = max(by, key=lambda role: len({group[role] for group in found}))
        raise InputError(
            f'Column "{by[role]}" has too many different values, so it cannot be the {role}.'
        )
    return sorted(found, key=lambda group: str(group["label"]))


def _refuse_bad_numbers(groups: list[dict[str, Any]], numbers: dict[str, str]) -> None:
    for role, name in numbers.items():
        if infinite := _total(groups, f"infinite_{role}"):
            raise InputError(
                f'Column "{name}" must be finite, but it is infinite in {infinite:,} of the rows. '
                "Leave those rows out."
            )
    if negative := _total(groups, "below_zero"):
        raise InputError(
            f'Weights cannot be negative, but "{numbers["weight"]}" is in {negative:,} of the rows.'
        )


def _total(groups: list[dict[str, Any]], name: str) -> int:
    # DuckDB's sums come back as decimals.
    return sum(int(group[name]) for group in groups)
