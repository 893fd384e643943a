"""A saved rule on new rows: what holds, what changed, and what other thresholds would do."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.data.rows_or_sweep import Data, scored_as, size_of
from metrics_core.decisions.deciding import propose
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.without_labels import needs_labels
from metrics_core.decisions.workload_limits import with_file_caps
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import Requirement
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import Rule
from metrics_core.saved.changes import (
    Change,
    Shift,
    labelled_changes,
    saved_workload,
    score_shift,
    workload_changes,
)
from metrics_core.saved.coverage import Coverage
from metrics_core.saved.loading import SavedPoint
from metrics_core.saved.workload import Workload


class Result(NamedTuple):
    """One requirement, or the review capacity, on the new rows."""

    requirement: Requirement
    phrase: str
    value: float
    # "unproven" fails whatever its figure, because that leaves out unscored positives.
    state: Literal["holds", "fails", "unproven", "unchecked"]
    is_on_reviews: bool = False


class Move(NamedTuple):
    """Another rule for the new rows. It is only named: the saved rule stays."""

    rule: Rule
    # The share of all scored rows that it would act on or review.
    flag_rate: float
    # How many more positives it would catch, and how much less it would cost. NaN if unknown.
    catches: float
    gain: float


@dataclass(frozen=True, eq=False, repr=False)
class Checked(Decision):
    """`data` and `outcome` are the labelled rows', where any row has a label."""

    point: SavedPoint = field(kw_only=True)
    # The whole goal, and the outcome for every scored row, whether labelled or not.
    asked: Goal = field(kw_only=True)
    scored: Decision = field(kw_only=True)
    coverage: Coverage = field(kw_only=True)
    results: tuple[Result, ...] = field(default=(), kw_only=True)

    @cached_property
    def unmet(self) -> tuple[str, ...]:
        return self._phrases("fails", "unproven")

    @property
    def unchecked(self) -> tuple[str, ...]:
        """The requirements that need labels which the rows lack. They neither hold nor fail."""
        return self._phrases("unchecked")

    @property
    def unscored_positives(self) -> int:
        """Those that the rule cannot decide, for want of a score or of an amount that it weighs."""
        account = self.about.account
        return account.unscored_positives + account.positives_lacking(self.rule.amounts)

    def _workload_warnings(self) -> list[Notice]:
        """None, because `scored` and `results` already count every scored row."""
        return []

    def _phrases(self, *states: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(r.phrase for r in self.results if r.state in states))

    @cached_property
    def workload(self) -> Workload | None:
        return Workload.of(self.scored.data, self.asked)

    @property
    def flag_rate(self) -> float:
        """The share of all scored rows that the rule acts on or reviews. NaN in an alert log."""
        return self._flag_rate(self.rule)

    def as_saved(self, metric: Metric) -> float:
        """The saved figure, with a count or a cost scaled to as many rows as there are now."""
        is_alerts = metric.name == "flagged" and not self.asked.has_band
        if is_alerts and self.workload and (workload := saved_workload(self.point)):
            # The saved count is of labelled rows only, while the saved share is of all.
            volume = self.asked.production
            size = volume.count if volume else size_of(self.scored.sweep)
            return float(workload[0].sum(axis=0)[-1] * size)
        saved, rows = self.point.reported, self.point.reported_data
        value = (saved.projected or saved).metrics.get(metric.name)
        if value is None or not metric.is_total or self.asked.volume:
            return np.nan if value is None else value
        now = self.scored if metric.counts_alerts else self
        return value * size_of(now.sweep) / (rows.total_weight or rows.rows)

    def _flag_rate(self, rule: Rule) -> float:
        if (workload := self.workload) is None:
            return np.nan
        return float(workload.by_cuts(rule).sum(axis=0)[-1])

    @cached_property
    def changes(self) -> dict[str, Change]:
        """The shares that are tested against the saved ones, as far as both files give them."""
        names = ["recall"]
        if not self.asked.has_band:
            # In a sample, precision follows the mix of classes that was drawn.
            names.append("precision" if self.asked.prevalence is None else "fpr")
        names = [name for name in names if self.coverage.can_measure(METRICS[name])]
        if self.coverage.is_fair and self.asked.prevalence is None:
            names.append("prevalence")
        found = labelled_changes(self.point, self.data, self.counts, names)
        return found | (workload_changes(self.point, self.workload) if self.workload else {})

    @cached_property
    def shift(self) -> Shift | None:
        """None where the point has no distribution, or the new rows are an alert log."""
        return score_shift(self.point, self.workload) if self.workload else None

    @property
    def has_changed(self) -> bool:
        """Whether anything has moved by more than chance, and enough to matter."""
        return any(each and each.is_real for each in (*self.changes.values(), self.shift))

    @cached_property
    def restoring(self) -> Move | None:
        """The rule that flags the saved share again, at each cut and in each segment."""
        if self.workload is None or (saved := saved_workload(self.point)) is None:
            return None
        shares, now = saved[0], self.workload.by_cuts(self.rule)
        if len(shares) != len(now):
            # Only the total was saved, so the segments keep their present parts of it.
            parts = now if now.any() else np.ones_like(now)
            shares = shares * parts / parts.sum(axis=0)
        return self._move(self.workload.restored(self.rule, shares))

    @cached_property
    def best(self) -> Move | None:
        """What the saved goal would choose on these rows, where they allow a choice."""
        data: Data = self.scored.data
        goal = self.scored.goal
        if needs_labels(self.asked.following()):
            data, goal = self.data if self.data.stored else scored_as(self.data, None), self.goal
            if not self.coverage.is_fair:
                return None
            goal = with_file_caps(data, goal, of_labelled=True)
        try:
            found = propose(data, goal, fitted=self.rule.conversion)
        except InputError:
            return None
        return self._move(found.recommended) if found.recommended and not found.unmet else None

    def _move(self, rule: Rule) -> Move:
        share = self._flag_rate(rule)
        if not self.coverage.is_fair:
            return Move(rule, share, np.nan, np.nan)
        there = self.goal.outcome(rule.totals(self.data))
        new, old = there.planned, self.outcome.planned
        return Move(
            rule, share, float(new.counts.tp - old.counts.tp), float(new.saving - old.saving)
        )

    def __repr__(self) -> str:
        parts = {"unmet": self.unmet, "unchecked": self.unchecked, "has_changed": self.has_changed}
        return f"{super().__repr__()}. " + ", ".join(f"{k}={v}" for k, v in parts.items())
