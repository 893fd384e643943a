import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.counting.proportions import wilson
from metrics_core.rules.rule import Cut
from metrics_core.uncertainty.summary import area_intervals, rule_intervals

PER_ROW = mc.Goal(cost_fp=1, cost_fn="amount")


def rows(size=6000, digits=6):
    rng = np.random.default_rng(1)
    y = rng.random(size) < 0.3
    return y, (rng.normal(size=size) + y).round(digits), rng.gamma(1, 10, size)


def width(interval):
    return interval.high - interval.low


def width_of_sum(values):
    return 2 * 1.96 * values.std() * np.sqrt(len(values))


@pytest.mark.parametrize("digits", [6, 1])
@pytest.mark.parametrize("bare", [False, True])
def test_per_row_costs_keep_their_spread(digits, bare):
    y, s, amount = rows(digits=digits)
    data = mc.from_arrays(y, s, amounts={"amount": amount})
    found = rule_intervals(data.sweep if bare else data, PER_ROW, mc.Rule("score", (Cut(1.0),)))
    cost = np.where(s >= 1, ~y, y * amount)
    assert width(found["cost"]) == pytest.approx(width_of_sum(cost), rel=0.15)
    saving = y * amount - cost
    assert width(found["saving"]) == pytest.approx(width_of_sum(saving), rel=0.15)


def test_a_band_and_segments_are_priced_as_they_decide():
    y, s, _ = rows()
    segments = np.where(np.arange(len(y)) % 3, "a", "b")
    data = mc.from_arrays(y, s, segments=segments)
    goal = mc.Goal(cost_fp=4, cost_fn=9, review_cost=1)
    own = mc.Rule("score", (Cut(1.0),), segment="segment", segments={"b": (Cut(-1.0),)})
    costs = [
        (
            mc.Rule("score", (Cut(1.5), Cut(0.0, mc.Verdict.REVIEW))),
            np.select([s >= 1.5, s >= 0], [4 * ~y, 1], 9 * y),
        ),
        (own, np.where(s >= np.where(segments == "b", -1, 1), 4 * ~y, 9 * y)),
    ]
    for rule, cost in costs:
        found = rule_intervals(data, goal, rule)["cost"]
        assert width(found) == pytest.approx(width_of_sum(cost), rel=0.1)
        assert np.mean(found) == pytest.approx(cost.sum(), rel=0.01)


@pytest.mark.parametrize("scale", [1, 10_000])
def test_a_file_of_counts_is_its_rows(scale):
    y, s, amount = rows(60)
    repeats = np.random.default_rng(2).integers(0, 200, 60)
    data = replace(mc.from_arrays(y, s, amounts={"amount": amount}), repeats=repeats * scale)
    found = rule_intervals(data, PER_ROW, mc.Rule("score", (Cut(1.0),)))
    cost = np.repeat(np.where(s >= 1, ~y, y * amount), repeats)
    assert width(found["cost"]) == pytest.approx(width_of_sum(cost) * scale**0.5, rel=0.15)


def test_copies_within_a_group_add_no_certainty():
    y, s, _ = rows(500)
    copies, goal, rule = (
        np.repeat(np.arange(500), 9),
        mc.Goal(cost_fp=1, cost_fn=3),
        mc.Rule("s", (Cut(1),)),
    )
    once, copied = (
        area_intervals(data) | rule_intervals(data, replace(goal, volume=1000), rule)
        for data in (mc.from_arrays(y, s), mc.from_arrays(y[copies], s[copies], groups=copies))
    )
    for name, interval in once.items():
        assert width(copied[name]) == pytest.approx(width(interval), rel=0.15), name


def test_a_perfect_sample_is_not_called_certain():
    y, groups = np.arange(400) < 200, np.arange(400) // 10
    goal, rule = mc.Goal(cost_fp=1, cost_fn=100), mc.Rule("score", (Cut(0.5),))
    assert rule_intervals(mc.sweep(y, y * 1.0), goal, rule)["cost"].high > 200
    assert all(low < 1 == high for low, high in area_intervals(mc.sweep(y, y * 1.0)).values())
    grouped = rule_intervals(mc.from_arrays(y, y * 1.0, groups=groups), goal, rule)
    assert grouped["recall"] == pytest.approx(wilson(20, 20))


def test_flagging_nothing_saves_exactly_nothing():
    y, s, _ = rows(200)
    found = rule_intervals(
        mc.sweep(y, s), mc.Goal(cost_fp=1, cost_fn=2), mc.Rule("score", (Cut(np.inf),))
    )
    assert found["saving"] == (0, 0)


def test_the_seed_fixes_the_result():
    y, s, _ = rows(2000)
    assert area_intervals(mc.sweep(y, s)) == area_intervals(mc.sweep(y, s))
    assert area_intervals(mc.sweep(y, s)) != area_intervals(mc.sweep(y, s), seed=1)


@pytest.mark.parametrize("build", [mc.sweep, mc.from_arrays])
def test_weights_by_class_give_the_intervals_of_the_rows_at_that_prevalence(build):
    y, s, _ = rows(2000)
    s, weights, rule = s.round(1), np.where(y, 1, 20), mc.Rule("s", (Cut(1),))
    costs = {"cost_fp": 1, "cost_fn": 20}
    stated = mc.Goal(**costs, prevalence=y.sum() / weights.sum(), volume=int(weights.sum()))
    plain, weighted = build(y, s), build(y, s, weights=weights)
    expected = rule_intervals(plain, stated, rule) | area_intervals(plain)
    found = rule_intervals(weighted, mc.Goal(**costs), rule) | area_intervals(weighted)
    for name in ("recall", "fpr", "roc_auc"):
        assert found[name] == pytest.approx(expected[name])
    # With weights the prevalence is itself an estimate, which adds a little.
    for name in ("precision", "flag_rate", "cost"):
        assert 0.9 < np.ptp(found[name]) / np.ptp(expected[name]) < 1.35, name


def test_intervals_load_neither_scipy_nor_pandas():
    program = (
        "import sys\n"
        "from metrics_core.uncertainty import new_data, reliability, summary\n"
        "assert not {'scipy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
