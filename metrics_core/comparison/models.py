"""Several models on the same rows, each at its own best threshold under one goal."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.comparison.model_results import ComparedModels, ModelPair, ModelResult
from metrics_core.comparison.model_verdict import model_verdict
from metrics_core.comparison.paired import Decided, like_for_like
from metrics_core.comparison.winners import find_winners
from metrics_core.counting.metrics import METRICS
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import needed_rows, split_holdout
from metrics_core.decisions.deciding import check_fit, choose
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.text.printing import aligned, number, printable
from metrics_core.uncertainty.delong import auc_interval, paired_test

_WHAT = "Comparing models"


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(ComparedModels):
    """The figures, with their verdict."""

    @cached_property
    def verdict(self) -> str:
        return model_verdict(self)

    def __repr__(self) -> str:
        models = [["model", "ROC AUC", "threshold", "recall", "precision", "cost"]]
        for model in self.models:
            chosen = ["", "", "", ""]
            if model.decision and model.outcome:
                planned = model.outcome.planned
                chosen = [
                    model.decision.rule.label,
                    *(number(planned.value(name), 4) for name in ("recall", "precision")),
                    number(planned.cost) if self.goal.costs else "",
                ]
            models.append([model.name, number(model.sweep.roc_auc, 4), *chosen])
        pairs = [["pair", "AUC difference", "p"]] + [
            [f"{pair.a} - {pair.b}", number(pair.auc_difference, 4), number(pair.p_value)]
            for pair in self.pairs
        ]
        return "\n\n".join([printable(self.verdict), aligned(models), aligned(pairs)])


def compare_models(
    predictions: Predictions,
    goal: Goal | None = None,
    *,
    holdout: Predictions | None = None,
    seed: int = 0,
) -> ModelComparison:
    """The predictions' own scores against each of their `rivals`.

    A threshold set by hand is ignored, because it means something else for each model. Nothing
    here is drawn at random, so every `seed` gives the same answer.
    """
    goal = goal or Goal()
    if not needed_rows(predictions, _WHAT).rivals:
        raise InputError("Comparing needs the scores of at least two models, for the same rows.")
    refuse_conflicts({Feature.MODELS: True, Feature.ALERT_LOG: predictions.about.alert_log})
    choosing, held = split_holdout(predictions, holdout)
    rows = _each_model(needed_rows(choosing, _WHAT))
    held_rows = {} if held is None else _held_out(needed_rows(held, _WHAT), predictions)
    check_fit(next(iter(rows.values())).sweep, goal)

    models = [_result(name, own, goal, held_rows.get(name)) for name, own in rows.items()]
    judged = held_rows or rows
    pairs = [_pair(a, b, rows, judged) for a, b in combinations(models, 2)]
    winners = find_winners({model.name: model.sweep for model in models}, goal)
    return ModelComparison(goal, tuple(models), tuple(pairs), winners, held is not None)


def _each_model(rows: Predictions) -> dict[str, Predictions]:
    rivals = {name: rows.with_model(name) for name in rows.rivals}
    name = rows.about.score
    if name in rivals and len(rivals) > 1 and np.array_equal(rivals[name].scores, rows.scores):
        return rivals
    while name in rivals:
        name += " (first)"
    return {name: rows, **rivals}


def _held_out(held: Predictions, predictions: Predictions) -> dict[str, Predictions]:
    if missing := [name for name in predictions.rivals if name not in held.rivals]:
        raise InputError(f'The held-out rows have no scores for the model "{missing[0]}".')
    own = replace(held, rivals={})
    return {
        name: held.with_model(name) if name in predictions.rivals else own
        for name in _each_model(predictions)
    }


def _result(name: str, rows: Predictions, goal: Goal, held: Predictions | None) -> ModelResult:
    result = ModelResult(name, rows.sweep, auc_interval(rows.sweep))
    if goal.objective is None:
        return replace(result, reason="There is no goal to choose a threshold by.")
    try:
        return replace(result, decision=choose(rows, goal.following(), holdout=held))
    except GoalNotMet as unmet:
        return replace(result, reason=str(unmet))


def _pair(
    a: ModelResult, b: ModelResult, rows: dict[str, Predictions], judged: dict[str, Predictions]
) -> ModelPair:
    test = paired_test(rows[a.name], rows[b.name])
    pair = ModelPair(a.name, b.name, test.difference, test.interval, test.z, test.p_value)
    if a.decision is None or b.decision is None:
        return pair
    goal = a.decision.holdout_goal if a.decision.holdout_data else a.decision.goal
    assert goal.objective is not None
    of_a = Decided.by(a.decision.rule, judged[a.name])
    of_b = Decided.by(b.decision.rule, judged[b.name])
    objective = like_for_like(goal, goal.objective.metric, of_a, of_b)
    pair = replace(
        pair, objective_difference=objective.value, objective_interval=objective.interval
    )
    if goal.costs is None:
        return pair
    by_cost = goal.objective.metric.unit == "money"
    cost = objective if by_cost else like_for_like(goal, METRICS["cost"], of_a, of_b)
    return replace(pair, cost_difference=cost.value, cost_interval=cost.interval)
