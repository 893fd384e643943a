"""How far a figure can reach at the cuts that are hidden inside each step."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.metrics import METRICS, Metric
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.engines.steps import SIZES, WEIGHT, Steps
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal

# Room for the rounding of a bound on money, well under the tolerance for ties.
_ROUNDING = 1e-14


class Span(NamedTuple):
    """For each step, limits on a figure. Both are NaN where it is undefined throughout."""

    least: Floats
    most: Floats

    @staticmethod
    def of_sum(at_cuts: Floats, travel: Numbers) -> "Span":
        """For a running sum, given how far it travels, up and down together, in each step."""
        start, end = at_cuts[:-1], at_cuts[1:]
        room = travel / 2 + _ROUNDING * (np.abs(start) + np.abs(end) + travel)
        return Span((start + end) / 2 - room, (start + end) / 2 + room)


@dataclass(frozen=True, eq=False)
class Reach:
    """Step `i` lies between cuts `i` and `i + 1` of the sweep's candidates."""

    sweep: Sweep
    steps: Steps

    @property
    def cuts(self) -> Cuts:
        return self.sweep.candidates

    def span(self, metric: Metric, goal: Goal) -> Span:
        """The limits on one of the goal's planned figures."""
        if metric.unit == "money":
            assert goal.costs is not None
            travel = self.travel(goal, goal.costs.gain_per_catch, goal.costs.loss_per_false_alarm)
            return Span.of_sum(goal.outcome(self.cuts.totals).planned.cost, travel)
        # Every metric is monotone in the catches and in the false alarms, so corners bound it.
        values = np.array([goal.outcome(corner).planned.value(metric) for corner in self._corners])
        undefined = np.isnan(values)
        # Next to a 0/0 a metric may be anything.
        unbounded = undefined.any(axis=0) & ~undefined.all(axis=0)
        return Span(
            np.where(unbounded, -np.inf, values.min(axis=0)),
            np.where(unbounded, np.inf, values.max(axis=0)),
        )

    def travel(self, goal: Goal, per_positive: Cost, per_negative: Cost) -> Numbers:
        """The most that these costs, each taken without its sign, add up to in each step."""
        sizes = goal.outcome(self._sizes).planned.totals
        return _unsigned(per_positive).over(sizes, "tp") + _unsigned(per_negative).over(sizes, "fp")

    def meets(self, goal: Goal) -> tuple[Bools, Bools]:
        """Where a hidden cut may meet every requirement, and where all of them surely do."""
        may, surely = np.ones((2, len(self.steps)), np.bool_)
        for requirement in goal.requirements:
            least, most = map(requirement.is_met, self.span(requirement.metric, goal))
            may &= least | most
            surely &= least & most
        return may, surely

    def area_bounds(self) -> dict[str, tuple[float, float]]:
        """Each area is a mean over the positives, so each step moves it by its share of them."""
        sweep, hidden = self.sweep, self.steps.unresolved
        counts = self.cuts.counts
        share = ratio(np.diff(counts.tp), sweep.positive.total)[hidden]
        specificity = counts.specificity
        # What the sweep credits a step's positives with, taking the step as one tie.
        credited = {
            "roc_auc": ("specificity", (specificity[:-1] + specificity[1:]) / 2),
            "average_precision": ("precision", counts.precision[1:]),
        }
        bounds = {}
        for area, (metric, credit) in credited.items():
            if np.isnan(value := getattr(sweep, area)):
                continue
            limits = np.clip(self.span(METRICS[metric], Goal()), 0, 1)
            low, high = np.clip(value + (limits - credit)[:, hidden] @ share, 0, 1)
            bounds[area] = (float(low), float(high))
        return bounds

    @cached_property
    def _corners(self) -> list[Totals]:
        ends = (self.cuts[:-1], self.cuts[1:])
        corners = (Cuts(self.sweep, a.positives, b.negatives) for a in ends for b in ends)
        return [replace(corner.totals, amounts={}) for corner in corners]

    @cached_property
    def _sizes(self) -> Totals:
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
