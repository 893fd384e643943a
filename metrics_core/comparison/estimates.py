"""Intervals for the figures of each slice of the rows: a segment or a period.

A slice's counts come down to three independent shares: recall, FPR and prevalence. Each is moved
to the ends of its own interval, and the moves that this causes in a figure add in squares (MOVER).
That keeps a small count's interval asymmetric, and a slice with no miss yet still has a range.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting.cells import CELLS, ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import (
    CONFIDENCE,
    Interval,
    count_intervals,
    wilson,
    z_score,
)
from metrics_core.counting.totals import Totals, cellwise
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.language import msg
from metrics_core.rules.verdicts import verdict_totals

ShareInterval = Callable[[Numbers, Numbers, float], Interval]
# Amounts are summed by weight, so the weights as an amount give the sum of their squares.
_SQUARED_WEIGHT = "\0weight"

# The figures of a slice that are not in the core's list, because no goal can ask for them.
PREVALENCE = Metric(
    "prevalence",
    msg("Share positive"),
    "Of all rows, how many are positive?",
    "(TP + FN) / all",
    "low",
    "share",
    "there are no rows",
    lambda counts: counts.prevalence,
)
COST_PER_ROW = replace(
    METRICS["cost"], name="cost_per_row", label=msg("Cost per case"), formula="cost / all"
)


class Estimate(NamedTuple):
    value: Numbers
    low: Numbers
    high: Numbers

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from an independent estimate (Newcombe's method)."""
        value = self.value - other.value
        below = np.hypot(self.value - self.low, other.high - other.value)
        above = np.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)


