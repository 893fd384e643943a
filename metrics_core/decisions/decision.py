"""A goal applied to data: the one value that every page and export presents."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.choosing.band import best_band, review_load
from metrics_core.choosing.search import best_cut
from metrics_core.counting.counts import Counts
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals, after_review
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, split_holdout, sweep_of
from metrics_core.decisions.warnings import data_warnings
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Outcome
from metrics_core.provenance.about import About, Notice
from metrics_core.rules.rule import Rule


@runtime_checkable
class Refinable(Protocol):
    """A summary from an engine, which can count in more detail where a goal needs it."""

    def exact_for(self, goal: Goal) -> Sweep: ...


NO_GOAL = """A threshold is a business choice, so it needs a goal. Give one of:
  the costs of mistakes   --cost-fp 1 --cost-fn 100
  the costs of acting     --action-cost 50 --loss 800 --effectiveness 30%
  a requirement           --require 'recall>=0.9' or --capacity 200
  a metric                --maximize f1
  a threshold             --threshold 0.43"""


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    """A rule, and what it does on the rows that chose it and on any held-out ones."""

    data: Data
    goal: Goal
    rule: Rule
    # What the goal alone would choose. It differs from `rule` when that was set by hand.
    recommended: Rule | None = None
    holdout_data: Data | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.data)

    @property
    def about(self) -> About:
        return self.data.about

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    def counts(self) -> Counts:
        return self.outcome.measured.counts

    @property
    def cost(self) -> float:
        return float(self.outcome.measured.cost)

    @property
    def is_set_by_hand(self) -> bool:
        return self.goal.threshold is not None

    @cached_property
    def outcome(self) -> Outcome:
        return self.goal.outcome(self.rule.totals(self.data))

    @cached_property
    def holdout(self) -> Outcome | None:
        if self.holdout_data is None:
            return None
        return self.holdout_goal.outcome(self.rule.totals(self.holdout_data))

    @property
    def holdout_goal(self) -> Goal:
        """The goal with its limits on counts and money scaled to the held-out rows."""
        assert self.holdout_data is not None
        return rescaled(self.goal, size_of(self.sweep), size_of(sweep_of(self.holdout_data)))

    def current_on(self, data: Data) -> Outcome | None:
        """What today's rule does."""
        if self.goal.current_threshold is not None:
            return self.goal.outcome(Rule.on(self.about, self.goal.current_threshold).totals(data))
        if isinstance(data, Predictions) and data.current is not None:
            return self.goal.outcome(data.totals(data.current))
        if self.goal.current is not None:
            raise InputError(f'The data do not hold today\'s decisions, "{self.goal.current}".')
        return None

    @cached_property
    def current(self) -> Outcome | None:
        return self.current_on(self.data)

    @cached_property
    def unmet(self) -> tuple[str, ...]:
        """The requirements that the rule breaks, which one set by hand may."""
        return unmet_requirements(self.goal, self.outcome)

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        found = [*data_warnings(self.sweep), *self.notices]
        if self.unmet:
            message = (
                f"This threshold does not meet the requirement of {' or of '.join(self.unmet)}."
            )
            found.append(Notice("requirement_not_met", message))
        if self.holdout and (unmet := unmet_requirements(self.holdout_goal, self.holdout)):
            message = (
                "On the held-out rows this threshold breaks the requirement of "
                f"{' and of '.join(unmet)}."
            )
            found.append(Notice("holdout_requirement_not_met", message))
        return tuple(found)

    def __repr__(self) -> str:
        c = self.counts
        cost = f", cost {self.cost:,.6g}" if self.goal.costs else ""
        return (
            f"Decision: {self.rule.describe()}. Caught {c.tp:,.10g}, missed {c.fn:,.10g}, "
            f"false alarms {c.fp:,.10g}; precision {c.precision:.4g}, recall {c.recall:.4g}{cost}"
        )


def choose(data: Data, goal: Goal, *, holdout: Data | None = None) -> Decision:
    """The best rule for a goal, or the one that it sets by hand.

    Held-out rows, passed here or marked in the predictions, never take part in the choice.
    """
    if goal.objective is None and goal.threshold is None:
        raise InputError(NO_GOAL)
    data, holdout = split_holdout(data, holdout)
    check_fit(sweep_of(data), goal)
    recommended = None
    notices: tuple[Notice, ...] = ()
    if goal.objective is not None:
        if isinstance(data, Refinable):
            data = data.exact_for(goal)
        try:
            recommended, notices = _recommend(sweep_of(data), goal.following())
        except GoalNotMet as unmet:
            if goal.threshold is None:
                raise
            notices = (Notice("goal_not_met", str(unmet)),)
    chosen = recommended or Rule.on(data.about, 0)
    return by_hand(Decision(data, goal, chosen, recommended, holdout, notices), goal)


