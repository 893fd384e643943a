from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import metrics_core as mc
from metrics_core.choosing.guarantees import guarantee_notices, guaranteed_threshold
from metrics_core.decisions import guarantee_scope


def sample(positives, negatives=500, gap=2):
    y = np.arange(positives + negatives) < positives
    return mc.from_arrays(y, np.random.default_rng(0).normal(size=len(y)) + gap * y)


def goal(*require, **more):
    return mc.Goal(require=require, guarantee=0.95, **more)


@pytest.mark.parametrize("rows", [100, 1000, 100_000])
@pytest.mark.parametrize("kind", ["count", "share", "rate"])
def test_the_alerts_allowed_match_the_binomial_distribution(rows, kind):
    limit = {
        "count": {"capacity": rows // 10},
        "share": {"capacity": "10%"},
        "rate": {"capacity": "50/day", "volume": "3500/week"},
    }[kind]
    allowed = np.sum(stats.binom.cdf(np.arange(rows), rows, 0.1) <= 0.05) - 1
    data = sample(rows // 2, rows // 2, gap=20)
    assert mc.choose(data, goal(**limit)).counts.flagged == allowed


def test_a_limit_on_alerts_at_a_true_prevalence_bounds_each_class():
    def most(tp, fp):
        caught, wrong = stats.beta.ppf(0.975, [tp + 1, fp + 1], [500 - tp, 500 - fp])
        return 0.01 * caught + 0.99 * wrong

    data = sample(500, 500)
    counts = mc.choose(data, goal(capacity="5%", prevalence=0.01)).counts
    next_catch = data.sweep.at(np.sort(data.scores[:500])[-counts.tp - 1])
    assert most(counts.tp, counts.fp) <= 0.05 < most(next_catch.tp, next_catch.fp)


def test_a_limit_on_alerts_that_cannot_be_shown_names_one_that_can():
    data = sample(100, 900, gap=20)
    with pytest.raises(mc.GoalNotMet, match="can guarantee at most 120 alerts"):
        mc.choose(data, goal("recall>=0.9", capacity=100))
    assert mc.choose(data, goal("recall>=0.9", capacity=120)).counts.recall >= 0.9


def test_a_limit_that_every_threshold_meets_needs_no_proof():
    assert mc.choose(sample(100), goal(capacity=10_000)).counts.recall == 1


def test_the_scope_names_what_is_only_observed():
    wanted, data = goal("precision>=0.5", "f1>=0.5", capacity=90), sample(100)
    log = replace(data, about=replace(data.about, alert_log=True))
    parts = [
        [[str(r) for r in part] for part in guarantee_scope(wanted, d.sweep)] for d in (data, log)
    ]
    assert parts[0] == [["precision>=0.5", "flagged<=90"], ["f1>=0.5"]]
    assert parts[1] == [["precision>=0.5"], ["f1>=0.5", "flagged<=90"]]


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


@pytest.mark.parametrize("require", ["recall>=0.5", "precision>=0.6", "flagged<=20%"])
def test_equal_weights_and_groups_of_one_row_change_nothing(require):
    plain = sample(100)
    y, s = plain.is_positive, plain.scores
    for columns in ({"weights": np.full(600, 0.3)}, {"groups": np.arange(600)}):
        chosen = mc.choose(mc.from_arrays(y, s, **columns), goal(require))
        assert chosen.threshold == mc.choose(plain, goal(require)).threshold


def test_unequal_weights_and_larger_groups_are_refused():
    y, s = sample(100).is_positive, sample(100).scores
    with pytest.raises(mc.InputError, match="--count"):
        mc.choose(mc.from_arrays(y, s, weights=1 + y), goal("recall>=0.5"))
    with pytest.raises(mc.InputError, match="independent"):
        mc.choose(mc.from_arrays(y, s, groups=np.arange(600) % 599), goal("recall>=0.5"))
