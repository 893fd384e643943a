"""What to expect on new data from a rule that was chosen on these.

The rows are split in half many times. The whole choice is made again on each half, and scored on
the other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.band import best_band, review_load
from metrics_core.counts import CELLS, Counts
from metrics_core.cuts import Cuts
from metrics_core.decision import Decision, rule_totals
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goal import Goal
from metrics_core.metrics import ratio
from metrics_core.outcome import Figures
from metrics_core.rule import Rule
from metrics_core.search import best_index, false_alarms_never_help, losses
from metrics_core.totals import Totals, after_review
from metrics_core.uncertainty.proportions import CONFIDENCE, Interval, why_no_intervals, z_score
from metrics_core.uncertainty.resampling import Resampler, between_cuts
from metrics_core.uncertainty.strips import Strips, strip_edges

# A rule's regret falls as rows to the power -2/3, so one chosen on half of them has 2^(2/3) times
# as much, while the apparent figure is too good by 4 times the regret. This weight cancels the two.
LEFT_OUT_WEIGHT = 4 / (3 + 2 ** (2 / 3))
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

    apparent = rule_totals(rule, decision.data)
    left_out = [trial.left_out for trial in trials]
    has_limits = bool(goal.requirements) or goal.review_limit is not None
    held = np.concatenate([_holds(goal, totals) for totals in left_out])
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    first, last = np.quantile(chosen, tails, method="inverted_cdf")
    alike = None
    if not goal.requirements and not goal.has_band:
        excess = np.concatenate([trial.excess for trial in trials])
        alike = _thresholds(cuts, *_as_good(resampler, goal, excess, best), rule)
    return Expectation(
        _headline(goal.outcome(apparent).planned),
        _headline(goal.outcome(_corrected(apparent, left_out)).planned),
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
    if rule.kind == "per_segment":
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
    left_out: Totals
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
    flagged, unseen = totals.counts.flagged[found], replace(unseen, sums=unseen.sums[found])
    act, review = (_mid_gap(cuts, flagged, cut[found]) for cut in (act, review))
    acted = unseen.at(act)
    return _Trial(act, after_review(unseen.at(review), acted) if goal.has_band else acted, excess)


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


def _holds(goal: Goal, totals: Totals) -> Numbers:
    figures = goal.outcome(totals).planned
    within = goal.review_limit is None or goal.review_limit.is_met(review_load(goal, figures))
    return goal.allows(figures) & within


def _corrected(apparent: Totals, left_out: list[Totals]) -> Totals:
    """Cells are pooled before any ratio is taken, because a half may flag next to nothing."""

    def pooled(pick: Callable[[Totals], Numbers]) -> Numbers:
        return np.concatenate([pick(totals) for totals in left_out]).mean()

    sizes = (
        ratio(apparent.positives, pooled(lambda totals: totals.positives)),
        ratio(apparent.negatives, pooled(lambda totals: totals.negatives)),
    )
    factors = np.nan_to_num(sizes, nan=1, posinf=1) * LEFT_OUT_WEIGHT

    def blend(pick: Callable[[Totals], Numbers]) -> Counts:
        def cell(name: str) -> Numbers:
            return pooled(lambda totals: getattr(pick(totals), name))

        outside = Counts(*(cell(name) for name in CELLS)).scaled(*factors)
        inside = pick(apparent).scaled(1 - LEFT_OUT_WEIGHT, 1 - LEFT_OUT_WEIGHT)
        return Counts(*(getattr(outside, name) + getattr(inside, name) for name in CELLS))

    def amount(name: str) -> Counts:
        return blend(lambda totals: totals.amounts[name])

    return replace(
        apparent,
        counts=blend(lambda totals: totals.counts),
        amounts={name: amount(name) for name in left_out[0].amounts},
        reviewed=None if apparent.reviewed is None else blend(lambda totals: totals.reviewed),
    )


def _headline(figures: Figures) -> dict[str, float]:
    return {
        "cost": float(figures.cost),
        "saving": float(figures.saving),
        "precision": float(figures.counts.precision),
        "recall": float(figures.counts.recall),
    }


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
