"""Which slices of the rows fare worst, and whether that is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.comparison.estimates import COST_PER_ROW, Slices, exact_share, for_many
from metrics_core.comparison.phrases import amount, noun
from metrics_core.counting.metrics import METRICS, Metric
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE


def ranking_metric(goal: Goal, alert_log: bool) -> Metric:
    """What the goal cares most about, in a form that slices of any size can be compared on."""
    if alert_log:
        return METRICS["precision"]
    # A capacity is a limit on the whole, and says nothing about how well a slice is served.
    asked = [r.metric for r in goal.requirements if not r.metric.counts_alerts]
    if goal.objective is not None and (goal.maximize or goal.minimize or not asked):
        metric = goal.objective.metric
    elif goal.costs is not None:
        return COST_PER_ROW
    else:
        metric = asked[0] if asked else METRICS["balanced_accuracy"]
    if metric.unit == "money":
        return COST_PER_ROW
    # A count would rank the slices by their size.
    return METRICS[metric.as_share] if metric.as_share else metric


@dataclass(frozen=True, eq=False)
class Ranking:
    slices: Slices
    metric: Metric
    # The slices that are large enough, and where the metric is defined.
    judged: Bools

    @cached_property
    def is_worse(self) -> Bools:
        """Than the rest together. Among slices that are alike, 1 data set in 20 at most has one."""
        looks = int(np.count_nonzero(self.judged))
        if looks < 2 or self.slices.is_weighted:
            return np.zeros_like(self.judged)
        own, rest = (
            part.estimate(self.metric, for_many(looks), exact_share)
            for part in (self.slices, self.slices.rest)
        )
        shortfall = rest.less(own) if self.metric.best == "high" else own.less(rest)
        return np.asarray(self.judged & (shortfall.low > TOLERANCE * np.abs(own.value)))

    @cached_property
    def order(self) -> Ints:
        """Worst first by the favourable end of each interval, so a slice leads only on evidence."""
        value, low, high = self.slices.estimate(self.metric)
        favourable, turn = (high, 1) if self.metric.best == "high" else (low, -1)
        favourable = value if self.slices.is_weighted else favourable
        order = np.lexsort((turn * value, turn * favourable, ~self.is_worse))
        return np.concatenate([order[self.judged[order]], np.flatnonzero(~self.judged)])

    def verdict(self, names: Sequence[str], period: str | None) -> str:
        kind, metric, judged = period or "segment", self.metric, np.count_nonzero(self.judged)
        if len(names) == 1:
            return f"There is only one {kind}, so there is nothing to compare."
        if judged < 2:
            return f"Too few {kind}s have enough cases of both classes to be compared."
        if not self.slices.is_weighted and not self.is_worse.any():
            aside = f", of the {judged:,} with enough cases," if judged < len(names) else ""
            return f"No {kind}{aside} does clearly worse than the rest on {noun(metric)}."

        first = int(self.order[0])
        name = names[first]
        subject = {"segment": f'"{name}"', "week": f"The week of {name}"}.get(kind, name)
        own, rest = (
            amount(part.value(metric)[first], metric, part.goal)
            for part in (self.slices, self.slices.rest)
        )
        figures = f"{noun(metric)} {own}, against {rest} for the rest"
        if self.slices.is_weighted:
            return f"{subject} looks worst ({figures}), but with weights that may be chance."
        others = np.count_nonzero(self.is_worse) - 1
        also = f"; {others:,} more {'do' if others > 1 else 'does'} clearly worse too"
        if metric is COST_PER_ROW:
            # More positives cost more even where the model serves them well.
            return f"{subject} costs the most for its size: {figures}{also if others else ''}."
        return f"{subject} does worst, by more than chance: {figures}{also if others else ''}."
