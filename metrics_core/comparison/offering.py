"""Whether ranking by value would save more than the best threshold, on rows that chose neither."""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.combinations import refuse_conflicts
from metrics_core.comparison.paired import Decided, Difference, like_for_like
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import Interval
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import size_of
from metrics_core.decisions.by_value import value_features
from metrics_core.decisions.deciding import choose
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.limits import rescaled
from metrics_core.errors import CutlineError
from metrics_core.goals.goal import Goal
from metrics_core.rules.verdicts import verdict_totals
from metrics_core.scoring.value import ExpectedGain
from metrics_core.uncertainty.class_sample import class_sample
from metrics_core.uncertainty.folds import assign_folds

_FOLDS = 5
# From this many rows on, half of them choose about as well, in a quarter of the time.
_AMPLE_ROWS = 40_000
# The range must clear this share of the threshold's own saving. Less is not worth a change.
_LEAST_GAIN = 0.02
# Amounts with a smaller coefficient of variation could only break ties between scores.
_LEAST_SPREAD = 0.05


@dataclass(frozen=True)
class ValueOffer:
    """How much more the rule by value saves, on the scale of the decision's headline figures."""

    gain: float
    interval: Interval
    # The columns that production would need.
    columns: tuple[str, ...]
    # True for real held-out rows, and false for cross-fitting.
    held_out: bool


def value_offer(decision: Decision, seed: int = 0) -> ValueOffer | None:
    """None unless costs come from a column, and the gain from weighing it is clear."""
    if (found := value_gain(decision, seed)) is None:
        return None
    gain, saving = found
    if gain.interval is None or gain.interval.low <= _LEAST_GAIN * abs(saving):
        return None
    held_out = decision.holdout_data is not None
    return ValueOffer(gain.value, gain.interval, decision.goal.columns, held_out)


def value_gain(decision: Decision, seed: int = 0) -> tuple[Difference, float] | None:
    """What ranking by value adds, however little, and the threshold's own saving."""
    goal, objective = decision.goal.following(), decision.goal.objective
    by_cost = objective is not None and objective.metric.unit == "money" and not objective.maximize
    rows, held, plain = decision.data, decision.holdout_data, decision.recommended
    if goal.by_value or not (goal.columns and by_cost) or plain is None:
        return None
    if not isinstance(rows, Predictions) or not isinstance(held, Predictions | None):
        return None
    try:
        refuse_conflicts(value_features(rows := class_sample(rows, seed), goal))
        if all(_barely_varies(rows.amounts[name]) for name in goal.columns):
            return None
        goal = replace(goal, current=None)
        if held is None:
            both = _cross_fitted(rows, goal, seed)
        else:
            held = class_sample(held, seed)
            both = Decided.by(plain, held), _by_value(rows, held, goal)
            goal = replace(decision.holdout_goal.following(), current=None)
    except CutlineError:
        return None
    gain = like_for_like(goal, METRICS["cost"], *both)
    gain = gain.across_folds() if held is None else gain
    return gain, goal.outcome(verdict_totals(*both[0])).planned.saving


def _barely_varies(amounts: Floats) -> bool:
    known = amounts[amounts != 0]
    return not len(known) or bool(known.std() < _LEAST_SPREAD * abs(known.mean()))


def _cross_fitted(rows: Predictions, goal: Goal, seed: int) -> tuple[Decided, Decided]:
    """Both rules are chosen again without each fold, and the chance is fitted again too."""
    count = 2 if len(rows) >= _AMPLE_ROWS else _FOLDS
    rows, folds = assign_folds(rows.noting(no_alert_log=True), seed, count)
    size = len(rows) if rows.mass is None else float(rows.mass.sum())
    plain, valued = (np.zeros(len(rows), np.int8) for _ in range(2))
    gains = np.zeros(len(rows))
    for fold in range(count):
        inside = folds == fold
        seen, unseen = rows.take(~inside), rows.take(inside)
        smaller = rescaled(goal, size, size_of(seen.sweep))
        plain[inside] = choose(seen, smaller).rule.verdicts(unseen)
        scored, valued[inside] = _by_value(seen, unseen, smaller)
        gains[inside] = scored.scores
    ranked = replace(rows, scores=gains).noting(lower_is_positive=False)
    return Decided(rows, plain), Decided(ranked, valued)


def _by_value(seen: Predictions, unseen: Predictions, goal: Goal) -> Decided:
    """A 0 may be a blank that leaks the label, so it is replaced by the mean amount."""
    usual = {name: known.mean() for name, a in seen.amounts.items() if len(known := a[a != 0])}

    def filled(rows: Predictions) -> Predictions:
        amounts = {n: np.where(a == 0, usual.get(n, 0), a) for n, a in rows.amounts.items()}
        return replace(rows, amounts=amounts)

    rule = choose(filled(seen), replace(goal, by_value=True)).rule
    fitted = rule.conversion
    assert isinstance(fitted, ExpectedGain)
    if (fitted.slope < 0) != fitted.inner_lower_is_positive:
        raise CutlineError("The gain would come from turning the scores round.")
    return Decided.by(rule, replace(filled(unseen).scored_as(fitted), amounts=unseen.amounts))
