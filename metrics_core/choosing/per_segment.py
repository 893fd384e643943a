"""The best threshold for each segment, such that the rule as a whole meets the requirements.

Without requirements each segment takes its own best cut. With them, the segments share one budget
of misses, alerts or false alarms, which is a knapsack problem. It is solved exactly for plain
counts of moderate size. Otherwise the budget goes where it buys most: the hulls' edges are merged
by slope, the best allowed stop on that path is taken, and single segments move while that helps.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.choosing.hull import convex_corners
from metrics_core.choosing.search import (
    best_among,
    best_index,
    contenders,
    false_alarms_never_help,
    losses,
    objective_loss,
)
from metrics_core.counting.cells import CELLS, ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals, cellwise
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import sweeps_by
from metrics_core.data.sizes import class_rows, too_small
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.goals.requirements import TOLERANCE
from metrics_core.rules.rule import Cut, Rule
from metrics_core.rules.segments import segment_value

# What is spent and what is gained, for each of a segment's cuts.
Trade = Callable[[Figures], tuple[Numbers, Numbers]]

# The exact search takes time in the square of the positives.
_MOST_EXACT = 10_000
_MOST_PASSES = 4


def best_per_segment(
    rows: Predictions, goal: Goal, shared: Rule, free: Bools | None = None
) -> Rule:
    """The best shared rule, with a threshold of their own for the `free` segments.

    By default those are the segments that are large enough to judge.
    """
    assert rows.segments is not None
    if free is None:
        free = ~too_small(*class_rows(rows, rows.segments))
    whole = shared.totals(rows)
    factors = goal.projection(whole.positives, whole.negatives) if goal.is_projected else (1, 1)
    segments = {}
    for name, sweep in sweeps_by(rows, rows.segments, free):
        if sweep.absent_class is None:
            if rows.stored is not None:
                sweep = sweep.exact_for(_in_segment(goal, sweep, factors)).exact_at(
                    shared.threshold
                )
            at_shared = sweep.cuts_at(shared.threshold)
            segments[name] = _Segment(contenders(sweep, goal), at_shared, goal, factors)
    if not segments:
        return shared
    search = _Search(list(segments.values()), goal, whole)
    chosen = [segment.own_best() for segment in search.segments]
    if goal.requirements and np.isinf(search.loss(chosen)):
        chosen = search.within_requirements()
    cuts = {name: (Cut(cut.threshold()),) for name, cut in zip(segments, chosen, strict=True)}
    # "1" must stay on the shared threshold, and not be taken by value for a segment "01".
    values, names = {segment_value(name) for name in cuts} - {None}, rows.segments.names
    lookalikes = {n: shared.cuts for n in names if n not in cuts and segment_value(n) in values}
    return replace(shared, segment=rows.about.segment or "segment", segments=cuts | lookalikes)


def _in_segment(goal: Goal, sweep: Sweep, factors: tuple[Numbers, Numbers]) -> Goal:
    """The goal at the prevalence that the whole data's projection gives one segment."""
    if goal.true_prevalence is None:
        return goal
    return replace(goal, prevalence=float(sweep.everything.counts.scaled(*factors).prevalence))


@dataclass(frozen=True, eq=False)
class _Segment:
    cuts: Cuts
    at_shared: Cuts
    goal: Goal
    # The whole data's projection: a segment keeps its own, higher or lower, share of positives.
    factors: tuple[Numbers, Numbers]

    @cached_property
    def totals(self) -> Totals:
        return self.cuts.totals

    @property
    def figures(self) -> Figures:
        return Figures(self.totals.scaled(*self.factors), self.goal.costs)

    def own_best(self) -> Cuts:
        loss = objective_loss(self.goal, self.figures)
        best = best_among(self.cuts, np.where(np.isnan(loss), np.inf, loss))
        return self.at_shared if best is None else best.cut


