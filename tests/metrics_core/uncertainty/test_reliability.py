from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, log_loss

import metrics_core as mc
from metrics_core.uncertainty.reliability import calibration


def calibrated(size, centre=-1.0, seed=0):
    rng = np.random.default_rng(seed)
    chances = expit(centre + 1.5 * rng.normal(size=size))
    return rng.random(size) < chances, chances


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("weighted", [False, True])
def test_scores_match_scikit_learn(dtype, weighted):
    y, s = calibrated(500)
    s = s.round(2).astype(dtype)
    y[:2], s[:2] = (True, False), (0, 1)
    weights = np.random.default_rng(0).random(500) if weighted else None
    found = calibration(mc.sweep(y, s, weights=weights))
    assert found.brier == pytest.approx(brier_score_loss(y, s, sample_weight=weights))
    assert found.log_loss == pytest.approx(log_loss(y, s, sample_weight=weights))
    assert (found.low <= found.observed).all() and (found.observed <= found.high).all()
    assert found.is_calibrated


def test_published_values(public_data, reference):
    frame = pd.read_csv(public_data / "reference" / "two_class_example.csv")
    expected = reference["two_class_example"]["expected"]
    for prefix, weights in (("", None), ("case_weighted.", frame["weight"])):
        sweep = mc.sweep(frame["truth"], frame["Class1"], positive="Class1", weights=weights)
        assert calibration(sweep).log_loss == pytest.approx(
            expected[f"{prefix}mn_log_loss"]["value"]
        )
    plain = calibration(mc.sweep(frame["truth"], frame["Class1"], positive="Class1"))
    assert plain.brier == pytest.approx(expected["brier_class"]["value"])


def test_bins_hold_the_rows_in_order_and_resolve_tiny_scores():
    y, s = calibrated(200_000, centre=-7)
    found, order = calibration(mc.sweep(y, s)), np.argsort(s)
    bins = np.split(order, np.cumsum(found.rows)[:-1])
    assert found.predicted == pytest.approx([s[rows].mean() for rows in bins])
    assert found.observed == pytest.approx([y[rows].mean() for rows in bins])
    assert np.sum(found.predicted < 0.01) >= 4


def test_verdicts():
    y, s = calibrated(5000)
    assert calibration(mc.sweep(y, s)).is_calibrated is True
    inflated = calibration(mc.sweep(y, s**0.5))
    assert inflated.is_calibrated is False
    assert "too high" in inflated.verdict
    few = calibration(mc.sweep(y[:60], s[:60]))
    assert few.is_calibrated is None
    assert "Too few" in few.verdict


def test_calibrated_scores_are_seldom_accused():
    verdicts = [
        calibration(mc.sweep(*calibrated(400, seed=seed))).is_calibrated for seed in range(200)
    ]
    assert verdicts.count(False) <= 10


def test_a_trivial_gap_in_ten_million_rows_raises_no_alarm():
    data = mc.from_arrays([1, 0, 1, 0], [0.8, 0.8, 0.2, 0.2])
    found = calibration(replace(data, repeats=np.array([79, 21, 21, 79]) * 50_000))
    assert found.is_calibrated is True
    assert "scored 0.8, 79% were positive" in found.verdict


def test_a_downsampled_file_is_judged_at_the_true_prevalence():
    y, s = calibrated(100_000, centre=-4)
    kept = y | (np.arange(len(y)) % 10 == 0)
    sweep = mc.sweep(y[kept], s[kept])
    assert calibration(sweep).is_calibrated is False
    assert calibration(sweep, mc.Goal(prevalence=y.mean())).is_calibrated is True


def test_the_implied_threshold_needs_constant_costs_and_probabilities():
    y, s = calibrated(100)
    sweep = mc.sweep(y, s, amounts={"amount": s})
    assert calibration(sweep, mc.Goal(cost_fp=1, cost_fn=5, cost_tp=1)).implied_threshold == 0.2
    assert calibration(sweep, mc.Goal(cost_fp=1, cost_fn="amount")).implied_threshold is None
    assert calibration(mc.sweep(y, s - 1)) is None
