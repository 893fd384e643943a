"""Where values in no order lie among sorted keys, faster than by a binary search for each."""

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.parallel import piecewise

_BUCKETS_PER_KEY, _MOST_BUCKETS = 4, 1 << 22
# A branchless binary search of the first three keys from the start of a bucket.
_STEPS = (2, 1)
# A few keys at each end, such as -999 for "no score", must not stretch the buckets.
_OUTLIERS = 3


class KeyIndex:
    """Buckets of equal width, and the first key in each. Values and keys are finite float64."""

    def __init__(self, keys: Floats) -> None:
        self._keys, self._padded = keys, np.append(keys, np.full(max(_STEPS), np.inf))
        inner = keys[_OUTLIERS:-_OUTLIERS] if len(keys) > 2 * _OUTLIERS else np.zeros(1)
        self._ends = float(inner[0]), float(inner[-1])
        self._last = min(_BUCKETS_PER_KEY * len(keys), _MOST_BUCKETS)
        buckets = piecewise(lambda piece: self._bucket(keys[piece]), len(keys), np.intp)
        counts = np.bincount(buckets + 1, minlength=self._last + 1)
        self._starts = np.cumsum(counts, out=counts).astype(np.min_scalar_type(len(keys)))

    def _bucket(self, values: Floats) -> Numbers:
        # In halves, so that no difference overflows.
        low, high = self._ends
        share = (values.clip(low, high) / 2 - low / 2) / (high / 2 - low / 2 or 1)
        return (share * self._last).astype(np.intp)

    def search(self, values: Floats) -> Ints:
        """`np.searchsorted(keys, values, "right")`."""
        found: Ints = self._starts.take(self._bucket(values)).astype(np.intp)
        for step in _STEPS:
            found += (self._padded[step - 1 :].take(found) <= values) * np.int8(step)
        crowded = np.flatnonzero(self._padded.take(found) <= values)
        # In order, these searches stay in the cache.
        crowded = crowded[np.argsort(values[crowded])]
        found[crowded] = np.searchsorted(self._keys, values[crowded], "right")
        return found
