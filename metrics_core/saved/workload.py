"""What is known of rows without their labels: the scores' distribution and the share flagged."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import Data, has_column, sweep_of, sweeps_by
from metrics_core.decisions.workload_limits import production_rows
from metrics_core.goals.goal import Goal
from metrics_core.rules.rule import Cut, Rule, rows_under

QUANTILES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
_DECILES = np.arange(1, 10) / 10


@dataclass(frozen=True, eq=False)
class Workload:
    """Every scored row, with the classes in the proportion that production has."""

    data: Data
    # What a positive and a negative each count for.
    factors: tuple[float, float] = (1.0, 1.0)

    @staticmethod
    def of(data: Data, goal: Goal) -> "Workload | None":
        """None for an alert log, which lacks the rows that were not flagged."""
        data = production_rows(data, goal)
        sweep = sweep_of(data)
        if sweep.about.alert_log:
            return None
        if goal.prevalence is None or sweep.absent_class is not None:
            return Workload(data)
        positive, negative = goal.projection(sweep.positive.total, sweep.negative.total)
        return Workload(data, (float(positive), float(negative)))

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.data)

    def mass(self, cuts: Cuts) -> Numbers:
        positive, negative = self.factors
        sweep = cuts.sweep
        return positive * sweep.positive.mass(cuts.positives) + negative * sweep.negative.mass(
            cuts.negatives
        )

    @cached_property
    def total(self) -> float:
        return float(self.mass(self.sweep.everything))

    @property
    def effective_rows(self) -> float:
        """Kish's effective sample size."""
        sides = zip(self.factors, (self.sweep.positive, self.sweep.negative), strict=True)
        return self.total**2 / float(sum(f**2 * side.squares(len(side)) for f, side in sides))

    def reaching(self, thresholds: Numbers) -> Floats:
        """The share of the rows that each threshold flags."""
        cuts = self.sweep.exact_at(thresholds).cuts_at(thresholds)
        return np.asarray(self.mass(cuts) / self.total)

    def cut_nearest(self, share: float) -> Cuts:
        """The cut that comes nearest to flagging this share, or of two the stricter."""
        cuts = self.sweep.around(self.mass, share * self.total)
        return cuts[int(np.argmin(np.abs(self.mass(cuts) - share * self.total)))]

    def quantile(self, level: float) -> float:
        """The score that has about this share of the rows below it."""
        target = (level if self.data.about.lower_is_positive else 1 - level) * self.total
        cuts = self.sweep.around(self.mass, target)
        place = min(int(np.searchsorted(self.mass(cuts), target)), len(cuts) - 1)
        return float(f"{cuts[place].scores:.6g}")

    def quantiles(self) -> dict[str, float]:
        return {f"{level:g}": self.quantile(level) for level in QUANTILES}

    def deciles(self) -> list[float]:
        """Thresholds, strictest first, that divide the rows into tenths. Ties leave fewer."""
        cuts = {int(cut.rank): cut for cut in map(self.cut_nearest, _DECILES)}
        last = self.sweep.everything.rank
        return [cuts[rank].threshold() for rank in sorted(cuts) if 0 < rank < last]

    def shares_between(self, thresholds: list[float]) -> Floats:
        """The share of the rows in each bin that thresholds, strictest first, make."""
        reached = self.reaching(np.array(thresholds, np.float64))
        return np.diff(reached, prepend=0.0, append=1.0)

    def by_cuts(self, rule: Rule) -> Floats:
        """For each of `rule.all_cuts` and each cut in it, the share of all rows that reach it."""
        if not (rule.segments and has_column(self.data, "segment")):
            return self.reaching(np.array([cut.threshold for cut in rule.cuts]))[None]
        rows = rows_under(self.data, "A threshold per segment", rule)
        verdicts, places = rule.verdicts(rows), rule.places(rows.segments)
        mass = np.where(rows.is_positive, *self.factors) * (1 if rows.mass is None else rows.mass)
        sums = [
            np.bincount(places, mass * (verdicts == cut.verdict.value), len(rule.all_cuts))
            for cut in rule.cuts
        ]
        return np.asarray(np.cumsum(sums, axis=0).T / self.total)

    def restored(self, rule: Rule, shares: Floats) -> Rule:
        """The rule whose `by_cuts` come nearest to `shares`."""
        parts: list[Workload | None] = [self]
        if rule.segments and has_column(self.data, "segment"):
            rows = rows_under(self.data, "A threshold per segment", rule)
            by = rule.grouped(rows.segments)
            sweeps = dict(sweeps_by(rows, by))
            parts = [replace(self, data=sweeps[n]) if n in sweeps else None for n in by.names]
            # A segment that is gone leaves its part of the volume to the others.
            kept = shares[[part is not None for part in parts]].sum(axis=0)
            shares = shares * np.divide(
                shares.sum(axis=0), kept, np.ones_like(kept), where=kept > 0
            )

        def moved(part: Workload | None, cuts: tuple[Cut, ...], own: Floats) -> tuple[Cut, ...]:
            if part is None:
                return cuts
            # On an engine's summary, the present cuts must be among those that can be nearest.
            part = replace(part, data=part.sweep.exact_at([cut.threshold for cut in cuts]))
            nearest = (part.cut_nearest(share * self.total / part.total) for share in own)
            return tuple(
                Cut(new.threshold(finite=True), old.verdict)
                for new, old in zip(nearest, cuts, strict=True)
            )

        *segments, fallback = map(moved, parts, rule.all_cuts, shares)
        return replace(
            rule, cuts=fallback, segments=dict(zip(rule.segments, segments, strict=True))
        )

    def saved(self, rule: Rule) -> dict[str, object]:
        """What a point keeps, for a later file to be compared with."""
        edges = self.deciles()
        return {
            "effective_rows": self.effective_rows,
            "quantiles": self.quantiles(),
            "edges": edges,
            "shares": self.shares_between(edges).tolist(),
            "flagged": self.by_cuts(rule).tolist(),
        }
