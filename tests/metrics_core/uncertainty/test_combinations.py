"""Tiny and odd data, with every kind of goal: each answer is sound, or is a refusal."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.engines import sweep_frame
from metrics_core.rules.rule import Cut
from metrics_core.uncertainty.new_data import expect
from metrics_core.uncertainty.reliability import calibration
from metrics_core.uncertainty.summary import area_intervals, rule_intervals
from tests.brute import problem

GOALS = [
    {"cost_fp": 1, "cost_fn": 3},
    {"cost_fp": "amount", "cost_fn": "2*amount+5"},
    {"cost_fp": 3, "cost_fn": "amount", "review_cost": 1},
    {"cost_fp": 3, "cost_fn": 5, "review_capacity": 4, "require": "recall>=0.5"},
    {"maximize": "mcc"},
    {"minimize": "accuracy"},
    {"capacity": 5},
    {"require": "precision>=0.6"},
    {"require": "precision>=0.3", "guarantee": 0.8},
    {"require": ["recall>=0.4", "fpr<=0.7"], "guarantee": 0.7},
]
SETTINGS = [{}, {}, {"prevalence": 0.1}, {"volume": 500}]


def odd_data(seed):
    p, rng = problem(seed), np.random.default_rng(seed)
    size, kind = len(p.y), rng.integers(12)
    y = {0: np.zeros(size, bool), 1: np.ones(size, bool)}.get(kind, p.y)
    data = mc.from_arrays(
        y,
        np.full(size, 0.5) if kind == 2 else np.clip(p.s / 4 + 0.3, 0, 1),
        lower_is_positive=p.lower,
        amounts={"amount": p.amount},
        groups=rng.integers(rng.integers(1, 9), size=size) if rng.random() < 0.3 else None,
    )
    if kind in (3, 4):
        about = replace(data.about, alert_log=True, known_misses=4 if kind == 3 else None)
        data = replace(data, about=about)
    if rng.random() < 0.3:
        data = replace(data, repeats=np.append(1, rng.integers(0, 6, size - 1)))
    return data.sweep if rng.random() < 0.3 else data


def holds(interval, value):
    return np.isnan(interval).all() or interval.low - 1e-9 <= value <= interval.high + 1e-9


@pytest.mark.parametrize("seed", range(200))
def test_every_answer_is_sound_or_refused(seed):
    data = odd_data(seed)
    goal = mc.Goal(**GOALS[seed % 10], **SETTINGS[seed // 10 % 4])
    sweep = getattr(data, "sweep", data)
    for name, interval in area_intervals(data).items():
        assert holds(interval, getattr(sweep, name))
    if found := calibration(data, goal):
        assert found.rows.sum() == sweep.rows
        assert "nan" not in found.verdict
    with suppress(mc.CutlineError):
        decision = mc.choose(data, goal)
        planned = decision.outcome.planned
        for name, interval in rule_intervals(data, goal, decision.rule).items():
            assert holds(interval, planned.saving if name == "saving" else planned.value(name))
        expected = expect(decision, resamples=20)
        assert np.isfinite(expected.stability).all()
        for name, value in expected.apparent.items():
            assert np.isnan(expected.corrected[name]) == np.isnan(value)


def test_a_sweep_that_an_engine_counted_in_steps():
    polars = pytest.importorskip("polars")
    rng = np.random.default_rng(0)
    scores = rng.random(5000)
    y = rng.random(5000) < scores
    stepped = sweep_frame(polars.DataFrame({"y": y, "s": scores}), "y", "s", max_steps=300)
    assert stepped.bounds
    goal = mc.Goal(cost_fp=1, cost_fn=3)

    def answers(sweep):
        decision = mc.choose(sweep, goal)
        return (
            *area_intervals(sweep)["average_precision"],
            *rule_intervals(sweep, goal, mc.Rule("s", (Cut(0.31234),)))["cost"],
            expect(decision).corrected["cost"],
            calibration(sweep).brier,
        )

    assert answers(stepped) == pytest.approx(answers(mc.sweep(y, scores)), rel=0.02)
