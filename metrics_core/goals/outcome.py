"""A rule's totals and costs, as measured and as projected to production."""

from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import plain
from metrics_core.counting.counts import Counts, ScoredCounts
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS, find_metric
from metrics_core.counting.totals import Totals
from metrics_core.goals.costs import Costs


@dataclass(frozen=True)
class Figures:
    """Counts and money on one scale, for one rule or as arrays for many."""

    totals: Totals
    costs: Costs | None = None

    @property
    def counts(self) -> Counts:
        return self.totals.counts

    @property
    def reviews(self) -> Numbers:
        return 0 if self.totals.reviewed is None else self.totals.reviewed.flagged

    @property
    def acted(self) -> Numbers:
        """The rows that are acted on with no review."""
        reviewed = self.totals.reviewed
        if isinstance(reviewed, ScoredCounts):
            # Over rows that may lack a label, every review counts as flagged.
            return self.counts.flagged - reviewed.flagged
        return self.counts.flagged - (0 if reviewed is None else reviewed.tp)

    @property
    def workload(self) -> Numbers:
        """The rows that are acted on or reviewed."""
        return self.acted + self.reviews

    @property
    def cost(self) -> Numbers:
        if self.costs is None:
            return self._shaped(np.nan)
        outcomes = METRICS["cost"].compute(self.costs.money(self.totals))
        return self._shaped(outcomes + self.costs.review * self.reviews)

    @property
    def saving(self) -> Numbers:
        """Against flagging nothing. It needs only the flagged rows, so an alert log has it too."""
        if self.costs is None:
            return self._shaped(np.nan)
        gained = self.costs.gain_per_catch.over(self.totals, "tp")
        lost = self.costs.loss_per_false_alarm.over(self.totals, "fp")
        return self._shaped(gained - lost - self.costs.review * self.reviews)

    @property
    def prevented(self) -> Numbers:
        """The loss that acting prevents, where the costs were given as acting and loss."""
        if self.costs is None or self.costs.acting is None:
            return self._shaped(np.nan)
        acting = self.costs.acting
        return self._shaped(acting.effectiveness * acting.loss.over(self.totals, "tp"))

    @property
    def spent(self) -> Numbers:
        """On acting and on reviews, where the costs were given as acting and loss."""
        if self.costs is None or self.costs.acting is None:
            return self._shaped(np.nan)
        action, totals = self.costs.acting.action, self.totals
        acted = action.over(totals, "tp") + action.over(totals, "fp")
        return self._shaped(acted + self.costs.review * self.reviews)

    def value(self, metric: Metric | str) -> Numbers:
        metric = find_metric(metric) if isinstance(metric, str) else metric
        return self.cost if metric.unit == "money" else plain(metric.compute(self.counts))

    def _shaped(self, money: Numbers) -> Numbers:
        shape = np.shape(self.counts.tp)
        return plain(money if np.shape(money) == shape else np.full(shape, money))


@dataclass(frozen=True)
class Outcome:
    measured: Figures
    # At the production prevalence and volume, where the goal gives either.
    projected: Figures | None = None

    def __getitem__(self, index: Numbers) -> "Outcome":
        def part(figures: Figures) -> Figures:
            return Figures(figures.totals[index], figures.costs)

        return Outcome(part(self.measured), self.projected and part(self.projected))

    @property
    def planned(self) -> Figures:
        """The figures that the objective and the requirements use."""
        return self.projected or self.measured
