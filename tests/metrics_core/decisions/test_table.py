import numpy as np
import pytest

import metrics_core as mc
from tests import brute

GOAL = mc.Goal(cost_fp=1, cost_fn=4)


@pytest.mark.parametrize("options", [{}, {"every": True}, {"step": 0.25}])
@pytest.mark.parametrize("seed", range(15))
def test_each_row_recounts(seed, options):
    p = brute.problem(seed, most=300)
    table = p.sweep.table(GOAL, **options)
    assert np.isfinite(table.threshold).all()
    for row in table.itertuples():
        tp, fp, fn, tn = brute.cells(p.y, p.flagged(row.threshold), p.mass)
        assert (row.caught, row.false_alarms, row.missed, row.cleared) == (tp, fp, fn, tn)
        assert (row.cost, row.saving) == (fp + 4 * fn, 4 * tp - fp)
    assert table.cost[table.chosen].tolist() == [table.cost.min()]
    if "every" in options:
        assert len(table) == len(p.candidates())


@pytest.mark.parametrize("scale", [lambda z: 1 / (1 + np.exp(8 - z)), lambda z: 600 + 50 * z])
def test_the_default_rows_are_useful_on_any_scale(scale):
    rng = np.random.default_rng(0)
    y = rng.random(100_000) < 0.01
    table = mc.sweep(y, scale(rng.normal(size=len(y)) + 2 * y)).table()
    assert 17 <= len(table) <= 22
    assert table.recall.diff().max() < 0.15
    assert all(float(f"{t:.3g}") == t for t in table.threshold)
    assert "chosen" not in table


def test_a_fixed_step_is_exact_in_decimal():
    table = mc.sweep([0, 1, 1], [0.05, 0.3, 0.35]).table(step=0.1)
    assert table.threshold.tolist() == [0.4, 0.3, 0.2, 0.1, 0]
    assert table.caught.tolist() == [0, 2, 2, 2, 2]
    with pytest.raises(mc.InputError, match="larger"):
        mc.sweep([0, 1], [0, 1]).table(step=1e-9)


def test_extra_alerts_per_extra_catch():
    table = mc.sweep([1, 0, 0, 1, 0], [9, 5, 5, 5, 1]).table()
    np.testing.assert_array_equal(table.extra_alerts_per_catch, [np.nan, 1, 3, np.nan])
