"""A sweep over binned scores (steps), which has its engine split a step when a result needs it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts, key_at
from metrics_core.counting.sweep import StoredRows, Sweep
from metrics_core.decisions.workload_limits import WorkloadLimits
from metrics_core.engines.counter import StepCounter
from metrics_core.engines.refinement import check_goal, steps_to_split
from metrics_core.engines.step_bounds import StepBounds
from metrics_core.engines.steps import Steps
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE
from metrics_core.language import msg
from metrics_core.provenance.about import About, Notice

APPROXIMATE = Notice(
    "approximate",
    msg(
        "There are too many distinct scores to hold in memory, so neighbouring scores "
        "were counted together. Every count and cost shown is exact, and so is the "
        "recommended threshold. ROC AUC and average precision are approximate, within "
        "the bounds given. So is anything else that depends on every score, such as "
        "the shape of a curve, calibration, or the best threshold for other costs than "
        "those given."
    ),
)
_CACHED_GOALS = 4


@dataclass
class _Cache:
    """The refined sweeps that were counted since this one was made."""

    finest: "Sweep | None" = None
    by_goal: dict[Goal, Sweep] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BoundedSweep(Sweep):
    """Its candidates are the cuts between steps, each with exact counts.

    A step that holds several scores is unresolved: only the engine can count at a threshold
    inside it. Refining gives a new sweep, because a cut is an index into one particular sweep.
    """

    steps: Steps
    counter: StepCounter
    _cache: _Cache = field(default_factory=_Cache, init=False)

    @cached_property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The limits within which the true `roc_auc` and `average_precision` lie."""
        return StepBounds(self, self.steps).area_bounds()

    def at(self, thresholds: ArrayLike) -> Counts:
        return self.exact_at(thresholds).cuts_at(thresholds).counts

    def cuts_at(self, thresholds: ArrayLike) -> Cuts:
        if (inside := self._keys_inside_steps(thresholds)).size:
            raise InputError(
                f"The threshold {float(self.to_score(inside[0]))!r} lies among scores that were "
                "counted together. Ask the engine to count there first, with exact_at."
            )
        return super().cuts_at(thresholds)

    def next_key(self, cuts: Cuts) -> Numbers:
        return key_at(self.steps.low, np.searchsorted(self.steps.high, super().next_key(cuts)))

    def exact_at(self, thresholds: ArrayLike) -> Sweep:
        if not self._keys_inside_steps(thresholds).size:
            return self
        with self.counter.lock:
            known = self._cache.finest or self
            if (
                isinstance(known, BoundedSweep)
                and (keys := known._keys_inside_steps(thresholds)).size
            ):
                known = self._with(self.counter.cut_at(known.steps, keys))
            self._cache.finest = known
            return known

    def exact_for(self, goal: Goal) -> Sweep:
        if goal.objective is None:
            return self
        goal = replace(goal.following(), current=None, currency=None)
        check_goal(goal, self.about)
        with self.counter.lock:
            known = self._cache.by_goal
            if goal not in known:
                if len(known) == _CACHED_GOALS:
                    del known[next(iter(known))]
                limited = self._limited(goal)
                # Always from this sweep's own steps, so that no figure depends on earlier goals.
                steps = self.counter.refined(
                    self.steps,
                    lambda steps: steps_to_split(StepBounds(self._with(steps), steps), limited),
                )
                known[goal] = self._with(steps)
            return known[goal]

    def _limited(self, goal: Goal) -> Goal:
        """With the limits that the alerts on unlabelled rows put on those of the labelled ones."""
        limits, require = WorkloadLimits.of(self, goal), list(goal.require)
        for operator, key in limits.edges.items() if limits else ():
            before = self.to_score(np.nextafter(key, -np.inf))
            totals = self.exact_at(before).cuts_at(before).totals
            alerts = float(goal.outcome(totals).planned.counts.flagged)
            if operator == ">=":
                # Strictly more, by more than a requirement's tolerance.
                alerts = alerts * (1 + 10 * TOLERANCE) or TOLERANCE
            require.append(f"flagged{operator}{alerts!r}")
        return replace(goal, require=require)

    def _with(self, steps: Steps) -> Sweep:
        if steps is self.steps:
            return self
        return sweep_of_steps(steps, self.counter, self.about, self.stored)

    def _keys_inside_steps(self, thresholds: ArrayLike) -> Floats:
        # The base class refuses what is not a number.
        super().cuts_at(thresholds)
        keys = np.unique(self.to_score(np.asarray(thresholds, np.float64)))
        return np.asarray(keys[self.steps.holding(keys) >= 0])


def sweep_of_steps(
    steps: Steps, counter: StepCounter, about: About, stored: StoredRows | None
) -> Sweep:
    """An ordinary sweep where every step is one score, and otherwise a bounded one."""
    engine, unseen = counter.engine, about.unseen
    positive, negative = (
        steps.sorted_class(side, about.weight is not None, engine.amounts, unseen[side])
        for side in (0, 1)
    )
    others = tuple(notice for notice in about.warnings if notice != APPROXIMATE)
    dtype = engine.dtype if counter.selection.fitted is None else np.float64
    if not steps.unresolved.any():
        return Sweep(positive, negative, replace(about, warnings=others), dtype, stored=stored)
    about = replace(about, warnings=(*others, APPROXIMATE))
    return BoundedSweep(
        positive, negative, about, dtype, stored=stored, steps=steps, counter=counter
    )
