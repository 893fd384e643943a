"""Validated rows: what a reader hands to everything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from metrics_core.about import About
from metrics_core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of names, as one code per row into `names`."""

    codes: Ints
    names: tuple[str, ...]

    def __getitem__(self, rows: Bools | Ints) -> "Categories":
        return Categories(self.codes[rows], self.names)


@dataclass(frozen=True, eq=False)
class Model:
    """Another model's scores for the same rows."""

    scores: Floats
    about: About


@dataclass(frozen=True, eq=False)
class Predictions:
    """Two-class labels and finite scores, with whatever other columns are in use."""

    is_positive: Bools
    # float32 stays float32, because a threshold must give the same counts in that type too.
    scores: Floats
    about: About = field(default_factory=About)
    weights: Floats | None = None
    # How many identical rows each entry stands for, in a file of counts.
    repeats: Ints | None = None
    # Cost columns, by the name that was asked for.
    amounts: Mapping[str, Floats] = field(default_factory=dict)
    rivals: Mapping[str, Model] = field(default_factory=dict)
    segments: Categories | None = None
    # The customer or patient whose rows stay together in a resample.
    groups: Categories | None = None
    times: NDArray[np.datetime64] | None = None
    # Today's decisions.
    current: Bools | None = None
    # True for the rows to report on, false for the rows to choose on.
    held_out: Bools | None = None
    # Each entry's row in the table that it was read from; None when the two line up.
    source_rows: Ints | None = None

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, rows: Bools | Ints) -> Self:
        """The same columns for some of the rows."""
        columns: dict[str, Any] = {
            column.name: value[rows]
            for column in fields(self)
            if isinstance(value := getattr(self, column.name), np.ndarray | Categories)
        }
        if self.source_rows is None:
            columns["source_rows"] = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        return replace(
            self,
            amounts={name: values[rows] for name, values in self.amounts.items()},
            rivals={name: Model(m.scores[rows], m.about) for name, m in self.rivals.items()},
            **columns,
        )


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    """Any number of classes, with a probability for each or with predicted labels only."""

    # Every class seen in the truth, the predictions or the probability columns.
    classes: tuple[str, ...]
    truth: Ints
    predicted: Ints
    about: About = field(default_factory=About)
    # One row per case and one column per class, in the order of `classes`.
    probabilities: Floats | None = None
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.truth)
