"""The sweep: the scores sorted once, from which every count, curve and area comes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.about import About
from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counts import Counts
from metrics_core.errors import InputError
from metrics_core.ordering import curves
from metrics_core.ordering.cuts import Cuts, key_at
from metrics_core.ordering.sorted_class import SortedClass
from metrics_core.parallel import piecewise

if TYPE_CHECKING:
    import pandas as pd

    from metrics_core.goal import Goal

_OUTLINE_POINTS = 1500


class _kept:
    """A cached property for cuts. It keeps their indexes only, because cuts refer to their sweep,
    and that cycle would hold its memory until the garbage collector came by."""

    def __init__(self, compute: "Callable[[Sweep], Cuts]") -> None:
        self.compute, self.name, self.__doc__ = compute, f"_{compute.__name__}", compute.__doc__

    def __get__(self, sweep: "Sweep | None", owner: type) -> Cuts:
        if sweep is None:
            raise AttributeError(self.name)
        if self.name not in vars(sweep):
            cuts = self.compute(sweep)
            vars(sweep)[self.name] = cuts.positives, cuts.negatives
        return Cuts(sweep, *vars(sweep)[self.name])


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """Exact counts at any threshold. A row is flagged when `score >= threshold`."""

    positive: SortedClass
    negative: SortedClass
    about: About = field(default_factory=About)
    # The scores' own type, in which a chosen threshold must give the same counts.
    dtype: type[np.floating] = np.float64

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

    def partial_auc(self, max_fpr: float, min_fpr: float = 0.0) -> curves.PartialAuc:
        return curves.partial_auc(self, min_fpr, max_fpr)

    def roc_curve(self) -> curves.RocCurve:
        return curves.RocCurve(self.counts.fpr, self.counts.recall, self.thresholds)

    def pr_curve(self) -> curves.PrCurve:
        """The first point flags nothing, so its precision is NaN."""
        return curves.PrCurve(self.counts.precision, self.counts.recall, self.thresholds)

    def decision_curve(self, thresholds: ArrayLike) -> curves.DecisionCurve:
        return curves.decision_curve(self, np.asarray(thresholds, dtype=np.float64))

    def table(
        self, goal: "Goal | None" = None, *, step: float | None = None, every: bool = False
    ) -> "pd.DataFrame":
        """The threshold table: about 20 round thresholds, a fixed `step`, or `every` one."""
        # Imported here because the table, with its chosen row, is built on top of the sweep.
        from metrics_core.table import table_frame

        return table_frame(self, goal, step=step, every=every)

    @property
    def positive_rows(self) -> int:
        return int(self.positive.rows(len(self.positive)))

    @property
    def negative_rows(self) -> int:
        return int(self.negative.rows(len(self.negative)))

    @property
    def rows(self) -> int:
        return self.positive_rows + self.negative_rows

    @property
    def is_weighted(self) -> bool:
        return self.positive.running_weights is not None

    @cached_property
    def key_range(self) -> tuple[float, float]:
        return float(self.next_key(self.nothing)), float(self.everything.last_key)

    @property
    def is_probability(self) -> bool:
        """Whether the scores can be read as the chance of being positive."""
        highest, lowest = (self.to_score(key) for key in self.key_range)
        return not self.about.lower_is_positive and bool(lowest >= 0 and highest <= 1)

    @property
    def nothing(self) -> Cuts:
        return Cuts(self, 0, 0)

    @property
    def everything(self) -> Cuts:
        return Cuts(self, len(self.positive), len(self.negative))

    def to_score(self, keys: Numbers) -> Numbers:
        """Keys as scores, and equally scores as keys. The zero keeps -0.0 out of sight."""
        return keys + 0.0 if self.about.lower_is_positive else 0.0 - keys

    def cuts_at(self, thresholds: ArrayLike) -> Cuts:
        try:
            keys = self.to_score(np.asarray(thresholds, dtype=np.float64))
        except (TypeError, ValueError):
            raise InputError(f"A threshold must be a number, not {thresholds!r}.") from None
        if np.isnan(keys).any():
            raise InputError("A threshold must be a number, not NaN.")
        return self.cuts_at_keys(keys)

    def cuts_at_keys(self, keys: Numbers) -> Cuts:
        taken = (
            np.searchsorted(side.keys, keys, "right") for side in (self.positive, self.negative)
        )
        return Cuts(self, *taken)

    def next_key(self, cuts: Cuts) -> Numbers:
        """The strictest key that is not flagged, or inf."""
        return np.minimum(
            key_at(self.positive.keys, cuts.positives), key_at(self.negative.keys, cuts.negatives)
        )

    @cached_property
    def placement(self) -> tuple[Ints, Bools]:
        """For each positive key: how many negative keys it flags, and whether one equals it."""
        positive, negative = self.positive.keys, self.negative.keys

        def search(piece: slice) -> Numbers:
            keys = positive[piece]
            if not len(keys):
                return np.zeros(0, np.int64)
            # A search of only the stretch that can match stays in the cache.
            start, stop = np.searchsorted(negative, keys[[0, -1]], "right")
            return np.searchsorted(negative[start:stop], keys, "right") + start

        def is_tied(piece: slice) -> Numbers:
            if not len(negative):
                return np.zeros_like(positive[piece], np.bool_)
            return np.equal(np.take(negative, taken[piece] - 1, mode="clip"), positive[piece])

        taken = piecewise(search, len(positive), np.int64)
        return taken, piecewise(is_tied, len(positive), np.bool_)

    @_kept
    def candidates(self) -> Cuts:
        """Every cut, from flagging nothing to flagging everything."""
        return self.between(self.nothing, self.everything)

    def between(self, strict: Cuts, loose: Cuts) -> Cuts:
        """Every cut from one to another, both included."""
        stretch = slice(strict.positives, loose.positives)
        taken, tied = self.placement[0][stretch], self.placement[1][stretch]
        alone = ~tied
        # Each positive key's place among the distinct keys of both classes.
        place = np.cumsum(alone) + taken - strict.negatives
        size = loose.negatives - strict.negatives + np.count_nonzero(alone) + 1
        positives, negatives = np.zeros(size, np.int64), np.ones(size, np.int64)
        positives[place], negatives[place] = 1, tied
        positives[0], negatives[0] = strict.positives, strict.negatives
        return Cuts(self, np.cumsum(positives, out=positives), np.cumsum(negatives, out=negatives))

    @_kept
    def catches(self) -> Cuts:
        """The cuts that stop at a positive. Any other has the same catches and more false alarms.

        Flagging nothing is here too, and so is the first cut, because precision is undefined at
        the one and may be defined only at the other.
        """
        starts_negative = key_at(self.negative.keys, 0) < key_at(self.positive.keys, 0)
        lead = np.arange(1 + starts_negative)
        positives = np.arange(-int(starts_negative), len(self.positive) + 1)
        positives[0] = 0
        return Cuts(self, positives, np.concatenate([lead, self.placement[0]]))

    @_kept
    def outline(self) -> Cuts:
        """A few thousand cuts that trace every curve, for showing. Each has exact counts."""
        keys = [np.array([-np.inf])]
        for side in (self.positive, self.negative):
            if len(side) <= _OUTLINE_POINTS:
                keys.append(side.keys)
                continue
            even = np.linspace(1, len(side), _OUTLINE_POINTS)
            # Decisions are often made among the first few rows, and sometimes the last.
            ends = np.geomspace(1, len(side), _OUTLINE_POINTS // 4)
            ranks = np.concatenate([even, ends, len(side) + 1 - ends])
            keys.append(side.keys[np.rint(ranks).astype(np.int64) - 1])
        return self.cuts_at_keys(np.unique(np.concatenate(keys)))

    @property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The least and most that each approximate figure can be. From rows, all are exact."""
        return {}

    def exact_for(self, goal: "Goal") -> "Sweep":
        """A sweep that holds the goal's true optimum. One made from rows always does."""
        return self

    def exact_at(self, thresholds: ArrayLike) -> "Sweep":
        """A sweep that can count at these thresholds. One made from rows always can."""
        return self

    def __repr__(self) -> str:
        direction = "lower" if self.about.lower_is_positive else "higher"
        return (
            f"Sweep of {self.rows:,} rows, {self.positive_rows:,} positive "
            f'("{self.about.positive}"), {direction} is positive: '
            f"ROC AUC {self.roc_auc:.4f}, average precision {self.average_precision:.4f}"
        )
