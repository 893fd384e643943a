import numpy as np
import pytest

import metrics_core as mc
from metrics_core.uncertainty.new_data import WHOLE_TO_HALF, expect

COSTS = {"cost_fp": 1, "cost_fn": 4}


def rows(size=300):
    rng = np.random.default_rng(4)
    y = rng.random(size) < 0.25
    return y, rng.normal(size=size) + 1.2 * y, rng.gamma(2, 2, size)


@pytest.mark.parametrize(
    ("given", "group_size"),
    [
        (COSTS, 1),
        ({"cost_fp": 1, "cost_fn": "amount"}, 1),
        (COSTS | {"prevalence": 0.15, "require": "recall>=0.6"}, 1),
        ({"cost_fp": 3, "cost_fn": 6, "review_cost": 1}, 1),
        (COSTS, 4),
    ],
)
def test_against_choosing_again_on_halves_of_the_rows(given, group_size):
    groups = np.repeat(np.arange(300), group_size)
    y, s, amount = (column[groups] for column in rows())
    data = mc.from_arrays(
        y, s, amounts={"amount": amount}, groups=groups if group_size > 1 else None
    )
    goal, rng, gaps = mc.Goal(**given, volume=1000), np.random.default_rng(0), []
    for _ in range(150):
        half = (rng.random(300) < 0.5)[groups]
        for seen in (half, ~half):
            decision = mc.choose(data.take(seen), goal, holdout=data.take(~seen))
            gaps.append(decision.outcome.planned.saving - decision.holdout.planned.saving)
    decision = mc.choose(data, goal)
    found = expect(decision)
    assert found.apparent["cost"] == decision.outcome.planned.cost
    correction = found.corrected["cost"] - found.apparent["cost"]
    assert correction == pytest.approx(WHOLE_TO_HALF * np.mean(gaps), rel=0.2)


def test_a_recall_floor_holds_about_half_of_the_time():
    y, s, _ = rows(20_000)
    found = expect(mc.choose(mc.sweep(y, s), mc.Goal(require="recall>=0.9")))
    assert 0.4 < found.requirements_hold < 0.6


def test_a_limit_on_alerts_applies_to_the_whole_and_not_to_a_half():
    y, s, _ = rows(20_000)
    low, high = expect(mc.choose(mc.sweep(y, s), mc.Goal(capacity=2000))).stability
    assert 1850 < np.sum(s >= high) < 2000 < np.sum(s >= low) < 2150


def test_direction_and_a_threshold_set_by_hand_change_nothing():
    y, s, _ = rows()
    found = expect(mc.choose(mc.sweep(y, s), mc.Goal(**COSTS)))
    mirror = mc.sweep(y, -s, lower_is_positive=True)
    mirrored = expect(mc.choose(mirror, mc.Goal(**COSTS, threshold=3)))
    assert mirrored.corrected == found.corrected
    assert mirrored.stability == (-found.stability.high, -found.stability.low)
    assert found.requirements_hold is None


def test_flagging_nothing_is_not_flattered():
    y, s, _ = rows()
    y[np.argsort(s)[-3:]] = False
    decision = mc.choose(mc.sweep(y, s), mc.Goal(cost_fp=9, cost_fn=1))
    assert decision.threshold == np.inf
    assert expect(decision).corrected["saving"] == 0


def test_progress_rises_to_one():
    y, s, _ = rows()
    shares = []
    found = expect(mc.choose(mc.sweep(y, s), mc.Goal(**COSTS)), progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[-1], found.resamples) == (1, 1000)


@pytest.mark.parametrize(
    ("given", "columns", "reason"),
    [
        (COSTS, {"groups": np.ones(300)}, "one group"),
        ({"threshold": 0.5}, {}, "no goal"),
        ({"threshold": 0.5, "require": ["recall>=1", "fpr<=0"]}, {}, "No threshold"),
        ({"require": "recall>=0.8", "guarantee": 0.95}, {}, "guarantee"),
    ],
)
def test_refusals_give_their_reason(given, columns, reason):
    y, s, _ = rows()
    with pytest.raises(mc.InputError, match=reason):
        expect(mc.choose(mc.from_arrays(y, s, **columns), mc.Goal(**given)))


def test_a_segment_column_does_not_change_a_shared_thresholds_ranges():
    rng = np.random.default_rng(0)
    scores = rng.random(450_000).round(3)
    labels, goal = rng.random(len(scores)) < scores**4, mc.Goal(cost_fp=1, cost_fn=3)
    plain, parted = (
        mc.intervals(mc.choose(mc.from_arrays(labels, scores, segments=segments), goal))
        for segments in (None, np.arange(len(scores)) % 2)
    )
    np.testing.assert_equal(parted, plain)
