import numpy as np
import pytest

import metrics_core as mc
from metrics_core.decisions import neighbours, threshold_tables


def scored(seed, sign=1):
    rng = np.random.default_rng(seed)
    y = rng.random(3000) < 0.1
    return y, sign * (rng.normal(size=len(y)) + (1 + seed) * y)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("capacity", "earns"), [(3000, 0), (250, 0), (3000, 40)])
def test_no_neighbour_breaks_a_requirement_or_is_twice_as_bad(sign, capacity, earns):
    offered = 0
    for seed in range(4):
        y, score = scored(seed, sign)
        goal = mc.Goal(cost_fp=1, cost_fn=20, cost_tp=-earns, capacity=capacity)
        decision = mc.choose(mc.sweep(y, score, lower_is_positive=sign < 0), goal)
        best, near = decision.counts, neighbours(decision)
        for rule in (*near.stricter, *near.looser):
            flagged = sign * score >= sign * rule.threshold
            tp, fp = (flagged & y).sum(), (flagged & ~y).sum()
            cost = fp + 20 * (y.sum() - tp) - earns * tp
            assert tp + fp <= capacity
            assert cost < (decision.cost / 2 if earns else 2 * decision.cost)
            assert fp < best.fp if rule in near.stricter else tp > best.tp
            offered += 1
    assert offered >= 6


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("digits", [1, 9])
@pytest.mark.parametrize("band", [{}, {"review_cost": 0.4}])
def test_no_threshold_beats_a_neighbour_on_both_errors(sign, digits, band):
    for seed in range(3):
        y, score = scored(seed, sign)
        score = score.round(digits)
        sweep = mc.sweep(y, score, lower_is_positive=sign < 0)
        near = neighbours(mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=9, **band)))
        every = sign * score >= np.unique(sign * score)[:, None]
        tps, fps = every[:, y].sum(axis=1), every[:, ~y].sum(axis=1)
        assert near.stricter and near.looser
        for rule in (*near.stricter, *near.looser):
            flagged = sign * score >= sign * rule.cuts[-1].threshold
            assert ((tps >= flagged[y].sum()) & (fps <= flagged[~y].sum())).sum() == 1


@pytest.mark.parametrize("cost_fn", [2, 9, 60])
def test_the_tables_rows_are_closest_around_the_decision(cost_fn):
    decision = mc.choose(mc.sweep(*scored(1)), mc.Goal(cost_fp=1, cost_fn=cost_fn))
    (table,) = threshold_tables(decision)
    (at,) = np.flatnonzero(table.columns["chosen"])
    gaps = np.abs(np.diff(table.thresholds))
    assert gaps[at - 2 : at + 2].mean() < np.median(gaps) / 1.5
