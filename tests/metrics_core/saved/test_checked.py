import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import chi2_contingency

import metrics_core as mc
from tests.months import COSTS, GOALS, check, month, point_of, saved, verdicts
from tests.support import FRAUD

FIRST, STEADY, SLIPPED = month(1), month(2, 2000), month(3, 2000, drift=-1.5)
BOTH = mc.Goal(capacity="25%", require=["recall>=0.5"])


@pytest.mark.parametrize("labels", ["all", "some", "none"])
@pytest.mark.parametrize("kind", GOALS)
def test_a_slip_is_seen_and_the_named_rule_restores_the_volume(kind, labels):
    point = point_of(FIRST, GOALS[kind])
    late = SLIPPED.index >= {"all": 2000, "some": 1200, "none": 0}[labels]
    now = check(point, SLIPPED.assign(label=SLIPPED.label.mask(late)))
    before, after = verdicts(point.rule, FIRST), verdicts(now.restoring.rule, SLIPPED)
    assert now.has_changed
    assert now.rule == point.rule
    assert now.changes["flag_rate"].saved == pytest.approx((before > 0).mean())
    assert now.changes["flag_rate"].now == pytest.approx((verdicts(now.rule, SLIPPED) > 0).mean())
    for verdict in (mc.Verdict.ACT, mc.Verdict.REVIEW):
        assert (after == verdict).mean() == pytest.approx((before == verdict).mean(), abs=0.002)
    assert ("recall" in now.changes) == (now.best is not None) == (labels != "none")
    assert labels == "none" or min(now.best.gain, now.restoring.gain) > 0
    assert labels == "none" or now.best.rule.conversion == point.rule.conversion


def test_the_cheapest_threshold_and_its_gain_match_brute_force():
    now = check(point_of(FIRST, GOALS["threshold"]), SLIPPED)
    y, scores = SLIPPED.label.to_numpy(bool), SLIPPED.score.to_numpy()

    def cost(threshold):
        return np.sum(np.where(scores >= threshold, ~y, 10 * y))

    assert cost(now.best.rule.threshold) == min(map(cost, scores))
    assert now.best.gain == cost(now.threshold) - cost(now.best.rule.threshold)


def test_the_stability_index_and_its_test_match_the_textbook():
    point = point_of(FIRST, GOALS["threshold"])
    later = month(4, 2000, drift=0.15)
    spread, shift = point.content.scores.distribution, check(point, later).shift
    counts = np.array(
        [np.histogram(f.score, [0, *spread.edges[::-1], 1])[0] for f in (FIRST, later)]
    )
    a, b = counts / counts.sum(axis=1, keepdims=True)
    assert a == pytest.approx(0.1, abs=0.001)
    assert shift.psi == pytest.approx(np.sum((b - a) * np.log(b / a)))
    assert shift.p_value == pytest.approx(chi2_contingency(counts).pvalue, abs=0.005)
    assert spread.quantiles["0.9"] == pytest.approx(FIRST.score.quantile(0.9), abs=0.002)


@pytest.mark.parametrize(
    ("rows", "goal"), [(300, COSTS), (2000, COSTS), (2000, {"require": ["recall>=0.9"]})]
)
def test_a_steady_month_is_seldom_called_changed(rows, goal):
    rng = np.random.default_rng(rows)

    def draw():
        scores = expit(rng.normal(-3, 1.8, rows))
        return mc.sweep(rng.random(rows) < scores, scores)

    calls = [mc.check_point(saved(draw(), mc.Goal(**goal)), draw()).has_changed for _ in range(100)]
    assert np.mean(calls) <= 0.05


def test_a_requirement_with_no_labels_is_unchecked_and_the_workload_still_checked():
    point = point_of(FIRST, BOTH)
    now = check(point, STEADY.drop(columns="label"), require=["flag_rate<=0.01"])
    assert now.unchecked == ("recall of at least 50%",)
    assert now.unmet[-1] == "at most 1% flagged"


def test_a_limit_on_alerts_counts_the_rows_with_no_label():
    point = point_of(FIRST, mc.Goal(capacity=450))
    late = month(5, 2000, drift=2, start="2026-02-01").drop(columns="label")
    frame = pd.concat([month(6, 1000, drift=-1), late], ignore_index=True)
    (result,) = check(point, frame).results
    assert (result.value, result.state) == ((frame.score >= point.rule.threshold).sum(), "fails")


