"""Which cuts meet a requirement on the population, and not only on these rows."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import betainc

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.cells import Cell
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.goals.requirements import Requirement

Provable = Literal["recall", "specificity", "precision"]
# A share of the positives, of the negatives or of the alerts is one of these, or 1 minus it.
_FLOORS: dict[tuple[Cell, ...], Provable] = {
    ("tp", "fn"): "recall",
    ("fp", "tn"): "specificity",
    ("tp", "fp"): "precision",
}


@dataclass(frozen=True)
class Floor:
    """A requirement as the least share of some rows that must be decided rightly."""

    share: Provable
    least: float
    requirement: Requirement

    def mistakes_and_trials(self, counts: Counts) -> tuple[Numbers, Numbers]:
        if self.share == "recall":
            return counts.fn, counts.positives
        return counts.fp, counts.negatives if self.share == "specificity" else counts.flagged

    def as_required(self, share: float) -> float:
        """A share in the requirement's own terms, and equally the reverse."""
        return share if self.requirement.operator == ">=" else 1 - share

    def p_values(self, counts: Counts) -> Numbers:
        """The chance of so few mistakes if the share were only just at the floor."""
        return chance_of_at_most(*self.mistakes_and_trials(counts), self.least)

    def fewest_trials(self, risk: float) -> int:
        """How many trials, with no mistake at all, it takes to show the floor."""
        return math.ceil(math.log(risk) / math.log(self.least))


def floors_of(requirements: tuple[Requirement, ...]) -> list[Floor]:
    """The highest floor on each share that can be guaranteed. A floor of 0 needs no proof."""
    floors = [
        Floor(_FLOORS[cells[1]], r.limit if r.operator == ">=" else 1 - r.limit, r)
        for r in requirements
        if (cells := r.metric.share_cells) and cells[1] in _FLOORS and r.asks_for_better
    ]
    rising = sorted((floor for floor in floors if floor.least > 0), key=lambda floor: floor.least)
    return list({floor.share: floor for floor in rising}.values())


def chance_of_at_most(mistakes: Numbers, trials: Numbers, right: float) -> Numbers:
    """The binomial distribution function, where each trial goes right with the chance `right`."""
    successes = np.subtract(trials, mistakes)
    return np.where(successes > 0, betainc(np.maximum(successes, 1e-9), mistakes + 1, right), 1)


def most_mistakes(trials: int, least: float, risk: float) -> int:
    """The most mistakes in so many trials that still show the floor, or -1 if none does."""
    low, high = -1, trials
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (middle, high) if chance_of_at_most(middle, trials, least) <= risk else (low, middle)
        )
    return low


def certified(cuts: Cuts, floors: list[Floor], risk: float) -> Cuts:
    """Those of all the candidates that meet every floor, but for a total chance of `risk`."""
    each = risk / len(floors)
    # Precision goes first, because its order of tests must not depend on any other labels.
    for floor in sorted(floors, key=lambda floor: floor.share != "precision"):
        if floor.share == "precision":
            cuts = _precise(cuts, floor, each)
            continue
        # Recall and specificity only rise or only fall, so the search needs no correction.
        side = cuts.sweep.positive if floor.share == "recall" else cuts.sweep.negative
        allowed = most_mistakes(int(side.total), floor.least, each)
        if floor.share == "recall":
            cuts = cuts[side.total - side.rows(cuts.positives) <= allowed]
        else:
            cuts = cuts[side.rows(cuts.negatives) <= allowed]
    return cuts


def _precise(cuts: Cuts, floor: Floor, risk: float) -> Cuts:
    """Learn then Test, by the fallback procedure: a fixed sequence that starts afresh at times.

    The cuts and their order come from the ranks of the scores alone. Fresh starts get past a top
    that is mislabelled or too small to prove anything, where a single sequence would stop.
    """
    if floor.least == 1:
        return cuts[:0]
    rows = cuts.sweep.rows
    # Early starts get more of the error rate, because a test that passes hands its share on.
    shares = 1 / np.arange(1, max(2, math.log2(rows / floor.fewest_trials(risk)) + 0.5))
    shares /= shares.sum()
    starts = floor.fewest_trials(risk * shares[0]) * 2.0 ** np.arange(len(shares))
    # Tests lie about √rank rows apart. Closer ones would stop the sequence on chance failures.
    steps = np.arange(math.sqrt(starts[0]), math.sqrt(rows), 0.5) ** 2
    start_cuts = _first_flagging(cuts, np.minimum(starts, rows))
    tested = np.union1d(start_cuts, _first_flagging(cuts, np.append(steps, rows)))
    fresh = np.bincount(np.searchsorted(tested, start_cuts), shares, len(tested))
    cuts = cuts[tested]
    return cuts[_fallback(floor.p_values(cuts.counts), risk * fresh)]


def _first_flagging(cuts: Cuts, rows: Numbers) -> Ints:
    """The strictest cuts that flag at least so many rows, by bisection."""
    rows = np.rint(rows)
    low, high = np.zeros(len(rows), np.int64), np.full(len(rows), len(cuts) - 1)
    while (low < high).any():
        middle = (low + high) // 2
        enough = cuts[middle].counts.flagged >= rows
        low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
    return high


def _fallback(p_values: Floats, fresh: Floats) -> Bools:
    """Each test spends its own fresh risk, and all that the test before it had, if that passed."""
    passed, level = np.zeros(len(fresh), np.bool_), 0.0
    for index, (p_value, own) in enumerate(zip(p_values.tolist(), fresh.tolist(), strict=True)):
        level += own
        passed[index] = level > 0 and p_value <= level
        level *= passed[index]
    return passed