@dataclass(frozen=True, eq=False)
class _Search:
    segments: list[_Segment]
    goal: Goal
    # All rows at the shared threshold, which meets the requirements.
    whole: Totals

    def within_requirements(self) -> list[Cuts]:
        is_plain = not (self.goal.columns or self.segments[0].cuts.sweep.is_weighted)
        if is_plain and false_alarms_never_help(self.goal) and self.whole.positives <= _MOST_EXACT:
            return self._exact()
        starts = [self._along_path(trade) for trade in self._trades()]
        starts.append([segment.at_shared for segment in self.segments])
        return self._improved(min(starts, key=self.loss))

    def _exact(self) -> list[Cuts]:
        """The best of the fewest false alarms for each number of catches."""
        fewest, picks = np.zeros(1), []
        for segment in self.segments:
            own = segment.totals.counts
            grown = np.full(len(fewest) + own.tp[-1], np.inf)
            picks.append(pick := np.zeros(len(grown), np.int32))
            for index, (tp, fp) in enumerate(zip(own.tp, own.fp, strict=True)):
                span = slice(tp, tp + len(fewest))
                np.copyto(pick[span], index, where=fewest + fp < grown[span])
                np.minimum(grown[span], fewest + fp, out=grown[span])
            fewest = grown

        caught = np.flatnonzero(np.isfinite(fewest))
        fixed, whole = self._fixed.counts, self.whole
        tp, fp = caught + fixed.tp, fewest[caught] + fixed.fp
        counts = Counts(tp, fp, whole.positives - tp, whole.negatives - fp)
        loss = losses(self.goal, Totals(counts, whole.positives, whole.negatives))
        left, cuts = caught[best_index(loss, fp)], []
        for segment, pick in zip(self.segments[::-1], picks[::-1], strict=True):
            cuts.append(segment.cuts[pick[left]])
            left -= cuts[-1].counts.tp
        return cuts[::-1]

    @cached_property
    def _fixed(self) -> Totals:
        """The rows of the segments that stay on the shared threshold."""
        parts = (segment.at_shared.totals for segment in self.segments)
        return cellwise(lambda whole, *own: whole - sum(own), self.whole, *parts)

    def _totals(self, cuts: list[Cuts]) -> Totals:
        return cellwise(lambda *parts: sum(parts), self._fixed, *(cut.totals for cut in cuts))

    def loss(self, cuts: list[Cuts]) -> float:
        return float(self._losses(self._totals(cuts)))

    def _losses(self, totals: Totals) -> Floats:
        # Weights that are added and taken away again leave rounding errors in a cell that is empty.
        noise = TOLERANCE * self.whole.counts.total
        cells = (getattr(totals.counts, cell) for cell in CELLS)
        counts = Counts(*(np.where(cell < noise, 0, cell) for cell in cells))
        return losses(self.goal, replace(totals, counts=counts))

    def _trades(self) -> list[Trade]:
        trades: list[Trade] = [
            lambda f: (f.counts.fp, f.counts.tp),
            # With per-row costs, the order depends on which count the requirements hold.
            lambda f: (f.counts.flagged, f.saving),
            lambda f: (f.counts.fp, f.saving),
            lambda f: (f.counts.tp, f.saving),
        ]
        return trades if self.goal.columns else trades[:1]

    def _along_path(self, trade: Trade) -> list[Cuts]:
        corners: list[Ints] = []
        slopes, steps = [], []
        for segment in self.segments:
            spent, gained = trade(segment.figures)
            corners.append(at := convex_corners(spent, -gained))
            slope = np.nan_to_num(ratio(np.diff(gained[at]), np.diff(spent[at])))
            # Rounding must not let a segment's later edge overtake an earlier one.
            slopes.append(np.minimum.accumulate(slope))
            steps.append(cellwise(np.diff, segment.cuts[at].totals))
        order = np.argsort(-np.concatenate(slopes), kind="stable")
        owner = np.repeat(np.arange(len(slopes)), [len(slope) for slope in slopes])[order]
        path = cellwise(
            lambda start, *parts: start + np.append(0, np.cumsum(np.concatenate(parts)[order])),
            self._totals([segment.cuts[0] for segment in self.segments]),
            *steps,
        )
        taken = np.bincount(owner[: np.argmin(self._losses(path))], minlength=len(slopes))
        return [s.cuts[at[n]] for s, at, n in zip(self.segments, corners, taken, strict=True)]

    def _improved(self, start: list[Cuts]) -> list[Cuts]:
        """Move one segment at a time to its best cut, given all the others."""
        cuts, totals, loss = list(start), self._totals(start), self.loss(start)
        for _ in range(_MOST_PASSES):
            before = loss
            for index, segment in enumerate(self.segments):
                others = cellwise(np.subtract, totals, cuts[index].totals)
                options = self._losses(cellwise(np.add, others, segment.totals))
                best, least = best_among(segment.cuts, options), float(options.min())
                if best is not None and least + TOLERANCE * abs(least) < loss:
                    cuts[index], loss = best.cut, least
                    totals = cellwise(np.add, others, best.cut.totals)
            if loss == before:
                break
        return cuts
