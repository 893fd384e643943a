import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.counting import count_intervals, ratio_intervals
from tests import brute


@pytest.mark.parametrize("seed", range(60))
def test_ks_gini_and_eer_agree_with_scipy_and_scikit_learn(seed):
    p = brute.problem(seed)
    repeats, scores = np.rint(p.mass * 2).astype(int), -p.s if p.lower else p.s
    y, scores = p.y.repeat(repeats), scores.repeat(repeats)
    fpr, tpr, _ = sk.roc_curve(y, scores, drop_intermediate=False)
    assert p.sweep.ks == pytest.approx(
        stats.ks_2samp(scores[y], scores[~y], method="asymp").statistic
    )
    assert p.sweep.gini == pytest.approx(stats.somersd(y, scores).statistic)
    assert p.sweep.eer == pytest.approx(np.interp(1, fpr + tpr, fpr))


def test_two_normal_classes_have_the_textbook_values():
    deviates = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    sweep = mc.sweep(np.repeat([1, 0], 20_000), np.r_[deviates + 2, deviates])
    assert sweep.eer == pytest.approx(stats.norm.cdf(-1), abs=1e-4)
    assert sweep.ks == pytest.approx(2 * stats.norm.cdf(1) - 1, abs=1e-4)


def test_an_alert_log_has_none():
    sweep = mc.sweep([1, 0, 1], [0.9, 0.8, 0.7], alert_log=True)
    assert np.isnan([sweep.ks, sweep.gini, sweep.eer]).all()


def test_likelihood_ratios_agree_with_scikit_learn_and_the_log_method():
    cells = tp, fp, fn, tn = 231, 32, 27, 54
    counts = mc.Counts(*cells)
    y, flagged = np.repeat([1, 0, 1, 0], cells), np.repeat([1, 1, 0, 0], cells)
    assert (counts.lr_positive, counts.lr_negative) == pytest.approx(
        sk.class_likelihood_ratios(y, flagged)
    )
    found = ratio_intervals(counts, count_intervals(counts))
    for name, a, b in (("lr_positive", tp, fp), ("lr_negative", fn, tn)):
        error = np.sqrt(1 / a - 1 / (tp + fn) + 1 / b - 1 / (fp + tn))
        ends = counts.metric(name) * np.exp(np.array([-1.96, 1.96]) * error)
        assert found[name] == pytest.approx(ends, rel=0.025)


def test_their_intervals_cover_the_truth_even_with_empty_cells():
    rng = np.random.default_rng(0)
    tp, fp = rng.binomial(40, 0.95, 20_000), rng.binomial(100, 0.02, 20_000)
    counts = mc.Counts(tp, fp, 40 - tp, 100 - fp)
    found = ratio_intervals(counts, count_intervals(counts))
    for name, truth in (("lr_positive", 0.95 / 0.02), ("lr_negative", 0.05 / 0.98)):
        assert 0.93 < np.mean((found[name].low <= truth) & (truth <= found[name].high)) < 0.98


def test_far_and_frr_are_other_names():
    counts = mc.Counts(9, 2, 1, 98)
    assert (counts.far, counts.frr) == (0.02, 0.1)
