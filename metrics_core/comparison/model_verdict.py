"""Which model to use, and how sure that is, in two sentences."""

import math

from metrics_core.choosing.search import objective_loss
from metrics_core.comparison.model_results import ComparedModels, ModelResult
from metrics_core.comparison.phrases import gap, noun, versus
from metrics_core.counting.proportions import Interval
from metrics_core.decisions.limits import unmet_requirements
from metrics_core.goals.requirements import TOLERANCE

_NO_RANGE = "These rows give no range for the difference, so it may be chance."


def model_verdict(comparison: ComparedModels) -> str:
    if comparison.unclear_direction:
        return _question(comparison)
    decided = [model for model in comparison.models if model.decision]
    if comparison.goal.objective is None:
        return _by_auc(comparison)
    if len(decided) > 1:
        return _by_objective(comparison, decided)
    if decided:
        return (
            f'Only "{decided[0].name}" can meet the goal. '
            "Relax the requirements to compare it with the rest."
        )
    return "No model can meet the goal. Relax the requirements to compare them."


def direction_question(model: ModelResult) -> str:
    read, other = (
        ("lower", "higher") if model.sweep.about.lower_is_positive else ("higher", "lower")
    )
    auc = model.sweep.roc_auc
    rows = "" if model.holdout_sweep is None else " on the rows used for choosing"
    return (
        f'Does a {other} "{model.name}" mean positive? With {read} as positive it does worse than '
        f"chance{rows} (AUC {auc:.3f}); the other way round, its AUC is {1 - auc:.3f}."
    )


def _question(comparison: ComparedModels) -> str:
    asked = [model for model in comparison.models if model.name in comparison.unclear_direction]
    return " ".join(
        [*map(direction_question, asked), "No model is named best until that is answered."]
    )


def _by_auc(comparison: ComparedModels) -> str:
    best, *others = sorted(comparison.models, key=lambda model: -model.reported.roc_auc)
    auc, next_auc = best.reported.roc_auc, others[0].reported.roc_auc
    rows = comparison.rows_name
    if math.isnan(auc):
        return f"The models cannot be compared on {rows}, which are of one class. Add the other."
    advice = "give a goal to compare them at their best thresholds"
    if math.isclose(auc, next_auc, rel_tol=TOLERANCE):
        return (
            f'On {rows}, "{best.name}" and "{others[0].name}" rank the cases equally well '
            f"(AUC {auc:.3f}). {advice.capitalize()}."
        )
    first = (
        f'On {rows}, "{best.name}" ranks the cases best: its AUC is {auc:.3f}, against '
        f'{next_auc:.3f} for "{others[0].name}".'
    )
    leads = _leads(comparison, best, others, "auc_interval", 1)
    if leads is None:
        return f"{first} {_NO_RANGE}"
    if close := [name for name, lead in leads.items() if lead.low <= 0]:
        return f'{first} Its lead over "{close[0]}" could be chance; {advice}.'
    return f"{first} The lead is too large to be chance; {advice}."


def _by_objective(comparison: ComparedModels, decided: list[ModelResult]) -> str:
    goal = comparison.goal
    assert goal.objective is not None
    metric = goal.objective.metric
    figures = {model.name: model.outcome.planned for model in decided if model.outcome}
    losses = {name: objective_loss(goal, own) for name, own in figures.items()}
    best, *others = sorted(decided, key=lambda m: (math.isnan(losses[m.name]), losses[m.name]))
    value, next_value = (figures[model.name].value(metric) for model in (best, others[0]))
    rows = comparison.rows_name
    if math.isnan(next_value):
        return (
            f'On {rows}, "{others[0].name}" has no {noun(metric)}, because '
            f"{metric.undefined_when}. Hold out more rows to compare the models."
        )
    against = versus(value, next_value, metric, goal)
    if math.isclose(value, next_value, rel_tol=TOLERANCE):
        return (
            f'On {rows}, "{best.name}" and "{others[0].name}" do equally well: '
            f"{against}. These rows give no reason to prefer either."
        )
    first = f'On {rows}, "{best.name}" does best: {against} for "{others[0].name}"{_broken(best)}.'
    sign = 1 if goal.objective.maximize else -1
    leads = _leads(comparison, best, others, "objective_interval", sign)
    if leads is None:
        return f"{first} {_NO_RANGE}"
    close = [name for name, lead in leads.items() if lead.low <= 0]
    name = close[0] if close else others[0].name
    low, high = (gap(abs(end), metric, goal) for end in leads[name])
    if close:
        return (
            f'No model is clearly best for this goal. On {rows}, "{best.name}" has {against} for '
            f'"{others[0].name}"{_broken(best)}, but that could be chance: it may really be '
            f'anywhere from {low} worse than "{name}" to {high} better.'
        )
    return f"{first} The lead is too large to be chance: it is probably {low} to {high}."


def _broken(model: ModelResult) -> str:
    decision = model.decision
    if decision is None or decision.holdout is None:
        return ""
    unmet = unmet_requirements(decision.holdout_goal, decision.holdout)
    return f", though there it does not meet {' or '.join(unmet)}" if unmet else ""


def _leads(
    comparison: ComparedModels,
    best: ModelResult,
    others: list[ModelResult],
    field: str,
    sign: int,
) -> dict[str, Interval] | None:
    """By how much the best beats each of the others. None where an interval is missing."""
    leads = {}
    for other in others:
        pair = next(p for p in comparison.pairs if {p.a, p.b} == {best.name, other.name})
        interval = getattr(pair, field)
        if interval is None or math.isnan(interval.low):
            return None
        turn = sign if pair.a == best.name else -sign
        leads[other.name] = Interval(*sorted(turn * end for end in interval))
    return leads
