"""The answer in sentences, in the user's own names."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from dashboard.analysis.names import check_class, positives_name, score_name
from metrics_core import Goal, Rule
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.counting import find_metric
from metrics_core.decisions import Baseline, Measured, RowSet
from metrics_core.goals import Cost, Requirement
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


_BAND_SLOTS = ("catches", "raises", "false_alarms", "acted", "reviews", "reviewed_others")
_PLAIN = vocabulary(None)
REVIEW = Steps(msg("Act"), msg("Review"), msg("Acted on"), msg("Reviewed"))
WARN = Steps(msg("Block"), msg("Warn"), msg("Blocked"), msg("Warned"))


@dataclass(frozen=True)
class Words:
    """The nouns and units of one analysis."""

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

    @staticmethod
    def of(about: About, goal: Goal, settings: Settings) -> "Words":
        volume, field = goal.production, vocabulary(settings.wording)
        check_class(about, field)
        return Words(
            show.clipped(score_name(about)),
            show.clipped(
                settings.cases_noun or (msg(field.cases) if field.cases else msg("cases"))
            ),
            show.clipped(settings.positives_noun or msg(field.positives) or positives_name(about)),
            show.clipped(goal.currency, 12) if goal.currency else None,
            show.per(volume.period if volume else None),
            goal.is_projected,
            about.alert_log,
            goal.has_band,
            WARN if settings.warn_and_block else REVIEW,
            field=field,
            has_labels=about.has_labels,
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
            texts = [(value, _on_its_side(limit, value, text)) for value, text in texts]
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
        return rule.describe_steps(self.score, self.steps.act, self.steps.review.lower())

    def workload(self, alerts: float, share: str) -> str:
        """What a rule does, where there are no labels."""
        raised = show.plural(alerts, "alert")
        return msg(
            "raises {alerts}{per}, which is {share} of all {cases}.",
            alerts=msg("about {count}", count=raised) if self.is_projected and alerts else raised,
            per=self.per_period,
            share=share,
            cases=self.cases,
        )

    def effect(self, tp: float, fp: float, positives: float, figures: Mapping[str, str]) -> str:
        """`catches 25 of 30 fraud cases and raises 79 false alarms. About 1 alert in 4 is real.`

        `figures` has the text of each of the `tiles`.
        """
        parts = {"catches": self.catches(tp, positives), "raises": self.raises(fp)}
        if self.leading:
            said = msg(self.field.effect, cases=self.cases, **parts, **figures)
        elif self.is_projected and tp + fp:
            said = msg(
                "catches {catches} and raises {raises}, {alerts}{per} in all.",
                alerts=show.plural(tp + fp, "alert"),
                per=self.per_period,
                **parts,
            )
        else:
            said = msg("catches {catches} and raises {raises}.", **parts)
        how_real = "" if self.leading else _how_real(tp, fp)
        return joined(
            [said, how_real, self.reached(figures, self.field.effect * bool(self.leading))]
        )

    def reached(self, figures: Mapping[str, str], stated: str) -> str:
        """The required figures that the `stated` template does not already give."""
        return joined(
            msg("{label}: {figure}.", label=self.metric_label(name), figure=figures[name])
            for name in dict.fromkeys(r.metric.name for r in self.required)
            if f"{{{name}}}" not in stated
        )

    @property
    def band_template(self) -> str:
        """What a band does. Each slot is a figure, so that the slider can refill it."""
        return self._band({name: f"{{{name}}}" for name in (*_BAND_SLOTS, *self.tiles)})

    def _band(self, texts: Mapping[str, str]) -> str:
        if self.steps is WARN:
            does = msg(
                "blocks {acted} ({false_alarms} wrongly) and warns {reviews} ({reviewed_others} "
                "wrongly), which reaches {catches}.",
                **texts,
            )
            return joined([does, self.reached(texts, "")])
        does = msg("catches {catches} and raises {raises}.", **texts)
        stated = self.field.effect if self.leading else ""
        does = msg(stated, cases=self.cases, **texts) if stated else does
        split = msg("It acts on {acted} directly and sends {reviews} to review.", **texts)
        return joined([does, split, self.reached(texts, stated)])

    def band_effect(
        self,
        tp: float,
        fp: float,
        positives: float,
        real: float,
        others: float,
        figures: Mapping[str, str],
    ) -> str:
        """`real` and `others` are the positives and the negatives between the two thresholds."""
        counts = map(show.count, (fp, tp - real + fp, real + others, others))
        texts = self.catches(tp, positives), self.raises(fp), *counts
        return self._band({**dict(zip(_BAND_SLOTS, texts, strict=True)), **figures})

    def catches(self, tp: float, positives: float) -> str:
        parts = {
            "caught": self._about(show.count(tp)),
            "positives": self.positives,
            "per": self.per_period,
        }
        if math.isnan(positives):
            return msg("{caught} {positives}{per}", **parts)
        return msg("{caught} of {all} {positives}{per}", all=show.count(positives), **parts)

    def raises(self, fp: float) -> str:
        alarms = show.plural(fp, "false alarm")
        return self._about(alarms) if fp else alarms

    def _about(self, count: str) -> str:
        return msg("about {count}", count=count) if self.is_projected else count

    def money_templates(self, goal: Goal) -> tuple[str, str]:
        """For a gain and for a loss. Each slot names a sum, so that a report can refill it."""
        if goal.costs is None:
            return "", ""
        if goal.costs.acting and self.baseline is Baseline.NOTHING:
            gain = msg(
                "Spends {spent}{per} and prevents {loss_prevented} of loss: a net saving of "
                "{change}."
            )
            loss = msg(
                "Spends {spent}{per} and prevents {loss_prevented} of loss: a net loss of {change}."
            )
        elif goal.costs.acting:
            gain = msg(
                "Spends {spent}{per} and prevents {loss_prevented} of loss: that saves {change} "
                "against {other}."
            )
            loss = msg(
                "Spends {spent}{per} and prevents {loss_prevented} of loss: that costs {change} "
                "more than {other}."
            )
        elif self.is_profit:
            gain = msg("Earns {change}{per} more than {other} (profit {cost}, not {baseline}).")
            loss = msg("Earns {change}{per} less than {other} (profit {cost}, not {baseline}).")
        elif self.is_alert_log:
            gain = msg("Saves {change}{per} against {other}.")
            loss = msg("Costs {change}{per} more than {other}.")
        else:
            gain = msg("Saves {change}{per} against {other} (cost {cost}, not {baseline}).")
            loss = msg("Costs {change}{per} more than {other} (cost {cost}, not {baseline}).")
        known = {"per": self.per_period, "other": self.baseline_name}
        return gain.format(**known), loss.format(**known)

    def limit(self, requirement: Requirement) -> str:
        """For the middle of a sentence: `at most 200 alerts a day`."""
        metric, phrase = requirement.metric, requirement.phrase
        if metric.unit == "share" and not self.field.metrics:
            return show.without_repeat(
                msg("{limit} ({label})", limit=phrase, label=metric.label.lower())
            )
        per = self.per_period * (metric.unit in ("count", "money"))
        return msg("{limit}{per}", limit=phrase, per=per)

    def costs(self, cost: Cost) -> str:
        """`costs 15`, or for a negative cost `earns 15`."""
        parts = [cost.fixed, *(times for _, times in cost.per)]
        return (
            msg("earns {cost}", cost=self.cost(cost * -1))
            if max(parts) <= 0 > min(parts)
            else msg("costs {cost}", cost=self.cost(cost))
        )

    def cost(self, cost: Cost) -> str:
        """`80% of its amount plus 15`."""
        parts: list[str] = []
        for column, times in cost.per:
            name = show.clipped(column)
            if times == 1:
                parts.append(msg("its {column}", column=name))
            elif 0 < times < 1:
                parts.append(msg("{percent:g}% of its {column}", percent=times * 100, column=name))
            else:
                parts.append(msg("{times:g} × its {column}", times=times, column=name))
        before, after = show.currency_affixes(self.currency)
        fixed = f"{'-' if cost.fixed < 0 else ''}{before}{abs(cost.fixed):,.10g}{after}"
        return joined([*parts, fixed] if cost.fixed or not parts else parts, " plus ")


def _how_real(tp: float, fp: float) -> str:
    if not tp + fp > 0:
        return ""
    if not fp or not tp:
        return msg("Every alert is real.") if tp else msg("No alert is real.")
    precision = tp / (tp + fp)
    if precision > 0.95:
        return msg("Nearly every alert is real.")
    if precision < 0.27:
        return msg("About 1 alert in {alerts:,} is real.", alerts=round(1 / precision))
    return msg("About {real} alerts in 10 are real.", real=min(9, round(precision * 10)))


def _on_its_side(requirement: Requirement, value: float, text: str) -> str:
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
