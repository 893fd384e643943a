"""Arrays, lists and frames as validated predictions of several classes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.arrays import Floats, Ints
from metrics_core.data.in_memory import (
    checked_weights,
    column,
    distinct_labels,
    numbers,
    shown_values,
)
from metrics_core.data.predictions import ClassPredictions
from metrics_core.errors import InputError
from metrics_core.multiclass.probabilities import one_column_each
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Account


def classes(
    y_true: ArrayLike,
    y_pred: ArrayLike | None = None,
    *,
    probabilities: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> ClassPredictions:
    """True classes with predicted ones, with a probability for each class, or with both.

    `labels` orders the classes and names the probability columns. Without it, a frame's own column
    names serve where they are the classes, and otherwise the columns are in sorted class order.

    >>> classes(["cat", "dog"], ["cat", "owl"]).classes
    ('cat', 'dog', 'owl')
    """
    if y_pred is None and probabilities is None:
        raise InputError("Give the predicted classes, a probability for each class, or both.")
    columns = [column(y_true, "labels")]
    size = len(columns[0])
    if y_pred is not None:
        columns.append(column(y_pred, "predicted classes", size))
    found = [distinct_labels(values) for values in columns]
    # A dict holds 1, 1.0 and True as one value.
    values = list(dict.fromkeys(value for some in found for value in some))
    is_numeric = all(isinstance(value, int | float | np.number) for value in values)
    name_of = {value: _name(value) for value in sorted(values, key=float if is_numeric else str)}
    seen = list(dict.fromkeys(name_of.values()))

    given = [] if labels is None else _given(labels, name_of)
    table = None if probabilities is None else _table(probabilities, size)
    if table is not None:
        given = _column_classes(given, seen, getattr(probabilities, "columns", ()), table.shape[1])
    names = tuple(dict.fromkeys([*given, *seen]))

    place = {name: index for index, name in enumerate(names)}
    codes = [
        _codes(values, {value: place[name_of[value]] for value in some})
        for values, some in zip(columns, found, strict=True)
    ]
    if table is not None and y_pred is None:
        codes.append(table.argmax(axis=1))
    weight = None if weights is None else str(getattr(weights, "name", None) or "weight")
    return ClassPredictions(
        names,
        codes[0],
        codes[1],
        About(
            label=str(getattr(y_true, "name", None) or "label"),
            weight=weight,
            account=Account(size),
            reading={"weight": weight} if weight else {},
        ),
        None if table is None else one_column_each(table, len(names)),
        None if weights is None else checked_weights(weights, size),
    )


def _name(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _given(labels: ArrayLike, name_of: dict[Any, str]) -> list[str]:
    given = [name_of.get(value, _name(value)) for value in column(labels, "class names").tolist()]
    if len(set(given)) < len(given):
        raise InputError(f"labels= names a class twice: {shown_values(given)}.")
    if name_of and set(given).isdisjoint(name_of.values()):
        raise InputError(
            f"None of labels= ({shown_values(given)}) is among the classes in the data "
            f"({shown_values(list(name_of.values()))})."
        )
    return given


def _table(probabilities: ArrayLike, size: int) -> Floats:
    try:
        table = np.asarray(probabilities)
    except ValueError:
        raise InputError("Every row of probabilities must have one for each class.") from None
    if table.ndim != 2 or table.shape[0] != size or table.shape[1] < 2:
        raise InputError(
            f"The probabilities must have {size:,} rows, like the labels, and a column for each "
            f"class, not the shape {table.shape}."
        )
    if np.ma.is_masked(probabilities):
        raise InputError("The probabilities have missing values. Leave those rows out.")
    table = numbers(table.reshape(-1), "probabilities").reshape(table.shape)
    if size and table.min() < 0:
        raise InputError(
            f"Probabilities cannot be negative: found {table.min()}. "
            "If these are logits, apply softmax first."
        )
    return table


def _column_classes(given: list[str], seen: list[str], headings: Any, width: int) -> list[str]:
    """The class of each probability column."""
    if given:
        if len(given) != width:
            raise InputError(
                f"There are {width} probability columns, but labels= names {len(given)} classes."
            )
        return given
    in_order = seen if len(seen) == width else []
    for names in ([_name(h) for h in headings], in_order, [str(code) for code in range(width)]):
        if len(set(names)) == width and set(seen) <= set(names):
            return names
    raise InputError(
        f"There are {width} probability columns, but {len(seen)} classes in the data "
        f"({shown_values(seen)}). Name each column's class with labels=."
    )


def _codes(values: NDArray[Any], place: dict[Any, int]) -> Ints:
    if values.dtype == object:
        return np.fromiter(map(place.__getitem__, values.tolist()), np.int64, len(values))
    distinct = np.array(list(place), values.dtype)
    return np.array(list(place.values()), np.int64)[np.searchsorted(distinct, values)]
