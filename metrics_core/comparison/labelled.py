"""Rows of which only some have a label, in periods or segments that may have too few labels."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.comparison.estimates import Slices
from metrics_core.counting.cells import ratio
from metrics_core.counting.tallies import tallied
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.scored import joined, unlabelled_rows
from metrics_core.goals.goal import Goal
from metrics_core.language import msg
from metrics_core.parallel import looked_up
from metrics_core.rules.verdicts import Verdict, is_handled
from metrics_core.text import listed
from metrics_core.text.formatting import share

# A period has too few labels with less than this part of the usual share.
_THIN = 0.5
_MOST_NAMED = 3


def with_unlabelled(parts: list[Predictions]) -> tuple[Predictions, int]:
    """Every scored row of the parts, the labelled ones first, and how many of those there are."""
    waiting = [rows for part in parts if (rows := unlabelled_rows(part)) is not None]
    return reduce(joined, [*parts, *waiting]), sum(len(p) for p in parts if p.about.has_labels)


@dataclass(frozen=True, eq=False)
class Labelled:
    """Every scored row and its verdict. The first `count` of them have a label."""

    rows: Predictions
    verdicts: Ints
    by: Categories
    count: int

    @property
    def is_whole(self) -> bool:
        return self.count == len(self.rows)

    def _sizes(self, first: int) -> Ints:
        codes, names = self.by.codes, self.by.names
        return np.asarray(tallied(codes.__getitem__, first, len(names), self.rows.repeats)[0])

    @cached_property
    def sizes(self) -> Ints:
        return self._sizes(len(self.rows))

    @cached_property
    def shares(self) -> Floats:
        """For each name, the share of its rows that have a label."""
        return np.asarray(np.nan_to_num(ratio(self._sizes(self.count), self.sizes)))

    @cached_property
    def has_few_labels(self) -> Bools:
        """The names whose labels are missing, or far fewer than in the better labelled ones."""
        shares = self.shares
        usual = np.quantile(shares[shares > 0], 0.75, method="higher") if self.count else 1
        return np.asarray(shares < _THIN * usual)

    @cached_property
    def usable(self) -> Ints | slice:
        """The labelled rows of the parts with enough labels. Usually all, which needs no copy."""
        if not self.shares[self.has_few_labels].any():
            return slice(self.count)
        return np.flatnonzero(looked_up(~self.has_few_labels, self.by.codes[: self.count]))

    @cached_property
    def usable_rows(self) -> Predictions:
        rows = replace(self.rows, times=None)
        return rows.with_each_column(lambda values: values[self.usable])

    @cached_property
    def as_negatives(self) -> Predictions:
        """The rows in one class, on which the usual counts give the workload."""
        about = replace(self.rows.about, has_labels=True, alert_log=False)
        return replace(
            self.rows, is_positive=np.zeros_like(self.rows.is_positive), about=about, amounts={}
        )

    @cached_property
    def handled(self) -> Ints:
        """The verdicts, with a review as an alert."""
        return is_handled(self.verdicts).view(np.int8)

    @cached_property
    def workload(self) -> Slices:
        return Slices.of(self.as_negatives, self.handled, self.by, Goal())

    @property
    def reviews(self) -> Numbers:
        return self.as_negatives.totals(self.verdicts == Verdict.REVIEW.value, self.by).counts.fp

    def sentence(self) -> str:
        """Which parts lack their labels."""
        if not self.count:
            return msg("With no labels, only the share flagged is known.")
        lacking = np.flatnonzero(self.has_few_labels & (self.sizes > 0))
        named = [
            msg("{name} ({share} labelled)", name=self.by.names[i], share=share(self.shares[i]))
            for i in lacking[-_MOST_NAMED:]
        ]
        if earlier := len(lacking[:-_MOST_NAMED]):
            named.append(msg("{count:,} earlier", count=earlier))
        said = msg(
            "Labels are missing or far thinner than usual in {periods}, so only the share flagged "
            "is given there.",
            periods=listed(named) if named else "",
        )
        return said * bool(named)
