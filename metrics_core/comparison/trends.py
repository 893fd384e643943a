"""Whether a rule's figures drift over time, by Cochran and Armitage's test for a trend."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.comparison.periods import Calendar
from metrics_core.counting.proportions import CONFIDENCE, is_material
from metrics_core.counting.tallies import tallied
from metrics_core.data.predictions import Predictions
from metrics_core.data.sizes import FEWEST_OF_A_CLASS
from metrics_core.rules.verdicts import Verdict, is_handled

_TP, _FP, _FN, _TN = range(4)
# For each share, the cells that it counts and the other cells of its denominator.
_SHARES = {
    "recall": ([_TP], [_FN]),
    "precision": ([_TP], [_FP]),
    "flag_rate": ([_TP, _FP], [_FN, _TN]),
}
_FEWEST_CASES = 4 * FEWEST_OF_A_CLASS
# With fewer dates, their scatter around the trend cannot be told from a step in it.
_DATES_FOR_DISPERSION = 20
# Each end of a trend is quoted from enough periods to hold this share of the cases, and this many.
_END_SHARE, _END_CASES = 1 / 20, 50


@dataclass(frozen=True)
class Trend:
    """One share, as measured, from the earliest dated rows to the latest."""

    metric: str
    # "rising" or "falling" where that is more than chance and large enough to matter.
    direction: str | None
    # Two-sided, and not adjusted for the three shares that are tested.
    p_value: float
    # The share in the first and in the last few periods, and the names of those periods.
    first: float
    last: float
    first_periods: tuple[str, ...]
    last_periods: tuple[str, ...]


def find_trends(rows: Predictions, verdicts: Ints, calendar: Calendar) -> dict[str, Trend]:
    """For each share that has enough cases in more than one period."""
    is_flagged = is_handled(verdicts)
    if np.any(is_reviewed := verdicts == Verdict.REVIEW.value):
        # A review clears a negative.
        is_flagged &= rows.is_positive | ~is_reviewed
    tally = _Tally.of(rows, is_flagged, calendar)
    names = ["precision"] if rows.about.alert_log else _SHARES
    return {name: trend for name in names if (trend := _trend(name, tally, calendar))}


@dataclass(frozen=True, eq=False)
class _Tally:
    rows: Predictions
    # For a piece of the rows, their places in the flattened tables. Those end with a line for
    # rows with no date.
    places: Callable[[slice], Ints]
    # By date and cell: the rows' weight, and their squared weight.
    mass: Floats
    squares: Floats

    @staticmethod
    def of(rows: Predictions, is_flagged: Bools, calendar: Calendar) -> "_Tally":
        places = partial(rows.cells, is_flagged, calendar.day_of_row)

        def summed(values: Numbers) -> Numbers:
            (sums,) = tallied(places, len(rows), 4 * (len(calendar.days) + 1), values)
            return sums.reshape(-1, 4)[:-1].astype(np.float64)

        mass = summed(rows.mass)
        squares = mass if rows.weights is None else summed(rows.mass * rows.typical_weight)
        return _Tally(rows, places, mass, squares)

    def group_variance(self, terms: Floats) -> float:
        """Of a sum with one term for each date and cell, where a group's rows vary together."""
        if (groups := self.rows.groups) is None:
            return 0.0
        own = np.append(terms, np.zeros(4))[self.places(slice(None))]
        own = own if self.rows.mass is None else own * self.rows.mass
        return float(np.sum(np.bincount(groups.codes, own) ** 2))


def _trend(name: str, tally: _Tally, calendar: Calendar) -> Trend | None:
    counted, others = _SHARES[name]
    hits = tally.mass[:, counted].sum(axis=1)
    trials = hits + tally.mass[:, others].sum(axis=1)
    if len(np.unique(calendar.period_of_day[trials > 0])) < 2:
        return None
    total, dates = trials.sum(), np.count_nonzero(trials)
    if (cases := total**2 / tally.squares[:, counted + others].sum()) < _FEWEST_CASES:
        return None
    # Dates count by their rank among the cases, so that one stray date has no leverage.
    time = (np.cumsum(trials) - trials / 2) / total - 0.5
    share, spread = hits.sum() / total, trials @ time**2
    residual = np.zeros(4)
    residual[counted], residual[others] = 1 - share, -share
    score = float(time @ (tally.mass @ residual))
    slope, by_date = score / spread, tally.squares @ residual**2

    variances = [
        by_date.sum() / total * spread,
        by_date @ time**2,
        tally.group_variance(np.outer(time, residual)),
    ]
    if dates >= _DATES_FOR_DISPERSION:
        # Good and bad days make the rows of one day vary together.
        scatter = hits - trials * (share + slope * time)
        variances.append(scatter**2 @ time**2 * dates / (dates - 4))
    variance = max(variances)
    p_value = math.erfc(abs(score) / math.sqrt(2 * variance)) if variance else 1.0
    is_clear = is_material(slope, share) and p_value < (1 - CONFIDENCE) / len(_SHARES)
    direction = ("rising" if slope > 0 else "falling") if is_clear else None
    least = min(max(_END_SHARE, _END_CASES / cases), 1 / 3)
    return Trend(name, direction, p_value, *_ends(hits, trials, calendar, least, slope))


def _ends(
    hits: Floats, trials: Floats, calendar: Calendar, least: float, slope: float
) -> tuple[float, float, tuple[str, ...], tuple[str, ...]]:
    """The shares in the first and last periods that hold `least` of the cases, and their names."""
    some, of = (np.bincount(calendar.period_of_day, values) for values in (hits, trials))
    names = np.array(calendar.names)
    some, of, names = some[of > 0], of[of > 0], names[of > 0]
    # Where the very ends go against the trend, the two halves are quoted.
    for reach in (least * of.sum(), of.sum() / 2):
        early = min(int(np.searchsorted(np.cumsum(of), reach)) + 1, len(of) - 1)
        late = min(int(np.searchsorted(np.cumsum(of[::-1]), reach)) + 1, len(of) - early)
        first, last = some[:early].sum() / of[:early].sum(), some[-late:].sum() / of[-late:].sum()
        if (last - first) * slope > 0:
            break
    return float(first), float(last), tuple(names[:early].tolist()), tuple(names[-late:].tolist())