@dataclass(frozen=True, eq=False)
class Slices:
    """Totals with one item per slice. Their amounts include the products of the cost columns."""

    totals: Totals
    goal: Goal
    # The whole data's projection, so that the slices add up.
    factors: tuple[Numbers, Numbers]
    # The variance with groups over that with independent rows.
    design_effect: float

    @staticmethod
    def of(rows: Predictions, verdicts: Ints, by: Categories, goal: Goal) -> "Slices":
        columns = [name for name in goal.columns if name in rows.amounts]
        products: dict[str, Floats] = {
            _product(a, b): rows.product(a, b) for a, b in product(columns, columns)
        }
        if rows.weights is not None:
            products[_SQUARED_WEIGHT] = rows.typical_weight
        totals = verdict_totals(replace(rows, amounts={**rows.amounts, **products}), verdicts, by)
        factors = (1, 1)
        if goal.is_projected:
            factors = goal.projection(totals.positives.sum(), totals.negatives.sum())
        effect = _design_effect(rows, verdicts, by)
        return Slices(totals, goal, factors, effect)

    @property
    def as_measured(self) -> "Slices":
        # The goal keeps its volume, which a limit per day needs. Only the factors project.
        return replace(self, goal=replace(self.goal, prevalence=None), factors=(1, 1))

    def __getitem__(self, index: Numbers) -> "Slices":
        return replace(self, totals=cellwise(lambda values: values[index], self.totals))

    @property
    def rest(self) -> "Slices":
        """For each slice, all the others together."""
        return replace(self, totals=cellwise(lambda values: values.sum() - values, self.totals))

    @property
    def outcome(self) -> Outcome:
        amounts = {name: sums for name, sums in self.totals.amounts.items() if "\0" not in name}
        totals, costs = replace(self.totals, amounts=amounts), self.goal.costs
        projected = Figures(totals.scaled(*self.factors), costs)
        return Outcome(Figures(totals, costs), projected if self.goal.is_projected else None)

    def value(self, metric: Metric) -> Numbers:
        planned = self.outcome.planned
        if metric is COST_PER_ROW:
            return ratio(planned.cost, planned.counts.total)
        return planned.value(metric)

    def interval(self, metric: Metric, confidence: float = CONFIDENCE) -> Interval:
        """Wilson's own interval where the figure is a plain share of the rows."""
        if self.goal.true_prevalence is None and _SQUARED_WEIGHT not in self.totals.amounts:
            shares = count_intervals(self._independent, confidence=confidence)
            if metric.name in shares:
                return shares[metric.name]
        return Interval(*self.estimate(metric, confidence)[1:])

    def estimate(
        self, metric: Metric, confidence: float = CONFIDENCE, share: ShareInterval = wilson
    ) -> Estimate:
        prices, within = self._prices() if metric is COST_PER_ROW else (None, 0)
        spread = within * self.design_effect * z_score(confidence) ** 2
        reach = _squared_reach(self._figure(metric, prices), self._shares, confidence, share)
        return _around(self.value(metric), reach + spread, metric)

    def on_cases_of(
        self, other: "Slices", metric: Metric, confidence: float, share: ShareInterval
    ) -> Estimate:
        """The figure at these slices' recall and FPR, with the other's positives and prices."""
        figure = other._figure(metric, other._prices()[0] if metric is COST_PER_ROW else None)
        prevalence, counts = other.totals.counts.prevalence, self.totals.counts
        reach = _squared_reach(
            lambda r, f, _: figure(r, f, prevalence), self._shares, confidence, share
        )
        return _around(figure(counts.recall, counts.fpr, prevalence), reach, metric)

    def _figure(self, metric: Metric, prices: Counts | None) -> Callable[..., Numbers]:
        def figure(recall: Numbers, fpr: Numbers, prevalence: Numbers) -> Numbers:
            cells = Counts(recall, fpr, 1 - recall, 1 - fpr).scaled(prevalence, 1 - prevalence)
            cells = cells.scaled(*self.factors)
            if prices is None:
                return metric.compute(cells)
            return ratio(sum(getattr(cells, n) * getattr(prices, n) for n in CELLS), cells.total)

        return figure

    @cached_property
    def _row_weights(self) -> Counts:
        """Each cell's Σw² / Σw, with one more row of its class so that none is empty."""
        if (squares := self.totals.amounts.get(_SQUARED_WEIGHT)) is None:
            return Counts(1, 1, 1, 1)
        counts, weights = self.totals.counts, []
        for cell, side in zip(CELLS, ("positives", "negatives") * 2, strict=True):
            usual = np.nan_to_num(ratio(getattr(squares, side), getattr(counts, side)), nan=1)
            own = (getattr(squares, cell) + usual**2) / (getattr(counts, cell) + usual)
            weights.append(np.nan_to_num(own, nan=1))
        return Counts(*weights)

    @cached_property
    def _shares(self) -> list[tuple[Numbers, Numbers]]:
        """Recall, FPR and prevalence, as successes and trials at the effective sample size."""
        # An alert log knows only its flagged cells, which are all that its precision needs.
        c = Counts(*(np.nan_to_num(getattr(self._independent, cell)) for cell in CELLS))
        w = self._row_weights

        def mixed(a: Numbers, of_a: Numbers, b: Numbers, of_b: Numbers) -> Numbers:
            return np.nan_to_num(ratio(a * of_a + b * of_b, a + b), nan=1)

        of_classes = mixed(c.tp, w.tp, c.fn, w.fn), mixed(c.fp, w.fp, c.tn, w.tn)
        shares = []
        for some, others, of_some, of_others in (
            (c.tp, c.fn, w.tp, w.fn),
            (c.fp, c.tn, w.fp, w.tn),
            (c.positives, c.negatives, *of_classes),
        ):
            unit = mixed(others, of_some, some, of_others)
            shares.append((some / unit, (some + others) / unit))
        return shares

    @property
    def _independent(self) -> Counts:
        return self.totals.counts.scaled(1 / self.design_effect, 1 / self.design_effect)

    def _prices(self) -> tuple[Counts, Numbers]:
        """A row's mean cost in each cell, and the variance in cost per row that this leaves out."""
        costs, totals = self.goal.costs, self.totals
        assert costs is not None
        counts = totals.counts
        means = {name: _cell_means(totals.amounts[name], counts) for name in costs.columns}
        one_row = costs.money(Totals(Counts(1, 1, 1, 1), 2, 2, means))
        # A reviewed positive ends as a catch, and a reviewed negative as a correct pass.
        reviewed = {"tp": totals.reviewed.tp, "tn": totals.reviewed.fp} if totals.reviewed else {}
        prices, squares = [], []
        for cell in CELLS:
            size, reviews = getattr(counts, cell), reviewed.get(cell, 0)
            share = np.nan_to_num(ratio(reviews, size))
            prices.append(getattr(one_row, cell) + costs.review * share)
            spread = costs.review**2 * reviews * (1 - share)
            terms = getattr(costs, cell).per
            for (a, times_a), (b, times_b) in product(terms, terms):
                expected = size * getattr(means[a], cell) * getattr(means[b], cell)
                together = getattr(totals.amounts[_product(a, b)], cell)
                spread = spread + times_a * times_b * (together - expected)
            squares.append(np.maximum(spread, 0) * getattr(self._row_weights, cell))
        within = Counts(*squares).scaled(*(factor**2 for factor in self.factors)).total
        return Counts(*prices), ratio(within, np.square(counts.scaled(*self.factors).total * 1.0))


