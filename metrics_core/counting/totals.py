"""What a rule puts in each cell: rows, and the sum of each cost column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import CELLS
from metrics_core.counting.counts import Counts, ScoredCounts, with_scored


@dataclass(frozen=True)
class Totals:
    """For one rule, or as arrays for many. The class sizes broadcast against the counts."""

    counts: Counts
    positives: Numbers
    negatives: Numbers
    amounts: Mapping[str, Counts] = field(default_factory=dict)
    # Under a review band, the positives (tp) and negatives (fp) that went to a person.
    reviewed: Counts | None = None

    def __getitem__(self, index: Numbers) -> "Totals":
        def size(sizes: Numbers) -> Numbers:
            return sizes[index] if np.ndim(sizes) else sizes

        return Totals(
            self.counts[index],
            size(self.positives),
            size(self.negatives),
            {name: sums[index] for name, sums in self.amounts.items()},
            self.reviewed[index] if self.reviewed is not None else None,
        )

    def scaled(self, positives: Numbers, negatives: Numbers) -> "Totals":
        return Totals(
            self.counts.scaled(positives, negatives),
            self.positives * positives,
            self.negatives * negatives,
            {name: sums.scaled(positives, negatives) for name, sums in self.amounts.items()},
            self.reviewed.scaled(positives, negatives) if self.reviewed is not None else None,
        )

    def bands(self) -> dict[str, tuple[Numbers, Numbers]]:
        """Under a review band, the positives and negatives that get each verdict."""
        assert self.reviewed is not None
        counts, reviewed = self.counts, self.reviewed
        return {
            "act": (counts.tp - reviewed.tp, counts.fp),
            "review": (reviewed.tp, reviewed.fp),
            "pass": (counts.fn, counts.tn - reviewed.fp),
        }


def after_review(review: Totals, act: Totals) -> Totals:
    """The outcome of a band, from the totals at its two thresholds.

    A review is taken to decide correctly: a reviewed positive is caught, and a reviewed negative
    is cleared.
    """

    def settled(lower: Counts, upper: Counts) -> Counts:
        return Counts(lower.tp, upper.fp, lower.fn, upper.tn)

    if isinstance(act.counts, ScoredCounts):
        # With no labels the reviews are known, but not how many of them end as alerts.
        reviews = review.counts.flagged - act.counts.flagged
        counts = with_scored(act.counts, reviews * np.nan, act.counts.total)
        return replace(act, counts=counts, reviewed=with_scored(act.counts, reviews, reviews))
    positives, negatives = review.counts.tp - act.counts.tp, review.counts.fp - act.counts.fp
    nobody = np.zeros_like(positives)[()]
    return Totals(
        settled(review.counts, act.counts),
        review.positives,
        review.negatives,
        {name: settled(sums, act.amounts[name]) for name, sums in review.amounts.items()},
        Counts(positives, negatives, nobody, nobody),
    )


def cellwise(work: Callable[..., Numbers], *parts: Totals) -> Totals:
    """`work` on each matching number of several totals, such as `np.add`."""

    def cells(*counts: Counts) -> Counts:
        def each(name: str) -> Numbers:
            return work(*(getattr(c, name) for c in counts))

        found = Counts(*map(each, CELLS))
        if any(isinstance(c, ScoredCounts) for c in counts):
            return with_scored(found, each("flagged"), each("total"))
        return found

    counts = cells(*(part.counts for part in parts))
    amounts = {name: cells(*(part.amounts[name] for part in parts)) for name in parts[0].amounts}
    reviewed = None
    if any(part.reviewed for part in parts):
        reviewed = cells(*(part.reviewed or Counts(0, 0, 0, 0) for part in parts))
    return Totals(counts, counts.positives, counts.negatives, amounts, reviewed)
