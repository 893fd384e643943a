"""Whether scores can be read as chances: does 0.8 mean 80%?"""

import math
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.proportions import (
    CONFIDENCE,
    Interval,
    count_intervals,
)
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.goals.goal import Goal
from metrics_core.language import msg
from metrics_core.parallel import each, pieces

# From high to low, and finer towards both ends, where rare events put most of their scores.
_TAIL = np.array([1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.05])
_EDGES = np.concatenate([[np.inf], 1 - _TAIL[4:], np.arange(9, 0, -1) / 10, _TAIL[::-1], [0]])
# A bin is merged with the next until it has this many rows, and has or should have a few of
# each class.
_FEWEST_ROWS, _FEWEST_OF_CLASS = 20, 3
# A gap is trivial within this share of the chance (or of its complement), between these limits.
_TRIVIAL_SHARE, _TRIVIAL_LIMITS = 0.2, (0.001, 0.05)
# Finding no gap says little with fewer cases of either class than this.
_ENOUGH_OF_CLASS = 100


@dataclass(frozen=True, eq=False)
class Calibration:
    """The arrays have one entry for each bin of scores, from low to high."""

    # Both are measured on the rows, whatever the goal's prevalence.
    brier: float
    log_loss: float
    predicted: Floats
    # The share that was positive and its interval, at the goal's true prevalence if it has one.
    observed: Floats
    low: Floats
    high: Floats
    rows: Ints
    # Where the costs would put the threshold if the scores were true chances.
    implied_threshold: float | None
    verdict: str
    # None when these data cannot tell.
    is_calibrated: bool | None


def calibration(data: Data, goal: Goal | None = None) -> Calibration | None:
    """None unless the scores are probabilities, and have labels."""
    data = data.scored_as(None) if isinstance(data, Predictions) else data
    sweep = sweep_of(data)
    if not (sweep.is_probability and sweep.about.has_labels):
        return None
    goal = goal or Goal()
    cuts = _bin_edges(sweep)
    sides = ((sweep.positive, cuts.positives, 1), (sweep.negative, cuts.negatives, 0))
    sums = [_sums(side, taken, label, sweep.dtype) for side, taken, label in sides]
    whole = sweep.everything.totals
    brier, log_loss = ratio(np.sum(sums, axis=(0, 1))[1:], whole.positives + whole.negatives)

    # Each bin is taken as the rows that a rule flags, so that its positive share is a precision.
    tp, fp = np.diff(cuts.counts.tp), np.diff(cuts.counts.fp)
    counts = Counts(tp, fp, whole.positives - tp, whole.negatives - fp)
    planned = goal.outcome(Totals(counts, whole.positives, whole.negatives)).planned.counts
    scale = goal.projection(whole.positives, whole.negatives) if goal.is_projected else (1, 1)
    predicted = ratio(sums[0][:, 0] * scale[0] + sums[1][:, 0] * scale[1], planned.flagged)
    positive, negative, ends = sweep.positive, sweep.negative, cuts.counts
    weights = Counts(
        positive.typical_weight(ends.tp[:-1], ends.tp[1:]),
        negative.typical_weight(ends.fp[:-1], ends.fp[1:]),
        positive.typical_weight(0, np.inf),
        negative.typical_weight(0, np.inf),
    )

    def interval(confidence: float) -> Interval:
        return count_intervals(counts, goal.true_prevalence, confidence, weights)["precision"]

    # Every bin is a chance of a false finding, so they share the risk.
    strict = interval(1 - (1 - CONFIDENCE) / len(tp))
    rows = np.diff(cuts.rows)
    is_calibrated, verdict = _verdict(cuts, goal, predicted, planned.precision, strict)
    low, high = interval(CONFIDENCE)
    return Calibration(
        brier=float(brier),
        log_loss=float(log_loss),
        predicted=predicted[::-1],
        observed=planned.precision[::-1],
        low=low[::-1],
        high=high[::-1],
        rows=rows[::-1],
        implied_threshold=_implied_threshold(goal),
        verdict=verdict,
        is_calibrated=is_calibrated,
    )


def _bin_edges(sweep: Sweep) -> Cuts:
    # By keys, because an engine's sweep need not count exactly at a bin's edge.
    cuts = sweep.cuts_at_keys(sweep.to_score(_EDGES))
    rows, positives = cuts.rows, sweep.positive.rows(cuts.positives)
    middles = (np.minimum(_EDGES[:-1], 1) + _EDGES[1:]) / 2
    expected = np.append(0, np.cumsum(np.diff(rows) * middles))

    def is_enough(start: int, stop: int) -> bool:
        size = rows[stop] - rows[start]
        found = positives[stop] - positives[start], expected[stop] - expected[start]
        return bool(size >= _FEWEST_ROWS and min(max(found), size - min(found)) >= _FEWEST_OF_CLASS)

    kept, last = [0], len(cuts) - 1
    for stop in range(1, last):
        if is_enough(kept[-1], stop) and is_enough(stop, last):
            kept.append(stop)
    return cuts[np.array([*kept, last])]


