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
        return plain(ratio(np.maximum(self.positives, self.negatives), self.labelled.total))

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

    def without_labels(self) -> "ScoredCounts":
        """Only what is known of these rows when none has a label."""
        unknown = plain(np.broadcast_to(np.nan, np.shape(self.flagged)))
        return ScoredCounts(unknown, unknown, unknown, unknown, self.flagged, self.total)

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


@dataclass(frozen=True)
class ScoredCounts(Counts):
    """Counts where some or all rows lack a label. The alerts count every scored row.

    The four cells are those of the labelled rows, or NaN.

    >>> counts = Counts(0, 20, 0, 80).without_labels()
    >>> counts.flag_rate, counts.false_alarms
    (0.2, nan)
    """

    scored_flagged: Numbers
    scored: Numbers

    @property
    def labelled(self) -> Counts:
        return Counts(self.tp, self.fp, self.fn, self.tn)

    @property
    def flagged(self) -> Numbers:
        return self.scored_flagged

    @property
    def total(self) -> Numbers:
        return self.scored

    def scaled(self, positives: Numbers, negatives: Numbers) -> "ScoredCounts":
        cells = self.labelled.scaled(positives, negatives)
        return with_scored(cells, self.flagged * negatives, self.total * negatives)

    def __getitem__(self, index: Numbers) -> "ScoredCounts":
        flagged, total = plain(self.flagged[index]), plain(self.total[index])
        return with_scored(self.labelled[index], flagged, total)


def with_scored(cells: Cells, flagged: Numbers, total: Numbers) -> ScoredCounts:
    return ScoredCounts(cells.tp, cells.fp, cells.fn, cells.tn, flagged, total)


def _filled(values: Numbers, zero_division: float) -> Numbers:
    if not np.isnan(zero_division):
        values = np.where(np.isnan(values), zero_division, values)
    return plain(values)
