import math

import numpy as np
import pytest

import metrics_core as mc

RNG = np.random.default_rng(0)
SCORES, WEIGHTS = RNG.beta(1, 6, 400).round(2), RNG.integers(1, 5, 400)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "goal", [{"capacity": "4%"}, {"capacity": "200/day", "volume": "5000/day"}]
)
def test_a_capacity_gives_the_loosest_threshold_that_fits(goal, sign, weights):
    rows = mc.from_arrays(None, sign * SCORES, weights=weights, lower_is_positive=sign < 0)
    decision = mc.choose(rows, mc.Goal(**goal))
    shares = [np.average(each <= SCORES, weights=weights) for each in SCORES]
    best = max(share for share in shares if share <= 0.04)
    assert np.average(decision.rule.apply(sign * SCORES), weights=weights) == pytest.approx(best)
    assert decision.outcome.planned.counts.flag_rate == pytest.approx(best)


def test_every_metric_that_needs_labels_is_unknown():
    counts = mc.sweep(None, SCORES).at(0.3)
    assert counts.flagged == (SCORES >= 0.3).sum()
    for metric in mc.METRICS.values():
        assert math.isnan(metric.compute(counts)) != metric.counts_alerts or metric.unit == "money"
    assert list(mc.sweep(None, SCORES).table())[:3] == ["threshold", "alerts", "flag_rate"]


@pytest.mark.parametrize(
    "goal",
    [
        {"cost_fp": 1, "cost_fn": 5},
        {"cost_fp": 1, "cost_fn": "amount", "by_value": True},
        {"maximize": "f1"},
        {"require": ["recall>=0.9"]},
        {"capacity": "5%", "require": ["false_alarms<=5"]},
        {"capacity": "5%", "prevalence": "1%"},
        {"threshold": 0.5, "review_threshold": 0.2},
    ],
)
def test_a_goal_that_needs_labels_is_refused_with_that_reason(goal):
    with pytest.raises(mc.NoLabels, match="needs true labels"):
        mc.choose(mc.sweep(None, SCORES), mc.Goal(**goal))
