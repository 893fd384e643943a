import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn import metrics as sk

from tests.support import COSTS, FRAUD, SAMPLES, Page, recount, strict_json


def test_every_public_export_with_no_options(cutline, public_data):
    for entry in json.loads((public_data / "exports" / "manifest.json").read_text())["files"]:
        path = public_data / "exports" / entry["file"]
        if entry["label_column"] is None:
            assert "label" in cutline("evaluate", path, status=2).stderr
            continue
        metrics = strict_json(cutline("evaluate", path, "--json").stdout)["metrics"]
        if entry["roc_auc"] is not None:
            assert metrics["roc_auc"] == pytest.approx(entry["roc_auc"]), path.name
        elif "log_loss" in entry:
            assert metrics["log_loss"] == pytest.approx(entry["log_loss"])
        else:
            assert "only hard predictions" in cutline("choose", path, *COSTS, status=2).stderr


def test_hard_predictions_give_their_matrix(cutline):
    frame = pd.DataFrame({"actual": [1, 1, 0, 0, 0, 1], "predicted": [1, 0, 0, 1, 0, 1]})
    frame.to_csv("hard.csv", index=False)
    found = strict_json(cutline("evaluate", "hard.csv", "--json").stdout)
    assert found["counts"] == recount(frame.actual, frame.predicted)
    assert "no_scores" in [warning["code"] for warning in found["warnings"]]


def test_the_digits_agree_with_scikit_learn(cutline):
    frame = pd.read_csv(SAMPLES / "digits.csv")
    predicted = frame.iloc[:, 1:].to_numpy().argmax(axis=1)
    args = ("evaluate", SAMPLES / "digits.csv", "--accuracy", "99%")
    found = strict_json(cutline(*args, "--json", "--out", "classes.html").stdout)
    assert found["matrix"] == sk.confusion_matrix(frame.digit, predicted).tolist()
    assert found["metrics"]["macro_f1"] == pytest.approx(
        sk.f1_score(frame.digit, predicted, average="macro")
    )
    sure = frame.iloc[:, 1:].max(axis=1) >= found["automation"]["threshold"]
    assert (predicted == frame.digit)[sure].mean() == pytest.approx(found["automation"]["accuracy"])
    assert "Confusion matrix" in Page(Path("classes.html").read_text()).text
    eight = strict_json(
        cutline("evaluate", SAMPLES / "digits.csv", "--positive", 8, "--json").stdout
    )
    assert eight["metrics"]["roc_auc"] == pytest.approx(
        sk.roc_auc_score(frame.digit == 8, frame.p_8)
    )


def test_two_markers_compare_as_in_proc(cutline, public_data, reference):
    args = ("--positive", "Poor", "--label", "outcome", "--score", "wfns", "--score", "s100b")
    found = strict_json(
        cutline("compare", public_data / "reference/asah.csv", *args, "--json").stdout
    )
    (pair,) = found["pairs"]
    expected = reference["asah"]["expected"]["delong_paired.wfns_vs_s100b"]["value"]
    assert (pair["a"], pair["b"]) == ("wfns", "s100b")
    assert pair["p_value"] == pytest.approx(expected["p"])


def test_each_model_gets_the_threshold_that_it_would_get_alone(cutline):
    both = ("--score", "p_fraud", "--score", "old_model")
    found = strict_json(cutline("compare", FRAUD, *both, *COSTS, "--json", "--out=m.html").stdout)
    for name, model in found["models"].items():
        alone = strict_json(cutline("choose", FRAUD, "--score", name, *COSTS, "--json").stdout)
        assert (model["rule"], model["counts"]) == (alone["rule"], alone["counts"])
    assert found["verdict"] in Page(Path("m.html").read_text()).text
