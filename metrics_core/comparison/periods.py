"""Days, weeks and months as slices of the rows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Ints
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.sizes import FEWEST_OF_A_CLASS, FEWEST_ROWS
from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.parallel import looked_up

Period = Literal["day", "week", "month"]
PERIODS: tuple[Period, ...] = get_args(Period)
NO_DATE = msg("No date")

_MOST_READABLE = 60
_FEWEST_USEFUL = 3
# Enough rows for a share flagged of a few per cent to be more than noise.
_FEWEST_UNLABELLED = 150
# NumPy's day 0 is a Thursday, and a week starts on Monday.
_SINCE_MONDAY = 3


@dataclass(frozen=True, eq=False)
class Calendar:
    """The days and the periods that have rows, in time order. A week is named by its Monday."""

    period: Period
    names: tuple[str, ...]
    days: NDArray[np.datetime64]
    period_of_day: Ints
    # One past the last day for a row with no date.
    day_of_row: Ints

    @property
    def periods(self) -> Categories:
        of_day = np.append(self.period_of_day, len(self.names)).astype(np.int32)
        return Categories(looked_up(of_day, self.day_of_row), (*self.names, NO_DATE))


def calendar_of(rows: Predictions, period: str | None) -> Calendar:
    if period is not None and period not in PERIODS:
        raise InputError(
            msg('The period must be "day", "week" or "month", not "{period}".', period=period)
        )
    dates = rows.days.dates
    if not len(dates):
        raise InputError(msg("No row has a date, so there are no periods to compare."))
    starts: dict[Period, NDArray[np.datetime64]] = {
        "day": dates,
        "week": dates - ((dates.view(np.int64) + _SINCE_MONDAY) % 7).astype("timedelta64[D]"),
        "month": dates.astype("datetime64[M]"),
    }
    # A column of months, such as a partition's, is read as their first days.
    holds_months = len(dates) > 1 and np.array_equal(starts["month"], dates)
    counts = {each: len(np.unique(firsts)) for each, firsts in starts.items()}
    chosen: Period = period or ("month" if holds_months else _readable(counts, rows))
    periods, period_of_day = np.unique(starts[chosen], return_inverse=True)
    names = tuple(periods.astype(str).tolist())
    return Calendar(chosen, names, dates, period_of_day, rows.days.of_row)


def _readable(counts: dict[Period, int], rows: Predictions) -> Period:
    """The shortest period that fits a chart and mostly has enough cases to judge."""
    positives, negatives = (
        np.count_nonzero(side) if rows.repeats is None else rows.repeats[side].sum()
        for side in (rows.is_positive, ~rows.is_positive)
    )
    room = min(min(positives, negatives) / FEWEST_OF_A_CLASS, (positives + negatives) / FEWEST_ROWS)
    if not rows.about.has_labels:
        room = negatives / _FEWEST_UNLABELLED
    for period, longer in pairwise(PERIODS):
        is_filled = 2 * counts[period] <= room or counts[longer] < _FEWEST_USEFUL
        if counts[period] <= _MOST_READABLE and is_filled:
            return period
    return "month"
