"""Metrics and their values, worded for a verdict."""

from metrics_core.counting.metric_definition import Metric
from metrics_core.goals.goal import Goal
from metrics_core.language import msg
from metrics_core.text.formatting import count, in_unit, number
from metrics_core.text.sentences import per


def noun(metric: Metric) -> str:
    """A metric's label, for the middle of a sentence."""
    label = metric.label
    is_name = label.startswith(("Matthews", "Youden")) or label[1].isdigit()
    return label if is_name else label.lower()


def amount(value: float, metric: Metric, goal: Goal) -> str:
    return in_unit(metric, value, goal.shown_currency)


def gap(value: float, metric: Metric, goal: Goal) -> str:
    """A difference between two values of a metric, with no more digits than it deserves."""
    if metric.unit == "share":
        return msg("{gap} points", gap=number(float(f"{value * 100:.2g}")))
    return amount(round(value) if abs(value) >= 100 else float(f"{value:.3g}"), metric, goal)


def planned_scale(metric: Metric, goal: Goal) -> str:
    """What a total is a total of, where the goal gives a volume."""
    volume = goal.production
    if volume is None or not metric.is_total:
        return ""
    return per(volume.period) or msg(" per {count} cases", count=count(volume.count))


def versus(value: float, other: float, metric: Metric, goal: Goal) -> str:
    """`cost 120 a day, against 150`. A cost below zero is given as a profit."""
    (name, own), (other_name, others) = (
        _name_and_amount(each, metric, goal) for each in (value, other)
    )
    against = (
        others if name == other_name else msg("{name} {figure}", name=other_name, figure=others)
    )
    return msg(
        "{name} {own}{planned_scale}, against {against}",
        name=name,
        own=own,
        planned_scale=planned_scale(metric, goal),
        against=against,
    )


def _name_and_amount(value: float, metric: Metric, goal: Goal) -> tuple[str, str]:
    if metric.unit == "money" and value < 0:
        name = msg("profit") if metric.name == "cost" else msg("profit per case")
        return name, amount(-value, metric, goal)
    return noun(metric), amount(value, metric, goal)
