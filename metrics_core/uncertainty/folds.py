"""Rows dealt into folds, so that each can be judged by a rule that never saw it."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.counting.sorting import in_order
from metrics_core.data.predictions import Predictions

FOLDS = 5


def dealt(rows: Predictions, seed: int) -> tuple[Predictions, Ints]:
    """The rows and each one's fold, whatever order they came in.

    A group stays together. Otherwise each segment's positives and negatives are spread evenly,
    and an entry that stands for many rows comes back as one entry in each fold.
    """
    rng = np.random.default_rng(seed)
    if rows.groups is not None:
        present = np.flatnonzero(np.bincount(rows.groups.codes))
        by_name = present[np.argsort(np.array(rows.groups.names)[present])]
        folds = np.zeros(len(rows.groups.names), np.int8)
        folds[rng.permutation(by_name)] = np.arange(len(present)) % FOLDS
        return rows, folds[rows.groups.codes]

    assert rows.segments is not None
    names = rows.segments.names
    place = np.argsort(np.argsort(names)).astype(np.min_scalar_type(2 * len(names)))
    stratum = 2 * place[rows.segments.codes] + rows.is_positive
    others = [v for v in (rows.weights, rows.repeats, *rows.amounts.values()) if v is not None]
    order = (
        np.lexsort([*others, rows.scores])
        if others
        else in_order(rows.scores, np.arange(len(rows)), 1)[1]
    )
    order = order[np.argsort(stratum[order], kind="stable")]
    if rows.repeats is not None:
        repeats = rng.multinomial(rows.repeats[order], np.full(FOLDS, 1 / FOLDS)).ravel()
        parted = replace(rows.take(np.repeat(order, FOLDS)), repeats=repeats)
        return parted, np.tile(np.arange(FOLDS), len(order))

    turns = (np.arange(len(order)) % FOLDS).astype(np.int8)
    for own in np.split(turns, np.cumsum(np.bincount(stratum))):
        rng.shuffle(own)
    # In this order, each fold's segments lie together and are already sorted.
    return rows.take(order), turns
