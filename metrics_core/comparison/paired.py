"""The difference between two sets of decisions on the same rows, with its interval.

Each row has an influence on a figure: how far the figure moves when the row counts for a little
more. The spread of the difference in influence gives the interval (the delta method), for any
metric or cost, on the measured or the projected scale.
"""

import math
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.comparison.tallies import cellwise, verdict_totals
from metrics_core.goal import Goal
from metrics_core.metrics import Metric
from metrics_core.predictions import Categories, Predictions
from metrics_core.rule import Verdict
from metrics_core.totals import Totals
from metrics_core.uncertainty.proportions import CONFIDENCE, Interval, z_score

_NUDGE = 1e-6
# Each way in which the two can disagree counts as seen on half a row more (Agresti and Min).
# Otherwise a costly disagreement that did not happen to occur would add no doubt.
_UNSEEN_ROWS = 0.5


@dataclass(frozen=True)
class Difference:
    value: float
    # None with weights, with one group, and where the value is undefined.
    interval: Interval | None


def paired_difference(
    rows: Predictions, goal: Goal, metric: Metric, a: Ints, b: Ints
) -> Difference:
    """A planned figure under the verdicts `a`, less the same under `b`."""
    totals = [verdict_totals(rows, verdicts) for verdicts in (a, b)]
    of_a, of_b = (float(goal.outcome(part).planned.value(metric)) for part in totals)
    value = of_a - of_b
    if rows.weights is not None or math.isnan(value):
        return Difference(value, None)

    on_a, on_b = (_Influence.of(part, goal, metric) for part in totals)
    pull = on_a.of_rows(rows, a) - on_b.of_rows(rows, b)
    pull -= np.average(pull, weights=rows.repeats)
    summed = pull if rows.repeats is None else pull * rows.repeats
    if rows.groups is None:
        units, squares = int(totals[0].counts.total), float(np.sum(summed * pull))
    else:
        units = int(np.count_nonzero(np.bincount(rows.groups.codes, rows.repeats)))
        squares = float(np.sum(np.bincount(rows.groups.codes, summed) ** 2))
    if units < 2:
        return Difference(value, None)
    ends = [Verdict.PASS, Verdict.ACT]
    unseen = np.nansum((on_a.typical[:, ends] - on_b.typical[:, ends[::-1]]) ** 2)
    reach = _reach(units) * math.sqrt(squares * units / (units - 1) + _UNSEEN_ROWS * unseen)
    return Difference(value, None if math.isnan(reach) else Interval(value - reach, value + reach))


def _reach(units: int) -> float:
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
    per_amount: dict[str, Floats]
    # Of a row with its class's mean amounts.
    typical: Floats

    @staticmethod
    def of(totals: Totals, goal: Goal, metric: Metric) -> "_Influence":
        is_positive, verdicts = np.repeat([False, True], 3), np.tile(np.arange(3), 2)
        each = Categories(np.arange(6), tuple("012345"))
        sizes = np.maximum(np.where(is_positive, totals.positives, totals.negatives), 1)
        step, start = _NUDGE * sizes, goal.outcome(totals).planned.value(metric)

        def moved(amounts: dict[str, Numbers]) -> Floats:
            columns = {name: np.zeros(6) + amounts.get(name, 0) for name in totals.amounts}
            probes = Predictions(is_positive, np.zeros(6), amounts=columns)
            more = verdict_totals(probes, verdicts, each)
            nudged = cellwise(lambda whole, row: whole + step * row, totals, more)
            change = goal.outcome(nudged).planned.value(metric) - start
            return np.asarray(change / step).reshape(2, 3)

        means = {
            name: np.where(is_positive, sums.positives, sums.negatives) / sizes
            for name, sums in totals.amounts.items()
            if name in goal.columns
        }
        # A nudge of the amounts' own size is not lost in rounding.
        scales = {name: float(np.abs(mean).max()) or 1.0 for name, mean in means.items()}
        base = moved({})
        per_amount = {name: (moved({name: size}) - base) / size for name, size in scales.items()}
        return _Influence(base, per_amount, moved(means))

    def of_rows(self, rows: Predictions, verdicts: Ints) -> Floats:
        cell = 3 * rows.is_positive.view(np.int8) + verdicts
        influence: Floats = self.base.ravel()[cell]
        for name, table in self.per_amount.items():
            influence += table.ravel()[cell] * rows.amounts[name]
        return influence
