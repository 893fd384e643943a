from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.data.categories import Categories
from metrics_core.uncertainty.folds import assign_folds

SIZE = 120_000


def entries(rows, *more):
    columns = (rows.segments.codes, rows.is_positive, rows.scores, *rows.amounts.values(), *more)
    return Counter(zip(*(column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("has_amounts", [False, True])
def test_folds_hold_every_row_evenly_whatever_order_they_came_in(has_amounts):
    rng = np.random.default_rng(0)
    amounts = {"amount": rng.integers(1, 4, SIZE)} if has_amounts else {}
    rows = mc.from_arrays(rng.random(SIZE) < 0.05, rng.random(SIZE).round(2), amounts=amounts)
    codes = rng.choice(3, SIZE, p=[0.1, 0.8, 0.1])
    rows = replace(rows, segments=Categories(codes, ("west", "east", "north", "no rows")))
    ordered, folds = assign_folds(rows, 0, 3)
    assert entries(ordered) == entries(rows)
    shuffled = rows.take(rng.permutation(SIZE))
    assert entries(*assign_folds(shuffled, 0, 3)) == entries(ordered, folds)
    for code in range(3):
        own = ordered.segments.codes == code
        assert np.ptp(np.bincount(folds[own & ordered.is_positive])) <= 1
        assert np.bincount(folds[own]) == pytest.approx(own.sum() / 3, rel=0.02)


def test_the_callers_scores_are_not_sorted_in_place():
    rows = mc.from_arrays([0, 0, 1, 1], [0.4, 0.1, 0.9, 0.7])
    assign_folds(rows, 0, 2)
    assert rows.scores.tolist() == [0.4, 0.1, 0.9, 0.7]
