import numpy as np
import pytest

from metrics_core.counting.tallies import Grouping, running_totals, tallied

RNG = np.random.default_rng(0)
CODES = {
    "no rows": (np.zeros(0, np.int32), 3),
    "one piece": (RNG.integers(0, 5, 40), 7),
    "several pieces, with codes that have no rows": (2 * RNG.integers(0, 20, 150_000), 41),
    "every value of a byte": (RNG.integers(0, 256, 70_000).astype(np.uint8), 256),
    "as many codes as rows": (RNG.integers(0, 90_000, 90_000).astype(np.int32), 90_000),
    "in order": (np.repeat(np.array([1, 2, 255], np.uint8), 30_000), 256),
}


@pytest.mark.parametrize("case", CODES)
def test_tallies_are_numpys(case):
    codes, length = CODES[case]
    amounts, repeats = RNG.random(len(codes)), RNG.integers(1, 9, len(codes))
    rows, money, cases = tallied(codes.__getitem__, len(codes), length, None, amounts, repeats)
    np.testing.assert_array_equal(rows, np.bincount(codes, minlength=length))
    np.testing.assert_allclose(money, np.bincount(codes, amounts, length), rtol=1e-12)
    np.testing.assert_array_equal(cases, np.bincount(codes, repeats, length))
    assert (rows.dtype, money.dtype, cases.dtype) == (np.int64, np.float64, np.int64)


@pytest.mark.parametrize("case", CODES)
def test_grouping_is_a_stable_sort(case):
    codes, length = CODES[case]
    grouping = Grouping.of(codes, length)
    order = grouping.arranged(np.arange(len(codes)))
    np.testing.assert_array_equal(order, np.argsort(codes, kind="stable"))
    ends = np.cumsum(np.bincount(codes, minlength=length)).tolist()
    assert grouping.parts == list(map(slice, [0, *ends[:-1]], ends))


@pytest.mark.parametrize("size", [0, 5, 1 << 16, 150_000])
def test_running_totals_are_numpys(size):
    columns = {"rows": RNG.integers(1, 9, size), "weights": RNG.random(size)}
    totals = running_totals(lambda piece: {n: c[piece] for n, c in columns.items()}, size)
    for name, column in columns.items():
        np.testing.assert_allclose(totals[name], np.r_[0, column.cumsum()], rtol=1e-12)
        assert totals[name].dtype == column.dtype
