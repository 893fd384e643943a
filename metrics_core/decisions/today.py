"""Today's rule on some rows, and the limits that are set by what it reaches."""

import math
from dataclasses import replace

from metrics_core.arrays import Ints
from metrics_core.choosing.scope import provable
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import count_intervals
from metrics_core.counting.totals import Totals
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.data.scored import uncounted_rows
from metrics_core.decisions.without_labels import refuse_without_labels
from metrics_core.decisions.workload_limits import production_rows
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.goals.requirements import Requirement
from metrics_core.goals.today import is_point_file, parse_comparison, parse_point
from metrics_core.rules.rule import Rule, rows_under
from metrics_core.rules.verdicts import is_handled, verdict_totals

NO_TODAY = (
    'The limit in "{asked}" needs today\'s rule. To choose, give it with --current, or on the '
    "page under Today's rule. To check, give a number."
)


def has_today(data: Data, goal: Goal) -> bool:
    return goal.current is not None or (isinstance(data, Predictions) and data.current is not None)


def today_rule(data: Data, goal: Goal) -> Rule | None:
    """Today's rule as a threshold on the file's score, or None where each row holds its own."""
    if goal.current_threshold is None:
        return None
    return Rule.on(data.about.as_read, goal.current_threshold)


def today_verdicts(data: Data, goal: Goal) -> Ints:
    if not isinstance(data, Predictions):
        raise InputError(f'The data do not hold today\'s decisions, "{goal.current}".')
    if (rule := today_rule(data, goal)) is not None:
        return rule.verdicts(data)
    if data.current is None:
        raise InputError(
            f'The data do not hold today\'s decisions, "{goal.current}". In Python, pass current= '
            "to read or from_arrays too."
        )
    verdicts = data.current.view("int8")
    # How a review ends depends on the label, so without labels it is simply an alert.
    return verdicts if data.about.has_labels else is_handled(verdicts).view("int8")


def today_totals(data: Data, goal: Goal) -> Totals:
    if (rule := today_rule(data, goal)) is not None:
        return rule.totals(data)
    verdicts = today_verdicts(data, goal)
    assert isinstance(data, Predictions)
    return verdict_totals(data, verdicts)


def with_today_limits(data: Data, goal: Goal) -> Goal:
    """The goal with today's rule as these data read it, and a number for each `today`."""
    goal = _as_read(data, goal)
    if not (open_limits := [r for r in goal.requirements if math.isnan(r.limit)]):
        return goal
    refuse_without_labels(data.about, goal)
    if not has_today(data, goal):
        raise InputError(NO_TODAY.format(asked=open_limits[0].asked))
    totals = today_totals(data, goal)

    def measured(requirement: Requirement) -> Requirement:
        if not math.isnan(requirement.limit):
            return requirement
        if goal.confidence is not None and provable(requirement, sweep_of(data)):
            limit = _allowing_for_chance(requirement, totals, data, goal)
        else:
            limit = _reached(requirement, totals, goal)
            limit *= _unlabelled_excess(requirement, totals, data, goal)
        if not math.isfinite(limit):
            raise InputError(
                f'The limit in "{requirement.asked}" has no value, because the '
                f"{requirement.metric.name} of today's rule is undefined on these rows. Give a "
                "number in its place."
            )
        return replace(requirement, limit=limit)

    return goal.with_limits(measured)


def remeasured_today(data: Data, goal: Goal, scaled: Goal) -> Goal:
    """`scaled`, with each `today` of `goal` as what today's rule reaches on these rows."""
    if not (any(r.is_today for r in goal.requirements) and has_today(data, goal)):
        return scaled
    totals, require = today_totals(data, goal), []
    for asked, own in zip(goal.requirements, scaled.requirements, strict=True):
        limit = _reached(asked, totals, goal) if asked.is_today else math.nan
        require.append(str(replace(asked, limit=limit) if math.isfinite(limit) else own))
    return replace(scaled, require=require, capacity=None)


def _as_read(data: Data, goal: Goal) -> Goal:
    """In Python the rule is given to `read`, and the goal need not repeat it."""
    read, asked = data.about.current, goal.current_column
    if read is None or data.about.file is None or goal.current_threshold is not None:
        return goal
    if asked is None or (is_point_file(asked) and parse_point(read)):
        return replace(goal, current=read)
    if asked != read and (parse_point(asked) or parse_comparison(asked)):
        raise InputError(
            f'The goal gives today\'s rule as "{asked}", and the data were read with "{read}". '
            "Give the same current= to both."
        )
    return goal


def _reached(requirement: Requirement, totals: Totals, goal: Goal) -> float:
    figures, metric = goal.outcome(totals).planned, requirement.metric
    if metric.name in ("flagged", "flag_rate") and not goal.has_band:
        # The workload of today's band includes every review.
        alerts = figures.workload
        return float(alerts if metric.unit == "count" else alerts / figures.counts.total)
    return float(figures.value(metric))


def _unlabelled_excess(requirement: Requirement, totals: Totals, data: Data, goal: Goal) -> float:
    """Today's share flagged over every scored row, as a multiple of that over the labelled ones.

    It is at least 1, because a cap on alerts holds on both, and today's rule has to meet it.
    """
    is_cap = requirement.metric.name in ("flagged", "flag_rate") and requirement.operator == "<="
    if not is_cap or goal.has_band or data.about.alert_log:
        return 1.0
    if (rows := production_rows(data, goal)) is data:
        return 1.0
    rules = filter(None, [today_rule(data, goal)])
    others = uncounted_rows(rows_under(data, "Today's alerts", *rules), by_value=goal.by_value)
    parts = [totals, *(today_totals(part, goal) for part in others)]
    share = sum(float(Figures(part).workload) for part in parts) / size_of(sweep_of(rows))
    labelled = _reached(replace(requirement, metric=METRICS["flag_rate"]), totals, goal)
    return max(share / labelled, 1.0) if labelled else 1.0


def _allowing_for_chance(requirement: Requirement, totals: Totals, data: Data, goal: Goal) -> float:
    """Today's figure is an estimate too, so a guarantee has to clear the far end of its range.

    Two one-sided limits that do not overlap prove the order at their confidence, however the two
    figures are correlated.
    """
    assert goal.confidence is not None
    metric, sweep = requirement.metric, sweep_of(data)
    share = METRICS[metric.as_share] if metric.as_share else metric
    per_weight = sweep.rows / size_of(sweep)
    counts = totals.counts.scaled(per_weight, per_weight)
    confidence = max(2 * goal.confidence - 1, 0)
    ends = count_intervals(counts, goal.true_prevalence, confidence=confidence)[share.name]
    end = ends.high if requirement.operator == ">=" else ends.low
    reached = _reached(requirement, totals, goal)
    estimate = goal.outcome(totals).planned.value(share)
    return float(end * reached / estimate if estimate else end * (share is metric))
