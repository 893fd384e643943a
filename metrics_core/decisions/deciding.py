"""From data and a goal to a decision."""

from dataclasses import replace
from functools import partial

import numpy as np

from metrics_core.choosing.band import best_band
from metrics_core.choosing.features import data_features, goal_features
from metrics_core.choosing.per_segment import best_per_segment
from metrics_core.choosing.search import best_cut, losses
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import (
    Data,
    has_column,
    needed_rows,
    refuse_unread,
    scored_as,
    split_holdout,
    sweep_of,
)
from metrics_core.decisions.by_value import (
    expected_gain,
    has_costs_of,
    own_sweep,
    value_features,
    with_margin,
)
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.sample_checks import check_sample
from metrics_core.decisions.today import NO_TODAY, with_today_limits
from metrics_core.decisions.without_labels import refuse_without_labels
from metrics_core.decisions.workload_limits import WorkloadLimits, with_file_caps
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.needs import for_goal
from metrics_core.language import msg
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import Rule, rows_under
from metrics_core.scoring.conversion import Conversion

NO_GOAL = """A threshold is a business choice, so it needs a goal. Give one of:
  the costs of mistakes   --cost-fp 1 --cost-fn 100
  the costs of acting     --action-cost 50 --loss 800 --effectiveness 30%
  a requirement           --require 'recall>=0.9' or --capacity 200
  a metric                --maximize f1
  a threshold             --threshold 0.43"""


NO_OWN_THRESHOLDS = Notice(
    "no_own_thresholds",
    msg("No segment has enough cases of both classes for a threshold of its own."),
)
_TIE = Notice("tie", msg("Several thresholds tie for best. This is the one that flags fewest."))


def choose(data: Data, goal: Goal, *, holdout: Data | None = None) -> Decision:
    """The best rule for a goal, or the one that it sets by hand.

    Held-out rows, passed here or marked in the predictions, never take part in the choice.
    """
    refuse_unread(data)
    if not isinstance(goal, Goal):
        raise InputError(f"The goal must be mc.Goal(...), not a {type(goal).__name__}.")
    if goal.objective is None and goal.threshold is None:
        raise InputError(NO_GOAL)
    decision = by_hand(propose(data, goal, holdout=holdout), goal)
    if decision.status == "unmet" and decision.failure is not None:
        raise decision.failure
    return decision


def propose(
    data: Data, goal: Goal, *, holdout: Data | None = None, fitted: Conversion | None = None
) -> Decision:
    """The recommendation, whatever is set by hand. Where there is none, a place to start from.

    A goal by value takes a saved rule's `fitted` score, if that has its costs, and else fits one.
    """
    refuse_without_labels(data.about, goal)
    goal, own = goal.following(), None
    data, holdout = split_holdout(for_goal(data, goal), for_goal(holdout, goal))
    goal = with_file_caps(data, with_today_limits(data, goal))
    if not goal.by_value:
        fitted = None
    elif isinstance(data, Sweep) and has_costs_of(data.about.conversion, goal):
        fitted = data.about.conversion
    else:
        refuse_conflicts(value_features(data, goal))
        own = own_sweep(needed_rows(data, "Ranking by value"))
        fitted = fitted if has_costs_of(fitted, goal) else expected_gain(own, goal)
    if goal.by_value or isinstance(data, Predictions):
        data, holdout = scored_as(data, fitted), scored_as(holdout, fitted)
    return replace(_proposal(data, goal, holdout, own), own_sweep=own)


def _proposal(data: Data, goal: Goal, holdout: Data | None, own: Sweep | None) -> Decision:
    failure = None
    check_fit(sweep_of(data), goal)
    if holdout is not None:
        check_fit(sweep_of(holdout), goal, "the held-out rows")
    if goal.objective is not None or goal.per_segment:
        refuse_conflicts(data_features(data, goal) | goal_features(goal))
    check_sample(own or sweep_of(data), goal)
    if goal.per_segment:
        _check_segments(data, holdout, goal)
    if goal.objective is not None:
        data = data.exact_for(goal) if isinstance(data, Sweep) else data
        try:
            rule, notices = _recommend(data, goal)
        except GoalNotMet as error:
            # Its traceback would keep the search's arrays alive.
            failure = error.with_traceback(None)
        else:
            if goal.by_value and isinstance(data, Predictions):
                rule = with_margin(rule, data, goal)
            return Decision(data, goal, rule, rule, holdout, notices)
    sweep = sweep_of(data)
    if failure is not None and failure.nearest is not None and not goal.has_band:
        start = Rule.on(sweep.about, failure.nearest)
    else:
        # Where the alerts are as many as the positives, or with no labels one row in twenty.
        counts = sweep.everything.counts
        threshold = _flagging(sweep, counts.tp if sweep.about.has_labels else counts.total / 20)
        start = (
            starting_band(sweep, threshold) if goal.has_band else Rule.on(sweep.about, threshold)
        )
    return Decision(
        data, goal, start, None, holdout, (), "unmet" if failure else "no_goal", failure
    )


