"""The values that pROC, cutpointr, ROCR and dcurves give on their own data sets."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from tests.brute import four

SCORES = [
    ("asah", "s100b"),
    ("asah", "ndka"),
    ("asah", "wfns"),
    ("suicide", "dsi"),
    ("rocr_simple", "predictions"),
    ("two_class_example", "Class1"),
    ("segment_logistic", ".pred_good"),
    ("df_binary", "cancerpredmarker"),
]


@pytest.fixture
def load(public_data, reference):
    def load(name, score):
        data = reference[name]
        frame = pd.read_csv(public_data / "reference" / data["file"], dtype=str)
        scores = [float(text) for text in frame[score]]
        sweep = mc.sweep(frame[data["label_column"]], scores, positive=data["positive"])
        return sweep, {key: item["value"] for key, item in data["expected"].items()}

    return load


@pytest.mark.parametrize(("name", "score"), SCORES)
def test_areas_and_cuts(load, name, score):
    sweep, expected = load(name, score)
    assert sweep.roc_auc == pytest.approx(expected[f"{score}.auc"], abs=1e-12)
    assert sweep.average_precision == pytest.approx(expected[f"{score}.average_precision"])
    assert sweep.partial_auc(0.1) == pytest.approx(
        (expected[f"{score}.pauc_spec_90_100"], expected[f"{score}.pauc_spec_90_100_mcclish"])
    )
    goals = {"youden": {"maximize": "youden"}, "closest_topleft": {"minimize": "roc_distance"}}
    for key, goal in goals.items():
        (cut,) = expected[f"{score}.{key}"]
        counts = mc.choose(sweep, mc.Goal(**goal)).counts
        assert four(counts) == (cut["tp"], cut["fp"], cut["fn"], cut["tn"])


@pytest.mark.parametrize(
    ("key", "goal"),
    [
        ("accuracy", {"maximize": "accuracy"}),
        ("F1_score", {"maximize": "f1"}),
        ("cohens_kappa", {"maximize": "kappa"}),
        ("cost_fp1_fn10", {"cost_fp": 1, "cost_fn": 10}),
    ],
)
def test_cutpointr(load, key, goal):
    sweep, expected = load("suicide", "dsi")
    assert [mc.choose(sweep, mc.Goal(**goal)).threshold] == expected[f"cutpointr.{key}"][
        "cutpoints"
    ]


@pytest.mark.parametrize(("fp", "fn"), [(1, 1), (2, 1), (1, 5)])
def test_rocr(load, fp, fn):
    sweep, expected = load("rocr_simple", "predictions")
    best = expected[f"predictions.cost_fp{fp}_fn{fn}"]
    decision = mc.choose(sweep, mc.Goal(cost_fp=fp, cost_fn=fn))
    assert decision.cost / 200 == pytest.approx(best["mean_cost"])
    assert decision.counts == sweep.at(max(best["cutoffs"]))


@pytest.mark.parametrize("score", ["famhistory", "cancerpredmarker"])
def test_net_benefit(load, score):
    sweep, expected = load("df_binary", score)
    published = expected[f"{score}.net_benefit"]
    curve = sweep.decision_curve([float(threshold) for threshold in published])
    np.testing.assert_allclose(curve.net_benefit, list(published.values()), atol=1e-12)
