"""The sweep: the scores sorted once, from which every count, curve and area comes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Floats
from metrics_core.counting import curves, separation
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import SortedScores
from metrics_core.markup import as_html
from metrics_core.parallel import piecewise
from metrics_core.provenance.options import Needs
from metrics_core.scoring.conversion import Conversion

if TYPE_CHECKING:
    import pandas as pd

    from metrics_core.goals.goal import Goal


class StoredRows(Protocol):
    """The rows of a sweep, where they stay in an engine. Each answer is a query, and is kept."""

    @property
    def unlabelled(self) -> int:
        """How many scored rows beside these have no label."""

    def with_unpriced(self) -> "Sweep | None":
        """With the rows that were left out for a blank cost, or None if there are none."""

    def split(self) -> "tuple[Sweep | None, Sweep | None] | None":
        """The rows to choose on and those held out, where these rows are marked for that."""

    def every_scored(self) -> "Sweep":
        """With the unlabelled rows, and all without labels."""

    def scored_as(self, fitted: Conversion | None) -> "Sweep":
        """By a fitted score, or with None by the file's own."""

    def in_segments(self, names: Collection[str]) -> "Sweep | None":
        """None where no row is in them."""


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(SortedScores):
    """Exact counts at any threshold. A row is flagged when `score >= threshold`."""

    # Where cost columns have blanks: counts the rows again, once a goal says which are needed.
    with_costs: "Callable[[Needs], Sweep] | None" = field(default=None, kw_only=True)
    stored: StoredRows | None = field(default=None, kw_only=True)

    def at(self, thresholds: ArrayLike) -> Counts:
        """The counts at one threshold, or at each of an array of them."""
        return self.cuts_at(thresholds).counts

    @cached_property
    def thresholds(self) -> Floats:
        """Every candidate, strictest first: an infinity that flags nothing, then each score."""
        cuts = self.candidates
        thresholds = piecewise(lambda piece: cuts[piece].scores, len(cuts), np.float64)
        thresholds.flags.writeable = False
        return thresholds

    @cached_property
    def counts(self) -> Counts:
        """The counts at each of `thresholds`."""
        counts = self.candidates.counts
        for cell in (counts.tp, counts.fp, counts.fn, counts.tn):
            cell.flags.writeable = False
        return counts

    @cached_property
    def roc_auc(self) -> float:
        """The chance that a positive outranks a negative, with a tie as one half."""
        return curves.roc_auc(self)

    @cached_property
    def average_precision(self) -> float:
        """The precision at each catch, averaged over the positives: a step sum."""
        return curves.average_precision(self)

    @property
    def gini(self) -> float:
        """2 AUC − 1, as a credit scorecard reports it."""
        return 2 * self.roc_auc - 1

    @cached_property
    def ks(self) -> float:
        """The widest gap between recall and the false positive rate. NaN from a summary."""
        return np.nan if self.bounds else separation.ks(self)

    @cached_property
    def eer(self) -> float:
        """The equal error rate, at which the false positive and false negative rates cross."""
        return np.nan if self.bounds else separation.equal_error_rate(self)

    def partial_auc(self, max_fpr: float, min_fpr: float = 0.0) -> curves.PartialAuc:
        return curves.partial_auc(self, min_fpr, max_fpr)

    def roc_curve(self) -> curves.RocCurve:
        return curves.RocCurve(self.counts.fpr, self.counts.recall, self.thresholds)

    def pr_curve(self) -> curves.PrCurve:
        """The first point flags nothing, so its precision is NaN."""
        return curves.PrCurve(self.counts.precision, self.counts.recall, self.thresholds)

    def decision_curve(self, thresholds: ArrayLike) -> curves.DecisionCurve:
        return curves.decision_curve(self, np.asarray(thresholds, dtype=np.float64), self.at)

    def table(
        self, goal: "Goal | None" = None, *, step: float | None = None, every: bool = False
    ) -> "pd.DataFrame":
        """The threshold table: about 20 round thresholds, a fixed `step`, or `every` one."""
        # Imported here because the table, with its chosen row, is built on top of the sweep.
        from metrics_core.decisions.table import table_frame

        return table_frame(self, goal, step=step, every=every)

    @property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The least and most that each approximate figure can be. From rows, all are exact."""
        return {}

    def exact_at(self, thresholds: ArrayLike) -> "Sweep":
        """A sweep that can count at these thresholds. One made from rows always can."""
        return self

    def exact_for(self, goal: "Goal") -> "Sweep":
        """A sweep whose cuts include the best for this goal. One made from rows has them all."""
        return self

    def _repr_html_(self) -> str:
        about, direction = self.about, "lower" if self.about.lower_is_positive else "higher"
        figures = {"Score": about.score, "Rows": f"{self.rows:,}"}
        if about.has_labels:
            figures["Positive"] = f"{self.positive_rows:,}"
            areas = {"ROC AUC": self.roc_auc, "Average precision": self.average_precision}
            figures |= {name: f"{area:.4f}" for name, area in areas.items() if not np.isnan(area)}
        meaning = f'"{about.positive}" in {about.label}' if about.has_labels else "more suspect"
        return as_html(f"A {direction} score means {meaning}.", [[*figures], [*figures.values()]])

    def __repr__(self) -> str:
        direction = "lower" if self.about.lower_is_positive else "higher"
        if not self.about.has_labels:
            return f"Sweep of {self.rows:,} rows with no labels, {direction} is positive"
        return (
            f"Sweep of {self.rows:,} rows, {self.positive_rows:,} positive "
            f'("{self.about.positive}"), {direction} is positive: '
            f"ROC AUC {self.roc_auc:.4f}, average precision {self.average_precision:.4f}"
        )
