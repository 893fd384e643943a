"""A rule's main figures as a small table, for a notebook."""

from metrics_core import text as show
from metrics_core.counting.metrics import METRICS
from metrics_core.decisions.measured import Measured
from metrics_core.markup import Rows

_FIGURES = ("flagged", "false_alarms", "missed", "precision", "recall")


def figure_rows(*measured: Measured) -> Rows:
    """A row for each set of rows, and one more where its figures are projected."""
    goal = measured[0].rows.goal
    names = _FIGURES if measured[0].rows.sweep.about.has_labels else ("flagged", "flag_rate")
    metrics = [METRICS[name] for name in (*names, *["cost"] * bool(goal.costs))]
    period = f", per {goal.production.period}" if goal.production and goal.production.period else ""
    rows = [["", *(show.capital(metric.name.replace("_", " ")) for metric in metrics)]]
    for each in measured:
        outcome = each.outcome
        for name, figures in (
            (show.capital(each.rows.name), outcome.measured),
            (f"Projected from them{period}", outcome.projected),
        ):
            if figures is not None:
                values = (
                    show.in_unit(m, float(figures.value(m)), goal.shown_currency) for m in metrics
                )
                rows.append([name, *values])
    return rows
