"""Which model to use, and how sure that is, in two sentences."""

import math

from metrics_core.choosing.search import objective_loss
from metrics_core.comparison.model_results import ComparedModels, ModelResult
from metrics_core.comparison.phrases import gap, noun, versus
from metrics_core.counting.proportions import Interval
from metrics_core.goals.requirements import TOLERANCE
from metrics_core.language import capital, joined, msg

_NO_RANGE = msg("These rows give no range for the difference, so it may be chance.")


def model_verdict(comparison: ComparedModels) -> str:
    if comparison.unclear_direction:
        return _question(comparison)
    decided = [model for model in comparison.models if model.decision]
    if comparison.goal.objective is None:
        return _by_auc(comparison)
    if len(decided) > 1:
        return _by_objective(comparison, decided)
    if decided:
        return msg(
            'Only "{name}" can meet the goal. Relax the requirements to compare it with the rest.',
            name=decided[0].name,
        )
    return msg("No model can meet the goal. Relax the requirements to compare them.")


def direction_question(model: ModelResult) -> str:
    read, other = msg("higher"), msg("lower")
    if model.sweep.about.lower_is_positive:
        read, other = other, read
    auc = model.sweep.roc_auc
    rows = "" if model.holdout_sweep is None else msg(" on the rows used for choosing")
    return msg(
        'Does a {other} "{name}" mean positive? With {read} as positive it does worse '
        "than chance{rows} (AUC {auc:.3f}); the other way round, its AUC is {other_auc:.3f}.",
        other=other,
        name=model.name,
        read=read,
        rows=rows,
        auc=auc,
        other_auc=1 - auc,
    )


def _question(comparison: ComparedModels) -> str:
    asked = [model for model in comparison.models if model.name in comparison.unclear_direction]
    return joined(
        [*map(direction_question, asked), msg("No model is named best until that is answered.")]
    )


def _by_auc(comparison: ComparedModels) -> str:
    best, *others = sorted(comparison.models, key=lambda model: -model.reported.roc_auc)
    auc, next_auc = best.reported.roc_auc, others[0].reported.roc_auc
    rows, winner, runner_up = comparison.rows_name, best.name, others[0].name
    if math.isnan(auc):
        return msg(
            "The models cannot be compared on {rows}, which are of one class. Add the other.",
            rows=rows,
        )
    advice = msg("give a goal to compare them at their best thresholds")
    if math.isclose(auc, next_auc, rel_tol=TOLERANCE):
        return msg(
            'On {rows}, "{winner}" and "{runner_up}" rank the cases equally well (AUC '
            "{auc:.3f}). {advice}.",
            rows=rows,
            winner=winner,
            runner_up=runner_up,
            auc=auc,
            advice=capital(advice),
        )
    first = msg(
        'On {rows}, "{winner}" ranks the cases best: its AUC is {auc:.3f}, against '
        '{next_auc:.3f} for "{runner_up}".',
        rows=rows,
        winner=winner,
        auc=auc,
        next_auc=next_auc,
        runner_up=runner_up,
    )
    leads = _leads(comparison, best, others, "auc_interval", 1)
    if leads is None:
        return joined([first, _NO_RANGE])
    if close := [name for name, lead in leads.items() if lead.low <= 0]:
        return msg(
            '{first} Its lead over "{close}" could be chance; {advice}.',
            first=first,
            close=close[0],
            advice=advice,
        )
    return msg("{first} The lead is too large to be chance; {advice}.", first=first, advice=advice)


def _by_objective(comparison: ComparedModels, decided: list[ModelResult]) -> str:
    goal = comparison.goal
    assert goal.objective is not None
    metric = goal.objective.metric
    figures = {model.name: model.outcome.planned for model in decided if model.outcome}
    losses = {name: objective_loss(goal, own) for name, own in figures.items()}
    best, *others = sorted(decided, key=lambda m: (math.isnan(losses[m.name]), losses[m.name]))
    value, next_value = (figures[model.name].value(metric) for model in (best, others[0]))
    rows, winner, runner_up = comparison.rows_name, best.name, others[0].name
    if math.isnan(next_value):
        return msg(
            'On {rows}, "{runner_up}" has no {noun}, because {undefined_when}. Hold out '
            "more rows to compare the models.",
            rows=rows,
            runner_up=runner_up,
            noun=noun(metric),
            undefined_when=metric.undefined_when,
        )
    against = versus(value, next_value, metric, goal)
    if math.isclose(value, next_value, rel_tol=TOLERANCE):
        return msg(
            'On {rows}, "{winner}" and "{runner_up}" do equally well: {against}. These '
            "rows give no reason to prefer either.",
            rows=rows,
            winner=winner,
            runner_up=runner_up,
            against=against,
        )
    first = msg(
        'On {rows}, "{winner}" does best: {against} for "{runner_up}"{broken}.',
        rows=rows,
        winner=winner,
        against=against,
        runner_up=runner_up,
        broken=_broken(best),
    )
    sign = 1 if goal.objective.maximize else -1
    leads = _leads(comparison, best, others, "objective_interval", sign)
    if leads is None:
        return joined([first, _NO_RANGE])
    close = [name for name, lead in leads.items() if lead.low <= 0]
    name = close[0] if close else others[0].name
    low, high = (gap(abs(end), metric, goal) for end in leads[name])
    if close:
        return msg(
            'No model is clearly best for this goal. On {rows}, "{winner}" has {against} '
            'for "{runner_up}"{broken}, but that could be chance: it may really be '
            'anywhere from {low} worse than "{name}" to {high} better.',
            rows=rows,
            winner=winner,
            against=against,
            runner_up=runner_up,
            broken=_broken(best),
            low=low,
            name=name,
            high=high,
        )
    return msg(
        "{first} The lead is too large to be chance: it is probably {low} to {high}.",
        first=first,
        low=low,
        high=high,
    )


def _broken(model: ModelResult) -> str:
    decision = model.decision
    if decision is None or decision.holdout is None:
        return ""
    unmet = decision.reported_on.unmet(decision.rule, decision.holdout)
    return (
        msg(", though there it does not meet {unmet}", unmet=joined(unmet, " or ")) if unmet else ""
    )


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