def _around(value: Numbers, squared_reach: Numbers, metric: Metric) -> Estimate:
    below, above = np.sqrt(squared_reach)
    low, high = value - below, value + above
    if metric.unit == "share":
        low, high = np.maximum(low, 0), np.minimum(high, 1)
    return Estimate(value, low, high)


def _squared_reach(
    figure: Callable[..., Numbers],
    parts: Sequence[tuple[Numbers, Numbers]],
    confidence: float,
    share: ShareInterval,
) -> Numbers:
    """How far below and above its value a figure of the three shares may lie, squared."""
    shares = [np.nan_to_num(ratio(*part), nan=0.5) for part in parts]
    middle = figure(*shares)

    def moved(which: tuple[int, ...]) -> Numbers:
        # Shares that are moved together each take a shorter step, which keeps the joint confidence.
        each = math.erf(z_score(confidence) / math.sqrt(2 * len(which)))
        options = [share(*parts[i], each) if i in which else [shares[i]] for i in range(3)]
        moves = np.nan_to_num([figure(*at) - middle for at in product(*options)])
        return np.square([moves.min(axis=0, initial=0), moves.max(axis=0, initial=0)])

    # In a figure such as precision the shares interact, so joint moves can exceed single ones.
    together = [moved(which) for size in (2, 3) for which in combinations(range(3), size)]
    return np.max([sum(moved((index,)) for index in range(3)), *together], axis=0)


def clopper_pearson(successes: Numbers, trials: Numbers, confidence: float) -> Interval:
    """Clopper and Pearson's interval, which unlike Wilson's holds far out in the tails.

    Paulson's cube-root form of its F quantile needs no SciPy, which is slow to load. It errs on
    the wide side where a count is very small.
    """
    z, failures = z_score(confidence), trials - successes

    def least(some: Numbers, others: Numbers) -> Numbers:
        own, other = 1 / (9 * np.maximum(some, 1 / 9)), 1 / (9 * others + 9)
        room = np.maximum((1 - own) ** 2 - z**2 * own, 0)
        root = room / ((1 - own) * (1 - other) + z * np.sqrt(room * other + (1 - other) ** 2 * own))
        return some * root**3 / (some * root**3 + others + 1)

    return Interval(least(successes, failures), 1 - least(failures, successes))


def bonferroni(intervals: int) -> float:
    """The confidence for each of several intervals that must hold together."""
    return 1 - (1 - CONFIDENCE) / max(intervals, 1)


def _product(a: str, b: str) -> str:
    return f"{a}\0{b}"


def _cell_means(sums: Counts, counts: Counts) -> Counts:
    """An empty cell takes its class's mean in the slice, or else in all slices."""

    def mean(cell: str, side: str) -> Numbers:
        money, rows = getattr(sums, side), getattr(counts, side)
        found = np.nan_to_num(ratio(np.sum(money), np.sum(rows)), posinf=0, neginf=0)
        for total, size in ((money, rows), (getattr(sums, cell), getattr(counts, cell))):
            found = np.where(size > 0, ratio(total, size), found)
        return found

    return Counts(*map(mean, CELLS, ("positives", "negatives") * 2))


def _design_effect(rows: Predictions, verdicts: Ints, by: Categories) -> float:
    """How much more the three shares vary between groups than between independent rows."""
    if rows.groups is None:
        return 1.0
    size = len(by.names)
    pairs, codes = np.unique(rows.groups.codes.astype(np.int64) * size + by.codes, False, True)
    bare = replace(rows, amounts={}, weights=None)
    own = verdict_totals(bare, verdicts, Categories(codes, ("",) * len(pairs))).counts
    around = verdict_totals(bare, verdicts, by).counts[pairs % size]
    effects = [1.0]
    for some, of in (("tp", "positives"), ("fp", "negatives"), ("positives", "total")):
        trials, share = getattr(own, of), ratio(getattr(around, some), getattr(around, of))
        seen = np.nansum((getattr(own, some) - share * trials) ** 2)
        effects.append(ratio(seen, np.nansum(trials * share * (1 - share))))
    return float(np.nanmax(effects))
