"""What to expect on new data from a rule that was chosen on these.

The rows are split in half many times. The whole choice is made again on each half, and scored on
the other. How much better it looks on its own half is taken off the apparent figures.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.choosing.band import best_band, review_load
from metrics_core.choosing.search import best_index, false_alarms_never_help, losses
from metrics_core.counting.cells import ratio
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.proportions import CONFIDENCE, Interval, why_no_intervals, z_score
from metrics_core.counting.totals import after_review
from metrics_core.decisions.decision import Decision
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.rules.rule import Rule
from metrics_core.uncertainty.resampling import Resampler, between_cuts
from metrics_core.uncertainty.strips import Strips, strip_edges

# Choosing flatters a figure in proportion to the rows to the power -2/3, so the whole is flattered
# by this share of what a half is.
WHOLE_TO_HALF = 2 ** (-2 / 3)
_STRIPS = 400
_SPLITS_AT_ONCE = 50
# A band is searched for one resample at a time.
_MOST_BAND_RESAMPLES = 300
_FEWEST_USABLE = 0.05


@dataclass(frozen=True)
class Expectation:
    """For the recommended rule. In a band, thresholds are those at which to act."""

    # Each holds cost, saving, precision and recall, on the planned scale.
    apparent: dict[str, float]
    corrected: dict[str, float]
    # Where the threshold fell in 95% of the resamples. It is not a confidence interval.
    stability: Interval
    # The thresholds that these data cannot tell from the best. None with requirements or a band.
    indistinguishable: Interval | None
    # The share of resamples whose rule met every requirement on the rows that it had not seen.
    requirements_hold: float | None
    # Those in which the goal could be met, which are the ones that the figures come from.
    resamples: int


def expect(
    decision: Decision,
    *,
    seed: int = 0,
    resamples: int = 1000,
    progress: Callable[[float], object] | None = None,
) -> Expectation:
    """Correct the recommended rule's figures for having been chosen on the same rows.

    `progress` is called with the share of the work that is done, and may raise to stop it.
    """
    goal, sweep = decision.goal.following(), decision.sweep
    rule = _recommended(decision, resamples)
    thresholds = [t for t in (rule.threshold, rule.review_threshold) if t is not None]
    at_negatives = goal.has_band or not false_alarms_never_help(goal) or sweep.rows <= _STRIPS
    cuts = strip_edges(sweep, _STRIPS, around=thresholds, at_negatives=at_negatives)
    resampler = between_cuts(decision.data, cuts, goal.columns, seed)
    if resampler.groups is not None and resampler.groups < 2:
        raise InputError("All the rows are in one group, so none can be left out to test on.")

    splits = (min(resamples, _MOST_BAND_RESAMPLES) + 1 if goal.has_band else resamples + 1) // 2
    best = int(np.searchsorted(cuts.rank, sweep.cuts_at(rule.threshold).rank))
    trials = []
    for done in range(0, splits, _SPLITS_AT_ONCE):
        now = min(_SPLITS_AT_ONCE, splits - done)
        trials.append(_try_halves(resampler, now, goal, cuts, best))
        if progress is not None:
            progress((done + now) / splits)
    chosen = np.concatenate([trial.chosen for trial in trials])
    if len(chosen) < max(1, _FEWEST_USABLE * 2 * splits):
        raise InputError(
            "The goal can hardly ever be met on half of these rows, so it rests on a few of them "
            "and is unlikely to hold on new data. Loosen it, or label more cases."
        )

    apparent = _headline(goal.outcome(rule.totals(decision.data)).planned)
    has_limits = bool(goal.requirements) or goal.review_limit is not None
    held = np.concatenate([trial.held for trial in trials])
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    first, last = np.quantile(chosen, tails, method="inverted_cdf")
    alike = None
    if not goal.requirements and not goal.has_band:
        excess = np.concatenate([trial.excess for trial in trials])
        alike = _thresholds(cuts, *_as_good(resampler, goal, excess, best), rule)
    # To flag nothing or everything does the same on any rows.
    corrected = _corrected(apparent, trials) if np.isfinite(thresholds).any() else dict(apparent)
    return Expectation(
        apparent,
        corrected,
        _thresholds(cuts, first, last, rule),
        alike,
        float(held.mean()) if has_limits else None,
        len(chosen),
    )


def _recommended(decision: Decision, resamples: int) -> Rule:
    sweep, rule = decision.sweep, decision.recommended
    if resamples < 2:
        raise InputError(f"There must be at least 2 resamples, not {resamples}.")
    if reason := why_no_intervals(sweep):
        raise InputError(reason)
    if decision.goal.objective is None:
        raise InputError(
            "This threshold was set by hand with no goal, so there is no choice to repeat. "
            "Give costs, a metric or a requirement."
        )
    if rule is None:
        raise InputError("No threshold meets the goal, so there is no choice to repeat.")
    if decision.goal.confidence is not None:
        raise InputError(
            "A guarantee already allows for new data, and half of the rows could not repeat it. "
            "Leave it out to see what to expect from the threshold that the goal alone chooses."
        )
    if rule.segment is not None:
        raise InputError(
            "What to expect on new data is not worked out for a threshold per segment. "
            "Test it on held-out rows."
        )
    if min(sweep.positive_rows, sweep.negative_rows) < 2:
        raise InputError(
            "Testing on rows that were left out needs at least two cases of each class."
        )
    return rule


@dataclass(frozen=True, eq=False)
class _Trial:
    """For the halves in which the goal could be met: the cut, and what it did on the rest."""

    chosen: Ints
    # By name, how much higher each figure was on the rows that chose than on the rest.
    flattery: dict[str, Floats]
    held: Bools
    # By half and cut: how much worse than the recommended cut it was. Not for a band.
    excess: Floats


def _try_halves(resampler: Resampler, splits: int, goal: Goal, cuts: Cuts, best: int) -> _Trial:
    seen, unseen = (half.resized(resampler.rows) for half in resampler.halves(splits))
    totals = seen.totals
    if goal.has_band:
        act, review = np.array([_band(seen, i, goal) for i in range(len(seen))]).T
        found, excess = act >= 0, np.zeros(0)
    else:
        loss = losses(goal, totals)
        act = review = best_index(loss, totals.counts.fp)
        found = np.isfinite(loss.min(axis=1))
        with np.errstate(invalid="ignore"):
            excess = loss - loss[:, best, None]
    found &= unseen.sums[:, 0].any(axis=(1, 2)) & seen.sums[:, 0].any(axis=(1, 2))
    seen, unseen = (replace(half, sums=half.sums[found]) for half in (seen, unseen))
    act, review = (_mid_gap(cuts, totals.counts.flagged[found], c[found]) for c in (act, review))

    def figures(half: Strips) -> Figures:
        at = after_review(half.at(review), half.at(act)) if goal.has_band else half.at(act)
        return goal.outcome(at).planned

    tested = figures(unseen)
    inside, outside = _headline(figures(seen)), _headline(tested)
    held = goal.allows(tested)
    if goal.review_limit is not None:
        held &= goal.review_limit.is_met(review_load(goal, tested))
    return _Trial(act, {name: inside[name] - outside[name] for name in inside}, held, excess)


def _band(strips: Strips, sample: int, goal: Goal) -> tuple[int, int]:
    """The cuts at which to act and to review, or -1 for both where no band meets the goal."""
    sweep = strips.as_sweep(sample)
    if goal.is_projected and not (sweep.positive.total and sweep.negative.total):
        return -1, -1
    try:
        band = best_band(sweep, goal)
    except GoalNotMet:
        return -1, -1
    return band.act.positives, band.review.positives


def _mid_gap(cuts: Cuts, flagged: Floats, chosen: Ints) -> Ints:
    """A threshold goes midway between the scores that chose it, and left-out rows lie there."""
    alike = flagged == np.take_along_axis(flagged, chosen[:, None], axis=1)
    first = alike.argmax(axis=1)
    last, keys = first + alike.sum(axis=1) - 1, cuts.last_key
    with np.errstate(invalid="ignore"):
        middle = keys[first] / 2 + cuts.sweep.next_key(cuts[last]) / 2
    return np.asarray(np.clip(np.searchsorted(keys, middle, "right") - 1, first, last))


def _corrected(apparent: dict[str, float], trials: list[_Trial]) -> dict[str, float]:
    def flattery(name: str) -> float:
        gaps = np.concatenate([trial.flattery[name] for trial in trials])
        known = gaps[~np.isnan(gaps)]
        return WHOLE_TO_HALF * float(known.mean()) if len(known) else 0.0

    # The cost of flagging nothing was not chosen, so cost and saving move by the same sum.
    money = flattery("saving")
    return {"cost": apparent["cost"] + money, "saving": apparent["saving"] - money} | {
        name: float(np.clip(apparent[name] - flattery(name), 0, 1))
        for name in ("precision", "recall")
    }


def _headline(figures: Figures) -> dict[str, Numbers]:
    shares = {name: figures.value(name) for name in ("precision", "recall")}
    return {"cost": figures.cost, "saving": figures.saving} | shares


def _as_good(resampler: Resampler, goal: Goal, excess: Floats, best: int) -> tuple[int, int]:
    """The strictest and loosest cuts that the best does not beat by more than chance."""
    whole = resampler.whole
    loss = losses(goal, whole.totals)[0]
    known = np.isfinite(excess)
    mean = ratio(np.sum(excess, axis=0, where=known), known.sum(axis=0))
    # A half, scaled up, varies around the whole as much as the whole does around the truth.
    variance = ratio(np.sum((excess - mean) ** 2, axis=0, where=known), known.sum(axis=0))
    # A stretch with no positive in it does not vary, yet one could as well have fallen there.
    positives = whole.sums[0, :, 0].sum(axis=-1)
    more = np.repeat(whole.sums, 2, axis=0)
    more[0, :, 0, best] += positives / positives[0]
    more[1, :, 0, -1] += positives / positives[0]
    caught, missed = losses(goal, replace(whole, sums=more).at(best))
    one_row = (missed - caught) ** 2 if np.isfinite([caught, missed]).all() else 0
    close = loss - loss[best] <= z_score() * np.sqrt(variance + one_row)
    close[best] = True
    first, last = np.flatnonzero(close)[[0, -1]]
    # The true ends lie somewhere before the first cuts that fail.
    return max(first - 1, 0), min(last + 1, len(loss) - 1)


def _thresholds(cuts: Cuts, first: int, last: int, rule: Rule) -> Interval:
    """Finite, in rising order, and taking in the rule's own threshold."""
    own = cuts.sweep.cuts_at(rule.threshold)
    ends = [cut.threshold(finite=True) for cut in (cuts[first], cuts[last], own)]
    if np.isfinite(rule.threshold):
        ends.append(rule.threshold)
    return Interval(min(ends), max(ends))
