"""Numbers, names and tables as text that is safe to print."""

import math
from collections.abc import Sequence

from metrics_core.goal import Goal
from metrics_core.metrics import Metric


def printable(text: str) -> str:
    """With control characters spelled out, because names come from files and reach terminals."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def number(value: float, decimals: int | None = None) -> str:
    """
    >>> number(12345.6), number(0.012345), number(0.5, 2), number(math.nan)
    ('12,346', '0.01235', '0.50', 'undefined')
    """
    if math.isnan(value):
        return "undefined"
    if decimals is not None:
        return f"{value:,.{decimals}f}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0:.4g}"


def noun(metric: Metric) -> str:
    """A metric's label, for the middle of a sentence."""
    label = metric.label
    return (
        label
        if label.startswith(("Matthews", "Youden")) or label[1].isdigit()
        else (label[0].lower() + label[1:])
    )


def amount(value: float, metric: Metric, goal: Goal) -> str:
    """A metric's value in its own unit."""
    if metric.unit == "share" and not math.isnan(value):
        return f"{value:.1%}"
    has_currency = metric.unit == "money" and goal.currency
    return f"{number(value)} {goal.currency}" if has_currency else number(value)


def gap(value: float, metric: Metric, goal: Goal) -> str:
    """A difference between two values of a metric, with no more digits than it deserves."""
    if metric.unit == "share":
        return f"{number(float(f'{value * 100:.2g}'))} points"
    return amount(round(value) if abs(value) >= 100 else float(f"{value:.3g}"), metric, goal)


def planned_scale(metric: Metric, goal: Goal) -> str:
    """What a total is a total of, where the goal gives a volume."""
    volume = goal.production
    if volume is None or metric.unit not in ("count", "money"):
        return ""
    return f" a {volume.period}" if volume.period else f" per {number(volume.count)} cases"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table with names on the left and numbers on the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, others)]).rstrip()
        for name, *values in cells
    )
