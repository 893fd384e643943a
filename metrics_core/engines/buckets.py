"""Blocks of rows in memory, counted into buckets of keys that all the blocks share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.sorted_class import SortedClass, sort_class
from metrics_core.data.predictions import Predictions
from metrics_core.engines.engine import EACH_KEY, FINEST, KeyRange
from metrics_core.engines.steps import Groups, Steps

_SKIPPED, _WHOLE, _BY_KEY = range(3)
# A float's sign, exponent and first six bits of its mantissa.
_PREFIX_BITS = 18


class Counted(NamedTuple):
    """One class of one block: its groups in rising order, and each one's bucket."""

    buckets: Ints
    low: Floats
    high: Floats
    # By kind of total and group.
    totals: Floats


@dataclass(frozen=True, eq=False)
class Buckets:
    """Cell `i` holds the keys from `edges[i - 1]` to just below `edges[i]`."""

    edges: Floats
    kinds: Ints

    @staticmethod
    def of(ranges: Sequence[KeyRange]) -> "Buckets":
        edges, kinds = [], [np.array([_SKIPPED])]
        for each, later in zip(ranges, [*(r.low for r in ranges[1:]), np.inf], strict=True):
            inner = np.append(each.low, _inner_edges(each))
            with np.errstate(over="ignore"):
                edges += [inner, np.array([min(np.nextafter(each.high, np.inf), later)])]
            kind = _BY_KEY if each.buckets == EACH_KEY else _WHOLE
            kinds += [np.full(len(inner), kind), np.array([_SKIPPED])]
        return Buckets(np.concatenate(edges), np.concatenate(kinds))

    @staticmethod
    def by_key() -> "Buckets":
        return Buckets(np.zeros(0), np.array([_BY_KEY]))

    @staticmethod
    def around(sample: Floats, ranges: Sequence[KeyRange]) -> "Buckets":
        """For all keys: an edge at each of a sample of them, and the edges of these ranges."""
        edges = np.unique(np.concatenate([sample, *map(_inner_edges, ranges)]))
        return Buckets(edges, np.full(len(edges) + 1, _WHOLE))

    def may_hold(self, scores: Floats, lower_is_positive: bool) -> Bools:
        """A quick test by the first bits of each score, which passes a few more than are wanted."""
        prefixes = scores.astype(np.float64, copy=False).view(np.uint64) >> (64 - _PREFIX_BITS)
        # Negating a float changes its first bit only.
        wanted = self._nearby if lower_is_positive else self._nearby[::-1]
        return np.asarray(wanted.ravel().take(prefixes.view(np.int64)))

    @cached_property
    def _prefixes(self) -> Bools:
        """By a key's sign and other first bits: whether it can be in a wanted bucket."""
        shift = 64 - _PREFIX_BITS
        wanted = np.flatnonzero(np.diff(self.kinds != _SKIPPED, prepend=False, append=False))
        ends = np.r_[-np.inf, self.edges, np.inf][wanted].reshape(-1, 2)
        found = np.zeros((2, 1 << (_PREFIX_BITS - 1)), np.bool_)
        for sign, own in enumerate((ends, -ends[:, ::-1])):
            sizes = np.abs(own[own[:, 1] >= 0].clip(0))
            for first, last in (sizes.view(np.int64) >> shift).tolist():
                found[sign, first : last + 1] = True
        return found

    def covers(self, other: "Buckets") -> bool:
        """Whether `may_hold` passes every score that the other wants."""
        return not np.any(other._prefixes & ~self._nearby)

    @cached_property
    def _nearby(self) -> Bools:
        """With a margin of about 1%, where the next and finer count usually looks."""
        wanted = np.pad(self._prefixes, ((0, 0), (1, 1)))
        return np.asarray(wanted[:, :-2] | wanted[:, 1:-1] | wanted[:, 2:])

    @property
    def skips(self) -> bool:
        return bool(self.kinds[0] == _SKIPPED)

    def count(self, rows: Predictions) -> list[Counted]:
        """For the positives and for the negatives."""
        signed = {
            f"{kind}{place}": values
            for place, amount in enumerate(rows.amounts.values())
            for kind, values in (("sum", amount), ("size", np.abs(amount)))
        }
        return [
            self._count(
                sort_class(
                    rows.scores,
                    member,
                    lower_is_positive=rows.about.lower_is_positive,
                    weights=rows.weights,
                    amounts=signed,
                )
            )
            for member in (rows.is_positive, ~rows.is_positive)
        ]

    def _count(self, side: SortedClass) -> Counted:
        keys = side.keys
        buckets: Numbers
        if len(keys) > len(self.edges) and not self._has_single_keys:
            at = np.r_[0, np.searchsorted(keys, self.edges), len(keys)]
            buckets = np.flatnonzero(at[1:] != at[:-1])
            starts = at[buckets]
        else:
            buckets = np.searchsorted(self.edges, keys, "right")
            is_first = (np.diff(buckets, prepend=-1) > 0) | (self.kinds[buckets] == _BY_KEY)
            starts = np.flatnonzero(is_first)
            buckets = buckets[starts]
        at = np.append(starts, len(keys))
        sums = (running[at] for running in side.running_amounts.values())
        running = [side.rows(at), side.mass(at), side.squares(at), *sums]
        totals = np.empty((len(running), len(starts)))
        for into, own in zip(totals, running, strict=True):
            np.subtract(own[1:], own[:-1], out=into)
        return Counted(buckets, keys[starts], keys[at[1:] - 1], totals)

    @cached_property
    def _has_single_keys(self) -> bool:
        return bool(np.any(self.kinds == _BY_KEY))

    def merged(self, blocks: Iterable[list[Counted]], kinds: int, most: int) -> Groups | None:
        """The groups of all the blocks, or None once more than `most` are single keys."""
        size = len(self.kinds)
        low, high, totals = (
            np.full(size, np.inf),
            np.full(size, -np.inf),
            np.zeros((2, kinds, size)),
        )
        singles, waiting = [Groups(np.zeros(0), np.zeros(0), np.zeros((0, 2, kinds)))], 0
        for block in blocks:
            for side, (buckets, lows, highs, sums) in enumerate(block):
                np.minimum.at(low, buckets, lows)
                np.maximum.at(high, buckets, highs)
                for into, values in zip(totals[side], sums, strict=True):
                    np.add.at(into, buckets, values)
                if not self._has_single_keys:
                    continue
                if len(own := np.flatnonzero(self.kinds[buckets] == _BY_KEY)) > most:
                    return None
                by_class = np.zeros((len(own), 2, kinds))
                by_class[:, side] = sums.T[own]
                singles.append(Groups(lows[own], highs[own], by_class))
                waiting += len(own)
            if waiting > 2 * most:
                singles, waiting = [Steps.of(Groups.together(singles)).as_groups()], 0
                if len(singles[0].low) > most:
                    return None
        if len(np.unique(np.concatenate([each.low for each in singles]))) > most:
            return None
        kept = np.flatnonzero((self.kinds == _WHOLE) & (low <= high))
        whole = Groups(low[kept], high[kept], totals[:, :, kept].transpose(2, 0, 1))
        return Groups.together([whole, *singles])


def _inner_edges(keys: KeyRange) -> Floats:
    """Most are evenly spaced. The rest separate scores that are dense at an end of the range."""
    low, high, buckets = keys
    if buckets <= 1:
        return np.zeros(0)
    even, near = np.linspace(0, 1, buckets - buckets // 4), np.geomspace(FINEST, 0.5, buckets // 8)
    width = high - low
    edges = np.unique(np.r_[low + width * even[:-1], low + width * near, high - width * near, high])
    return np.asarray(edges[(edges > low) & (edges <= high)])
