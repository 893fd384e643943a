import numpy as np
import pytest

import metrics_core as mc
from tests import brute

WANTED = [None, None, ("recall", 0.7), ("precision", 0.8), ("f1", 0.7)]


@pytest.mark.parametrize("block", range(6))
def test_the_band_equals_brute_force(block):
    for seed in range(50 * block, 50 * block + 50):
        p, rng = brute.problem(seed, most=22), np.random.default_rng(seed)
        fp, fn, tp, review = (int(rng.integers(0, top)) for top in (9, 15, 3, 5))
        times = int(rng.random() < 0.3)
        capacity = int(rng.integers(0, 7)) if rng.random() < 0.6 else None
        prevalence = 0.2 if rng.random() < 0.3 else None
        wanted = WANTED[rng.integers(len(WANTED))]
        mass = p.masses(prevalence)

        def judge(low, high, p=p, mass=mass, costs=(tp, fp, fn + times * p.amount, review)):
            touched, acted = p.flagged(low), p.flagged(high)
            settled = np.where(p.y, touched, acted)
            reviews = mass[touched & ~acted].sum()
            money = sum(brute.cells(p.y, settled, mass * costs[i])[i] for i in range(3))
            return money + costs[3] * reviews, reviews, brute.cells(p.y, settled, mass)

        def fits(reviews, cells, capacity=capacity, wanted=wanted):
            met = not wanted or brute.metric(wanted[0], *cells) >= wanted[1] - 1e-11
            return met and (capacity is None or reviews <= capacity + 1e-11)

        cuts = p.candidates()
        bands = [judge(low, high) for i, low in enumerate(cuts) for high in cuts[: i + 1]]
        costs = [cost for cost, reviews, cells in bands if fits(reviews, cells)]
        goal = mc.Goal(
            cost_fp=fp,
            cost_fn=f"amount + {fn}" if times else fn,
            cost_tp=tp,
            review_cost=review,
            review_capacity=capacity,
            prevalence=prevalence,
            require=[f"{wanted[0]}>={wanted[1]}"] if wanted else [],
        )
        if not costs:
            with pytest.raises(mc.GoalNotMet):
                mc.choose(p.sweep, goal)
            continue
        decision = mc.choose(p.sweep, goal)
        cost, reviews, cells = judge(decision.rule.review_threshold, decision.threshold)
        assert cost == pytest.approx(min(costs)), (seed, goal)
        assert fits(reviews, cells)
        assert decision.outcome.planned.cost == pytest.approx(cost)
        assert decision.outcome.planned.reviews == pytest.approx(reviews)


def test_a_band_needs_costs():
    with pytest.raises(mc.InputError, match="chosen by cost"):
        mc.choose(mc.sweep([1, 0], [2, 1]), mc.Goal(maximize="f1", review_cost=1))


def test_a_band_set_by_hand_is_applied_as_typed():
    goal = mc.Goal(threshold=0.8, review_threshold=0.4)
    rule = mc.choose(mc.sweep([1, 0], [0.9, 0.1]), goal).rule
    assert rule.apply([0.8, 0.4, 0.39, np.nan]).tolist() == [1, 2, 0, -1]
    with pytest.raises(mc.InputError, match="looser"):
        mc.choose(mc.sweep([1, 0], [0.9, 0.1]), mc.Goal(threshold=0.4, review_threshold=0.8))
