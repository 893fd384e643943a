"""The days that rows fall on, so that calendar work is done for each day and not each row."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Ints, Numbers
from metrics_core.counting.tallies import tallied
from metrics_core.parallel import piecewise


@dataclass(frozen=True, eq=False)
class Days:
    # The days that have rows, in order.
    dates: NDArray[np.datetime64]
    # One past the last day for a row with no date.
    of_row: Ints

    @staticmethod
    def of(times: NDArray[np.datetime64]) -> "Days":
        dated = ~np.isnat(times)
        if dated.all() and len(times):
            return Days(*_distinct(times))
        dates, of_dated = _distinct(times[dated]) if dated.any() else (times[:0], 0)
        of_row = np.full(len(times), len(dates), np.min_scalar_type(len(dates)))
        of_row[dated] = of_dated
        return Days(dates, of_row)


def _distinct(times: NDArray[np.datetime64]) -> tuple[Numbers, Numbers]:
    """`np.unique` of the days, with its inverse, by counting where the span allows it."""
    ticks, size = times.view(np.int64), len(times)
    per_day = np.datetime64(1, "D").astype(times.dtype).astype(np.int64)
    first, last = ticks.min() // per_day, ticks.max() // per_day
    if last - first > size + 100_000:
        return np.unique(times.astype("datetime64[D]"), return_inverse=True)

    def offsets(piece: slice) -> Numbers:
        return ticks[piece] // per_day - first

    occurs = np.flatnonzero(tallied(offsets, size, last - first + 1, None)[0])
    places = np.zeros(last - first + 1, np.min_scalar_type(len(occurs)))
    places[occurs] = np.arange(len(occurs))
    dates = (first + occurs).astype("datetime64[D]")
    return dates, piecewise(lambda piece: places.take(offsets(piece)), size, places.dtype)
