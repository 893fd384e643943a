"""Which queries to run, so that each brings back a bounded number of steps."""

from collections.abc import Callable
from threading import RLock

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints
from metrics_core.engines.engine import (
    EACH_KEY,
    FEWEST_BUCKETS,
    Engine,
    KeyRange,
    Selection,
    either_side_of_zero,
)
from metrics_core.engines.steps import ROWS, Steps
from metrics_core.errors import InputError

# More comparisons than this in one query slow every engine's planner down.
_MOST_RUNS = 32
_MOST_THRESHOLDS = 2500
# Refining stops here, well within the memory of a laptop.
_MOST_STEPS = 5_000_000


class StepCounter:
    """Makes and divides the steps of one set of rows."""

    def __init__(self, engine: Engine, selection: Selection, max_steps: int, lock: RLock) -> None:
        self.engine, self.selection, self.max_steps, self.lock = engine, selection, max_steps, lock
        # The cuts at thresholds that were asked for, which every sweep of these rows shares.
        self._asked: Steps | None = None

    def first_steps(self) -> Steps:
        """Every distinct score if they are few, and otherwise steps that each hold few rows."""
        with self.lock:
            steps = Steps.of(self.engine.first_count(self.selection, self.max_steps))
        # Under a tenth of its class, so that the warning about tied scores stays right.
        most = np.ceil(steps.running[-1, :, ROWS] * min(0.1, 1000 / self.max_steps))
        return self.refined(steps, lambda steps: np.asarray((steps.rows > most).any(axis=1)))

    def refined(self, steps: Steps, wanted: Callable[[Steps], Bools]) -> Steps:
        """Divide steps until none that is `wanted` holds more than one score."""
        while (chosen := np.flatnonzero(wanted(steps) & steps.unresolved)).size:
            if len(steps) > _MOST_STEPS + self.max_steps:
                raise InputError(
                    "Millions of thresholds are about equally good for this goal, too many to "
                    "compare. Round the scores to fewer digits, or set the threshold by hand."
                )
            steps = self._divided(steps, chosen)
        return steps

    def cut_at(self, steps: Steps, keys: Floats) -> Steps:
        """The steps with a cut at each of these distinct keys. None is counted twice."""
        with self.lock:
            steps = steps if self._asked is None else steps.joined(self._asked)
            waiting = keys
            while (waiting := waiting[steps.holding(waiting) >= 0]).size:
                batch = waiting[:_MOST_THRESHOLDS]
                chosen = np.unique(steps.holding(batch))
                lows = np.sort(np.r_[steps.low[chosen], np.nextafter(batch, np.inf)])
                highs = np.sort(np.r_[batch, steps.high[chosen]])
                ranges = [KeyRange(*ends) for ends in np.c_[lows, highs].tolist()]
                steps = steps.with_recount(chosen, chosen, self._count(ranges))
            asked = steps.only_at(keys)
            self._asked = asked if self._asked is None else self._asked.joined(asked)
            return steps

    def _divided(self, steps: Steps, chosen: Ints) -> Steps:
        if len(chosen) > _MOST_RUNS:
            finer = self._recounted(steps, *_runs(steps, chosen))
            if len(finer) > len(steps):
                return finer
        # Recounting one step alone always splits it. Recounting a run of steps may not.
        return self._recounted(steps, chosen[:_MOST_RUNS], chosen[:_MOST_RUNS])

    def _recounted(self, steps: Steps, first: Ints, last: Ints) -> Steps:
        rows = steps.rows_before[last + 1] - steps.rows_before[first]
        ranges = []
        for run, buckets in enumerate(_allot_buckets(rows, self.max_steps).tolist()):
            low, high = float(steps.low[first[run]]), float(steps.high[last[run]])
            if rows[run] <= buckets:
                ranges.append(KeyRange(low, high, EACH_KEY))
            else:
                ranges += either_side_of_zero(low, high, buckets)
        return steps.with_recount(first, last, self._count(ranges))

    def _count(self, ranges: list[KeyRange]) -> Steps:
        with self.lock:
            return Steps.of(self.engine.count(self.selection, ranges))


def _runs(steps: Steps, chosen: Ints) -> tuple[Ints, Ints]:
    """The first and last steps of a few runs that cover the chosen steps and few other rows."""
    gaps = steps.rows_before[chosen[1:]] - steps.rows_before[chosen[:-1] + 1]
    widest = np.argsort(-gaps, kind="stable")[: _MOST_RUNS - 1]
    breaks = np.sort(widest[gaps[widest] > 0])
    return chosen[np.r_[0, breaks + 1]], chosen[np.r_[breaks, -1]]


def _allot_buckets(rows: Floats, budget: int) -> Ints:
    """For each run: a small one gets a bucket per row, and the others share the rest evenly."""
    shares, left = np.zeros(len(rows), np.int64), budget
    for done, run in enumerate(np.argsort(rows)):
        shares[run] = max(min(rows[run], left // (len(rows) - done)), FEWEST_BUCKETS)
        left -= shares[run]
    return shares
