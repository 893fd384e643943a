"""The features that data and a goal bring together, for the table of what cannot be combined."""

from metrics_core.combinations import Feature
from metrics_core.counting.sweep import Sweep
from metrics_core.goals.goal import Goal


def data_features(sweep: Sweep, goal: Goal) -> dict[Feature, object]:
    """Those that matter for measuring any rule."""
    return {
        Feature.ALERT_LOG: sweep.about.alert_log,
        Feature.WEIGHTS: sweep.is_weighted,
        Feature.GROUPS: sweep.about.group,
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
