import numpy as np
import pytest

from metrics_core.counting.key_index import KeyIndex

RNG = np.random.default_rng(0)
KEYS = {
    "one": np.array([0.5]),
    "a few": np.arange(7.0),
    "as many as a byte holds": np.arange(255.0),
    "both signs": RNG.normal(size=5000),
    "crowded at 0 and at 1": 1 / (1 + np.exp(RNG.normal(scale=15, size=5000))),
    "the widest span": np.r_[RNG.uniform(-1, 1, 50) * 1.7e308, RNG.random(50)],
    "the narrowest span": np.arange(50) * 5e-324,
}


@pytest.mark.parametrize("case", KEYS)
def test_it_finds_what_numpy_finds(case):
    keys = np.unique(KEYS[case])
    near = [np.nextafter(keys, -np.inf), keys, np.nextafter(keys, np.inf)]
    values = RNG.permutation(np.r_[*near, -1.79e308, 1.79e308, -0.0, RNG.normal(size=500)])
    expected = np.searchsorted(keys, values, "right")
    np.testing.assert_array_equal(KeyIndex(keys).search(values), expected)
