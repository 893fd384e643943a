"""A decision's intervals in one call."""

from metrics_core.counting.proportions import Interval
from metrics_core.decisions.decision import Decision
from metrics_core.uncertainty.summary import area_intervals, rule_intervals


def intervals(decision: Decision, *, seed: int = 0) -> dict[str, Interval]:
    """95% intervals by metric, on the held-out rows where there are some. Weights give none."""
    data = decision.data if decision.holdout_data is None else decision.holdout_data
    return area_intervals(data, seed) | rule_intervals(data, decision.goal, decision.rule, seed)
