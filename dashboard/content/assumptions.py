"""What an analysis rests on, in sentences: the reading of the file, and the goal."""

from dashboard.analysis.names import score_name
from dashboard.analysis.words import WARN, Words
from metrics_core import Goal, Sweep
from metrics_core import text as show
from metrics_core.goals import Requirement
from metrics_core.provenance import About


def reading_line(sweep: Sweep) -> str:
    """The positive class, the direction and what was left out. Every page and export has it."""
    about = sweep.about
    direction = "lower" if about.lower_is_positive else "higher"
    weighted = f', weighted by "{about.weight}"' if about.weight else ""
    made = f" The score is {about.conversion.describe(about.score)}." if about.conversion else ""
    return (
        f"{sweep.rows:,} rows{weighted}, of which {sweep.positive_rows:,} are positive "
        f'({about.label} = "{about.positive}"). A {direction} {score_name(about)} means positive.'
        f"{made}{left_out(about)}"
    )


def left_out(about: About) -> str:
    return f" {said}" if (said := about.account.sentence()) else ""


def requirement_text(requirement: Requirement, words: Words) -> str:
    metric, limit = requirement.metric, requirement.limit
    shown = f"{limit * 100:.10g}%" if metric.unit == "share" else None
    shown = shown or show.in_unit(metric, limit, words.currency)
    per = words.per_period if metric.unit in ("count", "money") else ""
    side = "at least" if requirement.operator == ">=" else "at most"
    name = f" ({metric.name})" if metric.unit == "share" else ""
    return f"{metric.label}{name}: {side} {shown}{per}"


def objective_text(goal: Goal, words: Words) -> str:
    """`the lowest cost`."""
    objective = goal.objective
    assert objective is not None
    metric = objective.metric
    if metric.unit == "money" and words.is_profit:
        return f"the {('highest', 'lowest')[objective.maximize]} profit"
    best = ("fewest", "most") if metric.unit == "count" else ("lowest", "highest")
    named = metric.unit in ("count", "money")
    label = metric.label.lower() if named else f'{metric.name} ("{metric.label}")'
    return f"the {best[objective.maximize]} {label}"


def goal_lines(goal: Goal, words: Words) -> list[str]:
    lines = []
    if goal.objective is not None:
        within = " that meets the requirements" if goal.requirements else ""
        lines.append(f"The goal is {objective_text(goal, words)}{within}.")
    if goal.per_segment:
        lines.append("Each segment has a threshold of its own.")
    if goal.threshold is not None:
        lines.append("The threshold was set by hand.")
    if (costs := goal.costs) and (acting := costs.acting):
        lines.append(
            f"Acting on an alert costs {words.cost(acting.action)}. A miss loses "
            f"{words.cost(acting.loss)}, and acting prevents "
            f"{acting.effectiveness * 100:g}% of that."
        )
    elif costs:
        rare = {"a catch": costs.tp, "a correct pass": costs.tn}
        rest = [
            f" {show.capital(n)} {words.costs(c)}." for n, c in rare.items() if c.fixed or c.per
        ]
        lines.append(
            f"A miss {words.costs(costs.fn)}, and a false alarm {words.costs(costs.fp)}."
            + "".join(rest)
        )
    if goal.requirements:
        lines.append(f"It requires {show.listed(map(words.limit, goal.requirements))}.")
    if goal.confidence:
        lines.append(
            f"The goal asks for a guarantee on new data, at {goal.confidence * 100:g}% confidence."
        )
    if goal.has_band:
        price = f" Each costs {words.money(costs.review)}." if costs else ""
        limit = f" The capacity for them is {goal.review_capacity}." if goal.review_limit else ""
        taken = (
            "A warning is taken to stop a positive"
            if words.steps is WARN
            else "A review is taken to decide correctly"
        )
        lines.append(f"{taken}.{price}{limit}")
    if goal.true_prevalence:
        lines.append(
            f"In production, {goal.true_prevalence * 100:g}% of {words.cases} are "
            f"{words.positives}; the figures are projected to that share."
        )
    if volume := goal.production:
        lines.append(f"Production sees {show.count(volume.count)} {words.cases}{words.per_period}.")
    return lines
