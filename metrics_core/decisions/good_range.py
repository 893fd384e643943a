"""The thresholds that these data cannot tell from the best.

Two cuts differ only by the rows between them. If they were truly as good as each other, the gains
on the positives there would balance the losses on the negatives. A cut is close to the best unless
a likelihood-ratio test rejects that balance.
"""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.choosing.search import cut_losses, objective_loss
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.ties import sums_of_squares
from metrics_core.counting.totals import Totals
from metrics_core.data.predictions import Predictions
from metrics_core.decisions.decision import Decision
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import TOLERANCE

# The deviance up to which a cut is close. The best was picked from many, so it is not
# chi-squared. Simulation set it, for the range to hold the true best in at least 95% of samples.
_MOST_DEVIANCE = 3.5
# The size of a row is judged from at least so many scores to each side of the best.
_FEWEST_NEAR = 100


@dataclass(frozen=True)
class GoodRange:
    """From `strict` to `loose`, every threshold is allowed, and the best may be any of them."""

    strict: float
    loose: float
    # Whether flagging everything costs less than flagging nothing.
    over_everything: bool


def good_range(decision: Decision) -> GoodRange | None:
    """The thresholds that these data cannot tell from the best, of those that are allowed.

    None for a band, a threshold per segment or a guarantee, and where nothing is recommended.
    Where a requirement decides the threshold, both ends are the recommendation.
    """
    if not decision.about.has_labels:
        return None
    goal, rule = decision.goal, decision.recommended
    if not rule or rule.only_threshold is None or goal.confidence or not goal.objective:
        return None
    sweep = decision.sweep.exact_at([rule.threshold])
    best = sweep.cuts_at(rule.threshold)
    test = LikelihoodRatioTest.to(best, goal)
    ends = test.ends()
    if isinstance(rows := decision.data, Predictions) and rows.groups is not None:
        test = replace(test, design_effect=_design_effect(rows, test, *ends))
        ends = test.ends()
    if goal.requirements:
        ends = (
            (best, best)
            if _requirement_binds(test)
            else _allowed_run(decision, best, sweep.between(*ends))
        )

    limits = decision.chosen_on.workload_limits
    threshold_of = limits.threshold if limits else Cuts.threshold
    strict, loose = (
        rule.threshold
        if end.rank == best.rank and np.isfinite(rule.threshold)
        else threshold_of(end, finite=True)
        for end in ends
    )
    everything = goal.outcome(sweep.everything.totals).planned
    return GoodRange(strict, loose, bool(everything.saving > 0))


@dataclass(frozen=True)
class _Row:
    """A class's typical row near the best cut, where rows differ in weight or cost."""

    # Σv² / Σv, in weight or in money.
    size: float
    # How many rows of that size one real row counts for.
    worth: float


@dataclass(frozen=True)
class LikelihoodRatioTest:
    """The test of which cuts the best does not beat by more than chance."""

    goal: Goal
    best: Cuts
    positive: _Row
    negative: _Row
    design_effect: float = 1.0

    @staticmethod
    def to(best: Cuts, goal: Goal) -> "LikelihoodRatioTest":
        gain, loss = _row_costs(goal)
        positive = _typical_row(best.sweep.positive, int(best.positives), gain)
        negative = _typical_row(best.sweep.negative, int(best.negatives), loss)
        return LikelihoodRatioTest(goal, best, positive, negative)

    def ends(self) -> tuple[Cuts, Cuts]:
        """The strictest and the loosest close cut: on the outline, then in its next gaps."""
        sweep, best = self.best.sweep, self.best
        outline = sweep.outline
        strict, loose = self._outermost(outline, best, best)
        before = outline[max(np.searchsorted(outline.rank, strict.rank) - 1, 0)]
        after = outline[min(np.searchsorted(outline.rank, loose.rank, "right"), len(outline) - 1)]
        strict, loose = self._outermost(sweep.between(before, strict), strict, loose)
        return self._outermost(sweep.between(loose, after), strict, loose)

    def effects(self, counts: Counts) -> tuple[Numbers, Numbers]:
        """What flagging a typical positive gains on the objective, and a typical negative loses."""
        goal, whole = self.goal, self.best.totals
        if _is_money(goal):
            scale = (
                goal.projection(whole.positives, whole.negatives) if goal.is_projected else (1, 1)
            )
            return self.positive.size * scale[0], self.negative.size * scale[1]

        def loss(caught: float, wrong: float) -> Numbers:
            c = counts
            moved = Counts(c.tp + caught, c.fp + wrong, c.fn - caught, c.tn - wrong)
            totals = Totals(moved, whole.positives, whole.negatives)
            return objective_loss(goal, goal.outcome(totals).planned)

        step, here = 0.01, loss(0, 0)
        with np.errstate(invalid="ignore"):
            caught, wrong = loss(step * self.positive.size, 0), loss(0, step * self.negative.size)
        return (here - caught) / step, (wrong - here) / step

    def _outermost(self, cuts: Cuts, strict: Cuts, loose: Cuts) -> tuple[Cuts, Cuts]:
        close = cuts[self.is_close(cuts, cut_losses(self.goal, cuts))]
        if not len(close):
            return strict, loose
        return min(strict, close[0], key=_rank), max(loose, close[-1], key=_rank)

    def is_close(self, cuts: Cuts, losses: Floats) -> Bools:
        sweep, best = cuts.sweep, self.best
        least = cut_losses(self.goal, sweep.between(best, best))[0]
        excess = losses - least
        positives = sweep.positive.rows(cuts.positives) - sweep.positive.rows(best.positives)
        negatives = sweep.negative.rows(cuts.negatives) - sweep.negative.rows(best.negatives)
        # Negative where the cut is stricter than the best.
        rows = positives * self.positive.worth + negatives * self.negative.worth
        a, b = cuts.counts, best.counts
        midway = Counts((a.tp + b.tp) / 2, (a.fp + b.fp) / 2, (a.fn + b.fn) / 2, (a.tn + b.tn) / 2)
        gain, loss = self.effects(midway)
        # Where the two do not pull against each other, a difference is no matter of chance.
        with np.errstate(invalid="ignore", divide="ignore"):
            balanced = np.where(gain * loss > 0, ratio(loss, gain + loss), np.nan)
            seen = np.clip(balanced - excess / (rows * (gain + loss)), 0, 1)
            deviance = 2 * np.abs(rows) * _divergence(seen, balanced)
        by_chance = np.isfinite(excess) & (deviance <= _MOST_DEVIANCE * self.design_effect)
        return np.asarray(by_chance | (excess <= TOLERANCE * abs(least)))


