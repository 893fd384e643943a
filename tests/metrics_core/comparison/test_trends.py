from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, rankdata

import metrics_core as mc
from metrics_core.comparison import by_period, time_warnings

COSTS = mc.Goal(cost_fp=1, cost_fn=10)
START = np.datetime64("2026-01-01")


def dated(seed, n=3000, skill=(2, 2), shift=0, **columns):
    """Half a year, over which the model's skill and its negatives' scores change evenly."""
    rng = np.random.default_rng(seed)
    y, day = rng.random(n) < 0.15, rng.integers(0, 181, n)
    power = np.interp(day, [0, 180], skill)
    scores = rng.normal(size=n) + np.where(y, power, shift * day / 180)
    return mc.from_arrays(y, scores, times=START + day, **columns)


def test_a_decaying_model_leads_the_verdict_and_warns():
    decision = mc.choose(dated(0, skill=(3.1, 1.3)), COSTS)
    found = by_period(decision, "month")
    recall, trend = found.outcome.measured.counts.recall, found.trends["recall"]
    assert (trend.direction, trend.first, trend.last) == ("falling", recall[0], recall[-1])
    assert found.verdict.startswith("This rule is getting worse over time: the share caught fell")
    assert "in 2026-01 to" in found.verdict and "No month" not in found.verdict
    assert [warning.code for warning in found.warnings] == ["getting_worse"]
    assert time_warnings(decision, "month") == found.warnings


@pytest.mark.parametrize(
    ("change", "directions", "warns"),
    [
        ({"shift": 1}, [None, "falling", "rising"], True),
        ({"shift": -1}, [None, "rising", "falling"], False),
        ({}, [None, None, None], False),
    ],
)
def test_only_falling_recall_or_precision_is_a_decline(change, directions, warns):
    found = by_period(mc.choose(dated(1, **change), COSTS))
    assert [trend.direction for trend in found.trends.values()] == directions
    assert bool(found.warnings) == warns


def test_the_p_value_is_that_of_the_correlation_with_the_rank_of_the_date():
    months = np.repeat(np.arange("2026-01", "2026-05", dtype="M8[M]"), 100)
    caught = np.concatenate([np.arange(100) < k for k in (58, 50, 49, 43)])
    rows = mc.from_arrays(np.ones(400, int), caught * 1.0, times=months)
    trend = by_period(mc.choose(rows, mc.Goal(threshold=1)), "month").trends["recall"]
    z = np.corrcoef(caught, rankdata(months.astype(int)))[0, 1] * 20
    assert trend.p_value == pytest.approx(2 * norm.sf(abs(z)))


def steady(seed, kind):
    rng = np.random.default_rng([seed, 1])
    rows = dated(seed, 1500)
    day = (rows.times.astype("M8[D]") - START).astype(int)
    if kind == "groups":
        # A customer's eight rows are copies, a few days apart.
        rows = dated(seed, 400, groups=np.arange(400)).take(np.arange(400).repeat(8))
        return replace(rows, times=rows.times + rng.integers(0, 30, 3200).astype("m8[D]"))
    if kind == "weights":
        return replace(rows, weights=rng.lognormal(0, 1, 1500) * np.where(rows.is_positive, 1, 20))
    if kind == "good and bad days":
        return replace(
            rows, scores=rows.scores + rng.normal(size=31)[day // 6], times=START + day // 6
        )
    return replace(rows, held_out=day > 120) if kind == "later holdout" else rows


@pytest.mark.parametrize(
    "kind", ["plain", "groups", "weights", "good and bad days", "later holdout"]
)
def test_steady_files_seldom_warn(kind):
    assert sum(bool(time_warnings(mc.choose(steady(s, kind), COSTS))) for s in range(200)) <= 10


def test_a_drift_too_small_to_matter_is_no_trend():
    months = np.repeat(np.array(["2026-01", "2026-02"], "M8[M]"), 2)
    rows = mc.from_arrays([1] * 4, [1, 0, 1, 0], times=months)
    rows = replace(rows, repeats=np.array([801, 199, 799, 201]) * 10_000)
    trend = by_period(mc.choose(rows, mc.Goal(threshold=1)), "month").trends["recall"]
    assert trend.p_value < 1e-9 and trend.direction is None


def test_a_band_and_undated_rows_are_counted_as_in_the_table():
    rows = dated(0, 6000, skill=(3, 1))
    rows.times[:500] = np.datetime64("NaT")
    found = by_period(mc.choose(rows, replace(COSTS, review_cost=0.3)), "month")
    for name, trend in found.trends.items():
        assert trend.last == pytest.approx(found.outcome.measured.value(name)[-2])


def test_data_without_dates_have_no_warning():
    rows = dated(0)
    blank = replace(rows, times=np.full(3000, np.datetime64("NaT", "s")))
    for data in (rows.sweep, replace(rows, times=None), blank):
        assert time_warnings(mc.choose(data, COSTS)) == ()
