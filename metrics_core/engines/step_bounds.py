"""Lower and upper bounds on a figure, over the uncounted cuts inside each step."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.engines.steps import SIZES, WEIGHT, Steps
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal

# Room for the rounding of a bound on money, well under the tolerance for ties.
_ROUNDING = 1e-14


class Limits(NamedTuple):
    """For each step, limits on a figure. Both are NaN where it is undefined throughout."""

    least: Floats
    most: Floats

    @staticmethod
    def of_sum(at_cuts: Floats, variation: Numbers) -> "Limits":
        """For a running sum, given its total variation (rises plus falls) in each step."""
        start, end = at_cuts[:-1], at_cuts[1:]
        radius = variation / 2 + _ROUNDING * (np.abs(start) + np.abs(end) + variation)
        return Limits((start + end) / 2 - radius, (start + end) / 2 + radius)


@dataclass(frozen=True, eq=False)
class StepBounds:
    """Step `i` lies between cuts `i` and `i + 1` of the sweep's candidates."""

    sweep: Sweep
    steps: Steps

    @property
    def cuts(self) -> Cuts:
        return self.sweep.candidates

    def limits(self, metric: Metric, goal: Goal) -> Limits:
        """The limits on one of the goal's planned figures."""
        if metric.unit == "money":
            assert goal.costs is not None
            variation = self.variation(
                goal, goal.costs.gain_per_catch, goal.costs.loss_per_false_alarm
            )
            return Limits.of_sum(goal.outcome(self.cuts.totals).planned.cost, variation)
        # Every metric is monotone in the catches and in the false alarms, so corners bound it.
        values = np.array([goal.outcome(corner).planned.value(metric) for corner in self._corners])
        undefined = np.isnan(values)
        # Next to a 0/0 a metric may be anything.
        unbounded = undefined.any(axis=0) & ~undefined.all(axis=0)
        return Limits(
            np.where(unbounded, -np.inf, values.min(axis=0)),
            np.where(unbounded, np.inf, values.max(axis=0)),
        )

    def variation(self, goal: Goal, per_positive: Cost, per_negative: Cost) -> Numbers:
        """An upper bound on the total variation of these costs in each step."""
        sizes = goal.outcome(self._absolute_totals).planned.totals
        return _unsigned(per_positive).over(sizes, "tp") + _unsigned(per_negative).over(sizes, "fp")

    def meets(self, goal: Goal) -> tuple[Bools, Bools]:
        """The steps in which some cut may meet every requirement, and those in which all do."""
        may, surely = np.ones((2, len(self.steps)), np.bool_)
        for requirement in goal.requirements:
            least, most = map(requirement.is_met, self.limits(requirement.metric, goal))
            may &= least | most
            surely &= least & most
        return may, surely

    def area_bounds(self) -> dict[str, tuple[float, float]]:
        """Each area is a mean over the positives, so each step moves it by its share of them."""
        sweep, unresolved = self.sweep, self.steps.unresolved
        counts = self.cuts.counts
        share = ratio(np.diff(counts.tp), sweep.positive.total)[unresolved]
        specificity = counts.specificity
        # The value that the sweep uses for a step's positives, treating its scores as tied.
        assumed = {
            "roc_auc": ("specificity", (specificity[:-1] + specificity[1:]) / 2),
            "average_precision": ("precision", counts.precision[1:]),
        }
        bounds = {}
        for area, (metric, used) in assumed.items():
            if np.isnan(value := getattr(sweep, area)):
                continue
            limits = np.clip(self.limits(METRICS[metric], Goal()), 0, 1)
            low, high = np.clip(value + (limits - used)[:, unresolved] @ share, 0, 1)
            bounds[area] = (float(low), float(high))
        return bounds

    @cached_property
    def _corners(self) -> list[Totals]:
        ends = (self.cuts[:-1], self.cuts[1:])
        corners = (Cuts(self.sweep, a.positives, b.negatives) for a in ends for b in ends)
        return [replace(corner.totals, amounts={}) for corner in corners]

    @cached_property
    def _absolute_totals(self) -> Totals:
        """Each step's own rows as if they were the flagged ones, with amounts unsigned."""
        positive, negative = np.diff(self.steps.running, axis=0).transpose(1, 2, 0)
        columns = zip(
            self.sweep.positive.running_amounts, positive[SIZES], negative[SIZES], strict=True
        )
        return Totals(
            Counts(positive[WEIGHT], negative[WEIGHT], 0, 0),
            self.sweep.positive.total,
            self.sweep.negative.total,
            {name: Counts(np.abs(tp), np.abs(fp), 0, 0) for name, tp, fp in columns},
        )


def _unsigned(cost: Cost) -> Cost:
    return Cost(abs(cost.fixed), tuple((column, abs(times)) for column, times in cost.per))
