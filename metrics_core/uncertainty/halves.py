"""The whole choice, made again on half of the rows and tested on the other half."""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.choosing.band import best_band
from metrics_core.choosing.search import best_index, losses
from metrics_core.counting.cells import ratio
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.totals import after_review, cellwise
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import size_of
from metrics_core.data.sizes import class_rows, too_small
from metrics_core.decisions.limits import meets_limits
from metrics_core.errors import GoalNotMet
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.rules.rule import Rule
from metrics_core.rules.verdicts import verdict_totals
from metrics_core.uncertainty.bins import Bins
from metrics_core.uncertainty.folds import assign_folds, refitted
from metrics_core.uncertainty.resampling import Resampler


@dataclass(frozen=True, eq=False)
class Trial:
    """For the halves in which the goal could be met: the cut, and what it did on the rest."""

    # Empty where the rows themselves were split.
    chosen: Ints
    # By name, how much higher each figure was on the rows that chose than on the rest.
    optimism: dict[str, Floats]
    held: Bools


def try_halves(resampler: Resampler, splits: int, goal: Goal, cuts: Cuts) -> Trial:
    seen, unseen = (half.resized(resampler.rows) for half in resampler.halves(splits))
    totals = seen.totals
    if goal.has_band:
        act, review = np.array([_band(seen, i, goal) for i in range(len(seen))]).T
        found = act >= 0
    else:
        loss = losses(goal, totals)
        act = review = best_index(loss, totals.counts.fp)
        found = np.isfinite(loss.min(axis=1))
    found &= unseen.sums[:, 0].any(axis=(1, 2)) & seen.sums[:, 0].any(axis=(1, 2))
    seen, unseen = (replace(half, sums=half.sums[found]) for half in (seen, unseen))
    act, review = (
        _middle_of_gap(cuts, totals.counts.flagged[found], c[found]) for c in (act, review)
    )

    def figures(half: Bins) -> Figures:
        at = after_review(half.at(review), half.at(act)) if goal.has_band else half.at(act)
        return goal.outcome(at).planned

    return _trial(goal, figures(seen), figures(unseen), act)


def try_halves_of_rows(rows: Predictions, goal: Goal, seed: int) -> list[Trial]:
    """One split of the rows themselves, for a fitted score or for cuts by segment."""
    size, free = size_of(rows.sweep), None
    if goal.per_segment and rows.segments is not None:
        free = ~too_small(*class_rows(rows, rows.segments))
    rows, sides = assign_folds(rows, seed, 2)
    halves, trials = [rows.take(sides == side) for side in (0, 1)], []

    def figures(rule: Rule, half: Predictions) -> Figures:
        totals = cellwise(np.atleast_1d, verdict_totals(half, rule.verdicts(half)))
        factor = ratio(size, totals.counts.total)
        return goal.outcome(totals.scaled(factor, factor)).planned

    for seen, unseen in (halves, halves[::-1]):
        if len(unseen) and (rule := refitted(seen, goal, size, free)) is not None:
            nothing = np.zeros(0, np.int64)
            trials.append(_trial(goal, figures(rule, seen), figures(rule, unseen), nothing))
    return trials


def _trial(goal: Goal, seen: Figures, unseen: Figures, chosen: Ints) -> Trial:
    metrics = [metric for metric in METRICS.values() if metric.share_cells]
    # A likelihood ratio may be infinite on a half, so it has no mean.
    if goal.objective is not None and not goal.objective.metric.ratio_of:
        metrics.append(goal.objective.metric)
    inside, outside = (
        {"saving": f.saving} | {m.name: f.value(m) for m in metrics} for f in (seen, unseen)
    )
    held = meets_limits(goal, unseen)
    return Trial(chosen, {name: inside[name] - outside[name] for name in inside}, held)


def _band(bins: Bins, sample: int, goal: Goal) -> tuple[int, int]:
    """The cuts at which to act and to review, or -1 for both where no band meets the goal."""
    sweep = bins.as_sweep(sample)
    if goal.is_projected and not (sweep.positive.total and sweep.negative.total):
        return -1, -1
    try:
        band = best_band(sweep, goal)
    except GoalNotMet:
        return -1, -1
    return band.act.positives, band.review.positives


def _middle_of_gap(cuts: Cuts, flagged: Floats, chosen: Ints) -> Ints:
    """A threshold goes midway between the scores that chose it, and left-out rows lie there."""
    alike = flagged == np.take_along_axis(flagged, chosen[:, None], axis=1)
    first = alike.argmax(axis=1)
    last, keys = first + alike.sum(axis=1) - 1, cuts.last_key
    with np.errstate(invalid="ignore"):
        middle = keys[first] / 2 + cuts.sweep.next_key(cuts[last]) / 2
    return np.asarray(np.clip(np.searchsorted(keys, middle, "right") - 1, first, last))


def headline_figures(figures: Figures) -> dict[str, Numbers]:
    shares = {name: figures.value(name) for name in ("precision", "recall")}
    return {"cost": figures.cost, "saving": figures.saving} | shares
