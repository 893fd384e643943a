"""Which cuts meet a requirement on the population, and not only on these rows."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.choosing.scope import Provable, provable
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import size_of
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import Requirement


@dataclass(frozen=True)
class Floor:
    """A requirement as the least share of some rows that must be decided rightly."""

    share: Provable
    requirement: Requirement
    # For a limit on the number of alerts, the cases that they come from.
    cases: float = 1
    # The true share of positives, on which the share of alerts depends.
    prevalence: float | None = None

    @property
    def least(self) -> float:
        limit = self.requirement.limit / self.cases
        return limit if self.requirement.operator == ">=" else 1 - limit

    def is_proved(self, counts: Counts, risk: float) -> Numbers:
        """Whether these counts of rows prove the floor, but for a chance of `risk`."""
        if self.share != "unflagged" or self.prevalence is None:
            return self.p_values(counts) <= risk
        # Each class is a sample of its own, so each gets an exact limit and half of the risk.
        caught = _highest_share(counts.tp, counts.fn, risk / 2)
        wrong = _highest_share(counts.fp, counts.tn, risk / 2)
        return self.prevalence * caught + (1 - self.prevalence) * wrong <= 1 - self.least

    def p_values(self, counts: Counts) -> Numbers:
        """The chance of so few mistakes if the share were only just at the floor."""
        mistakes, trials = {
            "recall": (counts.fn, counts.positives),
            "specificity": (counts.fp, counts.negatives),
            "precision": (counts.fp, counts.flagged),
            "unflagged": (counts.flagged, counts.total),
        }[self.share]
        return chance_of_at_most(mistakes, trials, self.least)

    def fewest_trials(self, risk: float) -> int:
        """How many trials, with no mistake at all, it takes to show the floor."""
        return math.ceil(math.log(risk) / math.log(self.least))


def floors_of(goal: Goal, sweep: Sweep) -> list[Floor]:
    """The highest floor on each share that can be guaranteed. A floor of 0 needs no proof."""
    cases = size_of(sweep) if goal.production is None else goal.production.count
    floors = [
        Floor(share, r, cases if r.metric.unit == "count" else 1, goal.true_prevalence)
        for r in goal.requirements
        if (share := provable(r, sweep))
    ]
    rising = sorted((floor for floor in floors if floor.least > 0), key=lambda floor: floor.least)
    return list({floor.share: floor for floor in rising}.values())


def row_counts(cuts: Cuts) -> Counts:
    """The counts in rows, which is what a proof needs also where all have one weight."""
    sweep = cuts.sweep
    tp, fp = sweep.positive.rows(cuts.positives), sweep.negative.rows(cuts.negatives)
    return Counts(tp, fp, sweep.positive_rows - tp, sweep.negative_rows - fp)


def chance_of_at_most(mistakes: Numbers, trials: Numbers, right: float) -> Numbers:
    """The binomial distribution function, where each trial goes right with the chance `right`."""
    successes = np.subtract(trials, mistakes)
    return np.where(successes > 0, betainc(np.maximum(successes, 1e-9), mistakes + 1, right), 1)


def _highest_share(hits: Numbers, others: Numbers, risk: float) -> Numbers:
    """Clopper and Pearson's upper limit."""
    return np.where(others > 0, betaincinv(hits + 1, np.maximum(others, 1e-9), 1 - risk), 1)


def certified(cuts: Cuts, floors: list[Floor], risk: float) -> Cuts:
    """Those of all the candidates that meet every floor, but for a total chance of `risk`."""
    # Precision goes first, because its order of tests must not depend on any other labels.
    for floor in sorted(floors, key=lambda floor: floor.share != "precision"):
        test = _certified_precision if floor.share == "precision" else _monotone
        cuts = test(cuts, floor, risk / len(floors))
    return cuts


def _monotone(cuts: Cuts, floor: Floor, risk: float) -> Cuts:
    """A share that only rises or only falls along the cuts needs no correction for the search."""
    rises = floor.share == "recall"

    def is_past(index: int) -> bool:
        return bool(floor.is_proved(row_counts(cuts[index]), risk)) == rises

    edge = bisect_left(range(len(cuts)), True, key=is_past)
    return cuts[edge:] if rises else cuts[:edge]


def _certified_precision(cuts: Cuts, floor: Floor, risk: float) -> Cuts:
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
    return cuts[_fallback(floor.p_values(row_counts(cuts)), risk * fresh)]


def _first_flagging(cuts: Cuts, rows: Numbers) -> Ints:
    """The strictest cuts that flag at least so many rows, by bisection."""
    rows = np.rint(rows)
    low, high = np.zeros(len(rows), np.int64), np.full(len(rows), len(cuts) - 1)
    while (low < high).any():
        middle = (low + high) // 2
        enough = row_counts(cuts[middle]).flagged >= rows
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
