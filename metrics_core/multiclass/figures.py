"""The figures of predicted classes."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.proportions import Interval
from metrics_core.errors import InputError
from metrics_core.provenance.about import About, Notice


@dataclass(frozen=True, eq=False, repr=False)
class ClassFigures:
    """Arrays have one item per class, in the order of `classes`."""

    classes: tuple[str, ...]
    # The true class in rows, and the predicted one in columns.
    matrix: Numbers
    per_class: Counts
    metrics: dict[str, float]
    # For each average that left any out, the classes for which its metric is undefined.
    left_out: dict[str, tuple[str, ...]]
    rows: int
    about: About
    zero_division: float = np.nan
    # Each class against the rest. None without probabilities.
    roc_auc: Floats | None = None
    average_precision: Floats | None = None
    top_k_totals: Numbers = None
    # Whether the data allow a confidence threshold.
    has_confidence: bool = False
    # For those of `metrics` that have one. Weights give none.
    intervals: dict[str, Interval] = field(default_factory=dict)
    # Precision and recall, as arrays.
    class_intervals: dict[str, Interval] = field(default_factory=dict)
    warnings: tuple[Notice, ...] = ()

    @property
    def support(self) -> Numbers:
        return self.per_class.positives

    def shares(self, by: Literal["true", "predicted", "all"] = "true") -> Floats:
        """The matrix as shares of each true class, of each predicted class, or of all rows."""
        axes = {"true": 1, "truth": 1, "row": 1, "predicted": 0, "column": 0, "all": None}
        if by not in axes:
            raise InputError(f'Shares are by "true", "predicted" or "all", not by "{by}".')
        return np.asarray(ratio(self.matrix, self.matrix.sum(axis=axes[by], keepdims=True)))

    def top_k(self, k: int) -> float:
        """The share of rows whose true class is among the k likeliest. A tie counts as a hit."""
        if self.top_k_totals is None:
            raise InputError("Top-k accuracy needs a probability for each class.")
        if not isinstance(k, int | np.integer) or k < 1:
            raise InputError(f"k must be a whole number from 1 up, not {k!r}.")
        return float(self.top_k_totals[min(k, len(self.classes)) - 1] / self.top_k_totals[-1])
