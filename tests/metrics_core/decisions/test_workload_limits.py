from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard.content.blocks import Section
from dashboard.content.check import check_blocks
from metrics_core.decisions.good_range import good_range
from tests.months import COSTS, check, month, point_of, verdicts

FIRST = month(1)
# The newest rows have no labels, and higher scores.
BUSY = pd.concat([month(2, 2000), month(3, 1000, drift=1.5).drop(columns="label")])
BUSY = BUSY.reset_index(drop=True)


def read(frame):
    return mc.read(frame, label="label", score="score")


def least_cost(share):
    """By brute force, and the cost of any threshold."""
    known = BUSY.dropna(subset="label")
    y, scores = known.label.to_numpy(bool), known.score.to_numpy()

    def cost(threshold):
        return np.sum(np.where(scores >= threshold, ~y, 10 * y))

    return min(cost(t) for t in scores if (BUSY.score >= t).mean() <= share), cost


@pytest.mark.parametrize(
    "limit", [{"capacity": "10%"}, {"capacity": 300}, {"capacity": "50/day", "volume": "500/day"}]
)
def test_a_capacity_holds_over_every_scored_row_and_on_the_points_own_file(limit):
    point = point_of(BUSY, mc.Goal(**COSTS, **limit))
    least, cost = least_cost(0.1)
    flagged = BUSY.score >= point.rule.threshold
    assert flagged.mean() <= 0.1
    assert cost(point.rule.threshold) == least
    now = check(point, BUSY)
    assert now.unmet == ()
    size = 500 if "volume" in limit else len(BUSY)
    assert now.as_saved(mc.METRICS["flagged"]) == pytest.approx(flagged.mean() * size)


@pytest.mark.parametrize("percent", [10, 35, 40, 45, 50])
def test_the_good_range_stays_within_the_capacity(percent):
    found = good_range(mc.choose(read(BUSY), mc.Goal(**COSTS, capacity=f"{percent}%")))
    assert (BUSY.score >= found.loose).mean() <= percent / 100


def test_the_advice_meets_the_limit_that_failed():
    now = check(point_of(FIRST, mc.Goal(**COSTS, capacity="15%")), BUSY)
    least, cost = least_cost(0.15)
    assert now.unmet
    assert (BUSY.score >= now.best.rule.threshold).mean() <= 0.15
    assert cost(now.best.rule.threshold) == least


@pytest.mark.parametrize(("metric", "size"), [("flag_rate", 1), ("flagged", 2000)])
def test_todays_workload_counts_the_unlabelled_rows(metric, size):
    point = point_of(BUSY, mc.Goal(current=0.3, require=[f"{metric}<=today"]))
    (limit,) = point.goal_for_check.requirements
    assert limit.limit == pytest.approx((BUSY.score >= 0.3).mean() * size)
    assert check(point, BUSY).unmet == ()


def test_a_threshold_by_hand_is_told_its_real_load():
    threshold = float(BUSY.score[:2000].quantile(0.92))
    decision = mc.choose(read(BUSY), mc.Goal(capacity="10%", threshold=threshold))
    said = {warning.code: warning.message for warning in decision.warnings}
    assert decision.unmet
    assert decision.chosen_on.measure(decision.rule).unmet == decision.unmet
    flagged = BUSY.score >= threshold
    assert f"flags {flagged.sum()} ({flagged.mean():.0%})" in said["load_with_unlabelled"]


@pytest.mark.parametrize(
    "limit",
    [
        {"review_capacity": "5%"},
        {"review_capacity": 150},
        {"review_capacity": "25/day", "volume": "500/day"},
    ],
)
def test_a_band_keeps_its_review_capacity_over_every_scored_row(limit):
    goal = mc.Goal(**COSTS, review_cost=0.1, **limit)
    decision = mc.choose(read(BUSY), goal)
    assert 0.04 < (verdicts(decision.rule, BUSY) == mc.Verdict.REVIEW).mean() <= 0.05
    assert decision.unmet == ()
    (said,) = [w.message for w in decision.warnings if w.code == "load_with_unlabelled"]
    assert f"flags {np.sum(BUSY.score >= decision.rule.review_threshold):,} (" in said
    unaware = mc.choose(read(BUSY[:2000]), goal).rule
    by_hand = replace(goal, threshold=unaware.threshold, review_threshold=unaware.review_threshold)
    assert len(mc.choose(read(BUSY), by_hand).unmet) == 1


