import numpy as np
import pytest

from metrics_core.data.days import Days

RNG = np.random.default_rng(0)
AROUND_1970 = RNG.integers(-128 * 86_400, 128 * 86_400, 70_000).astype("datetime64[s]")
TIMES = {
    "seconds": AROUND_1970,
    "microseconds, some with no date": np.r_[AROUND_1970, np.datetime64("NaT", "us")],
    "far apart": np.array(["9999-01-01", "NaT", "0001-01-01", "9999-01-01"], "datetime64[D]"),
    "no date at all": np.array(["NaT"], "datetime64[s]"),
}


@pytest.mark.parametrize("case", TIMES)
def test_each_row_points_at_its_own_day(case):
    found, days = Days.of(TIMES[case]), TIMES[case].astype("datetime64[D]")
    np.testing.assert_array_equal(found.dates, np.unique(days[~np.isnat(days)]))
    of_rows = np.append(found.dates, np.datetime64("NaT", "D"))[found.of_row]
    np.testing.assert_array_equal(of_rows, days)
