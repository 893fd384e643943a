import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import metrics_core as mc
from tests.brute import cells, four, problem


def test_the_smallest_example():
    sweep = mc.sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    assert sweep.roc_auc == 0.75
    assert sweep.average_precision == pytest.approx(5 / 6)
    assert four(sweep.at(0.75)) == (1, 1, 1, 1)
    assert sweep.at([0.75, 0.7]).tp.tolist() == [1, 2]
    assert "ROC AUC 0.7500" in repr(sweep)


@pytest.mark.parametrize("seed", range(60))
def test_curves_agree_with_scikit_learn_point_by_point(seed):
    p = problem(seed)
    sweep, sign, present = p.sweep, -1 if p.lower else 1, p.mass > 0
    y, s, w = p.y[present], sign * p.s[present].astype(float), p.mass[present]
    fpr, tpr, thresholds = sk.roc_curve(y, s, sample_weight=w, drop_intermediate=False)
    np.testing.assert_allclose(sweep.roc_curve(), [fpr, tpr, sign * thresholds])
    precision, recall, _ = sk.precision_recall_curve(y, s, sample_weight=w)
    np.testing.assert_allclose(sweep.pr_curve().precision[1:], precision[-2::-1])
    np.testing.assert_allclose(sweep.pr_curve().recall, recall[::-1])
    assert sweep.roc_auc == pytest.approx(sk.roc_auc_score(y, s, sample_weight=w))
    assert sweep.average_precision == pytest.approx(
        sk.average_precision_score(y, s, sample_weight=w)
    )
    assert sweep.partial_auc(0.3).standardized == pytest.approx(
        sk.roc_auc_score(y, s, sample_weight=w, max_fpr=0.3)
    )
    for threshold in [*p.candidates(), 0.123]:
        assert four(sweep.at(threshold)) == cells(p.y, p.flagged(threshold), p.mass)


@pytest.mark.parametrize("digits", [3, 12])
@pytest.mark.parametrize("weighted", [False, True])
def test_input_large_enough_for_threads_agrees_too(digits, weighted):
    rng = np.random.default_rng(1)
    y = rng.random(300_000) < 0.5
    s = (rng.normal(size=len(y)) + y).round(digits)
    w = rng.random(len(y)) if weighted else None
    sweep = mc.sweep(y, s, weights=w)
    np.testing.assert_allclose(
        sweep.roc_curve(), sk.roc_curve(y, s, sample_weight=w, drop_intermediate=False), atol=1e-10
    )
    assert sweep.roc_auc == pytest.approx(sk.roc_auc_score(y, s, sample_weight=w), rel=1e-10)
    assert sweep.average_precision == pytest.approx(
        sk.average_precision_score(y, s, sample_weight=w), rel=1e-10
    )


@pytest.mark.parametrize(
    ("y", "s", "options", "auc"),
    [
        ([1, 1, 0, 0], [0.8, 0.6, 0.6, 0.2], {}, 7 / 8),
        ([0, 1, 0, 1], [1e-12, 3e-12, 2e-12, 4e-12], {}, 1),
        ([1, 0, 1, 0], [0.7, 0.7, 0.7, 0.2], {}, 0.75),
        ([0, 1, 0, 1], [40, 42, 41, 43], {}, 1),
        ([0, 1, 0, 1], [0.95, 0.8, 0.4, 0.3], {"weights": [0, 1, 1, 1]}, 0.5),
        (["fraud", "ok", "fraud", "ok", "ok"], [9, 7, 6, 3, 1], {"positive": "fraud"}, 5 / 6),
        ([1, 1, 0, 0], [0.1, 0.3, 0.2, 0.4], {}, 0.25),
        ([-1, 1], [-0.0, 0.0], {}, 0.5),
    ],
)
def test_areas_that_other_tools_got_wrong(y, s, options, auc):
    assert mc.sweep(y, s, **options).roc_auc == pytest.approx(auc)


def test_average_precision_is_a_step_sum():
    assert mc.sweep([1] + [0] * 9, [0.3] * 10).average_precision == pytest.approx(0.1)


def test_float32_weights_are_summed_in_float64():
    weights = np.array([16777216, 1, 1, 1, 1], np.float32)
    assert mc.sweep([1] * 5, [5, 4, 3, 2, 1], weights=weights).at(0).total == 16777220


def test_one_class_has_counts_and_undefined_areas():
    sweep = mc.sweep([0, 0, 0], [0.1, 0.5, 0.9])
    assert four(sweep.at(0.5)) == (0, 2, 0, 1)
    assert np.isnan([sweep.roc_auc, sweep.average_precision, sweep.at(0.5).recall]).all()


@pytest.mark.parametrize("series", [list, np.array, pd.Series, pl.Series])
def test_any_kind_of_column(series):
    sweep = mc.sweep(series(["a", "b", "a"]), series([0.9, 0.5, 0.1]), positive="a")
    assert four(sweep.at(0.5)) == (1, 1, 1, 0)


def test_the_input_is_left_alone_and_the_sweep_cannot_be_changed():
    scores = np.array([0.1, 0.9, 0.5])
    sweep = mc.sweep([0, 1, 0], scores)
    assert scores.tolist() == [0.1, 0.9, 0.5]
    for array in (sweep.thresholds, sweep.counts.tp, sweep.positive.keys):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize(
    ("y", "s", "options", "cause"),
    [
        ([1, 0], [0.9, np.nan], {}, "position 1"),
        ([1, 0], [np.inf, 0.1], {}, "finite"),
        ([1, 0], [0.9], {}, "2 labels but 1 scores"),
        ([], [], {}, "no rows"),
        ([1, 0, 1], [3, 2, 1], {"weights": [3, 1, -1]}, "negative"),
        ([1, 0], [2, 1], {"weights": [0, 0]}, "weight 0"),
        (["a", "b"], [2, 1], {}, "positive="),
        ([0, 1, 2], [2, 1, 0], {}, "positive="),
        (["a", "b"], [2, 1], {"positive": "c"}, "not among"),
        ([1, None], [2, 1], {}, "missing"),
        ([1, np.nan], [2, 1], {}, "missing"),
        (pd.array([True, None]), [2, 1], {}, "missing"),
        ([1, 0], [[0.1, 0.8, 0.1], [0.7, 0.2, 0.1]], {}, "predict_proba"),
        ([1, 0], ["high", "low"], {}, "numbers"),
    ],
)
def test_bad_input_names_its_cause(y, s, options, cause):
    with pytest.raises(mc.CutlineError, match=cause):
        mc.sweep(y, s, **options)
