"""A confusion matrix with every metric as an attribute."""

from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import CELLS, Cells, plain, ratio
from metrics_core.counting.metrics import METRICS, fbeta, find_metric
from metrics_core.errors import InputError


@dataclass(frozen=True)
class Counts(Cells):
    """Caught, false alarms, missed and cleared, as numbers or as arrays of one shape.

    Every metric is an attribute. A count that an alert log cannot know is NaN.

    >>> Counts(tp=25, fp=75, fn=5, tn=895).precision
    0.25
    """

    @property
    def majority_accuracy(self) -> Numbers:
        """The accuracy of always answering with the larger class."""
        return plain(ratio(np.maximum(self.positives, self.negatives), self.total))

    def metric(self, name: str, *, zero_division: float = np.nan) -> Numbers:
        """A metric by name. Where it is 0/0 the answer is `zero_division`."""
        definition = find_metric(name)
        if definition.unit == "money":
            raise InputError(f'"{name}" needs costs: read it from a decision or a goal\'s outcome.')
        return _filled(definition.compute(self), zero_division)

    def fbeta(self, beta: float, *, zero_division: float = np.nan) -> Numbers:
        if not beta > 0:
            raise InputError(f"Beta must be above 0, not {beta}.")
        return _filled(fbeta(self, beta), zero_division)

    def scaled(self, positives: Numbers, negatives: Numbers) -> "Counts":
        """The counts with each class multiplied by its own factor."""
        return Counts(
            self.tp * positives, self.fp * negatives, self.fn * positives, self.tn * negatives
        )

    def __getitem__(self, index: Numbers) -> "Counts":
        return Counts(*(plain(getattr(self, cell)[index]) for cell in CELLS))

    def __getattr__(self, name: str) -> Numbers:
        try:
            find_metric(name)
        except InputError:
            raise AttributeError(f"Counts has no metric {name!r}") from None
        if name == "cost":
            raise AttributeError("Cost needs a goal: read it from a decision.")
        return self.metric(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(m.name for m in METRICS.values() if m.unit != "money")]


def _filled(values: Numbers, zero_division: float) -> Numbers:
    if not np.isnan(zero_division):
        values = np.where(np.isnan(values), zero_division, values)
    return plain(values)
