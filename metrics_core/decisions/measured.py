"""Figures, together with the rule, the rows and the baseline that they are for."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from metrics_core.arrays import Numbers
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.decisions.limits import unmet_requirements
from metrics_core.decisions.today import has_today, today_rule, today_totals
from metrics_core.decisions.warnings import one_class_warning
from metrics_core.decisions.workload_limits import WorkloadLimits
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Outcome
from metrics_core.language import msg
from metrics_core.rules.rule import Rule


class Part(Enum):
    """Which of the rows. Each value is their name in a sentence."""

    ALL = msg("all {rows:,} rows")
    CHOOSING = msg("the {rows:,} rows used for choosing")
    HELD_OUT = msg("the {rows:,} held-out rows")


class Baseline(Enum):
    """What a saving is against. Each value is its name in a sentence."""

    TODAY = msg("today's rule")
    NOTHING = msg("flagging nothing")
    EVERYTHING = msg("flagging everything")

    @staticmethod
    def of(data: Data, goal: Goal) -> "Baseline":
        """Today's rule if there is one, and otherwise the cheaper of the two that need no model."""
        if has_today(data, goal):
            return Baseline.TODAY
        everything = goal.outcome(sweep_of(data).everything.totals).planned
        return Baseline.EVERYTHING if everything.saving > 0 else Baseline.NOTHING


@dataclass(frozen=True, eq=False)
class RowSet:
    """Rows to measure rules on."""

    data: Data
    # With its limits on counts and money scaled to these rows.
    goal: Goal
    part: Part
    baseline: Baseline

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.data)

    @property
    def name(self) -> str:
        if self.part is Part.ALL and self.sweep.about.excluded.unlabelled:
            return msg("the {rows:,} labelled rows", rows=self.sweep.rows)
        return self.part.value.format(rows=self.sweep.rows)

    @property
    def source(self) -> str:
        how = msg("Projected from {rows}") if self.goal.is_projected else msg("Measured on {rows}")
        source = how.format(rows=self.name)
        return (
            msg("{source}, with their weights", source=source) if self.sweep.is_weighted else source
        )

    @property
    def baseline_rule(self) -> Rule | None:
        """None where each row holds today's decision."""
        if self.baseline is Baseline.TODAY:
            return today_rule(self.data, self.goal)
        sweep = self.sweep
        cut = sweep.nothing if self.baseline is Baseline.NOTHING else sweep.everything
        return Rule.on(sweep.about, cut.threshold())

    @cached_property
    def baseline_totals(self) -> Totals:
        rule = self.baseline_rule
        return today_totals(self.data, self.goal) if rule is None else rule.totals(self.data)

    @cached_property
    def workload_limits(self) -> WorkloadLimits | None:
        return WorkloadLimits.of(self.data, self.goal)

    def unmet(self, rule: Rule | None, outcome: Outcome) -> tuple[str, ...]:
        """The requirements that a rule with this outcome breaks, unlabelled rows included."""
        limits = self.workload_limits
        on_all_rows = limits.unmet(rule) if limits and rule else ()
        return tuple(dict.fromkeys([*unmet_requirements(self.goal, outcome), *on_all_rows]))

    def measure(self, rule: Rule) -> "Measured":
        return self.of_totals(rule, rule.totals(self.data))

    def measure_baseline(self) -> "Measured":
        measured = self.of_totals(self.baseline_rule, self.baseline_totals)
        return replace(measured, is_today=self.baseline is Baseline.TODAY)

    def along(self, rule: Rule, thresholds: Numbers) -> "Measured":
        """Arrays, for the rule moved to each threshold."""
        return self.of_totals(rule, rule.totals_along(self.sweep, thresholds))

    def of_totals(self, rule: Rule | None, totals: Totals) -> "Measured":
        """For totals that cover all of these rows."""
        goal = self.goal
        return Measured(rule, self, goal.outcome(totals), goal.outcome(self.baseline_totals))


@dataclass(frozen=True, eq=False)
class Measured:
    """What a rule does on some rows. Whatever shows a figure takes one of these."""

    # None for a column of today's decisions, and for a whole curve.
    rule: Rule | None
    rows: RowSet
    outcome: Outcome
    # None for a part of the rows, such as a segment.
    baseline: Outcome | None = None
    is_today: bool = False

    def under(self, goal: Goal) -> "Measured":
        """The same counts at another goal's costs."""
        baseline = self.baseline and goal.outcome(self.baseline.measured.totals)
        return replace(self, outcome=goal.outcome(self.outcome.measured.totals), baseline=baseline)

    @property
    def gain(self) -> Numbers:
        """How much less it costs than the baseline, on the planned scale."""
        assert self.baseline is not None
        return self.outcome.planned.saving - self.baseline.planned.saving

    @property
    def unmet(self) -> tuple[str, ...]:
        """The requirements that one rule breaks on these rows. Rows of one class can test none."""
        if one_class_warning(self.rows.sweep):
            return ()
        # A guarantee sets a limit of `today` beyond what today's rule was measured to reach.
        exempt = {r.phrase for r in self.rows.goal.requirements if r.is_today and self.is_today}
        return tuple(r for r in self.rows.unmet(self.rule, self.outcome) if r not in exempt)
