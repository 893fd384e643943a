"""The difference between two sets of decisions on the same rows, with its interval.

Each row has an influence on a figure: how far the figure moves when the row counts for a little
more. The spread of the difference in influence gives the interval (the delta method), for any
metric or cost, on the measured or the projected scale.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.proportions import CONFIDENCE, Interval, z_score
from metrics_core.counting.tallies import tallied
from metrics_core.counting.totals import Totals, cellwise
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.decisions.deciding import choose
from metrics_core.errors import CutlineError
from metrics_core.goals.goal import Goal
from metrics_core.parallel import each, pieces, piecewise
from metrics_core.rules.rule import Rule
from metrics_core.rules.verdicts import Verdict, verdict_totals

_STEP = 1e-6
# Each way in which the two can disagree counts as seen on half a row more (Agresti and Min).
# Otherwise a costly disagreement that did not happen to occur would add no doubt.
_UNSEEN_ROWS = 0.5


@dataclass(frozen=True)
class Difference:
    value: float
    # None with one group, and where the value is undefined.
    interval: Interval | None

    def across_folds(self) -> "Difference":
        """With an interval for cross-fitted verdicts, which are not independent.

        Each row is judged by one rule and helps to choose the others. That up to doubles the
        variance, and does so in full where the two rules differ only by chance.
        """
        if self.interval is None:
            return self
        ends = (self.value + math.sqrt(2) * (end - self.value) for end in self.interval)
        return Difference(self.value, Interval(*ends))


class Decided(NamedTuple):
    """Rows with one model's scores, and a rule's `Verdict` on each."""

    rows: Predictions
    verdicts: Ints

    @staticmethod
    def by(rule: Rule, rows: Predictions) -> "Decided":
        rows = rows.scored_as(rule.conversion)
        return Decided(rows, rule.verdicts(rows))


def paired_difference(goal: Goal, metric: Metric, a: Decided, b: Decided) -> Difference:
    """A planned figure under the verdicts of `a`, less the same under those of `b`."""
    return _difference(a.rows, _measured(a, goal, metric), _measured(b, goal, metric))


def like_for_like(goal: Goal, metric: Metric, a: Decided, b: Decided) -> Difference:
    """`paired_difference`, with an interval that also allows for the goal's requirements.

    A rule that just meets a recall floor owes much of its cost to where a few positives happened
    to fall. So the interval also covers the difference with both rules brought to the limits.
    """
    figures = [_measured(side, goal, metric) for side in (a, b)]
    plain = _difference(a.rows, *figures)
    if plain.interval is None or not goal.requirements:
        return plain
    of_a, of_b = (_at_limits(f, s, goal, metric) for f, s in zip(figures, (a, b), strict=True))
    low, high = _difference(a.rows, of_a, of_b).interval or plain.interval
    return Difference(
        plain.value, Interval(min(low, plain.interval.low), max(high, plain.interval.high))
    )


class _Figure(NamedTuple):
    value: float
    # The influence of each row in a piece.
    influence: Callable[[slice], Floats]
    # The influence of an average row, by class, when it is passed and when it is acted on.
    typical: Floats

    def less(self, other: "_Figure", times: float = 1) -> "_Figure":
        return _Figure(
            self.value - times * other.value,
            lambda piece: self.influence(piece) - times * other.influence(piece),
            self.typical - times * other.typical,
        )


def _measured(side: Decided, goal: Goal, metric: Metric) -> _Figure:
    totals = verdict_totals(*side)
    tables = _Influence.of(totals, goal, metric)
    return _Figure(
        _finite_value(totals, goal, metric),
        partial(tables.of_rows, *side),
        tables.typical[:, [Verdict.PASS, Verdict.ACT]],
    )


def _finite_value(totals: Totals, goal: Goal, metric: Metric) -> float:
    """An infinite likelihood ratio has no slope, and no difference from another."""
    value = float(goal.outcome(totals).planned.value(metric))
    return value if math.isfinite(value) else math.nan


def _difference(rows: Predictions, a: _Figure, b: _Figure) -> Difference:
    value = a.value - b.value
    if math.isnan(value):
        return Difference(value, None)
    margin = _margin(rows, a.less(b).influence, a.typical - b.typical[:, ::-1])
    return Difference(
        value, None if math.isnan(margin) else Interval(value - margin, value + margin)
    )


def _margin(rows: Predictions, influence: Callable[[slice], Floats], unseen: Floats) -> float:
    """Half the width of the interval for a figure with these influences."""
    weights, repeats, size = rows.weights, rows.repeats, len(rows)
    if weights is not None:
        weight, squared = tallied(
            rows.is_positive.__getitem__, size, 2, rows.mass, rows.mass * weights
        )
        unseen = unseen * ratio(squared, weight)[:, np.newaxis]

    def pulls(piece: slice, center: float = 0) -> tuple[Floats, Floats]:
        """For one row of each entry, and for all of its rows."""
        own = (influence(piece) if weights is None else influence(piece) * weights[piece]) - center
        return own, own if repeats is None else own * repeats[piece]

    def moments(piece: slice) -> tuple[float, float]:
        own, summed = pulls(piece)
        return summed.sum(), (own * summed).sum()

    units = size if repeats is None else int(repeats.sum())
    total, squares = np.sum(each(moments, pieces(size), size), axis=0)
    if rows.groups is None:
        squares = max(squares - total**2 / units, 0)
    else:
        summed = piecewise(lambda piece: pulls(piece, total / units)[1], size, np.float64)
        units = int(np.count_nonzero(np.bincount(rows.groups.codes, repeats)))
        squares = np.sum(np.bincount(rows.groups.codes, summed) ** 2)
    if units < 2:
        return math.nan
    variance = squares * units / (units - 1) + _UNSEEN_ROWS * np.nansum(unseen**2)
    return _critical_value(units) * math.sqrt(variance)


def _at_limits(figure: _Figure, side: Decided, goal: Goal, metric: Metric) -> _Figure:
    """The figure if the rule met each requirement exactly, at the price of moving that limit."""
    for index, requirement in enumerate(goal.requirements):
        held = _measured(side, goal, requirement.metric)
        margin = _margin(side.rows, held.influence, np.diff(held.typical))
        if margin > 0 and (price := _shadow_price(side.rows, goal, metric, index, margin)):
            figure = figure.less(held._replace(value=held.value - requirement.limit), price)
    return figure


def _shadow_price(
    rows: Predictions, goal: Goal, metric: Metric, index: int, margin: float
) -> float:
    """How much the best rule's figure moves with one requirement's limit: 0 where it is slack."""
    requirements = list(goal.requirements)
    own, found = requirements[index], {}
    for limit in (own.limit - margin, own.limit, own.limit + margin):
        limit = min(max(limit, 0), 1) if own.metric.unit == "share" else limit
        requirements[index] = replace(own, limit=limit)
        moved = replace(
            goal,
            require=[str(r) for r in requirements],
            capacity=None,
            guarantee=None,
            per_segment=False,
        )
        with suppress(CutlineError):
            found[limit] = choose(rows.sweep, moved).outcome.planned.value(metric)
    if len(found) < 2:
        return 0.0
    return float(np.nan_to_num((found[max(found)] - found[min(found)]) / (max(found) - min(found))))


def _critical_value(units: int) -> float:
    if units > 1000:
        return z_score()
    # Imported here because SciPy is slow to load.
    from scipy.special import stdtrit

    return float(stdtrit(units - 1, (1 + CONFIDENCE) / 2))


@dataclass(frozen=True)
class _Influence:
    """Tables by class (negative, positive) and verdict."""

    # Of a row whose cost columns are all zero.
    base: Floats
    per_amount: Mapping[str, Floats]
    # Of a row with its class's mean amounts.
    typical: Floats

    @staticmethod
    def of(totals: Totals, goal: Goal, metric: Metric) -> "_Influence":
        is_positive, verdicts = np.repeat([False, True], 3), np.tile(np.arange(3), 2)
        apart = Categories(np.arange(6), tuple("012345"))
        sizes = np.where(is_positive, totals.positives or 1, totals.negatives or 1)
        step, start = _STEP * sizes, _finite_value(totals, goal, metric)

        def moved(amounts: dict[str, Numbers]) -> Floats:
            columns = {name: np.zeros(6) + amounts.get(name, 0) for name in totals.amounts}
            probes = Predictions(is_positive, np.zeros(6), amounts=columns)
            more = verdict_totals(probes, verdicts, apart)
            stepped = cellwise(lambda whole, row: whole + step * row, totals, more)
            change = goal.outcome(stepped).planned.value(metric) - start
            return np.asarray(change / step).reshape(2, 3)

        means = {
            name: np.where(is_positive, sums.positives, sums.negatives) / sizes
            for name, sums in totals.amounts.items()
            if name in goal.columns
        }
        # A finite difference of the amounts' own size is not lost in rounding.
        scales = {name: float(np.abs(mean).max()) or 1.0 for name, mean in means.items()}
        base = moved({})
        per_amount = {name: (moved({name: size}) - base) / size for name, size in scales.items()}
        return _Influence(base, per_amount, moved(means))

    def of_rows(self, rows: Predictions, verdicts: Ints, piece: slice) -> Floats:
        cell = (3 * rows.is_positive[piece].view(np.int8) + verdicts[piece]).astype(np.intp)
        influence: Floats = self.base.take(cell)
        for name, table in self.per_amount.items():
            influence += table.take(cell) * rows.amounts[name][piece]
        return influence
