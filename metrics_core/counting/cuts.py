"""Both classes' sorted scores, and the places to cut them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Bools, Ints, Numbers
from metrics_core.counting.cells import plain
from metrics_core.counting.counts import Counts
from metrics_core.counting.rounding import (
    FloatType,
    nearest_portable_key,
    portable_key,
    shortest_key,
)
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.totals import Totals
from metrics_core.errors import InputError
from metrics_core.parallel import PIECE, each, piecewise
from metrics_core.provenance.about import About

_OUTLINE_POINTS = 1500


@dataclass(frozen=True, eq=False)
class Cuts:
    """One cut or an array of them. A cut is how many keys of each class it flags."""

    sweep: "SortedScores"
    positives: Numbers
    negatives: Numbers

    def __len__(self) -> int:
        return len(self.positives)

    def __getitem__(self, index: Numbers) -> "Cuts":
        return Cuts(self.sweep, self.positives[index], self.negatives[index])

    @property
    def rank(self) -> Numbers:
        """A number that rises with every looser cut, and is equal only for the same cut."""
        return self.positives + self.negatives

    @property
    def rows(self) -> Numbers:
        """How many rows are flagged, whatever their weights."""
        return self.sweep.positive.rows(self.positives) + self.sweep.negative.rows(self.negatives)

    @property
    def counts(self) -> Counts:
        def flagged_and_rest(is_positive: bool) -> tuple[Numbers, Numbers]:
            side = self.sweep.positive if is_positive else self.sweep.negative
            flagged = side.mass(self.positives if is_positive else self.negatives)
            return plain(flagged), plain(side.total - flagged)

        # In threads only for more cuts than the longest piece, which has a thread already.
        (tp, fn), (fp, tn) = each(flagged_and_rest, [True, False], np.size(self.positives) // 4)
        counts = Counts(tp, fp, fn, tn)
        return counts if self.sweep.about.has_labels else counts.without_labels()

    @property
    def totals(self) -> Totals:
        positive, negative = self.sweep.positive, self.sweep.negative
        amounts = {
            name: _cells(
                running[self.positives],
                negative.running_amounts[name][self.negatives],
                positive.amount(name),
                negative.amount(name),
            )
            for name, running in positive.running_amounts.items()
            if self.sweep.about.has_labels
        }
        return Totals(self.counts, positive.total, negative.total, amounts)

    @property
    def last_key(self) -> Numbers:
        """The loosest key that is flagged, or -inf."""
        return np.maximum(
            key_at(self.sweep.positive.keys, self.positives - 1),
            key_at(self.sweep.negative.keys, self.negatives - 1),
        )

    @property
    def scores(self) -> Numbers:
        """The loosest score that is flagged, which is the cut's threshold before rounding."""
        return self.sweep.to_score(self.last_key)

    def threshold(self, *, finite: bool = False) -> float:
        """For one cut, the shortest decimal that gives its counts, in float32 too if any does.

        Flagging nothing or everything is an infinity, or with `finite` a round number just
        outside the scores.
        """
        return round_between(self.sweep, *self._gap, finite, portable_key)

    def strictest_threshold(self) -> float:
        """For one cut, a threshold at its loosest score, which takes in none of the gap beyond."""
        with np.errstate(over="ignore"):
            return float(self.sweep.to_score(nearest_portable_key(*self._gap, self.sweep.dtype)))

    @property
    def _gap(self) -> tuple[float, float]:
        return float(self.last_key), float(self.sweep.next_key(self))


class _cached_cuts:
    """A cached property for cuts. It keeps their indexes only, because cuts refer to their sweep,
    and that cycle would hold its memory until the garbage collector came by."""

    def __init__(self, compute: "Callable[[SortedScores], Cuts]") -> None:
        self.compute, self.name, self.__doc__ = compute, f"_{compute.__name__}", compute.__doc__

    def __get__(self, sweep: "SortedScores | None", owner: type) -> Cuts:
        if sweep is None:
            raise AttributeError(self.name)
        if self.name not in vars(sweep):
            cuts = self.compute(sweep)
            vars(sweep)[self.name] = cuts.positives, cuts.negatives
        return Cuts(sweep, *vars(sweep)[self.name])


