"""The first pass over an engine's rows: which labels occur, what is missing, what is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from metrics_core.engines.labels import Classify
from metrics_core.engines.native import Frame, fetch, select_columns
from metrics_core.errors import InputError
from metrics_core.provenance.about import About, Excluded, Notice
from metrics_core.reading.formats.limits import MAX_CLASSES


@dataclass(frozen=True)
class Survey:
    """The usable rows, still in the engine.

    `frame` has `key` (as in `SortedClass`), `is_positive`, `weight`, and `amount0` and so on.
    """

    frame: Frame
    about: About
    amounts: tuple[str, ...]
    dtype: type[np.floating]
    # Positives, then negatives.
    rows: tuple[int, int]
    key_range: tuple[float, float]


def survey(frame: object, about: About, amounts: Sequence[str], classify: Classify) -> Survey:
    """Check the columns that `about` names, in one query."""
    amounts = tuple(dict.fromkeys(amounts))
    numbers = {"score": about.score} | ({} if about.weight is None else {"weight": about.weight})
    numbers |= {f"amount{place}": name for place, name in enumerate(amounts)}
    rows = select_columns(frame, {"label": about.label, **numbers})
    schema = rows.collect_schema()
    rows = _typed(rows, about, numbers)

    complete = nw.all_horizontal(*(_is_present(role) for role in numbers), ignore_nulls=False)
    counts = complete & (nw.col("weight") > 0)
    found = _by_label(rows, numbers, complete, counts, about)
    written = [group for group in found if group["label"] is not None]
    classes = classify([group["label"] for group in written])
    sides = [
        [group for group in written if group["label"] in labels]
        for labels in (classes.positives, classes.negatives)
    ]
    labelled = [*sides[0], *sides[1]]
    _refuse_bad_numbers(labelled, numbers)
    if not (counted := [group for group in labelled if group["counted"]]):
        raise InputError(
            "There are no rows to count: each lacks a label or a number, or has weight 0."
        )

    unlabelled = _total(found, "rows") - _total(labelled, "rows")
    excluded = Excluded(_total(sides[0], "incomplete"), _total(sides[1], "incomplete"), unlabelled)
    about = replace(about, positive=classes.positive, negative=classes.negative, excluded=excluded)
    label = nw.col("label")
    is_labelled = ~label.is_null()
    if len(labelled) < len(written):
        is_labelled &= label.is_in([*classes.positives, *classes.negatives])
    matches = [label == value for value in classes.positives] or [nw.lit(False)]
    rows = rows.filter(counts & is_labelled).with_columns(
        key=_key(about), is_positive=nw.any_horizontal(*matches, ignore_nulls=False)
    )
    narrow: dict[Any, type[np.floating]] = {nw.Float32(): np.float32, nw.Float16(): np.float16}
    return Survey(
        rows,
        replace(about, warnings=about.warnings + _left_out(about)),
        amounts,
        narrow.get(schema["score"], np.float64),
        (_total(sides[0], "counted"), _total(sides[1], "counted")),
        (min(group["low"] for group in counted), max(group["high"] for group in counted)),
    )


def distinct_labels(frame: object, name: str) -> list[Any]:
    """The values that occur in a column of labels."""
    found = _fetch_labels(select_columns(frame, {"label": name}).unique(), name)
    return [group["label"] for group in found if group["label"] is not None]


def _typed(rows: Frame, about: About, numbers: dict[str, str]) -> Frame:
    """Numbers in float64, a weight for every row, and null for a missing label."""
    schema, label = rows.collect_schema(), nw.col("label")
    for role, name in numbers.items():
        if not (schema[role].is_numeric() or schema[role] == nw.Boolean):
            raise InputError(f'Column "{name}" must hold numbers, not {schema[role]}.')
    if schema["label"].is_nested():
        raise InputError(f'Column "{about.label}" must hold one label per row, not a list.')
    if schema["label"].is_float():
        label = nw.when(_is_present("label")).then(label)
    elif schema["label"] in (nw.Categorical, nw.Enum):
        label = label.cast(nw.String)
    floats = {role: nw.col(role).cast(nw.Float64) for role in numbers}
    return rows.with_columns(label=label, **{"weight": nw.lit(1.0), **floats})


def _is_present(role: str) -> nw.Expr:
    # NaN is filtered out, because these engines rank it above every number. `is_nan` would not do:
    # DuckDB answers it from a Parquet file's statistics, which leave NaN out.
    return ~nw.col(role).is_null() & nw.col(role).is_finite()


def _key(about: About) -> nw.Expr:
    return nw.col("score") * (1.0 if about.lower_is_positive else -1.0)


def _by_label(
    rows: Frame, numbers: dict[str, str], complete: nw.Expr, counts: nw.Expr, about: About
) -> list[dict[str, Any]]:
    tallies = {
        "incomplete": ~complete,
        "counted": counts,
        "below_zero": nw.col("weight") < 0,
        **{f"infinite_{role}": nw.col(role).abs() == np.inf for role in numbers},
    }
    ones = {name: nw.when(test).then(1).otherwise(0) for name, test in tallies.items()}
    query = (
        rows.select("label", key=nw.when(counts).then(_key(about)), **ones)
        .with_columns(nw.col(*ones).cast(nw.Int64))
        .group_by("label")
        .agg(nw.col(*ones).sum(), rows=nw.len(), low=nw.col("key").min(), high=nw.col("key").max())
    )
    return _fetch_labels(query, about.label)


def _fetch_labels(by_label: Frame, name: str) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = fetch(by_label.head(MAX_CLASSES + 1)).to_pylist()
    if len(found) > MAX_CLASSES:
        raise InputError(
            f'Column "{name}" has more than {MAX_CLASSES:,} different values, so it cannot be the '
            "label."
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


def _left_out(about: About) -> tuple[Notice, ...]:
    out = about.excluded
    message = (
        f'Rows that lack a label or a number were left out: {out.positive:,} "{about.positive}", '
        f'{out.negative:,} "{about.negative}" and {out.unlabelled:,} unlabelled. Fill them in '
        "where you can, because they may differ from the rest."
    )
    return (Notice("rows_left_out", message),) if out.total else ()