def _rank(cut: Cuts) -> int:
    return int(cut.rank)


def _divergence(seen: Floats, expected: Floats) -> Numbers:
    """Kullback and Leibler's, between two shares."""
    parts = ((seen, expected), (1 - seen, 1 - expected))
    return sum(p * np.log(np.maximum(p, 1e-300) / q) for p, q in parts)


def _is_money(goal: Goal) -> bool:
    return goal.objective is not None and goal.objective.metric.unit == "money"


def _row_costs(goal: Goal) -> tuple[Cost, Cost]:
    """What a positive and a negative count for: money, or for a metric their weight alone."""
    if goal.costs is None or not _is_money(goal):
        return Cost(1), Cost(1)
    return goal.costs.gain_per_catch, goal.costs.loss_per_false_alarm


def _typical_row(side: SortedClass, at: int, cost: Cost) -> _Row:
    if not len(side) or (side.running_weights is None and not cost.per):
        return _Row(cost.fixed, 1)
    # The good range takes in about the rows to the power 2/3.
    reach = max(_FEWEST_NEAR, int(len(side) ** (2 / 3)))
    keys = np.arange(max(at - reach, 0), min(at + reach, len(side)) + 1)
    mass, rows = side.mass(keys), np.diff(side.rows(keys))
    running = cost.fixed * mass + sum(x * side.running_amounts[name][keys] for name, x in cost.per)
    values = np.diff(running)
    total = np.abs(values).sum()
    if not total:
        return _Row(0, 1)
    if cost.per:
        size = sums_of_squares(values, rows).sum() / total
    else:
        size = cost.fixed * side.typical_weight(mass[0], mass[-1])
    return _Row(float(size), float(total / abs(size) / rows.sum()))


def _design_effect(
    rows: Predictions, test: LikelihoodRatioTest, strict: Cuts, loose: Cuts
) -> float:
    """How many times the variance between two cuts is that of independent rows, at least 1."""
    assert rows.groups is not None
    sweep = strict.sweep
    # As far again to each side, because a narrow range holds too few groups to judge by.
    ends = sweep.outline.rank.searchsorted(
        [2 * strict.rank - loose.rank, 2 * loose.rank - strict.rank]
    )
    low, high = np.sort(sweep.outline[np.minimum(ends, len(sweep.outline) - 1)].scores)
    near = np.flatnonzero((rows.scores >= low) & (rows.scores <= high))
    gain, loss = test.effects(test.best.counts)
    values = np.where(
        rows.is_positive[near], gain * test.positive.worth, -loss * test.negative.worth
    )
    times = 1 if rows.repeats is None else rows.repeats[near]
    group = np.unique(rows.groups.codes[near], return_inverse=True)[1]
    together = np.sum(np.bincount(group, values * times) ** 2)
    return float(np.fmax(ratio(together, np.sum(values**2 * times)), 1))


def _requirement_binds(test: LikelihoodRatioTest) -> bool:
    """Whether, but for the requirements, another cut would beat the best by more than chance.

    The doubt is then about where the requirement is truly met, which is a guarantee's question.
    """
    objective, sweep = test.goal.objective, test.best.sweep
    assert objective is not None
    name = objective.metric.name
    maximize, minimize = (name, None) if objective.maximize else (None, name)
    free = replace(test.goal, require=(), capacity=None, maximize=maximize, minimize=minimize)
    other = sweep.outline[int(np.argmin(cut_losses(free, sweep.outline)))]
    own = sweep.between(test.best, test.best)
    return not replace(test, goal=free, best=other).is_close(own, cut_losses(free, own))[0]


def _allowed_run(decision: Decision, best: Cuts, cuts: Cuts) -> tuple[Cuts, Cuts]:
    """The ends of the unbroken run around the best that meets the requirements."""
    goal, limits = decision.goal, decision.chosen_on.workload_limits
    allowed = goal.allows(goal.outcome(cuts.totals).planned)
    breaking = np.flatnonzero(~(allowed & limits.allows(cuts) if limits else allowed))
    after = int(np.searchsorted(cuts.rank[breaking], best.rank))
    first = breaking[after - 1] + 1 if after else 0
    return cuts[first], cuts[breaking[after] - 1 if after < len(breaking) else -1]