@dataclass(frozen=True, eq=False, repr=False)
class SortedScores:
    """The part of a sweep that finds cuts."""

    positive: SortedClass
    negative: SortedClass
    about: About = field(default_factory=About)
    # The scores' own type, in which a chosen threshold must give the same counts.
    dtype: type[np.floating] = np.float64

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
    def absent_class(self) -> str | None:
        """The name of a class that has no rows, if there is one."""
        if self.positive_rows and self.negative_rows:
            return None
        return self.about.negative if self.positive_rows else self.about.positive

    @property
    def is_weighted(self) -> bool:
        return self.positive.running_weights is not None

    @cached_property
    def key_range(self) -> tuple[float, float]:
        return float(self.next_key(self.nothing)), float(self.everything.last_key)

    @property
    def score_range(self) -> tuple[float, float]:
        """The lowest score and the highest."""
        low, high = sorted(float(self.to_score(key)) for key in self.key_range)
        return low, high

    @property
    def is_probability(self) -> bool:
        """Whether the scores can be read as the chance of being positive."""
        lowest, highest = self.score_range
        return not self.about.lower_is_positive and lowest >= 0 and highest <= 1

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

    def around(self, measure: Callable[[Cuts], Numbers], target: float) -> Cuts:
        """Every cut near where `measure`, which never falls as a cut loosens, reaches `target`."""
        outline = self.outline
        place = int(np.searchsorted(measure(outline), target).clip(1, len(outline) - 1))
        return self.between(outline[place - 1], outline[place])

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

    @_cached_cuts
    def candidates(self) -> Cuts:
        """Every cut, from flagging nothing to flagging everything."""
        return self.between(self.nothing, self.everything)

    def between(self, strict: Cuts, loose: Cuts) -> Cuts:
        """Every cut from one to another, both included."""
        taken, tied = self.placement
        # Stretches with at most a piece of each class are merged side by side.
        marks = (
            self.positive.keys[strict.positives : loose.positives][PIECE::PIECE],
            self.negative.keys[strict.negatives : loose.negatives][PIECE::PIECE],
        )
        inner = self.cuts_at_keys(np.sort(np.concatenate(marks)))
        ends = np.concatenate([[strict.positives], inner.positives, [loose.positives]])
        firsts = np.concatenate([[strict.negatives], inner.negatives, [loose.negatives]])
        alone = [np.count_nonzero(~tied[start:stop]) for start, stop in pairwise(ends)]
        edges = np.cumsum([1, *(np.diff(firsts) + alone)])
        positives, negatives = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int64)
        positives[0], negatives[0] = strict.positives, strict.negatives

        def merge(i: int) -> None:
            own, found = slice(ends[i], ends[i + 1]), slice(edges[i], edges[i + 1])
            # Each positive key's place among the distinct keys of both classes.
            place = np.cumsum(~tied[own]) + (taken[own] - (firsts[i] + 1))
            for column, usual, at_positive, first in (
                (positives[found], 0, 1, ends[i]),
                (negatives[found], 1, tied[own], firsts[i]),
            ):
                column[:] = usual
                column[place] = at_positive
                column[:1] += first
                np.cumsum(column, out=column)

        each(merge, range(len(alone)), len(positives))
        return Cuts(self, positives, negatives)

    @_cached_cuts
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

    @_cached_cuts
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


def round_between(
    sweep: SortedScores,
    flagged: float,
    passed: float,
    finite: bool = False,
    shortest: Callable[[float, float, FloatType], float] = shortest_key,
) -> float:
    """The shortest threshold that flags the key `flagged` and not the key `passed`."""
    if not finite and (math.isinf(flagged) or math.isinf(passed)):
        return float(sweep.to_score(flagged if math.isinf(flagged) else passed))
    if math.isinf(flagged) or math.isinf(passed):
        first, last = sweep.key_range
        margin = max(last / 20 - first / 20, abs(first) / 20, abs(last) / 20) or 1.0
        largest = float(np.finfo(sweep.dtype).max)
        flagged = max(first - margin, -largest) if math.isinf(flagged) else flagged
        passed = min(last + margin, largest) if math.isinf(passed) else passed
    with np.errstate(over="ignore"):
        return float(sweep.to_score(shortest(flagged, passed, sweep.dtype)))


def key_at(keys: Numbers, index: Numbers) -> Numbers:
    """`keys[index]`, with -inf before the first and inf after the last."""
    at = np.asarray(index)
    found = np.asarray(keys.take(at, mode="clip")) if len(keys) else np.empty(at.shape)
    found[at < 0], found[at >= len(keys)] = -np.inf, np.inf
    return found


def _cells(tp: Numbers, fp: Numbers, positives: Numbers, negatives: Numbers) -> Counts:
    return Counts(plain(tp), plain(fp), plain(positives - tp), plain(negatives - fp))
