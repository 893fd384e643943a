import numpy as np
import pytest

from metrics_core.counting.sorting import in_order, lexical_order, selected, sorted_values

RNG = np.random.default_rng(0)
SIZE = 300_000
SHAPES = {
    "both signs": RNG.normal(size=SIZE),
    "float32": RNG.random(SIZE, np.float32),
    "ties and both zeros": RNG.choice([0.0, -0.0, 0.25], SIZE),
    "last bits, and far outliers": np.r_[1e308, -1e308, 1 + RNG.integers(0, 999, SIZE) * 2.0**-52],
    "rising": np.arange(SIZE) / 7,
    "falling": -np.arange(SIZE) / 7,
    "rising but for two": np.r_[0, 2, 1, np.arange(3.0, SIZE)],
    "all equal": np.ones(SIZE),
}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_order_is_numpys(shape, sign):
    scores = SHAPES[shape]
    rows = np.flatnonzero(np.arange(len(scores)) % 17 != 5)
    expected = np.sort(sign * scores[rows])
    np.testing.assert_array_equal(sorted_values(sign * scores[rows]), expected)
    keys, ordered = in_order(scores, rows, sign)
    np.testing.assert_array_equal(keys, expected)
    np.testing.assert_array_equal(sign * scores[ordered], expected)
    np.testing.assert_array_equal(np.sort(ordered), rows)


def test_the_lexical_order_is_numpys():
    columns = [RNG.integers(1, 4, 70_000), 1 + RNG.integers(0, 99, 70_000) * 2.0**-52]
    columns.append(RNG.choice([-1e300, 0.5, 1e300], 70_000))
    np.testing.assert_array_equal(lexical_order(columns), np.lexsort(columns))


def test_a_class_is_selected_from_a_column_of_a_matrix():
    scores, member = RNG.random((SIZE, 2), np.float32)[:, 1], RNG.random(SIZE) < 0.3
    np.testing.assert_array_equal(selected(scores, member, -1), -scores[member], strict=True)