def by_hand(decision: Decision, goal: Goal) -> Decision:
    """The decision at the thresholds that `goal` sets, if it sets any."""
    if goal.threshold is None:
        return decision
    refuse_without_labels(decision.about, goal)
    refuse_conflicts({Feature.BY_HAND: True, Feature.PER_SEGMENT: goal.per_segment})
    refuse_conflicts({Feature.BY_VALUE: goal.by_value, Feature.BAND: goal.has_band})
    if goal.review_threshold is None and goal.has_band:
        raise InputError("A review band set by hand needs both thresholds: review and act.")
    rule = Rule.on(decision.about, goal.threshold, goal.review_threshold)
    own = replace(decision.goal, threshold=goal.threshold, review_threshold=goal.review_threshold)
    return replace(decision.at(rule, "by_hand"), goal=own)


def check_fit(sweep: Sweep, goal: Goal, rows: str = "the rows") -> None:
    """Refuse a goal whose figures these data cannot give."""
    refuse_without_labels(sweep.about, goal, rows)
    refuse_conflicts(data_features(sweep, goal))
    if unknown := [r for r in goal.requirements if np.isnan(r.limit)]:
        raise InputError(NO_TODAY.format(asked=unknown[0].asked))
    if goal.prevalence is not None and (absent := sweep.absent_class) is not None:
        raise InputError(
            f'A true prevalence needs both classes, and none of {rows} is "{absent}". '
            "Add such cases, or leave out the prevalence."
        )


def starting_band(sweep: Sweep, threshold: float) -> Rule:
    """A band that acts from `threshold` and reviews half as many rows again."""
    review = _flagging(sweep, 1.5 * sweep.at(threshold).flagged)
    return Rule.on(sweep.about, review, review).moved_to(threshold)


def _flagging(sweep: Sweep, alerts: float) -> float:
    outline = sweep.outline
    place = np.searchsorted(outline.counts.flagged, alerts).clip(1, len(outline) - 1)
    return outline[place].threshold(finite=True)


def _check_segments(data: Data, holdout: Data | None, goal: Goal) -> None:
    what = "A threshold per segment"

    def has_segments(rows: Data) -> bool:
        return has_column(rows if rows.stored else needed_rows(rows, what), "segment")

    if not has_segments(data):
        raise InputError(f"{what} needs segments. Name their column with --segment.")
    if holdout is not None and not has_segments(holdout):
        raise InputError(f"{what} needs the segment column in the held-out rows too.")
    if goal.objective is None:
        raise InputError(f"{what} needs a goal to choose by: costs, a metric or a requirement.")


def _recommend(data: Data, goal: Goal) -> tuple[Rule, tuple[Notice, ...]]:
    if goal.confidence is not None:
        # Imported here because it loads SciPy.
        from metrics_core.choosing.guarantees import guarantee_notices, guaranteed_threshold

        guaranteed = guaranteed_threshold(data, goal)
        return Rule.on(sweep_of(data).about, guaranteed), guarantee_notices(data, goal, guaranteed)
    limits = WorkloadLimits.of(data, goal)
    shared, notices = _recommend_for_all(sweep_of(data), goal, limits)
    if not goal.per_segment:
        return shared, notices
    rule = _segment_rule(data, goal, shared, limits)
    return rule, () if rule.segments else (*notices, NO_OWN_THRESHOLDS)


def _segment_rule(data: Data, goal: Goal, shared: Rule, limits: WorkloadLimits | None) -> Rule:
    rows = rows_under(data, "A threshold per segment", shared)
    search = partial(best_per_segment, rows, shared=shared)
    if limits is None:
        return search(goal)
    rule = limits.searched(search)
    # The shared threshold was found exactly within the limits, so it may be the better rule.
    if limits.unmet(rule) or losses(goal, rule.totals(data)) > losses(goal, shared.totals(data)):
        return replace(rule, segments=dict.fromkeys(rule.segments, shared.cuts))
    return rule


def _recommend_for_all(
    sweep: Sweep, goal: Goal, limits: WorkloadLimits | None
) -> tuple[Rule, tuple[Notice, ...]]:
    # An alert log says nothing about scores beyond its own, so its rule stays within them.
    finite = sweep.about.alert_log
    if goal.has_band:
        search = partial(_band_rule, sweep)
        return limits.searched(search) if limits else search(goal), ()
    best = best_cut(sweep, goal, limits.allows if limits else None)
    threshold = limits.threshold(best.cut) if limits else best.cut.threshold(finite=finite)
    if finite and best.cut.rank == sweep.everything.rank:
        threshold = best.cut.strictest_threshold()
    return Rule.on(sweep.about, threshold), (_TIE,) if best.tied else ()


def _band_rule(sweep: Sweep, goal: Goal) -> Rule:
    band, finite = best_band(sweep, goal), sweep.about.alert_log
    return Rule.on(sweep.about, *(cut.threshold(finite=finite) for cut in (band.act, band.review)))


def without_guarantee(decision: Decision) -> Rule | None:
    """What the goal would choose on the observed figures alone."""
    if decision.status == "saved":
        return None
    try:
        return choose(decision.data, replace(decision.goal.following(), guarantee=None)).rule
    except GoalNotMet:
        return None
