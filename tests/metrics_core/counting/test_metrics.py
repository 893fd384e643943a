"""One suite over every metric, so that a new definition is tested without a new test."""

import itertools

import numpy as np
import pytest
from sklearn import metrics as sk

import metrics_core as mc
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
        assert not (sign * np.diff(values, axis=1) > 1e-12).any()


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
