from dataclasses import replace

import numpy as np
import pytest
from scipy.special import xlogy

import metrics_core as mc
from metrics_core.decisions.good_range import _MOST_DEVIANCE
from tests import brute

COSTS = {"cost_fp": 1, "cost_fn": 3}


def rows(seed=0, size=4000):
    rng = np.random.default_rng(seed)
    y = rng.random(size) < 0.2
    return y, rng.normal(size=size) + 2 * y


def found(data, **goal):
    good = mc.good_range(mc.choose(data, mc.Goal(**goal)))
    return good.loose, good.strict


@pytest.mark.parametrize("seed", range(6))
def test_it_spans_the_cuts_that_a_binomial_test_cannot_tell_from_the_best(seed):
    y, s = rows(seed, 1500)
    best = mc.choose(mc.sweep(y, s), mc.Goal(**COSTS)).threshold
    between = (s >= s[:, None]) != (s >= best)
    n, k = between.sum(axis=1), between[:, y].sum(axis=1)
    # At these costs the rows between two equally good cuts are one quarter positive.
    size = np.maximum(n, 1)
    deviance = 2 * (xlogy(k, k / size / 0.25) + xlogy(n - k, (n - k) / size / 0.75))
    close = s[deviance <= _MOST_DEVIANCE]
    for end, score in zip(found(mc.sweep(y, s), **COSTS), (close.min(), close.max()), strict=True):
        assert np.sum(s >= end) == np.sum(s >= score)


def test_one_goal_in_other_words_has_the_same_range():
    y, s = rows()
    plain = found(mc.sweep(y, s), **COSTS)
    threes = np.full(len(y), 3.0)
    assert found(mc.sweep(y, s, amounts={"a": threes}), cost_fp=1, cost_fn="a") == plain
    assert found(mc.sweep(y, s, weights=1 + 2 * y), maximize="accuracy") == plain
    assert found(mc.sweep(y, s), **COSTS, volume="9/day") == plain
    assert found(mc.from_arrays(y, s, groups=np.arange(len(y))), **COSTS) == plain
    mirror = found(mc.sweep(y, -s, lower_is_positive=True), **COSTS)
    assert mirror == (-plain[0], -plain[1])
    assert mc.expect(mc.choose(mc.sweep(y, s), mc.Goal(**COSTS))).indistinguishable == plain


def test_copies_within_a_group_add_no_certainty():
    y, s = rows()
    copies = np.repeat(np.arange(len(y)), 5)
    once = found(mc.sweep(y, s), **COSTS)
    assert found(mc.from_arrays(y[copies], s[copies], groups=copies), **COSTS) == once


@pytest.mark.parametrize("require", [[], ["precision>=0.5"], ["flagged<=9"], ["recall>=0.6"]])
@pytest.mark.parametrize("objective", [COSTS, {"maximize": "mcc"}, {"maximize": "recall"}])
def test_it_holds_the_recommendation_and_only_allowed_thresholds(objective, require):
    goal = mc.Goal(**objective, require=require)
    for seed in range(20):
        sweep = brute.problem(seed).sweep
        try:
            decision = mc.choose(sweep, goal)
        except mc.GoalNotMet:
            continue
        good = mc.good_range(decision)
        strict, loose = sweep.cuts_at(good.strict), sweep.cuts_at(good.loose)
        assert strict.rank <= sweep.cuts_at(decision.threshold).rank <= loose.rank
        assert goal.allows(goal.outcome(sweep.between(strict, loose).totals).planned).all()


def test_an_alert_log_has_a_range():
    y, s = rows()
    log = mc.from_arrays(y[s > 0], s[s > 0])
    log = replace(log, about=replace(log.about, alert_log=True))
    assert found(log, **COSTS) == found(mc.sweep(y, s), **COSTS)


@pytest.mark.parametrize(
    "more", [{"review_cost": 0.2}, {"require": "recall>=0.5", "guarantee": 0.95}]
)
def test_a_band_and_a_guarantee_have_none(more):
    assert mc.good_range(mc.choose(mc.sweep(*rows()), mc.Goal(**COSTS, **more))) is None


def test_a_requirement_that_decides_the_threshold_leaves_one_point():
    sweep = mc.sweep(*rows())
    for goal in (COSTS | {"require": "recall>=0.97"}, {"capacity": 200}):
        assert set(found(sweep, **goal)) == {mc.choose(sweep, mc.Goal(**goal)).threshold}
    assert found(sweep, **COSTS, require="recall>=0.2") == found(sweep, **COSTS)
