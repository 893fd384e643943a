"""The best cut for a goal, exact over every candidate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.choosing.trade_offs import trade_off
from metrics_core.counting.counts import ScoredCounts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.errors import GoalNotMet, InputError, Offer
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.goals.requirements import TOLERANCE, all_phrases
from metrics_core.language import msg
from metrics_core.parallel import piecewise


@dataclass(frozen=True)
class Best:
    cut: Cuts
    # Whether a looser cut, with more catches and more false alarms, is just as good.
    tied: bool


def false_alarms_never_help(goal: Goal) -> bool:
    """Whether, of two cuts with the same catches, the stricter is always at least as good."""
    if goal.costs is not None and any(metric.unit == "money" for metric in goal.metrics):
        false_alarm = goal.costs.loss_per_false_alarm
        if false_alarm.per or false_alarm.fixed < 0:
            return False
    wants_better = goal.objective is None or goal.objective.asks_for_better
    return wants_better and all(requirement.asks_for_better for requirement in goal.requirements)


def contenders(sweep: Sweep, goal: Goal) -> Cuts:
    """The cuts among which the best must lie."""
    stops_at_catches = sweep.about.has_labels and false_alarms_never_help(goal)
    return sweep.catches if stops_at_catches else sweep.candidates


def objective_loss(goal: Goal, figures: Figures) -> Numbers:
    """The objective, signed so that lower is better."""
    assert goal.objective is not None
    metric = goal.objective.metric
    # An alert log lacks the unflagged rows, which change every cost and every recall alike.
    if metric.unit == "money" and np.isnan(figures.totals.negatives).any():
        values = -figures.saving
    elif metric.name == "recall" and np.isnan(figures.totals.positives).any():
        values = figures.counts.tp
    elif metric.ratio_of:
        # An infinite loss marks a cut that is not allowed.
        values = np.minimum(figures.value(metric), 1e300)
    elif metric.name == "recall" and isinstance(figures.counts, ScoredCounts):
        # With no labels, all that is known of recall is that more alerts never lower it.
        values = figures.counts.flagged
    else:
        values = figures.value(metric)
    return -values if goal.objective.maximize else values


def losses(goal: Goal, totals: Totals) -> Floats:
    """`objective_loss` for totals of any shape, and inf where it is undefined or not allowed."""
    figures = goal.outcome(totals).planned
    loss = objective_loss(goal, figures)
    return np.where(goal.allows(figures) & ~np.isnan(loss), loss, np.inf)


def cut_losses(goal: Goal, cuts: Cuts) -> Floats:
    return piecewise(lambda piece: losses(goal, cuts[piece].totals), len(cuts), np.float64)


def near_least(loss: Floats) -> Numbers:
    """Where the loss ties with the least along the last axis."""
    least = loss.min(axis=-1, keepdims=True)
    return loss <= least + TOLERANCE * np.abs(least)


def best_index(loss: Floats, false_alarms: Numbers) -> Numbers:
    """The best of cuts that run from strict to loose along the last axis.

    Of tied cuts it is the strictest that no other beats on misses at equal false alarms. Where
    nothing is allowed, the loss at the index is inf.
    """
    tied = near_least(loss)
    fewest = np.take_along_axis(false_alarms, tied.argmax(axis=-1, keepdims=True), axis=-1)
    return loss.shape[-1] - 1 - (tied & (false_alarms == fewest))[..., ::-1].argmax(axis=-1)


def best_among(cuts: Cuts, loss: Floats) -> Best | None:
    tied = np.flatnonzero(near_least(loss))
    if np.isinf(loss[tied[0]]):
        return None
    cut = cuts[tied[best_index(loss[tied], cuts.negatives[tied])]]
    return Best(cut, bool(cuts.positives[tied[-1]] > cut.positives))


def best_cut(sweep: Sweep, goal: Goal, fits: Callable[[Cuts], Numbers] | None = None) -> Best:
    """`fits` says where the limits on alerts also hold with the rows that have no label."""
    cuts = contenders(sweep, goal)
    loss = cut_losses(goal, cuts)
    if (best := best_among(cuts, loss)) is None:
        raise _why_not(cuts, goal)
    if fits is None:
        return best
    if (fitting := best_among(cuts, np.where(fits(cuts), loss, np.inf))) is None:
        message = msg(
            "The goal cannot be met: no threshold gives {wanted} once the alerts on rows with no "
            "label are counted. Loosen a requirement.",
            wanted=all_phrases(goal.requirements),
        )
        raise GoalNotMet(message, best.cut.threshold(finite=True))
    return fitting


def _why_not(cuts: Cuts, goal: Goal) -> GoalNotMet | InputError:
    """Say what stands in the way, and what can be had."""
    assert goal.objective is not None
    figures = goal.outcome(cuts.totals).planned
    values = [figures.value(requirement.metric) for requirement in goal.requirements]
    found = [objective_loss(goal, figures), *values]
    # A requirement is named before an objective that it only implied.
    for metric, value in reversed(list(zip(goal.metrics, found, strict=True))):
        if np.isnan(value).all():
            if cuts.sweep.about.alert_log:
                remedy = (
                    "Give the number of known misses in --known-misses."
                    if not metric.uses("tn")
                    else "Use costs, precision, or a count of alerts."
                )
                return InputError(
                    f"A goal on {metric.name} needs the cases that were not flagged, and an alert "
                    f"log does not hold them. {remedy}"
                )
            return GoalNotMet(
                msg(
                    "The goal cannot be met: {term} is undefined, because {undefined_when}.",
                    term=metric.term,
                    undefined_when=metric.undefined_when,
                )
            )
    pairs = list(zip(goal.requirements, values, strict=True))
    met = [requirement.is_met(value) for requirement, value in pairs]
    if np.all(met, axis=0).any():
        objective = goal.objective.metric
        return GoalNotMet(
            msg(
                "The goal cannot be met: wherever the requirements hold, {term} is undefined, "
                "because {undefined_when}.",
                term=objective.term,
                undefined_when=objective.undefined_when,
            )
        )

    def least(loss: Floats, among: Numbers) -> Best | None:
        return best_among(cuts, np.where(among & ~np.isnan(loss), loss, np.inf))

    def offer(index: int, kept: list[int]) -> Offer | None:
        """The nearest to one requirement among the cuts that meet the `kept` ones."""
        requirement, value = pairs[index]
        best = least(requirement.shortfall(value), np.all([met[i] for i in kept], axis=0))
        if best is None:
            return None
        reached = goal.outcome(best.cut.totals).planned.value(requirement.metric)
        held = [goal.requirements[i] for i in kept]
        sentence = trade_off(held, requirement, float(reached), goal.production)
        return Offer(best.cut.threshold(finite=True), sentence)

    every = range(len(pairs))
    offers = [offer(index, [i for i in every if i != index]) for index in every]
    if not any(offers):
        offers = [offer(index, []) for index in every]
    distance = sum(np.maximum(r.shortfall(value), 0) / (abs(r.limit) or 1) for r, value in pairs)
    nearest = least(np.asarray(distance), True)
    wanted = all_phrases(goal.requirements)
    return GoalNotMet(
        msg("The goal cannot be met: no threshold gives {wanted}.", wanted=wanted),
        nearest.cut.threshold(finite=True) if nearest else None,
        [found for found in offers if found],
    )
