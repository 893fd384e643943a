"""The first pass over an engine's rows: which labels occur, what is missing, what is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from metrics_core.data.leaving_out import entered
from metrics_core.engines.labels import Classify
from metrics_core.engines.native import Frame, fetch, select_columns
from metrics_core.errors import InputError
from metrics_core.provenance.about import About, Excluded
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.provenance.options import Needs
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


def survey(
    frame: object,
    about: About,
    amounts: Sequence[str],
    classify: Classify,
    needs: Needs | None = None,
) -> Survey:
    """Check the columns that `about` names, in one query. Without `needs`, all rows need all."""
    amounts = tuple(dict.fromkeys(amounts))
    always = {"score": about.score} | ({} if about.weight is None else {"weight": about.weight})
    costs = {f"amount{place}": name for place, name in enumerate(amounts)}
    numbers = always | costs
    rows = select_columns(frame, {"label": about.label, **numbers})
    schema = rows.collect_schema()
    rows = _typed(rows, about, numbers)

    needed = {
        side: [*always, *(r for r, name in costs.items() if needs is None or (name, side) in needs)]
        for side in (True, False)
    }
    found = _by_label(rows, numbers, needed, about)
    written = [group for group in found if group["label"] is not None]
    classes = classify([group["label"] for group in written])
    sides = {
        side: [group for group in written if group["label"] in labels]
        for side, labels in ((True, classes.positives), (False, classes.negatives))
    }
    labelled = [*sides[True], *sides[False]]
    _refuse_bad_numbers(labelled, numbers)
    counted = {side: _total(groups, f"counted_{side}") for side, groups in sides.items()}
    if not any(counted.values()):
        raise InputError(
            "There are no rows to count: each lacks a label or a number, or has weight 0."
        )

    others = _total([group for group in written if group["label"] in classes.others], "rows")
    unlabelled = _total(found, "rows") - _total(labelled, "rows") - others
    parts = [
        LeftOut(Reason.OTHER_LABEL, others, about.label),
        LeftOut(Reason.NO_LABEL, unlabelled, about.label),
    ]
    for role, name in numbers.items():
        lacking = {
            side: _total(sides[side], f"lacks_{role}_{side}")
            for side in sides
            if role in needed[side]
        }
        reason = Reason.NO_SCORE if role == "score" else Reason.NO_VALUE
        parts.append(LeftOut(reason, sum(lacking.values()), name, lacking.get(True, 0)))
    used = sum(counted.values())
    weightless = _total(found, "rows") - used - sum(part.rows for part in parts)
    parts.append(LeftOut(Reason.ZERO_WEIGHT, weightless))
    # What was counted before describes a sample.
    about = replace(about, excluded=Excluded(), account=Account())
    about = replace(about, positive=classes.positive, negative=classes.negative)

    label = nw.col("label")
    is_labelled = ~label.is_null()
    if len(labelled) < len(written):
        is_labelled &= label.is_in([*classes.positives, *classes.negatives])
    matches = [label == value for value in classes.positives] or [nw.lit(False)]
    is_positive = nw.any_horizontal(*matches, ignore_nulls=False)
    counts = _counts(needed[True])
    if needed[True] != needed[False]:
        counts = (is_positive & counts) | (~is_positive & _counts(needed[False]))
    rows = rows.filter(counts & is_labelled).with_columns(
        key=_key(about),
        is_positive=is_positive,
        **{role: nw.when(_is_present(role)).then(nw.col(role)).otherwise(0.0) for role in costs},
    )
    narrow: dict[Any, type[np.floating]] = {nw.Float32(): np.float32, nw.Float16(): np.float16}
    ends = [
        group[f"{end}_{side}"]
        for side, groups in sides.items()
        for group in groups
        for end in ("low", "high")
        if group[f"counted_{side}"]
    ]
    return Survey(
        rows,
        entered(about, used, [(part, part.rows) for part in parts]),
        amounts,
        narrow.get(schema["score"], np.float64),
        (counted[True], counted[False]),
        (min(ends), max(ends)),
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


def _has_all(roles: Sequence[str]) -> nw.Expr:
    return nw.all_horizontal(*map(_is_present, roles), ignore_nulls=False)


def _counts(roles: Sequence[str]) -> nw.Expr:
    return _has_all(roles) & (nw.col("weight") > 0)


def _by_label(
    rows: Frame, numbers: dict[str, str], needed: dict[bool, list[str]], about: About
) -> list[dict[str, Any]]:
    """Each label is tallied as a positive and as a negative, since its class is not yet known."""
    tallies = {
        "below_zero": nw.col("weight") < 0,
        **{f"infinite_{role}": nw.col(role).abs() == np.inf for role in numbers},
    }
    keys: dict[str, nw.Expr] = {}
    ends: dict[str, nw.Expr] = {}
    for side, roles in needed.items():
        tallies[f"counted_{side}"] = _counts(roles)
        for place, role in enumerate(roles):
            # A row counts under its first reason, and a weight of 0 comes before a blank cost.
            earlier = _counts if role.startswith("amount") else _has_all
            lacks = ~_is_present(role)
            tallies[f"lacks_{role}_{side}"] = lacks & earlier(roles[:place]) if place else lacks
        keys[key := f"key_{side}"] = nw.when(_counts(roles)).then(_key(about))
        ends |= {f"low_{side}": nw.col(key).min(), f"high_{side}": nw.col(key).max()}
    ones = {name: nw.when(test).then(1).otherwise(0) for name, test in tallies.items()}
    query = (
        rows.select("label", **keys, **ones)
        .with_columns(nw.col(*ones).cast(nw.Int64))
        .group_by("label")
        .agg(nw.col(*ones).sum(), rows=nw.len(), **ends)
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