@pytest.mark.parametrize(
    ("is_labelled", "unchecked"),
    [
        (lambda flagged: STEADY.index % 2 == 0, 0),
        (lambda flagged: flagged, 1),
        (lambda flagged: flagged | (STEADY.index % 10 == 0), 1),
        (lambda flagged: STEADY.score > 0.5, 2),
        (lambda flagged: STEADY.label == 1, 2),
    ],
)
def test_labels_that_flatter_the_rule_check_nothing_that_they_bias(is_labelled, unchecked):
    point = point_of(FIRST, mc.Goal(**COSTS, volume="500/day"))
    frame = STEADY.assign(
        label=STEADY.label.where(is_labelled(STEADY.score >= point.rule.threshold))
    )
    now = check(point, frame, require=["recall>=0.1", "precision>=0.1"])
    assert now.unchecked == ("recall of at least 10%", "precision of at least 10%")[:unchecked]
    assert not now.unmet
    assert not now.has_changed


def test_with_no_positives_recall_is_unchecked():
    now = check(point_of(FIRST, BOTH), STEADY[STEADY.label == 0])
    assert (now.unchecked, now.unmet) == (("recall of at least 50%",), ())


def test_a_point_chosen_with_no_labels_is_checked_on_labels():
    point = point_of(FIRST.drop(columns="label"), mc.Goal(capacity="10%"))
    now = check(point, STEADY, require=["recall>=0.99"])
    caught = (STEADY.score >= point.rule.threshold)[STEADY.label == 1].mean()
    assert now.counts.recall == pytest.approx(caught)
    assert "recall of at least 99%" in now.unmet


def test_a_downsampled_file_is_compared_with_production_at_the_true_prevalence():
    whole = month(7, 20_000)
    sample = whole[(whole.label == 1) | (whole.index % 8 == 0)]
    point = point_of(sample, mc.Goal(**COSTS, prevalence=float(whole.label.mean())))
    assert not check(point, STEADY.drop(columns="label")).has_changed
    assert check(point, SLIPPED.drop(columns="label")).has_changed


@pytest.mark.parametrize("kind", ["threshold", "band", "segments"])
def test_a_point_with_no_distribution_still_compares_the_share_flagged(kind):
    content = point_of(FIRST, GOALS[kind]).content.model_dump_json(exclude={"scores"})
    point = mc.load_point(content.encode())
    now, share = (
        check(point, SLIPPED.drop(columns="label")),
        (verdicts(point.rule, FIRST) > 0).mean(),
    )
    assert now.shift is None
    assert now.changes["flag_rate"].is_real
    assert (verdicts(now.restoring.rule, SLIPPED) > 0).mean() == pytest.approx(share, abs=0.002)


def test_format_1_checks_what_it_can_on_scores_alone():
    path = Path(__file__).with_name("format-1.json")
    point, frame = mc.load_point(path), pd.read_csv(FRAUD)
    now = check(point, frame.drop(columns=json.loads(path.read_text())["data"]["label"]))
    assert now.shift is None
    assert now.changes["flag_rate"].now == (frame.p_fraud >= point.rule.threshold).mean()


def test_scores_on_a_scale_a_hundred_times_smaller_stop_the_check():
    point = point_of(FIRST.assign(score=100 * FIRST.score), GOALS["threshold"])
    with pytest.raises(mc.InputError, match="same scale"):
        check(point, STEADY)
    assert check(point, STEADY, force=True).has_changed


def test_a_later_file_is_read_with_no_conversion_that_the_rule_lacks():
    frame = STEADY.rename(columns={"score": "p_0"})
    content = point_of(FIRST, GOALS["threshold"]).content.model_dump_json()
    point = mc.load_point(content.replace('"score":"score"', '"score":"p_0"').encode())
    assert mc.read(frame, score="p_0").about.conversion is not None
    assert check(point, frame).counts.flagged == (STEADY.score >= point.rule.threshold).sum()


def test_the_saved_group_is_used_where_a_later_file_has_it():
    def visits(seed):
        return month(seed, 400).assign(patient=np.arange(400)).loc[np.repeat(np.arange(400), 8)]

    point = saved(mc.read(visits(0), group="patient"), mc.Goal(**COSTS))
    months = [visits(seed) for seed in range(1, 13)]
    assert sum(check(point, frame).has_changed for frame in months) <= 2
    assert sum(check(point, frame.drop(columns="patient")).has_changed for frame in months) >= 4
