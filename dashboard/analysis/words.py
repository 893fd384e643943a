"""The answer in sentences, in the user's own names."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from metrics_core import Goal, Rule
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.decisions import Baseline, Measured, RowSet
from metrics_core.goals import Cost, Requirement
from metrics_core.options import Settings
from metrics_core.provenance import About

_YES = {"1", "1.0", "+1", "true", "t", "yes", "y", "positive", "pos", "是"}
_PLAIN_LABEL = re.compile(
    r"(^|[\W_])(y|labels?|targets?|class|actuals?|truth|true|outcome|obs|column)([\W_\d]|$)|标签"
)


@dataclass(frozen=True)
class Steps:
    """What the two steps of a band are called."""

    act: str
    review: str
    acted: str
    reviewed: str


REVIEW = Steps("Act", "Review", "Acted on", "Reviewed")
WARN = Steps("Block", "Warn", "Blocked", "Warned")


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

    @staticmethod
    def of(about: About, goal: Goal, settings: Settings) -> "Words":
        volume = goal.production
        return Words(
            show.clipped(score_name(about)),
            show.clipped(settings.cases_noun or "cases"),
            show.clipped(settings.positives_noun or _positives(about)),
            show.clipped(goal.currency, 12) if goal.currency else None,
            f" a {volume.period}" if volume and volume.period else "",
            goal.is_projected,
            about.alert_log,
            goal.has_band,
            WARN if settings.warn_and_block else REVIEW,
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
    def baseline_name(self) -> str:
        if self.is_alert_log and self.baseline is Baseline.EVERYTHING:
            return "flagging every logged case"
        return self.baseline.value

    @property
    def total_label(self) -> str:
        return "Profit" if self.is_profit else "Cost"

    @property
    def gain_label(self) -> str:
        return "Extra profit" if self.is_profit else "Saving"

    def total(self, cost: Numbers) -> Numbers:
        """A cost with the sign that it has under `total_label`."""
        return 0.0 - cost if self.is_profit else cost

    def money_range(self, name: str, ends: Iterable[float]) -> str:
        """For an interval of `cost` or of a saving, or nothing where there is none."""
        ends = sorted(self.total(end) if name == "cost" else end for end in ends)
        return "" if any(map(math.isnan, ends)) else " to ".join(map(self.money, ends))

    def money(self, value: float) -> str:
        return show.money(value, self.currency)

    def rule(self, rule: Rule) -> str:
        return "".join(self.rule_steps(rule))

    def rule_steps(self, rule: Rule) -> tuple[str, str]:
        return rule.describe_steps(self.score, self.steps.act, self.steps.review.lower())

    def effect(self, tp: float, fp: float, positives: float) -> str:
        """`catches 25 of 30 fraud cases and raises 79 false alarms. About 1 alert in 4 is real.`"""
        total = f", {show.plural(tp + fp, 'alert')}{self.per_period} in all"
        in_all = total if self.is_projected and tp + fp else ""
        does = f"catches {self.catches(tp, positives)} and raises {self.raises(fp)}"
        return f"{does}{in_all}. {_how_real(tp, fp)}".strip()

    @property
    def band_template(self) -> str:
        """What a band does. Each slot is a figure, so that the slider can refill it."""
        if self.steps is WARN:
            return (
                "blocks {acted} ({false_alarms} wrongly) and warns {reviews} "
                "({reviewed_others} wrongly), which reaches {catches}."
            )
        return (
            "catches {catches} and raises {raises}. It acts on {acted} directly and sends "
            "{reviews} to review."
        )

    def band_effect(
        self, tp: float, fp: float, positives: float, real: float, others: float
    ) -> str:
        """`real` and `others` are the positives and the negatives between the two thresholds."""
        return self.band_template.format(
            catches=self.catches(tp, positives),
            raises=self.raises(fp),
            false_alarms=show.count(fp),
            acted=show.count(tp - real + fp),
            reviews=show.count(real + others),
            reviewed_others=show.count(others),
        )

    def catches(self, tp: float, positives: float) -> str:
        of_all = "" if math.isnan(positives) else f" of {show.count(positives)}"
        about = "about " if self.is_projected else ""
        return f"{about}{show.count(tp)}{of_all} {self.positives}{self.per_period}"

    def raises(self, fp: float) -> str:
        return f"{'about ' if self.is_projected and fp else ''}{show.plural(fp, 'false alarm')}"

    def money_templates(self, goal: Goal) -> tuple[str, str]:
        """For a gain and for a loss. Each slot names a sum, so that a report can refill it."""
        per, baseline = self.per_period, self.baseline_name
        if goal.costs is None:
            return "", ""
        if goal.costs.acting:
            opening = f"Spends {{spent}}{per} and prevents {{loss_prevented}} of loss:"
            if self.baseline is Baseline.NOTHING:
                return (
                    f"{opening} a net saving of {{change}}.",
                    f"{opening} a net loss of {{change}}.",
                )
            return (
                f"{opening} that saves {{change}} against {baseline}.",
                f"{opening} that costs {{change}} more than {baseline}.",
            )
        totals = f" ({self.total_label.lower()} {{cost}}, not {{baseline}})" * (
            not self.is_alert_log
        )
        if self.is_profit:
            return (
                f"Earns {{change}}{per} more than {baseline}{totals}.",
                f"Earns {{change}}{per} less than {baseline}{totals}.",
            )
        return (
            f"Saves {{change}}{per} against {baseline}{totals}.",
            f"Costs {{change}}{per} more than {baseline}{totals}.",
        )

    def limit(self, requirement: Requirement) -> str:
        """For the middle of a sentence: `at most 200 alerts a day`."""
        metric = requirement.metric
        if metric.unit == "share":
            return f"{requirement.phrase} ({metric.label.lower()})"
        return requirement.phrase + self.per_period * (metric.unit != "number")

    def costs(self, cost: Cost) -> str:
        """`costs 15`, or for a negative cost `earns 15`."""
        parts = [cost.fixed, *(times for _, times in cost.per)]
        return (
            f"earns {self.cost(cost * -1)}"
            if max(parts) <= 0 > min(parts)
            else f"costs {self.cost(cost)}"
        )

    def cost(self, cost: Cost) -> str:
        """`80% of its amount plus 15`."""
        parts = []
        for column, times in cost.per:
            factor = f"{times * 100:g}% of " if 0 < times < 1 else f"{times:g} × "
            parts.append(f"{'' if times == 1 else factor}its {show.clipped(column)}")
        before, after = show.currency_affixes(self.currency)
        fixed = f"{'-' if cost.fixed < 0 else ''}{before}{abs(cost.fixed):,.10g}{after}"
        return " plus ".join([*parts, fixed] if cost.fixed or not parts else parts)


def score_name(about: About) -> str:
    """What the threshold is compared with, which after a conversion is not the column itself."""
    if about.conversion is None or not about.conversion.changes_score:
        return about.score
    return about.conversion.name or f"P({about.positive})"


def _positives(about: About) -> str:
    if about.positive.lower() not in _YES:
        is_word = any(letter.isalpha() for letter in about.positive)
        return f"{about.positive} cases" if is_word else f"class {about.positive} cases"
    name = re.sub(r"^(is|has|was)[_ ]|^是否", "", about.label, flags=re.IGNORECASE)
    if not name or _PLAIN_LABEL.search(name.lower()):
        return "positives"
    return f"{name.replace('_', ' ')} cases"


def _how_real(tp: float, fp: float) -> str:
    if not tp + fp > 0:
        return ""
    if not fp or not tp:
        return "Every alert is real." if tp else "No alert is real."
    precision = tp / (tp + fp)
    if precision > 0.95:
        return "Nearly every alert is real."
    if precision < 0.27:
        return f"About 1 alert in {round(1 / precision):,} is real."
    return f"About {min(9, round(precision * 10))} alerts in 10 are real."
