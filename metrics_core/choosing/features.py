"""The features that data and a goal bring together, for the table of what cannot be combined."""

import numpy as np

from metrics_core.combinations import Feature
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.goals.goal import Goal


def data_features(data: Data, goal: Goal) -> dict[Feature, object]:
    """Those that matter for measuring any rule. Equal weights and groups of one row are none."""
    sweep = sweep_of(data)
    return {
        Feature.ALERT_LOG: sweep.about.alert_log,
        Feature.WEIGHTS: _weights_differ(sweep),
        Feature.GROUPS: _rows_share_groups(data) and sweep.about.group,
        Feature.PROJECTION: goal.is_projected,
        Feature.PREVALENCE: goal.prevalence is not None,
    }


def goal_features(goal: Goal) -> dict[Feature, object]:
    """Those that matter for choosing one."""
    objective, requirements = goal.objective, goal.requirements
    return {
        Feature.BAND: goal.has_band,
        Feature.PER_SEGMENT: goal.per_segment,
        Feature.BY_HAND: goal.threshold is not None,
        Feature.GUARANTEE: goal.confidence is not None,
        Feature.METRIC_OBJECTIVE: objective
        and (objective.metric.unit != "money" or objective.maximize),
        Feature.COST_REQUIREMENT: any(r.metric.unit == "money" for r in requirements),
        Feature.REVERSED_REQUIREMENT: not all(r.asks_for_better for r in requirements),
    }


def _weights_differ(sweep: Sweep) -> bool:
    if not sweep.is_weighted:
        return False
    squares = sum(side.squares(len(side)) for side in (sweep.positive, sweep.negative))
    # Only equal weights have a mean square that is the square of their mean.
    return not np.isclose(squares * sweep.rows, size_of(sweep) ** 2, rtol=1e-8, atol=0)


def _rows_share_groups(data: Data) -> bool:
    """A bare sweep cannot show that they do not."""
    if not isinstance(data, Predictions) or data.groups is None:
        return True
    return (
        len(data) > len(data.groups.names) or np.bincount(data.groups.codes, data.repeats).max() > 1
    )
