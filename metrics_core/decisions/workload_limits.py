"""Limits on alerts where some rows lack a label or a cost, since those raise alerts too."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.choosing.band import review_load
from metrics_core.choosing.search import best_cut
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.data.scored import every_scored, uncounted_rows
from metrics_core.decisions.limits import (
    caps_as_shares,
    is_typed_count,
    rescaled,
    review_phrase,
    tightened,
)
from metrics_core.errors import GoalNotMet
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.language import msg
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import Cut, Rule
from metrics_core.text import formatting as show

# Up to this share of missing labels are stray blanks, which a downsampled file has too.
_STRAY = 0.05
# They find the share of a limit that can be used to within 0.4% of the limit.
_BISECTIONS = 8


def production_rows(data: Data, goal: Goal) -> Data:
    """Every scored row. Of a sample with far more positives than production, the labelled ones."""
    every: Callable[[], Data]
    if isinstance(data, Predictions) and (others := uncounted_rows(data, by_value=goal.by_value)):
        lacking, every = sum(map(len, others)) / len(data), partial(every_scored, data, others)
    elif isinstance(data, Sweep) and data.stored is not None:
        whole = (not goal.by_value and data.stored.with_unpriced()) or data
        assert whole.stored is not None
        lacking = (whole.stored.unlabelled + whole.rows - data.rows) / data.rows
        every = whole.stored.every_scored
    else:
        return data
    true, found = goal.true_prevalence, sweep_of(data).nothing.counts.prevalence
    # A sample is drawn by label, so a file that lacks many is more likely production that drifted.
    times = 2 if lacking <= _STRAY else 5
    is_sample = true is not None and times * true < found < 1 and lacking < 1
    return data if is_sample or not lacking else every()


def with_file_caps(data: Data, goal: Goal, *, of_labelled: bool = False) -> Goal:
    """A cap such as 200 alerts is for every scored row, so the labelled rows get it as a share.

    With `of_labelled`, the goal has been scaled to the labelled rows already.
    """
    if goal.volume is not None or not any(
        map(is_typed_count, (*goal.requirements, goal.review_limit))
    ):
        return goal
    if (limits := WorkloadLimits.of(data, goal)) is None:
        return goal
    sweep = sweep_of(data if of_labelled else limits.rows)
    # Rounding up to so many places adds less than one row.
    places = 13 if sweep.is_weighted or of_labelled else len(str(sweep.rows))
    return caps_as_shares(goal, size_of(sweep), places)


@dataclass(frozen=True, eq=False)
class WorkloadLimits:
    """Every scored row, and a goal's limits on alerts and reviews for them."""

    rows: Data
    goal: Goal
    # The same goal, with its counts scaled from the labelled rows to all of them.
    scaled: Goal

    @staticmethod
    def of(data: Data, goal: Goal) -> "WorkloadLimits | None":
        """None where the labelled rows are the whole workload, or the goal does not limit it."""
        is_limited = goal.review_limit or any(r.metric.counts_alerts for r in goal.requirements)
        if not is_limited or data.about.alert_log:
            return None
        if (rows := production_rows(data, goal)) is data:
            return None
        sizes = (size_of(sweep_of(each)) for each in (data, rows))
        return WorkloadLimits(rows, goal, rescaled(goal, *sizes))

    @cached_property
    def _by_operator(self) -> dict[str, Goal]:
        """For the caps and for the floors, a goal whose best cut is the last that meets them."""
        limits = [r for r in self.scaled.requirements if r.metric.counts_alerts]
        return {
            operator: Goal(
                require=own,
                minimize="flagged" if operator == ">=" else None,
                volume=self.goal.volume,
            )
            for operator in ("<=", ">=")
            if (own := [str(limit) for limit in limits if limit.operator == operator])
        }

    @cached_property
    def _sweep(self) -> Sweep:
        """An engine's summary has then been counted in full where the limits begin to bind."""
        sweep = sweep_of(self.rows)
        for goal in self._by_operator.values():
            sweep = sweep.exact_for(goal)
        return sweep

    @property
    def edges(self) -> dict[str, float]:
        """Under "<=" the first key that the caps leave out, and under ">=" the last one that the
        floors need. A limit that no cut can meet is not here."""
        found = {}
        for operator, goal in self._by_operator.items():
            with suppress(GoalNotMet):
                cut = best_cut(self._sweep, goal).cut
                found[operator] = self._sweep.next_key(cut) if operator == "<=" else cut.last_key
        return {operator: float(key) for operator, key in found.items() if np.isfinite(key)}

    def _figures(self, rule: Rule) -> Figures:
        return Goal(volume=self.goal.volume).outcome(rule.totals(self.rows)).planned

    def allows(self, cuts: Cuts) -> Numbers:
        """Where cuts of the labelled rows, each at its loosest score, meet the limits on alerts."""
        totals = self._sweep.cuts_at_keys(cuts.last_key).totals
        figures = Goal(volume=self.goal.volume).outcome(totals).planned
        limits = [r for r in self.scaled.requirements if r.metric.counts_alerts]
        return np.all([r.is_met(figures.value(r.metric)) for r in limits], axis=0)

    def threshold(self, cut: Cuts, *, finite: bool = False) -> float:
        """For an allowed cut. Its usual threshold may take in unlabelled rows beyond its score."""
        if self.unmet(Rule.on(self.rows.about, usual := cut.threshold(finite=finite))):
            return self._sweep.exact_at(cut.scores).cuts_at(cut.scores).threshold(finite=finite)
        return usual

    def searched(self, search: Callable[[Goal], Rule]) -> Rule:
        """For a rule of several cuts, whose search sees only the labelled rows.

        It is given the largest share of the limits with which its rule keeps them on all rows.
        """
        best, low, high = search(self.goal), 0.0, 1.0
        for _ in range(_BISECTIONS if self.unmet(best) else 0):
            share = (low + high) / 2
            with suppress(GoalNotMet):
                if self.unmet(rule := search(tightened(self.goal, share))):
                    high = share
                    continue
                best = rule
            low = share
        return best

    def unmet(self, rule: Rule) -> tuple[str, ...]:
        figures, unmet = self._figures(rule), []
        for asked, limit in zip(self.goal.requirements, self.scaled.requirements, strict=True):
            # A band's alerts are unknown without labels, because a review clears the negatives.
            value = figures.value(limit.metric) if limit.metric.counts_alerts else np.nan
            if not (np.isnan(value) or limit.is_met(value)):
                unmet.append(asked.phrase)
        review, scaled = self.goal.review_limit, self.scaled.review_limit
        if review and scaled and not scaled.is_met(review_load(self.scaled, figures)):
            unmet.append(review_phrase(review))
        return tuple(unmet)

    def notice(self, rule: Rule) -> Notice:
        sweep, loosest = sweep_of(self.rows), rule.cuts[-1].threshold
        plain = rule if rule.segments else replace(rule, cuts=(Cut(loosest),))
        counts = plain.totals(self.rows).counts
        message = msg(
            "Of all {rows:,} scored rows, the rule flags {alerts} ({share}). Limits must hold on "
            "those and on the rows with a label and every value, which give the other figures.",
            rows=sweep.rows,
            alerts=show.count(counts.flagged),
            share=show.share(counts.flag_rate),
        )
        return Notice("load_with_unlabelled", message)
