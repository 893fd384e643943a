from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import metrics_core as mc
from metrics_core.choosing.certified import most_mistakes
from metrics_core.choosing.guarantees import guarantee_notices, guaranteed_threshold


def sample(positives, negatives=500, gap=2):
    y = np.arange(positives + negatives) < positives
    return mc.from_arrays(y, np.random.default_rng(0).normal(size=len(y)) + gap * y)


def goal(*require, **more):
    return mc.Goal(require=require, guarantee=0.95, **more)


@pytest.mark.parametrize("trials", [1, 28, 29, 50, 100, 1000, 100_000])
def test_the_mistakes_allowed_match_the_binomial_distribution(trials):
    allowed = np.sum(stats.binom.cdf(np.arange(trials), trials, 0.1) <= 0.05) - 1
    assert most_mistakes(trials, 0.9, 0.05) == allowed


@pytest.mark.parametrize(("positives", "misses"), [(29, 0), (50, 1), (100, 4), (1000, 84)])
@pytest.mark.parametrize("requirement", ["recall>=0.9", "fnr<=0.1"])
def test_recall(positives, misses, requirement):
    counts = mc.choose(sample(positives, 5000, gap=0.5), goal(requirement)).counts
    assert counts.fn == misses


def test_requirements_share_the_risk():
    data = sample(1000, 5000, gap=0.5)
    counts = mc.choose(data, goal("recall>=0.9", "fpr<=0.95", minimize="false_alarms")).counts
    misses = int(stats.binom.ppf(0.025, 1000, 0.1)) - 1
    assert counts.fp == data.sweep.at(np.sort(data.scores[:1000])[misses]).fp


def test_a_cap_on_false_alarms_stays_above_the_tie_that_would_break_it():
    sweep = mc.sweep([1] * 50 + [0] * 100, [3] * 25 + [2] * 25 + [3] * 2 + [2] * 8 + [1] * 90)
    assert 2 < guaranteed_threshold(sweep, goal("fpr<=0.1")) <= 3


def test_a_precision_threshold_is_a_score_in_either_direction():
    data = sample(500)
    threshold = guaranteed_threshold(data.sweep, goal("precision>=0.8"))
    assert threshold in data.scores
    mirror = mc.sweep(data.is_positive, -data.scores, lower_is_positive=True)
    assert guaranteed_threshold(mirror, goal("fdr<=0.2")) == -threshold


def test_precision_is_shown_from_few_positives_if_they_are_clear():
    data = sample(45, 5000, gap=20)
    assert mc.choose(data, goal("precision>=0.9")).counts.recall > 0.85


def test_too_few_positives_says_what_can_be_had_and_what_is_lacking():
    sweep = sample(20).sweep
    with pytest.raises(
        mc.GoalNotMet, match=r"recall of at least 86%.* 9 more labelled positives"
    ) as refusal:
        guaranteed_threshold(sweep, goal("recall>=0.9"))
    assert refusal.value.nearest == guaranteed_threshold(sweep, goal("recall>=0.86"))
    with pytest.raises(mc.GoalNotMet, match="unlikely to help"):
        guaranteed_threshold(sweep, goal("recall>=1"))


def test_a_guarantee_from_41_positives_is_called_costly(public_data):
    frame = pd.read_csv(public_data / "reference" / "asah.csv")
    sweep = mc.sweep(frame["outcome"], frame["s100b"], positive="Poor")
    wanted = goal("sensitivity>=0.9")
    (notice,) = guarantee_notices(sweep, wanted, guaranteed_threshold(sweep, wanted))
    for part in ("41 positives", "113 of all 113 cases", "can be guaranteed", "more labelled"):
        assert part in notice.message


@pytest.mark.parametrize("requirement", ["recall>=0.9", "precision>=0.8", "fpr<=0.05"])
def test_a_large_sample_gets_no_notice(requirement):
    sweep, wanted = sample(5000, 20_000).sweep, goal(requirement)
    assert guarantee_notices(sweep, wanted, guaranteed_threshold(sweep, wanted)) == ()


@pytest.mark.parametrize(
    ("wanted", "about", "reason"),
    [
        (goal("f1>=0.5"), {}, "needs a requirement"),
        (goal("recall<=0.5"), {}, "needs a requirement"),
        (goal("precision>=0.5", prevalence=0.01), {}, "prevalence"),
        (goal("recall>=0.5", cost_fp=2, cost_fn=5, review_cost=1), {}, "band"),
        (goal("recall>=0.5"), {"alert_log": True, "known_misses": 3}, "alert log"),
        (goal("recall>=0.5"), {"group": "patient"}, "patient"),
    ],
)
def test_refusals_give_their_reason(wanted, about, reason):
    data = sample(100)
    with pytest.raises(mc.InputError, match=reason):
        mc.choose(replace(data, about=replace(data.about, **about)), wanted)


def test_weights_are_refused():
    with pytest.raises(mc.InputError, match="--count"):
        mc.choose(replace(sample(100), weights=np.ones(600)), goal("recall>=0.5"))
