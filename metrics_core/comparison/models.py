"""Several models on the same rows, each at its own best threshold under one goal."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.comparison.model_results import ComparedModels, ModelPair, ModelResult
from metrics_core.comparison.model_verdict import model_verdict
from metrics_core.comparison.paired import Decided, Difference, like_for_like
from metrics_core.comparison.winners import find_winners
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import Interval, allowing_for
from metrics_core.data.directions import is_stated, main_name
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import needed_rows, split_holdout
from metrics_core.decisions.deciding import check_fit, choose
from metrics_core.decisions.today import with_today_limits
from metrics_core.decisions.workload_limits import with_file_caps
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.needs import for_goal
from metrics_core.language import msg
from metrics_core.markup import Rows, as_html
from metrics_core.text.printing import aligned, number, printable
from metrics_core.uncertainty.delong import auc_interval, paired_test
from metrics_core.uncertainty.new_data import optimism
from metrics_core.uncertainty.summary import area_intervals

_WHAT = "Comparing models"


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(ComparedModels):
    """The figures, with their verdict."""

    @cached_property
    def verdict(self) -> str:
        return model_verdict(self)

    def __repr__(self) -> str:
        return "\n\n".join([printable(self.verdict), *map(aligned, self._tables())])

    def _repr_html_(self) -> str:
        return as_html(self.verdict, *self._tables())

    def _tables(self) -> list[Rows]:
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
            models.append([model.name, number(model.reported.roc_auc, 4), *chosen])
        pairs = [["pair", "AUC difference", "p"]] + [
            [f"{pair.a} - {pair.b}", number(pair.auc_difference, 4), number(pair.p_value)]
            for pair in self.pairs
        ]
        return [models, pairs]


def compare_models(
    predictions: Predictions,
    goal: Goal | None = None,
    *,
    holdout: Predictions | None = None,
    seed: int = 0,
) -> ModelComparison:
    """The predictions' own scores against each of their `rivals`.

    They are compared on the rows that all of them scored. A threshold set by hand is ignored,
    because it means something else for each model. `seed` is for resampling.
    """
    goal = goal or Goal()
    if not needed_rows(predictions, _WHAT).rivals:
        raise InputError(
            msg("Comparing needs the scores of at least two models, for the same rows.")
        )
    refuse_conflicts({Feature.MODELS: True, Feature.ALERT_LOG: predictions.about.alert_log})
    choosing, held = split_holdout(predictions, holdout)
    given = [
        for_goal(needed_rows(part, _WHAT).scored_as(None), goal)
        for part in (choosing, held)
        if part is not None
    ]
    shared = [_scored_by_all(part) for part in given]
    rows = _each_model(shared[0])
    held_rows = {} if held is None else _held_out(shared[1], shared[0])
    goal = with_file_caps(shared[0], with_today_limits(shared[0], goal))
    check_fit(next(iter(rows.values())).sweep, goal)

    # Today's threshold is on the main model's scale.
    for_rivals = goal if goal.current_threshold is None else replace(goal, current=None)
    models = [
        _result(
            name, own, for_rivals if name in predictions.rivals else goal, held_rows.get(name), seed
        )
        for name, own in rows.items()
    ]
    unclear = _unclear_direction(models, predictions)
    clear = [model for model in models if model.name not in unclear]
    excess = {
        model.name: optimism(model.decision, seed) if model.decision and held is None else {}
        for model in clear
    }
    pairs = [_pair(a, b, held_rows or rows, excess) for a, b in combinations(clear, 2)]
    winners = () if unclear else find_winners({model.name: model.sweep for model in models}, goal)
    left_out = sum(_size(whole) - _size(part) for whole, part in zip(given, shared, strict=True))
    return ModelComparison(
        goal, tuple(models), tuple(pairs), winners, held is not None, left_out, unclear
    )


def _size(rows: Predictions) -> int:
    return len(rows) if rows.repeats is None else int(rows.repeats.sum())


def _scored_by_all(rows: Predictions) -> Predictions:
    blanks = {name: np.isnan(model.scores) for name, model in rows.rivals.items()}
    if blanks and np.logical_or.reduce(list(blanks.values())).all():
        name = max(blanks, key=lambda each: np.count_nonzero(blanks[each]))
        raise InputError(
            msg(
                'No row has a score from every model: "{name}" lacks {missing:,} of '
                "{rows:,}. Score the same rows with each model, or leave that one out.",
                name=name,
                missing=np.count_nonzero(blanks[name]),
                rows=len(rows),
            )
        )
    return rows.scored_by_all()


def _unclear_direction(models: list[ModelResult], given: Predictions) -> tuple[str, ...]:
    """A useless model is just under 0.5 half of the time, and loses whichever way it is read."""
    best = max(model.sweep.roc_auc for model in models)
    return tuple(
        model.name
        for model in models
        if (auc := model.sweep.roc_auc) < 0.5
        and not (model.auc_interval.high >= 0.5 and 1 - auc < best)
        and not is_stated(
            given.about, model.name if model.name in given.rivals else main_name(given.about)
        )
    )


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


def _result(
    name: str, rows: Predictions, goal: Goal, held: Predictions | None, seed: int
) -> ModelResult:
    result = ModelResult(name, rows.sweep, _auc_interval(rows, seed))
    if held is not None:
        interval = _auc_interval(held, seed)
        result = replace(result, holdout_sweep=held.sweep, holdout_auc_interval=interval)
    if goal.objective is None:
        return replace(result, reason="There is no goal to choose a threshold by.")
    try:
        return replace(result, decision=choose(rows, goal.following(), holdout=held))
    except GoalNotMet as unmet:
        return replace(result, reason=str(unmet))


def _auc_interval(rows: Predictions, seed: int) -> Interval:
    if rows.groups is None:
        return auc_interval(rows.sweep)
    return area_intervals(rows, seed).get("roc_auc", Interval(np.nan, np.nan))


def _pair(
    a: ModelResult,
    b: ModelResult,
    judged: dict[str, Predictions],
    excess: dict[str, dict[str, float]],
) -> ModelPair:
    """`excess` is each model's optimism. A model with more distinct scores tends to have more."""
    test = paired_test(judged[a.name], judged[b.name])
    pair = ModelPair(a.name, b.name, test.difference, test.interval, test.z, test.p_value)
    if a.decision is None or b.decision is None:
        return pair
    goal = a.decision.holdout_goal if a.decision.holdout_data else a.decision.goal
    assert goal.objective is not None
    of_a = Decided.by(a.decision.rule, judged[a.name])
    of_b = Decided.by(b.decision.rule, judged[b.name])

    def difference(metric: Metric) -> Difference:
        found = like_for_like(goal, metric, of_a, of_b)
        own, other = (excess[model.name].get(metric.name, 0) for model in (a, b))
        return replace(found, interval=found.interval and allowing_for(found.interval, own - other))

    objective = difference(goal.objective.metric)
    pair = replace(
        pair, objective_difference=objective.value, objective_interval=objective.interval
    )
    if goal.costs is None:
        return pair
    by_cost = goal.objective.metric.unit == "money"
    cost = objective if by_cost else difference(METRICS["cost"])
    return replace(pair, cost_difference=cost.value, cost_interval=cost.interval)