@pytest.mark.parametrize("capacity", ["10%", 300])
def test_thresholds_per_segment_keep_a_capacity_over_every_scored_row(capacity):
    frame = BUSY.assign(shop=np.where(BUSY.index % 3, "north", "south"))
    rows = mc.read(frame, label="label", score="score", segment="shop")
    decision = mc.choose(rows, mc.Goal(**COSTS, capacity=capacity, per_segment=True))
    limits = frame.shop.map(decision.rule.segment_thresholds)
    assert 0.09 < (frame.score >= limits).mean() <= 0.1
    assert decision.unmet == ()


@pytest.mark.parametrize("seed", range(12))
def test_thresholds_per_segment_meet_all_that_the_shared_one_does_at_no_more_cost(seed):
    rng = np.random.default_rng(seed)
    frame = BUSY.assign(shop=rng.choice(["a", "b", "tiny"], len(BUSY), p=[0.6, 0.39, 0.01]))
    rows = mc.read(frame, label="label", score="score", segment="shop")
    goal = mc.Goal(**COSTS, capacity=f"{rng.integers(3, 30)}%")
    shared = mc.choose(rows, goal)
    goal = replace(goal, require=[f"recall>={shared.counts.recall - 0.001}"], per_segment=True)
    own = mc.choose(rows, goal)
    assert own.unmet == ()
    assert own.outcome.measured.cost <= shared.outcome.measured.cost


def test_a_goal_that_only_the_labelled_rows_allow_is_refused():
    recall = mc.choose(read(BUSY[:2000]), mc.Goal(capacity="10%")).counts.recall
    with pytest.raises(mc.GoalNotMet, match="rows with no label"):
        mc.choose(read(BUSY), mc.Goal(capacity="10%", require=[f"recall>={recall - 0.01}"]))


def test_a_month_with_more_positives_than_stated_still_counts_every_row():
    goal = mc.Goal(**COSTS, prevalence=float(BUSY.label.mean()) / 2.5)
    now = check(point_of(FIRST, goal), BUSY)
    assert now.flag_rate == pytest.approx((BUSY.score >= now.threshold).mean())


def test_the_status_marks_the_figures_of_labelled_rows():
    blocks = check_blocks(check(point_of(FIRST, mc.Goal(**COSTS)), BUSY))
    (moved,) = [repr(b) for b in blocks if isinstance(b, Section) and "What moved" in repr(b)]
    assert "False alarms, labelled rows" in moved
    assert "'Alerts'" in moved
    assert "all 3,000 scored rows" in repr(blocks)


def priced(frame, blank_from):
    """Cases that were stopped have no amount."""
    return frame.assign(amount=np.where(frame.score >= blank_from, np.nan, 10.0))


@pytest.mark.parametrize("has_labels", [True, False])
def test_a_check_counts_the_alerts_that_have_no_amount(has_labels):
    goal = mc.Goal(cost_fp="0.1*amount", cost_fn="amount", capacity="20%")
    rows = mc.read(priced(FIRST, np.inf), label="label", score="score", amounts=["amount"])
    point = mc.load_point(mc.choose(rows, goal).to_dict())
    later = month(3, drift=1.0)
    later = priced(later if has_labels else later.drop(columns="label"), later.score.quantile(0.7))
    flagged = (later.score >= point.rule.threshold).mean()
    now = mc.check_point(point, mc.read(later, **point.reading_for_check, amounts=["amount"]))
    assert now.flag_rate == pytest.approx(flagged) and flagged > 0.3
    assert now.unmet == ("at most 20% flagged",)


@pytest.mark.parametrize("cap", [{"capacity": 400}, {"require": ["flagged<=400"]}])
def test_a_typed_count_holds_for_the_whole_file_with_blank_labels_and_amounts(cap):
    frame = priced(BUSY, BUSY.score.quantile(0.95))
    rows = mc.read(frame, label="label", score="score", amounts=["amount"])
    decision = mc.choose(rows, mc.Goal(cost_fp="0.01*amount", cost_fn="amount", **cap))
    assert 380 < np.sum(frame.score >= decision.threshold) <= 400
    assert mc.choose(rows, decision.goal).rule == decision.rule


@pytest.mark.parametrize("capacity", [300, "10%"])
def test_every_model_in_a_comparison_keeps_the_capacity_over_every_scored_row(capacity):
    frame = priced(BUSY, BUSY.score.quantile(0.97)).assign(mirror=-BUSY.score)
    options = {"rivals": ["mirror"], "lower_for": ["mirror"], "amounts": ["amount"]}
    rows = mc.read(frame, label="label", score="score", **options)
    found = mc.compare_models(rows, mc.Goal(cost_fp=1, cost_fn="amount", capacity=capacity))
    own, other = (model.decision for model in found.models)
    assert own.counts == other.counts
    assert np.sum(frame.mirror <= other.threshold) == np.sum(frame.score >= own.threshold) <= 300
