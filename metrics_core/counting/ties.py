"""The spread of a column among tied rows, of which a sweep holds only the sum."""

import numpy as np

from metrics_core.arrays import Floats, Numbers

# The median of a squared standard normal.
_MEDIAN_SQUARE = 0.455


def variance_within(sums: Floats, rows: Numbers, *, robust: bool = False) -> float:
    """Judged from how the averages at neighbouring scores differ. `robust` ignores a few jumps."""
    if len(rows) < 2:
        return 0.0
    squares = np.diff(sums / rows) ** 2 / (1 / rows[1:] + 1 / rows[:-1])
    return float(np.median(squares) / _MEDIAN_SQUARE if robust else np.mean(squares))


def sums_of_squares(sums: Floats, rows: Numbers, *, robust: bool = False) -> Floats:
    """For each score, the sum of its rows' squares. It is exact where a score has one row."""
    return np.asarray(sums**2 / rows + (rows - 1) * variance_within(sums, rows, robust=robust))
