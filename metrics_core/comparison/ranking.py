"""Which slices of the rows fare worst, and whether that is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics_core.arrays import Bools, Ints, Numbers
from metrics_core.comparison.estimates import (
    COST_PER_ROW,
    Estimate,
    ShareInterval,
    Slices,
    bonferroni,
    clopper_pearson,
)
from metrics_core.comparison.phrases import noun, versus
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import CONFIDENCE, wilson
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE
from metrics_core.language import joined, msg, nmsg
from metrics_core.text.sentences import UNITS

# The share of positives has no part in these.
_RATES = ("recall", "fpr", "specificity", "fnr", "balanced_accuracy", "youden")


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
    if metric.counts_alerts:
        # More positives rightly raise more alerts.
        return METRICS["fpr"]
    if metric.ratio_of:
        # It is infinite in a slice with an empty cell.
        return METRICS["youden"]
    # A count would rank the slices by their size.
    return METRICS[metric.as_share] if metric.as_share else metric


@dataclass(frozen=True, eq=False)
class Ranking:
    """A slice with more positives costs more however well it is served. So each is set against
    what its own cases would give at the recall and FPR of the rest (indirect standardisation).
    """

    slices: Slices
    metric: Metric
    # The slices that are large enough, and where the metric is defined.
    judged: Bools
    # It has no recall or FPR, so its slices are compared as they stand.
    is_alert_log: bool

    @cached_property
    def expected(self) -> Numbers:
        """Each slice's figure, were it served like the rest."""
        if self.is_alert_log:
            return self.slices.rest.value(self.metric)
        return self.slices.rest.on_cases_of(self.slices, self.metric, CONFIDENCE, wilson).value

    def _shortfall(self, confidence: float, share: ShareInterval) -> Estimate:
        metric, slices, both = self.metric, self.slices, (self.slices, self.slices.rest)
        pairs = []
        if not self.is_alert_log:
            pairs.append([part.on_cases_of(slices, metric, confidence, share) for part in both])
        if metric is not COST_PER_ROW:
            # A slice whose precision, say, is above the rest's is not served worse on precision.
            pairs.append([part.estimate(metric, confidence, share) for part in both])
        gaps = [rest.less(own) if metric.best == "high" else own.less(rest) for own, rest in pairs]
        return Estimate(*np.min(gaps, axis=0))

    @cached_property
    def is_worse(self) -> Bools:
        """Than the rest together. Among slices that are alike, 1 data set in 20 at most has one."""
        tests = int(np.count_nonzero(self.judged))
        if tests < 2:
            return np.zeros_like(self.judged)
        least = self._shortfall(bonferroni(tests), clopper_pearson).low
        return np.asarray(self.judged & (least > TOLERANCE * np.abs(self.expected)))

    @cached_property
    def order(self) -> Ints:
        """Worst first by the least that each may fall short, so a slice leads only on evidence."""
        value, least, _ = self._shortfall(CONFIDENCE, wilson)
        order = np.lexsort((-value, -least, ~self.is_worse))
        return np.concatenate([order[self.judged[order]], np.flatnonzero(~self.judged)])

    def verdict(self, names: Sequence[str], period: str | None) -> str:
        kind, metric, judged = period or "segment", self.metric, np.count_nonzero(self.judged)
        unit, units = UNITS[kind]
        if len(names) == 1:
            return msg("There is only one {unit}, so there is nothing to compare.", unit=unit)
        if judged < 2:
            return msg(
                "Too few {units} have enough cases of both classes to be compared.", units=units
            )
        if not self.is_worse.any():
            aside = (
                msg(", of the {judged:,} with enough cases,", judged=judged)
                if judged < len(names)
                else ""
            )
            mix = (
                ""
                if metric.name in _RATES or self.is_alert_log
                else msg(", given its mix of cases")
            )
            return msg(
                "No {unit}{aside} is served clearly worse than the rest on {noun}{mix}.",
                unit=unit,
                aside=aside,
                noun=noun(metric),
                mix=mix,
            )

        first = int(self.order[0])
        name = names[first]
        subject = {"segment": f'"{name}"', "week": msg("The week of {name}", name=name)}.get(
            kind, name
        )
        own, expected = self.slices.value(metric)[first], self.expected[first]
        # A figure per case is no total, so it takes no period.
        goal = Goal(currency=self.slices.goal.shown_currency)
        is_plain = metric.name in _RATES or self.is_alert_log
        both = versus(own, expected, metric, goal)
        figures = (
            msg("{both} for the rest", both=both)
            if is_plain
            else msg("{both} if it were served like the rest", both=both)
        )
        others = int(np.count_nonzero(self.is_worse)) - 1
        also = nmsg(
            "{n:,} more is clearly worse than the rest too.",
            "{n:,} more are clearly worse than the rest too.",
            others,
        )
        return joined(
            [
                msg(
                    "{subject} is served worst, by more than chance: {figures}.",
                    subject=subject,
                    figures=figures,
                ),
                also * bool(others),
            ]
        )
