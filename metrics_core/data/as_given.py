"""Labels in words, and the two columns of `predict_proba`, where their meaning is beyond doubt."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.arrays import Bools
from metrics_core.data.class_names import class_key, opposite, positive_among
from metrics_core.errors import InputError

# Each pair of classes in the order of `predict_proba`'s columns.
_ORDERS = (("0", "1"), ("-1", "1"), ("false", "true"))
# Wide enough for float16 and for probabilities rounded to two decimals.
_SUM_TOLERANCE = 0.011


def evident_labels(
    labels: NDArray[Any], seen: Sequence[Any], column: str
) -> tuple[Bools, str, str] | None:
    """The positive rows and both classes' names, where a file with these labels would not ask."""
    names = {class_key(str(value)): str(value) for value in seen}
    if len(names) > 2 or "" in names:
        return None
    if (positive := positive_among(list(names.values()), column)) is None:
        return None
    key, is_positive = class_key(positive), np.zeros(len(labels), np.bool_)
    for spelling in seen:
        if class_key(str(spelling)) == key:
            is_positive |= labels == spelling
    others = (name for other, name in names.items() if other != key)
    return is_positive, positive, next(others, opposite(positive))


def positive_column(scores: ArrayLike, positive: str, negative: str) -> ArrayLike:
    """The positive class's probabilities, from two columns. Any other scores stay as they are."""
    classes = class_key(positive), class_key(negative)
    order = next((pair for pair in _ORDERS if {*pair} == {*classes}), None)
    # A list has no shape, and converting a long one only to learn that it is flat is slow.
    first = scores[0] if isinstance(scores, list | tuple) and scores else None
    shape = np.shape(first) if first is not None else getattr(scores, "shape", ())[1:]
    if order is None or tuple(shape) != (2,):
        return scores
    heads = [class_key(str(name)) for name in getattr(scores, "columns", order)]
    if heads not in (list(order), ["0", "1"]):
        raise InputError(
            f'The scores have two columns, "{heads[0]}" and "{heads[1]}". '
            "Pass the one for the positive class."
        )
    try:
        both = np.asanyarray(scores)
        is_off = np.abs(both[:, 0] + both[:, 1] - 1) > _SUM_TOLERANCE
    except (TypeError, ValueError):
        return scores
    if is_off.any():
        raise InputError(
            "The scores have two columns that do not add up to 1, as those of predict_proba do "
            f"(first at position {int(np.argmax(is_off))}). Pass the one for the positive class."
        )
    return both[:, order.index(classes[0])].copy()
