"""Which of a label column's values are positive, by the rules that hold for rows in memory."""

from collections.abc import Callable
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from metrics_core.data.in_memory import from_arrays


class Sides(NamedTuple):
    """The values of each class, and its name. Any value not listed is a missing label."""

    positives: list[Any]
    negatives: list[Any]
    positive: str
    negative: str


# It is given every value that occurs.
Classify: TypeAlias = Callable[[list[Any]], Sides]


def classify_values(values: list[Any], positive: object) -> Sides:
    one_of_each = from_arrays(values, np.zeros(len(values)), positive=positive)
    is_positive, about = one_of_each.is_positive, one_of_each.about
    positives, negatives = (list(compress(values, side)) for side in (is_positive, ~is_positive))
    return Sides(positives, negatives, about.positive, about.negative)


def without_labels(values: list[Any]) -> Sides:
    """Rows with no labels are held as negatives."""
    return Sides([], values, "positive", "negative")