def _sums(side: SortedClass, edges: Ints, label: int, dtype: type[np.floating]) -> Floats:
    """For each bin: the sum of the scores, of their squared errors and of their log losses."""
    # scikit-learn clips at the precision of the scores' own type.
    least = float(np.finfo(dtype).eps)

    def summed(job: tuple[int, slice]) -> Floats:
        start, stop = job[0] + job[1].start, job[0] + job[1].stop
        scores, mass = -side.keys[start:stop], np.diff(side.mass(np.arange(start, stop + 1)))
        right = scores if label else 1 - scores
        values = scores, (1 - right) ** 2, -np.log(np.clip(right, least, 1 - least))
        return np.array([np.sum(mass * value) for value in values])

    def of_bin(start: int, size: int) -> Numbers:
        return np.sum(each(summed, [(start, piece) for piece in pieces(size)], size), axis=0)

    return np.array([of_bin(*span) for span in zip(edges[:-1], np.diff(edges), strict=True)])


def _implied_threshold(goal: Goal) -> float | None:
    if goal.costs is None:
        return None
    gain, loss = goal.costs.gain_per_catch, goal.costs.loss_per_false_alarm
    if gain.per or loss.per or min(gain.fixed, loss.fixed) <= 0:
        return None
    return loss.fixed / (gain.fixed + loss.fixed)


def _verdict(
    cuts: Cuts, goal: Goal, predicted: Floats, observed: Floats, strict: Interval
) -> tuple[bool | None, str]:
    sweep = cuts.sweep
    trivial = np.clip(_TRIVIAL_SHARE * np.minimum(predicted, 1 - predicted), *_TRIVIAL_LIMITS)
    beyond = np.maximum(strict.low - predicted, predicted - strict.high) - trivial
    wrong = beyond > 0
    # The plainest failure, or else the bin that is nearest to the familiar 0.8.
    shown = int(np.nanargmax(beyond) if wrong.any() else np.argmin(np.abs(predicted - 0.8)))
    if np.isnan(observed[shown]):
        return None, msg(
            "The scores cannot be checked: these rows need both positives and negatives."
        )
    cases, share = _example(cuts, shown, predicted[shown]), _percent(observed[shown])
    example = msg("{cases}, {share} were positive.", cases=cases, share=share)
    if goal.true_prevalence is not None:
        example = msg(
            "{cases}, {share} were positive at the true prevalence.", cases=cases, share=share
        )
    if sweep.about.group is not None and wrong.any():
        example += msg(" Rows of one group may repeat each other, which makes this less certain.")
    if wrong.any():
        if predicted[shown] > observed[shown]:
            return False, msg(
                "Do not read these scores as chances: some are too high. {example}", example=example
            )
        return False, msg(
            "Do not read these scores as chances: some are too low. {example}", example=example
        )
    if abs(observed[shown] - predicted[shown]) > trivial[shown]:
        example += msg(
            " With only {diff:,} such cases, that gap could be luck.",
            diff=np.diff(cuts.rows)[shown],
        )
    if round(min(sweep.positive.effective_rows, sweep.negative.effective_rows)) < _ENOUGH_OF_CLASS:
        return None, msg(
            "Too few cases to tell if the scores can be read as chances. {example}", example=example
        )
    return True, msg(
        "The scores can be read as chances, as far as these rows show. {example}", example=example
    )


def _example(cuts: Cuts, index: int, average: float) -> str:
    """The bin, by scores that occur in it."""
    sweep = cuts.sweep
    highest, lowest = sweep.to_score(sweep.next_key(cuts[index])), cuts[index + 1].scores
    digits = _digits(average)
    first, last = f"{lowest:.{digits}g}", f"{highest:.{digits}g}"
    if first == last:
        return msg("Of the cases scored {first}", first=first)
    return msg(
        "Of the cases scored {first} to {last} ({percent} on average)",
        first=first,
        last=last,
        percent=_percent(average),
    )


def _digits(share: float) -> int:
    """Enough significant digits to keep a share apart from 1."""
    return 2 if share < 0.9 or share >= 1 else min(6, 2 + math.floor(-math.log10(1 - share)))


def _percent(share: float) -> str:
    digits = np.format_float_positional(share * 100, _digits(share), fractional=False, trim="-")
    return f"{digits}%"
