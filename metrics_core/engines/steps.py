"""What an engine returns: bins of neighbouring scores, called steps, each with exact totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.errors import InputError

# The totals of one class: rows, weight, squared weight, and then two for each cost column: its
# sum, and the sum of its absolute values, which bounds every partial sum.
ROWS, WEIGHT, SQUARES = 0, 1, 2
SUMS, SIZES = slice(3, None, 2), slice(4, None, 2)
DATA_CHANGED = (
    "The data changed while they were being counted. Open them again, or count a copy that stays "
    "still."
)


@dataclass(frozen=True, eq=False)
class Groups:
    """The result of one query. Groups come in any order, and their keys may overlap."""

    low: Floats
    high: Floats
    # By group, class (positive first) and kind of total.
    totals: Floats

    @staticmethod
    def together(parts: "Sequence[Groups]") -> "Groups":
        columns = ((part.low, part.high, part.totals) for part in parts)
        return Groups(*map(np.concatenate, zip(*columns, strict=True)))


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps from strict to loose, each with the lowest and the highest key that it holds."""

    low: Floats
    high: Floats
    # The totals before each step and after the last, by class and kind of total.
    running: Floats

    def __len__(self) -> int:
        return len(self.low)

    @staticmethod
    def of(groups: Groups) -> "Steps":
        """Groups whose keys overlap become one step, so no engine's rounding can misplace a row."""
        order = np.argsort(groups.low)
        low, high = groups.low[order], np.maximum.accumulate(groups.high[order])
        running = np.zeros((len(order) + 1, *groups.totals.shape[1:]))
        np.cumsum(groups.totals[order], axis=0, out=running[1:])
        edges = np.flatnonzero(np.r_[True, high[:-1] < low[1:], True][: len(running)])
        return Steps(low, high, running)._between(edges)

    @property
    def unresolved(self) -> Bools:
        """The steps that hold more than one score."""
        return self.low < self.high

    @property
    def rows(self) -> Floats:
        """By step and class."""
        return np.diff(self.running[:, :, ROWS], axis=0)

    @cached_property
    def rows_before(self) -> Floats:
        """The rows of both classes before each step, and after the last."""
        return np.asarray(self.running[:, :, ROWS].sum(axis=1))

    def holding(self, keys: Floats) -> Ints:
        """For each key, the step that a cut there would divide, or -1."""
        step = np.searchsorted(self.high, keys, "right")
        divides = (step < len(self)) & (np.take(self.low, step, mode="clip") <= keys)
        return np.where(divides, step, -1)

    def with_recount(self, first: Ints, last: Ints, finer: "Steps") -> "Steps":
        """These steps, with each run from `first` to `last` split as in the `finer` recount."""
        starts = np.searchsorted(finer.low, self.low[first])
        ends = np.searchsorted(finer.high, self.high[last], "right")
        found = finer.running[ends] - finer.running[starts]
        expected = self.running[last + 1] - self.running[first]
        if not (
            np.array_equal(found[:, :, ROWS], expected[:, :, ROWS])
            and np.array_equal(finer.low[starts], self.low[first])
            and np.array_equal(finer.high[ends - 1], self.high[last])
        ):
            raise InputError(DATA_CHANGED)
        offsets = np.repeat(self.running[first] - finer.running[starts], ends - starts, axis=0)
        placed = np.concatenate([self.running[:1], finer.running[1:] + offsets])
        return self.joined(Steps(finer.low, finer.high, placed))

    def joined(self, other: "Steps") -> "Steps":
        """The steps between the cuts of both, which count the same rows from the same start."""
        high, kept = np.unique(np.r_[self.high, other.high], return_index=True)
        running = np.concatenate([self.running, other.running[1:]])[np.r_[0, kept + 1]]
        # Sums from different queries round differently, which must not make a weight fall.
        for kind in (WEIGHT, SQUARES):
            running[:, :, kind] = np.maximum.accumulate(running[:, :, kind], axis=0)
        return Steps(np.union1d(self.low, other.low), high, running)

    def only_at(self, keys: Floats) -> "Steps":
        """The fewest steps that keep the cuts at these keys."""
        edges = np.unique(np.r_[0, np.searchsorted(self.high, keys, "right"), len(self)])
        return self._between(edges)

    def _between(self, edges: Ints) -> "Steps":
        return Steps(self.low[edges[:-1]], self.high[edges[1:] - 1], self.running[edges])

    def as_groups(self) -> Groups:
        return Groups(self.low, self.high, np.diff(self.running, axis=0))

    def sorted_class(
        self, side: int, is_weighted: bool, amounts: Sequence[str], unseen: float
    ) -> SortedClass:
        """One class, with all of a step's rows at its highest key, where the step is flagged."""
        present = np.flatnonzero(self.rows[:, side])
        running: Numbers = self.running[np.r_[0, present + 1], side].T.copy()
        return SortedClass(
            self.high[present],
            None if running[ROWS][-1] == len(present) else running[ROWS].astype(np.int64),
            running[WEIGHT] if is_weighted else None,
            dict(zip(amounts, running[SUMS], strict=True)),
            unseen,
            running[SQUARES] if is_weighted else None,
        )
