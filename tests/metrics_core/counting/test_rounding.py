from decimal import Decimal

import numpy as np
import pytest

import metrics_core as mc


def threshold(low, high, dtype=np.float64, lower=False):
    sweep = mc.sweep([lower, not lower], np.array([low, high], dtype), lower_is_positive=lower)
    return mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=1)).threshold


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (41, 42, 42),
        (0.43, 0.44, 0.435),
        (16777218, 16777219, 16777219),
        (16777217, 16777218, 16777218),
        (0.002, 0.003, 0.003),
        (0.4121, 0.4126, 0.4124),
        (0.2, 0.5, 0.4),
        (0.05, 0.3, 0.2),
        (0.09, 0.11, 0.1),
        (-3, 1, 0),
        (0.5, 0.5000000000000001, 0.5000000000000001),
        (1e-320, 3e-320, 2e-320),
        (1e308, 1.7e308, 1.4e308),
    ],
)
def test_fewest_digits_then_the_middle_then_the_stricter(low, high, expected):
    assert threshold(low, high) == expected


def test_the_stricter_is_the_lower_when_lower_is_positive():
    assert threshold(0.2, 0.5, lower=True) == 0.3


def test_no_shorter_decimal_gives_the_same_counts():
    rng = np.random.default_rng(0)
    grid = [Decimal(n) / 10_000 for n in range(1, 10_000)]
    digits = np.array([len(number.normalize().as_tuple().digits) for number in grid])
    values = np.array(grid, float)
    for _ in range(200):
        low = int(rng.integers(100, 900))
        low, high = low / 1000, (low + int(rng.integers(1, 90))) / 1000
        found = Decimal(repr(threshold(low, high))).normalize()
        fits = (values > low) & (values <= high)
        for stored in (values, values.astype(np.float32)):
            fits &= (stored > np.float32(low).item()) & (stored <= np.float32(high).item())
        assert len(found.as_tuple().digits) == digits[fits].min()


def test_float32_scores_get_the_same_counts_in_both_types():
    rng = np.random.default_rng(0)
    pairs = [(0.69, 0.70), *((x, np.nextafter(x, 2)) for x in rng.random(200, np.float32))]
    for pair in pairs:
        scores, found = np.array(pair, np.float32), threshold(*pair, np.float32)
        assert (scores.astype(float) >= found).tolist() == [False, True]
        assert (scores >= np.float32(found)).tolist() == [False, True]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    "goal",
    [
        mc.Goal(require=["recall>=0.9"]),
        mc.Goal(cost_fp=3, cost_fn=7, review_cost=1),
        mc.Goal(require=["precision>=0.6"], guarantee=0.9),
    ],
)
def test_a_chosen_rule_flags_the_same_rows_of_a_float32_column(goal, lower):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y = rng.random(1500) < 0.4
        scores = (1 / (1 + np.exp((-1) ** lower * (1 - 2 * y - rng.normal(size=1500))))).round(2)
        rule = mc.choose(mc.sweep(y, scores, lower_is_positive=lower), goal).rule
        reaches, stored = np.less_equal if lower else np.greater_equal, scores.astype(np.float32)
        for threshold, _ in rule.cuts:
            flagged = reaches(scores, threshold)
            assert (reaches(stored.astype(float), threshold) == flagged).all()
            assert (reaches(stored, np.float32(threshold)) == flagged).all()


def test_any_two_scores_that_float32_keeps_apart_stay_apart():
    rng = np.random.default_rng(0)
    for low in rng.normal(size=500) * 10.0 ** rng.integers(-12, 6, 500):
        pair = np.array([low, low + abs(low) * 10 ** rng.uniform(-8, -5)])
        found, stored = threshold(*pair), pair.astype(np.float32)
        assert (pair >= found).tolist() == [False, True]
        if stored[0] < stored[1]:
            assert (stored.astype(float) >= found).tolist() == [False, True]
            assert (stored >= np.float32(found)).tolist() == [False, True]