def by_hand(decision: Decision, goal: Goal) -> Decision:
    """The decision at the thresholds that `goal` sets, if it sets any. Nothing is chosen again."""
    if goal.threshold is None:
        return decision
    review = goal.review_threshold
    if review is None and goal.has_band:
        raise InputError("A review band set by hand needs both thresholds: review and act.")
    rule = Rule.on(decision.about, goal.threshold, review)
    notices = tuple(notice for notice in decision.notices if notice.code != "tie")
    return replace(decision, goal=goal, rule=rule, notices=notices)


def _recommend(sweep: Sweep, goal: Goal) -> tuple[Rule, tuple[Notice, ...]]:
    # An alert log says nothing about scores beyond its own, so its rule stays within them.
    finite = sweep.about.alert_log
    if goal.confidence is not None:
        # Imported here because it loads SciPy.
        from metrics_core.choosing.guarantees import guarantee_notices, guaranteed_threshold

        guaranteed = guaranteed_threshold(sweep, goal)
        return Rule.on(sweep.about, guaranteed), guarantee_notices(sweep, goal, guaranteed)
    if goal.has_band:
        band = best_band(sweep, goal)
        thresholds = (cut.threshold(finite=finite) for cut in (band.act, band.review))
        return Rule.on(sweep.about, *thresholds), ()
    best = best_cut(sweep, goal)
    threshold = best.cut.threshold(finite=finite)
    if finite and best.cut.rank == sweep.everything.rank:
        threshold = float(best.cut.scores)
    tie = Notice("tie", "Several thresholds tie for best. This is the one that flags fewest.")
    return Rule.on(sweep.about, threshold), (tie,) if best.tied else ()


def check_fit(sweep: Sweep, goal: Goal) -> None:
    """Refuse a goal that these data cannot speak to."""
    if goal.is_projected and sweep.about.alert_log:
        raise InputError(
            "A prevalence or a volume needs the cases that were not flagged, and an alert log "
            "does not hold them."
        )
    if goal.prevalence is not None and not (sweep.positive_rows and sweep.negative_rows):
        raise InputError("A true prevalence needs data with both classes.")


def totals_at(sweep: Sweep, thresholds: Numbers, review: float | None = None) -> Totals:
    """At one threshold or at many. With `review`, each is where a band starts to act."""
    sweep = sweep.exact_at(thresholds if review is None else np.append(thresholds, review))
    acted = sweep.cuts_at(thresholds).totals
    if review is None:
        return acted
    return after_review(sweep.cuts_at(review_thresholds(sweep, thresholds, review)).totals, acted)


def review_thresholds(sweep: Sweep, thresholds: Numbers, review: float) -> Numbers:
    """The acting threshold pushes the review threshold along when it passes it."""
    return (np.maximum if sweep.about.lower_is_positive else np.minimum)(thresholds, review)


def rescaled(goal: Goal, size: float, new_size: float) -> Goal:
    """The goal for data of another size. With a volume, its limits are per period and stay."""
    if goal.volume is not None or size == new_size:
        return goal
    factor, review = new_size / size, goal.review_limit
    scaled = [
        replace(r, limit=r.limit * factor) if r.metric.unit in ("count", "money") else r
        for r in goal.requirements
    ]
    capacity = goal.review_capacity
    if review is not None and review.metric.unit == "count":
        # Less than one review is none, and would be read as a share.
        capacity = review.limit * factor if review.limit * factor >= 1 else 0
    return replace(goal, require=[str(r) for r in scaled], capacity=None, review_capacity=capacity)


def unmet_requirements(goal: Goal, outcome: Outcome) -> tuple[str, ...]:
    figures, review = outcome.planned, goal.review_limit
    unmet = [r.phrase for r in goal.requirements if not r.is_met(figures.value(r.metric))]
    if review is not None and not np.all(review.is_met(review_load(goal, figures))):
        unmet.append(
            review.phrase.replace("alerts", "reviews").replace("flag_rate", "a share reviewed")
        )
    return tuple(unmet)
