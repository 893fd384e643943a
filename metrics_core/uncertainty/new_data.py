"""What to expect on new data from a rule that was chosen on these.

The rows are split in half many times. The whole choice is made again on each half, and scored on
the other. How much better it looks on its own half is taken off the apparent figures.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metrics_core.choosing.search import false_alarms_never_help
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.proportions import CONFIDENCE, Interval
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, needed_rows, size_of, sweep_of
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.good_range import good_range
from metrics_core.decisions.limits import rescaled
from metrics_core.errors import InputError, NoLabels
from metrics_core.language import msg
from metrics_core.rules.rule import Rule
from metrics_core.uncertainty.bins import bin_edges
from metrics_core.uncertainty.class_sample import MOST_OF_A_CLASS, class_sample
from metrics_core.uncertainty.folds import OPTIMISM_DECAY
from metrics_core.uncertainty.halves import (
    Trial,
    headline_figures,
    try_halves,
    try_halves_of_rows,
)
from metrics_core.uncertainty.resampling import BLOCKS, between_cuts

# The whole has this share of a half's optimism.
WHOLE_TO_HALF = 2**-OPTIMISM_DECAY
_BINS = 400
_SPLITS_AT_ONCE = 50
# A band is searched for one resample at a time.
_MOST_BAND_RESAMPLES = 300
_FEWEST_USABLE = 0.05
# For intervals, which are on the first screen. Bands and segments take a search for each resample.
_QUICK_RESAMPLES, _QUICK_SEARCHES = 100, 16
_QUICK_ROWS, _QUICK_OF_CLASS = 200_000, 2000
# For a threshold per segment: the rows to go through in all, with one search counted as so many.
_SEGMENT_WORK, _ROWS_PER_SEARCH, _MOST_SEGMENT_SPLITS = 2_000_000, 5000, 50

Progress = Callable[[float], object]


@dataclass(frozen=True)
class Expectation:
    """For the recommended rule. In a band, thresholds are those at which to act."""

    # Each holds cost, saving, precision and recall, on the planned scale.
    apparent: dict[str, float]
    corrected: dict[str, float]
    # Where the threshold fell in 95% of the resamples. It is not a confidence interval.
    # None for a threshold per segment, and by value, where each fit gives another score.
    stability: Interval | None
    # The good range: the thresholds that these data cannot tell from the best.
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
    progress: Progress | None = None,
) -> Expectation:
    """Correct the recommended rule's figures for having been chosen on the same rows.

    `progress` is called with the share of the work that is done, and may raise to stop it.
    """
    if not decision.about.has_labels:
        raise NoLabels(msg("An estimate for new data needs true labels."))
    goal, rule = decision.goal.following(), _recommended(decision, resamples)
    repeat = _repeat_on_rows if _needs_rows(rule) else _repeat
    trials, stability = repeat(decision, rule, seed, resamples, progress or (lambda _: None))
    apparent = headline_figures(goal.outcome(rule.totals(decision.data)).planned)
    held = np.concatenate([trial.held for trial in trials])
    good = good_range(decision)
    return Expectation(
        apparent,
        _corrected(apparent, trials) if _is_fitted(rule) else dict(apparent),
        stability,
        None if good is None else Interval(*sorted((good.strict, good.loose))),
        float(held.mean()) if goal.requirements or goal.review_limit is not None else None,
        len(held),
    )


def optimism(decision: Decision, seed: int = 0) -> dict[str, float]:
    """A quick estimate, by figure, of how much too high the recommended rule's own rows put it.

    It is empty where the choice cannot be repeated on half of the rows.
    """
    # Half of the rows could not repeat a guarantee, but the choice under it is as optimistic.
    goal, part = replace(decision.goal, guarantee=None), _thinned(decision, seed)
    size, part_size = size_of(decision.sweep), size_of(sweep_of(part))
    decision = replace(decision, data=part, goal=rescaled(goal, size, part_size))
    try:
        rule = _recommended(decision, _QUICK_RESAMPLES)
        if not _is_fitted(rule):
            return {}
        repeat = _repeat_on_rows if _needs_rows(rule) else _repeat
        count = _QUICK_SEARCHES if _needs_rows(rule) or goal.has_band else _QUICK_RESAMPLES
        found = _optimism(repeat(decision, rule, seed, count, lambda _: None).trials)
    except InputError:
        return {}
    if goal.volume is None:
        totals = {"cost", "saving", *(m.name for m in goal.metrics if m.is_total)} & found.keys()
        found |= {name: found[name] * size / part_size for name in totals}
    return {name: value * (part_size / size) ** OPTIMISM_DECAY for name, value in found.items()}


def _thinned(decision: Decision, seed: int) -> Data:
    """A random part of very many rows, where resampling would have to visit each."""
    data = decision.data
    if not isinstance(data, Predictions) or data.about.alert_log:
        return data
    if data.weights is None and not (data.amounts or data.groups or decision.goal.per_segment):
        return data
    rarer = min(data.sweep.positive_rows, data.sweep.negative_rows)
    share = max(_QUICK_ROWS / len(data), _QUICK_OF_CLASS / max(rarer, 1))
    if share > 0.5:
        return data
    rng = np.random.default_rng(seed)
    if data.groups is None:
        return data.take(np.flatnonzero(rng.random(len(data), np.float32) < share))
    groups = len(data.groups.names)
    kept = rng.random(groups) < max(share, BLOCKS / groups)
    return data.take(np.flatnonzero(kept[data.groups.codes]))


def _needs_rows(rule: Rule) -> bool:
    """Bins of one score cannot repeat a choice by segment, or the fit of that score."""
    return bool(rule.segments or rule.amounts)


def _is_fitted(rule: Rule) -> bool:
    """To flag nothing or everything does the same on any rows."""
    return any(np.isfinite(cut.threshold) for cuts in rule.all_cuts for cut in cuts)


class _Repeats(NamedTuple):
    trials: list[Trial]
    stability: Interval | None = None


def _repeat(
    decision: Decision, rule: Rule, seed: int, resamples: int, progress: Progress
) -> _Repeats:
    goal, sweep = decision.goal.following(), decision.sweep
    at_negatives = goal.has_band or not false_alarms_never_help(goal) or sweep.rows <= _BINS
    around = [cut.threshold for cut in rule.cuts]
    cuts = bin_edges(sweep, _BINS, around=around, at_negatives=at_negatives)
    resampler = between_cuts(decision.data, cuts, goal.columns, seed)
    if resampler.groups is not None and resampler.groups < 2:
        raise InputError(msg("All the rows are in one group, so none can be left out to test on."))

    splits = (min(resamples, _MOST_BAND_RESAMPLES) + 1 if goal.has_band else resamples + 1) // 2
    trials = []
    for done in range(0, splits, _SPLITS_AT_ONCE):
        now = min(_SPLITS_AT_ONCE, splits - done)
        trials.append(try_halves(resampler, now, goal, cuts))
        progress((done + now) / splits)
    _check_usable(trials, splits)

    chosen = np.concatenate([trial.chosen for trial in trials])
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    first, last = np.quantile(chosen, tails, method="inverted_cdf")
    return _Repeats(trials, _thresholds(cuts, first, last, rule))


def _repeat_on_rows(
    decision: Decision, rule: Rule, seed: int, resamples: int, progress: Progress
) -> _Repeats:
    rows, shrink = needed_rows(decision.data, "Making this choice again"), 1.0
    if not rule.segments:
        sweep, rows = decision.sweep, class_sample(rows.scored_as(None), seed)
        # The rarer class sets the optimism, and a sample of it has more than the whole.
        shrink = (
            min(1, MOST_OF_A_CLASS / min(len(sweep.positive), len(sweep.negative)))
            ** OPTIMISM_DECAY
        )
        rows = rows.noting(no_alert_log=True)
    # Each split searches every segment anew. Large data need few, because they vary little.
    work = len(rows) + _ROWS_PER_SEARCH * max(len(rule.segments), 1)
    splits = min((resamples + 1) // 2, int(np.clip(_SEGMENT_WORK // work, 1, _MOST_SEGMENT_SPLITS)))
    trials = []
    for split, own_seed in enumerate(np.random.SeedSequence(seed).generate_state(splits), 1):
        trials += try_halves_of_rows(rows, decision.goal.following(), int(own_seed))
        progress(split / splits)
    _check_usable(trials, splits)
    return _Repeats(
        [replace(t, optimism={k: shrink * v for k, v in t.optimism.items()}) for t in trials]
    )


def _check_usable(trials: list[Trial], splits: int) -> None:
    if sum(len(trial.held) for trial in trials) < max(1, _FEWEST_USABLE * 2 * splits):
        raise InputError(
            msg(
                "The goal can hardly ever be met on half of these rows, so it rests on a few "
                "of them and is unlikely to hold on new data. Loosen it, or label more cases."
            )
        )


def _recommended(decision: Decision, resamples: int) -> Rule:
    sweep, rule = decision.sweep, decision.recommended
    if resamples < 2:
        raise InputError(
            msg("There must be at least 2 resamples, not {resamples}.", resamples=resamples)
        )
    if decision.goal.objective is None:
        raise InputError(
            msg(
                "This threshold was set by hand with no goal, so there is no choice to repeat. "
                "Give costs, a metric or a requirement."
            )
        )
    if rule is None:
        why = (
            msg("No threshold meets the goal")
            if decision.failure
            else msg("The rule was not chosen here")
        )
        raise InputError(msg("{why}, so there is no choice to repeat.", why=why))
    if decision.goal.confidence is not None:
        raise InputError(
            msg(
                "A guarantee already allows for new data, and half of the rows could not "
                "repeat it. Leave it out to see what to expect from the threshold that the "
                "goal alone chooses."
            )
        )
    if min(sweep.positive_rows, sweep.negative_rows) < 2:
        raise InputError(
            msg("Testing on rows that were left out needs at least two cases of each class.")
        )
    return rule


def _optimism(trials: list[Trial]) -> dict[str, float]:
    def average(name: str) -> float:
        gaps = np.concatenate([trial.optimism[name] for trial in trials])
        known = gaps[~np.isnan(gaps)]
        return WHOLE_TO_HALF * float(known.mean()) if len(known) else 0.0

    found = {name: average(name) for name in trials[0].optimism}
    # The cost of flagging nothing has no optimism, so cost and saving get the same correction.
    return found | {"cost": -found["saving"]}


def _corrected(apparent: dict[str, float], trials: list[Trial]) -> dict[str, float]:
    excess = _optimism(trials)
    found = {name: value - excess[name] for name, value in apparent.items()}
    return found | {name: float(np.clip(found[name], 0, 1)) for name in ("precision", "recall")}


def _thresholds(cuts: Cuts, first: int, last: int, rule: Rule) -> Interval:
    """Finite, in rising order, and taking in the rule's own threshold."""
    own = cuts.sweep.cuts_at(rule.threshold)
    ends = [cut.threshold(finite=True) for cut in (cuts[first], cuts[last], own)]
    if np.isfinite(rule.threshold):
        ends.append(rule.threshold)
    return Interval(min(ends), max(ends))
