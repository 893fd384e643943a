"""Other rules that a sensible person might take in place of the recommended one."""

from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.choosing.search import objective_loss
from metrics_core.counting.cuts import key_at
from metrics_core.counting.spacing import spaced_thresholds
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals, after_review
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.limits import meets_limits
from metrics_core.decisions.measured import Measured, RowSet
from metrics_core.rules.rule import Rule

_CANDIDATES = 300


class Neighbours(NamedTuple):
    """Up to two rules on each side. The last of each is the further one."""

    stricter: list[Rule]
    looser: list[Rule]


def is_sensible(other: Measured, best: Measured) -> Numbers:
    """Where it meets the requirements, and is less than twice as bad as the best by the goal."""
    goal = other.rows.goal
    fits = meets_limits(goal, other.outcome.planned)
    if goal.objective is None:
        return fits
    sign, metric = (-1 if goal.objective.maximize else 1), goal.objective.metric
    loss, least = (sign * each.outcome.planned.value(metric) for each in (other, best))
    if metric.unit == "money" and np.isnan(least):
        # An alert log knows only what is saved.
        loss, least = (-sign * each.outcome.planned.saving for each in (other, best))
    elif not other.rows.sweep.about.has_labels:
        loss, least = (objective_loss(goal, each.outcome.planned) for each in (other, best))
    return fits & (loss < (2 * least if least > 0 else least / 2))


def neighbours(decision: Decision) -> Neighbours:
    """Sensible rules as near as can be to half of the false alarms, and to half of the misses.

    In a band it is the review threshold that moves. They are sensible on any held-out rows too.
    """
    best, sweep = decision.recommended, decision.sweep
    if best is None or best.segments:
        return Neighbours([], [])
    thresholds = spaced_thresholds(sweep, _CANDIDATES)
    if sweep.about.has_labels:
        thresholds = _corners(sweep.exact_at(thresholds), thresholds)
    if best.review_threshold is not None:
        thresholds = thresholds[best.looser(thresholds, best.threshold) == thresholds]
    if not len(thresholds):
        return Neighbours([], [])
    sensible = np.ones(len(thresholds), np.bool_)
    for rows in dict.fromkeys([decision.chosen_on, decision.reported_on]):
        sensible &= is_sensible(_along(rows, best, thresholds), rows.measure(best))
    counts = _totals(decision.chosen_on, thresholds).counts
    at = _totals(decision.chosen_on, best.cuts[-1].threshold).counts

    def rules(distance: Floats, is_better: Bools) -> list[Rule]:
        found = thresholds[_two_steps(distance, sensible & is_better)]
        if best.review_threshold is None:
            return [best.moved_to(threshold) for threshold in found]
        return [Rule.on(sweep.about, best.threshold, review) for review in found]

    if not sweep.about.has_labels:
        fewer = (at.flagged - counts.flagged) / (at.flagged or 1)
        return Neighbours(rules(fewer, fewer > 0), [])
    uncaught = sweep.everything.counts.tp - at.tp
    return Neighbours(
        rules((at.fp - counts.fp) / (at.fp or 1), counts.fp < at.fp),
        rules((counts.tp - at.tp) / (uncaught or 1), counts.tp > at.tp),
    )


def _corners(sweep: Sweep, thresholds: Floats) -> Floats:
    """Each threshold moved to a corner of the ROC curve, strictest first.

    Off a corner, another threshold catches more with the same false alarms, or as many with fewer.
    """
    cuts = sweep.cuts_at(thresholds)
    next_false_alarm = key_at(sweep.negative.keys, cuts.negatives)
    caught = np.unique(np.searchsorted(sweep.positive.keys, next_false_alarm))
    corners = sweep.cuts_at_keys(sweep.positive.keys[caught[caught > 0] - 1])
    return np.array([corners[i].threshold(finite=True) for i in range(len(corners))])


def _two_steps(distance: Floats, usable: Bools) -> list[int]:
    """The place whose distance is nearest to 0.5, preceded by the one about half as far."""
    found: list[int] = []
    target = 0.5
    while len(found) < 2 and usable.any():
        found.insert(0, int(np.argmin(np.where(usable, np.abs(distance - target), np.inf))))
        target, usable = distance[found[0]] / 2, usable & (distance < distance[found[0]])
    return found


def _totals(rows: RowSet, thresholds: Numbers) -> Totals:
    return rows.sweep.exact_at(np.atleast_1d(thresholds)).cuts_at(thresholds).totals


def _along(rows: RowSet, rule: Rule, thresholds: Floats) -> Measured:
    totals = _totals(rows, thresholds)
    if rule.review_threshold is not None:
        totals = after_review(totals, _totals(rows, np.full_like(thresholds, rule.threshold)))
    return rows.of_totals(rule, totals)
