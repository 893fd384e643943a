"""What an analysis rests on, in sentences: the reading of the file, and the goal."""

from dashboard.analysis.names import score_name
from dashboard.analysis.words import WARN, Words
from dashboard.content.goal_phrases import cost_phrase, costs_or_earns, limits_phrase, metric_name
from metrics_core import Goal, Sweep
from metrics_core import text as show
from metrics_core.goals import Requirement
from metrics_core.language import joined, msg
from metrics_core.provenance import About


def reading_line(sweep: Sweep) -> str:
    """The positive class, the direction and what was left out. Every page and export has it."""
    about, score = sweep.about, score_name(sweep.about)
    rows = msg("{rows:,} rows", rows=sweep.rows)
    if about.weight:
        rows = msg('{rows:,} rows, weighted by "{weight}"', rows=sweep.rows, weight=about.weight)
    classes = msg(
        '{rows}, of which {count:,} are positive ({label} = "{positive}").',
        rows=rows,
        count=sweep.positive_rows,
        label=about.label,
        positive=about.positive,
    )
    direction = msg("A higher {score} means positive.", score=score)
    if about.lower_is_positive:
        direction = msg("A lower {score} means positive.", score=score)
    if not about.has_labels:
        classes = msg("{rows}, with no labels.", rows=rows)
    made = (
        msg("The score is {how}.", how=about.conversion.describe(about.score))
        if about.conversion
        else ""
    )
    return joined([classes, direction, made, about.account.sentence()])


def left_out(about: About) -> str:
    return " " + said if (said := about.account.sentence()) else ""


def requirement_text(requirement: Requirement, words: Words) -> str:
    metric, limit = requirement.metric, requirement.limit
    shown = f"{limit * 100:.10g}%" if metric.unit == "share" else None
    shown = shown or show.in_unit(metric, limit, words.currency)
    per = words.per_period if metric.is_total else ""
    side = msg("at least") if requirement.operator == ">=" else msg("at most")
    label = metric_name(metric) if metric.unit == "share" else metric.label
    return msg("{label}: {side} {shown}{per}", label=label, side=side, shown=shown, per=per)


def objective_text(goal: Goal, words: Words) -> str:
    """`the lowest cost`."""
    if not (words.has_labels or goal.maximize or goal.minimize):
        return msg("the loosest threshold")
    objective = goal.objective
    assert objective is not None
    metric, label = objective.metric, objective.metric.label.lower()
    if metric.unit == "money" and words.is_profit:
        return msg("the lowest profit") if objective.maximize else msg("the highest profit")
    if metric.unit == "count":
        most, least = msg("the most {figure}"), msg("the fewest {figure}")
    else:
        most, least = msg("the highest {figure}"), msg("the lowest {figure}")
    if metric.unit in ("share", "number") and not words.leading:
        label = show.without_repeat(msg('{name} ("{label}")', name=metric.term, label=metric.label))
    return (most if objective.maximize else least).format(figure=label)


def goal_lines(goal: Goal, words: Words) -> list[str]:
    lines = []
    if goal.objective is not None:
        alone, within = (
            msg("The goal is {best}."),
            msg("The goal is {best} that meets the requirements."),
        )
        lines.append(
            (within if goal.has_limits else alone).format(best=objective_text(goal, words))
        )
    if goal.per_segment:
        lines.append(msg("Each segment has a threshold of its own."))
    if goal.threshold is not None:
        lines.append(msg("The threshold was set by hand."))
    if (costs := goal.costs) and (acting := costs.acting):
        lines.append(
            msg(
                "Acting on an alert costs {action}. A miss loses {loss}, and acting prevents "
                "{effectiveness:g}% of that.",
                action=cost_phrase(words, acting.action),
                loss=cost_phrase(words, acting.loss),
                effectiveness=acting.effectiveness * 100,
            )
        )
    elif costs:
        mistakes = msg(
            "A miss {miss}, and a false alarm {false_alarm}.",
            miss=costs_or_earns(words, costs.fn),
            false_alarm=costs_or_earns(words, costs.fp),
        )
        rare = (msg("A catch {costs}."), costs.tp), (msg("A correct pass {costs}."), costs.tn)
        rest = [line.format(costs=costs_or_earns(words, c)) for line, c in rare if c.fixed or c.per]
        lines.append(joined([mistakes, *rest]))
    if goal.has_limits:
        lines.append(msg("It requires {requirements}.", requirements=limits_phrase(words, goal)))
    if goal.confidence:
        lines.append(
            msg(
                "The goal asks for a guarantee on new data, at {confidence:g}% confidence.",
                confidence=goal.confidence * 100,
            )
        )
    if goal.has_band:
        price = msg("Each costs {review}.", review=words.money(costs.review)) if costs else ""
        taken = (
            msg("A warning is taken to stop a positive.")
            if words.steps is WARN
            else msg("A review is taken to decide correctly.")
        )
        lines.append(joined([taken, price]))
    if goal.true_prevalence:
        lines.append(
            msg(
                "In production, {true_prevalence:g}% of {cases} are {positives}; the figures "
                "are projected to that share.",
                true_prevalence=goal.true_prevalence * 100,
                cases=words.cases,
                positives=words.positives,
            )
        )
    if volume := goal.production:
        lines.append(
            msg(
                "Production sees {count} {cases}{per}.",
                count=show.count(volume.count),
                cases=words.cases,
                per=words.per_period,
            )
        )
    return lines
