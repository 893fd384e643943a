"""The nouns and units of an analysis, in the user's own names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from dashboard.analysis.names import check_class, positives_name, score_name
from metrics_core import Goal, Rule
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.counting import find_metric
from metrics_core.decisions import Baseline, Measured, RowSet
from metrics_core.goals import Requirement
from metrics_core.language import Vocabulary, joined, msg, vocabulary
from metrics_core.options import Settings
from metrics_core.provenance import About


@dataclass(frozen=True)
class Steps:
    """What the two steps of a band are called."""

    act: str
    review: str
    acted: str
    reviewed: str


_PLAIN = vocabulary(None)
REVIEW = Steps(msg("Act"), msg("Review"), msg("Acted on"), msg("Reviewed"))
WARN = Steps(msg("Block"), msg("Warn"), msg("Blocked"), msg("Warned"))


@dataclass(frozen=True)
class Words:
    score: str
    cases: str
    positives: str
    currency: str | None
    # " a day", or nothing.
    per_period: str
    is_projected: bool
    is_alert_log: bool
    has_band: bool
    steps: Steps
    baseline: Baseline = Baseline.NOTHING
    # Whether gains can outweigh the costs, so that the total is told as a profit.
    is_profit: bool = False
    field: Vocabulary = _PLAIN
    # The requirements on a share or a ratio, whose figures no count shows.
    required: tuple[Requirement, ...] = ()
    has_labels: bool = True
    # Whether some scored rows have no label, and so are in no figure.
    is_partly_labelled: bool = False

    @staticmethod
    def of(about: About, goal: Goal, settings: Settings) -> "Words":
        volume, field = goal.production, vocabulary(settings.wording)
        check_class(about, field)
        return Words(
            show.clipped(score_name(about)),
            show.clipped(
                settings.cases_noun or (msg(field.cases) if field.cases else msg("cases"))
            ),
            show.clipped(
                settings.positives_noun
                or msg(field.positives)
                or positives_name(about, settings.cases_noun)
            ),
            show.clipped(goal.shown_currency, 12) if goal.shown_currency else None,
            show.per(volume.period if volume else None),
            goal.is_projected,
            about.alert_log,
            goal.has_band,
            WARN if settings.warn_and_block else REVIEW,
            field=field,
            has_labels=about.has_labels,
            is_partly_labelled=bool(about.excluded.unlabelled) and not about.alert_log,
            required=tuple(r for r in goal.requirements if r.metric.unit in ("share", "number")),
        )

    def against(self, headline: Measured, chosen_on: RowSet) -> "Words":
        """The words for money, which depend on the baseline and on whether it can be a profit."""
        costs, least = chosen_on.goal.costs, 0.0
        if costs is not None and not self.is_alert_log:
            cells = (costs.tp, costs.fp, costs.fn, costs.tn)
            if any(cost.fixed < 0 or cost.per for cost in cells):
                along = chosen_on.goal.outcome(chosen_on.sweep.outline.totals).planned.cost
                least = min(along.min(), headline.outcome.planned.cost)
        return replace(self, baseline=chosen_on.baseline, is_profit=bool(least < 0))

    @property
    def has_all_cells(self) -> bool:
        return self.has_labels and not self.is_alert_log

    @property
    def leading(self) -> tuple[str, ...]:
        """The wording's own metrics, where the data can give them."""
        return tuple(self.field.metrics) * self.has_all_cells

    @property
    def tiles(self) -> tuple[str, ...]:
        """The metrics to show wherever figures are: the wording's, and those that are required."""
        return tuple(dict.fromkeys([*self.leading, *(r.metric.name for r in self.required)]))

    def metric_label(self, name: str) -> str:
        return find_metric(name).label

    def figures(self, name: str, values: Iterable[float]) -> list[str]:
        """With more digits where the usual ones would cross the limit of a requirement."""
        metric = find_metric(name)
        limits = [r for r in self.required if r.metric.name == name]
        texts = [(value, show.in_unit(metric, value)) for value in values]
        for limit in limits:
            texts = [(value, _with_enough_digits(limit, value, text)) for value, text in texts]
        return [text for _, text in texts]

    @property
    def baseline_name(self) -> str:
        if self.is_alert_log and self.baseline is Baseline.EVERYTHING:
            return msg("flagging every logged case")
        return self.baseline.value

    @property
    def total_label(self) -> str:
        return msg("Profit") if self.is_profit else msg("Cost")

    @property
    def gain_label(self) -> str:
        return msg("Extra profit") if self.is_profit else msg("Saving")

    def total(self, cost: Numbers) -> Numbers:
        """A cost with the sign that it has under `total_label`."""
        return 0.0 - cost if self.is_profit else cost

    def money_range(self, name: str, ends: Iterable[float]) -> str:
        """For an interval of `cost` or of a saving, or nothing where there is none."""
        ends = sorted(self.total(end) if name == "cost" else end for end in ends)
        return "" if any(map(math.isnan, ends)) else joined(map(self.money, ends), " to ")

    def money(self, value: float) -> str:
        return show.money(value, self.currency)

    def rule(self, rule: Rule) -> str:
        return joined(self.rule_steps(rule), "")

    def rule_steps(self, rule: Rule) -> tuple[str, str]:
        if rule.amounts and -math.inf < (gain := rule.only_threshold or 0) < 0:
            loss = show.price(-gain, self.currency)
            return msg("Flag unless flagging is expected to lose over {loss}", loss=loss), ""
        return rule.describe_steps(self.score, self.steps.act, self.steps.review.lower())


def _with_enough_digits(requirement: Requirement, value: float, text: str) -> str:
    if not math.isfinite(value):
        return text
    scale, sign = (100, "%") if requirement.metric.unit == "share" else (1, "")
    is_met, places = requirement.is_met(value), len(text.removesuffix("%").partition(".")[2])
    while places < 12 and is_met != requirement.is_met(
        float(text.strip("%").replace(",", "")) / scale
    ):
        places += 1
        text = f"{value * scale:,.{places}f}{sign}"
    return text
