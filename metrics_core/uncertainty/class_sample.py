"""A sample that stands for many rows, for work that is repeated on the rows themselves."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.data.predictions import Predictions

MOST_OF_A_CLASS = 80_000


def class_sample(rows: Predictions, seed: int) -> Predictions:
    """At most `MOST_OF_A_CLASS` of each class, weighted so that the class keeps its size."""
    rows = replace(rows, rivals={}, times=None, current=None)
    positives = int(np.count_nonzero(rows.is_positive))
    sizes = np.array([len(rows) - positives, positives])
    if sizes.max() <= MOST_OF_A_CLASS:
        return rows
    rng = np.random.default_rng(seed)

    def drawn(positive: bool) -> Ints:
        own = np.flatnonzero(rows.is_positive == positive)
        return rng.choice(own, min(len(own), MOST_OF_A_CLASS), replace=False)

    kept = rows.take(np.sort(np.concatenate([drawn(False), drawn(True)])))
    factors = np.maximum(sizes / MOST_OF_A_CLASS, 1)[kept.is_positive.view(np.uint8)]
    return replace(kept, weights=factors * (1 if kept.mass is None else kept.mass), repeats=None)
