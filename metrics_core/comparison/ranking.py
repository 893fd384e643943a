"""Which slices of the rows fare worst, and whether that is more than chance."""

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.comparison.estimates import COST_PER_ROW, Slices, exact_share, for_many
from metrics_core.goal import Goal
from metrics_core.metrics import METRICS, Metric

# A count would rank the slices by their size.
_AS_SHARE = {"flagged": "flag_rate", "false_alarms": "fpr", "missed": "fnr"}


def ranking_metric(goal: Goal, alert_log: bool) -> Metric:
    """What the goal cares most about, in a form that slices of any size can be compared on."""
    if alert_log:
        return METRICS["precision"]
    # A capacity is a limit on the whole, and says nothing about how well a slice is served.
    asked = [r.metric for r in goal.requirements if r.metric.name not in ("flagged", "flag_rate")]
    if goal.objective is not None and (goal.maximize or goal.minimize or not asked):
        metric = goal.objective.metric
    elif goal.costs is not None:
        return COST_PER_ROW
    else:
        metric = asked[0] if asked else METRICS["balanced_accuracy"]
    if metric.unit == "money":
        return COST_PER_ROW
    return METRICS[_AS_SHARE[metric.name]] if metric.name in _AS_SHARE else metric


def worst_first(slices: Slices, metric: Metric, judged: Bools, weighted: bool) -> Ints:
    """By the kindest end of each interval, so that a slice leads only on evidence."""
    value, low, high = slices.estimate(metric)
    kindest = value if weighted else (high if metric.best == "high" else low)
    turn = 1 if metric.best == "high" else -1
    order = np.lexsort((turn * value, turn * kindest))
    return np.concatenate([order[judged[order]], np.flatnonzero(~judged)])


def worse_than_the_rest(slices: Slices, metric: Metric, judged: Bools) -> Bools:
    """Where slices are all alike, this is true for any of them in at most 1 data set of 20."""
    looks = int(np.count_nonzero(judged))
    if looks < 2:
        return np.zeros_like(judged)
    confidence = for_many(looks)
    own, rest = (part.estimate(metric, confidence, exact_share) for part in (slices, slices.rest))
    shortfall = rest.less(own) if metric.best == "high" else own.less(rest)
    return np.asarray(judged & (shortfall.low > 1e-9 * np.abs(own.value)))
