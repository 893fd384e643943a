from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.uncertainty import decision_intervals, new_data, rule_intervals

GOAL = mc.Goal(cost_fp=1, cost_fn=4)


def rows(seed=0, size=2000):
    rng = np.random.default_rng(seed)
    y = rng.random(size) < 0.3
    return mc.from_arrays(y, rng.normal(size=size) + 1.5 * y)


def test_only_the_rows_that_chose_the_rule_widen_its_intervals():
    data, held = rows(), rows(1)
    decision = mc.choose(data, GOAL, holdout=held)
    plain, chosen = rule_intervals(data, GOAL, decision.rule), decision_intervals(decision)
    assert chosen["cost"].high > plain["cost"].high
    assert chosen["saving"].low < plain["saving"].low
    assert chosen["recall"].low < plain["recall"].low
    assert mc.intervals(decision)["cost"] == rule_intervals(held, GOAL, decision.rule)["cost"]
    by_hand = mc.choose(data, replace(GOAL, threshold=1))
    plain, found = rule_intervals(data, GOAL, by_hand.rule), decision_intervals(by_hand)
    assert found.keys() - plain.keys() == {"lr_positive", "lr_negative"}
    assert {name: found[name] for name in plain} == plain


@pytest.mark.parametrize("baseline", ["threshold", "column", "everything"])
def test_a_saving_over_a_baseline_has_the_spread_of_the_paired_differences(baseline):
    data, goal, name = rows(size=20_000), replace(GOAL, threshold=0.4), "saving_over_today"
    y, s = data.is_positive, data.scores
    if baseline == "threshold":
        today, goal = s >= 1, replace(goal, current=1)
    elif baseline == "column":
        today = s + np.random.default_rng(1).normal(size=len(s)) > 1
        data = replace(data, current=today)
    else:
        today, name = np.ones(len(s), bool), "saving_over_everything"
    gains = ((s >= 0.4).astype(int) - today) * np.where(y, 4, -1)
    reach = 1.96 * gains.std() * np.sqrt(len(s))
    expected = [gains.sum() - reach, gains.sum() + reach]
    assert mc.intervals(mc.choose(data, goal))[name] == pytest.approx(expected, abs=0.12 * reach)


def test_todays_own_rule_saves_exactly_nothing():
    decision = mc.choose(rows(), replace(GOAL, threshold=1, current=1))
    assert mc.intervals(decision)["saving_over_today"] == (0, 0)


@pytest.mark.parametrize("volume", [None, "500/day"])
def test_the_optimism_of_many_rows_is_judged_from_a_part(volume, monkeypatch):
    data = rows(size=40_000)
    decision = mc.choose(
        replace(data, weights=np.full(len(data), 2.0)), replace(GOAL, volume=volume)
    )
    whole = new_data.optimism(decision)["cost"]
    monkeypatch.setattr(new_data, "_QUICK_ROWS", 4000)
    assert whole != new_data.optimism(decision)["cost"] == pytest.approx(whole, rel=0.5)
