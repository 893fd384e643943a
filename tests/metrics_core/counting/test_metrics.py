"""One suite over every metric, so that a new definition is tested without a new test."""

import itertools

import numpy as np
import pytest
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.counting.metric_definition import Share
from metrics_core.counting.metrics import metric
from tests import brute

NAMES = [name for name, metric in mc.METRICS.items() if metric.unit != "money"]


@pytest.mark.parametrize("name", [*NAMES, "f2"])
def test_values_and_invariances(name):
    for seed in range(12):
        p = brute.problem(seed)
        repeats = np.rint(p.mass * 2).astype(int)
        options = {"lower_is_positive": p.lower}
        thresholds = np.array(p.candidates())
        expected = [
            brute.metric(name, *brute.cells(p.y, p.flagged(t), repeats)) for t in thresholds
        ]
        order = np.random.default_rng(seed).permutation(len(p.y))
        words = np.where(p.y, "apple", "banana")
        same = [
            mc.sweep(p.y, p.s, weights=repeats, **options).at(thresholds),
            mc.sweep(p.y[order], p.s[order], weights=repeats[order], **options).at(thresholds),
            mc.sweep(words, p.s, weights=repeats, positive="apple", **options).at(thresholds),
            mc.sweep(p.y, p.s * 4, weights=repeats, **options).at(thresholds * 4),
            mc.sweep(p.y.repeat(repeats), p.s.repeat(repeats), **options).at(thresholds),
        ]
        for counts in same:
            np.testing.assert_allclose(counts.metric(name), expected, atol=1e-12)


@pytest.mark.parametrize("name", NAMES)
def test_a_false_alarm_never_helps(name):
    sign = 1 if mc.METRICS[name].best == "high" else -1
    for positives, negatives in itertools.product([1, 3, 17], repeat=2):
        tp, fp = np.mgrid[: positives + 1, : negatives + 1]
        values = mc.Counts(tp, fp, positives - tp, negatives - fp).metric(name)
        assert not (sign * values[:, 1:] > sign * values[:, :-1] + 1e-12).any()


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("precision", sk.precision_score),
        ("f1", sk.f1_score),
        ("mcc", sk.matthews_corrcoef),
        ("kappa", sk.cohen_kappa_score),
        ("balanced_accuracy", sk.balanced_accuracy_score),
        ("f0.5", lambda *args, **options: sk.fbeta_score(*args, beta=0.5, **options)),
    ],
)
def test_agrees_with_scikit_learn(name, peer):
    p = brute.problem(3, most=200)
    assert p.sweep.at(0.2).metric(name) == pytest.approx(
        peer(p.y, p.flagged(0.2), sample_weight=p.w)
    )


def test_large_counts_do_not_overflow():
    assert mc.Counts(*np.array([60000, 20000, 20000, 60000])).mcc == 0.5


def test_undefined_is_nan_unless_told_otherwise():
    nothing = mc.Counts(0, 0, 3, 7)
    assert np.isnan(nothing.precision)
    assert nothing.metric("precision", zero_division=0) == 0
    assert nothing.fbeta(2) == 0


def test_one_definition_is_all_that_a_new_metric_needs(monkeypatch):
    monkeypatch.setitem(mc.METRICS, "omission", None)

    @metric("Passes that are wrong", "FN / (TN + FN)", "low", aliases=("omitted",))
    def omission(c):
        return Share(c.fn, c.tn + c.fn)

    rng = np.random.default_rng(0)
    y = rng.random(2000) < 0.1
    rows = mc.from_arrays(y, rng.normal(size=2000) + 2 * y, segments=rng.integers(0, 3, 2000))
    for more in ({}, {"prevalence": 0.05}, {"cost_fp": 1}):
        new, known = (
            mc.choose(rows, mc.Goal(require=[limit], **more))
            for limit in ("omitted<=0.02", "npv>=0.98")
        )
        assert new.counts == known.counts
        low, high = mc.intervals(known)["npv"]
        assert mc.intervals(new)["omission"] == pytest.approx((1 - high, 1 - low))
        assert mc.by_segment(new).names == mc.by_segment(known).names


def test_what_is_worked_out_from_the_formulas():
    def named(holds):
        return {name for name, metric in mc.METRICS.items() if holds(metric)}

    assert named(lambda m: m.limits_misses) == {
        "recall",
        "fnr",
        "missed",
        "npv",
        "false_omission_rate",
        "lr_negative",
    }
    assert named(lambda m: m.counts_alerts) == {"flagged", "flag_rate", "pass_rate"}
    from_alerts_alone = named(lambda m: not m.uses("fn") and not m.uses("tn"))
    assert from_alerts_alone == {"precision", "fdr", "flagged", "false_alarms"}
