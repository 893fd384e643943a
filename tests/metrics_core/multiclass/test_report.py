import math
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.multiclass import classes, evaluate_classes, one_vs_rest
from metrics_core.provenance.about import About

YARDSTICK = {
    "accuracy": "accuracy",
    "kappa": "kap",
    "mcc": "mcc",
    "log_loss": "mn_log_loss",
    "roc_auc_ovr": "roc_auc.macro",
    "weighted_roc_auc_ovr": "roc_auc.macro_weighted",
    "roc_auc_ovo": "roc_auc.hand_till",
    "macro_average_precision": "average_precision.macro",
    "weighted_average_precision": "average_precision.macro_weighted",
} | {
    f"{average}_{ours}": f"{theirs}.{estimator}"
    for ours, theirs in (("precision", "precision"), ("recall", "recall"), ("f1", "f_meas"))
    for average, estimator in (("macro",) * 2, ("micro",) * 2, ("weighted", "macro_weighted"))
}


def codes(report):
    return {notice.code for notice in report.warnings}


def test_the_worked_example():
    report = evaluate_classes(classes([0, 1, 2, 2, 1, 0, 2], [0, 2, 2, 2, 1, 0, 1]))
    assert report.support.tolist() == [2, 2, 3]
    assert report.metrics["accuracy"] == report.metrics["micro_f1"] == pytest.approx(5 / 7)
    assert report.shares("true")[2].tolist() == pytest.approx([0, 1 / 3, 2 / 3])
    assert report.shares("predicted").sum(axis=0) == pytest.approx(1)
    assert report.shares("all").sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "weighted"), [("hpc_cv", False), ("hpc_cv", True), ("species_probs", False)]
)
def test_yardsticks_values(public_data, reference, name, weighted):
    data = reference[name]
    frame = pd.read_csv(public_data / "reference" / data["file"])
    expected = {key: item["value"] for key, item in data["expected"].items()}
    report = evaluate_classes(
        classes(
            frame[data["label_column"]],
            probabilities=frame[data["score_columns"]],
            labels=expected["confusion"]["classes"],
            weights=frame["weight"] if weighted else None,
        )
    )
    for ours, theirs in YARDSTICK.items():
        if not (weighted and ours == "roc_auc_ovo"):
            wanted = expected[f"case_weighted.{theirs}" if weighted else theirs]
            assert report.metrics[ours] == pytest.approx(wanted, abs=1e-9), ours
    if weighted:
        assert not report.intervals and not report.class_intervals
    else:
        assert report.matrix.tolist() == expected["confusion"]["rows_true_cols_pred"]


def test_mljars_published_log_loss(public_data):
    frame = pd.read_csv(public_data / "exports" / "mljar_multiclass.csv")
    report = evaluate_classes(classes(frame["target"], probabilities=frame.iloc[:, 1:]))
    assert report.metrics["log_loss"] == pytest.approx(0.12529, abs=5e-6)


@pytest.mark.parametrize("seed", range(20))
def test_labels_against_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, predicted = rng.integers(0, rng.integers(1, 7, (2, 1)), (2, int(rng.integers(3, 40))))
    w = rng.random(len(y)) if seed % 2 else None
    fill = [0, 1][seed % 3 == 0]
    report = evaluate_classes(classes(y, predicted, weights=w), zero_division=fill)
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "accuracy": sk.accuracy_score(y, predicted, sample_weight=w),
            "balanced_accuracy": sk.balanced_accuracy_score(y, predicted, sample_weight=w),
        }
        if len(set(y)) > 1 < len(set(predicted)):
            expected["mcc"] = sk.matthews_corrcoef(y, predicted, sample_weight=w)
            expected["kappa"] = sk.cohen_kappa_score(y, predicted, sample_weight=w)
        for average in ("macro", "micro", "weighted"):
            values = sk.precision_recall_fscore_support(
                y, predicted, average=average, sample_weight=w, zero_division=fill
            )
            names = (f"{average}_{name}" for name in ("precision", "recall", "f1"))
            expected |= dict(zip(names, values, strict=False))
        assert report.matrix == pytest.approx(sk.confusion_matrix(y, predicted, sample_weight=w))
    assert {name: report.metrics[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_against_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(3, 7))
    y = np.r_[:size, rng.integers(0, size, 60)]
    tied = seed % 2
    p = rng.multinomial(8, [1 / size] * size, len(y)) / 8 if tied else None
    p = rng.dirichlet(np.ones(size), len(y)) if p is None else p
    # Rows that do not add up to 1 are scaled.
    report = evaluate_classes(classes(y, probabilities=p * 2))
    found = report.metrics
    assert found["log_loss"] == pytest.approx(sk.log_loss(y, p))
    assert found["roc_auc_ovo"] == pytest.approx(sk.roc_auc_score(y, p, multi_class="ovo"))
    assert report.roc_auc == pytest.approx(sk.roc_auc_score(y, p, multi_class="ovr", average=None))
    assert report.average_precision == pytest.approx(sk.average_precision_score(y, p, average=None))
    assert tied or found["top_2_accuracy"] == pytest.approx(sk.top_k_accuracy_score(y, p))
    assert "probabilities_do_not_add_up" in codes(report)


def test_a_tie_at_the_boundary_is_a_hit():
    p = [[0.5, 0.25, 0.25], [0.5, 0.25, 0.25], [0.1, 0.5, 0.4]]
    report = evaluate_classes(classes([1, 2, 0], probabilities=p))
    assert [report.top_k(k) for k in (1, 2, 3, 9)] == [0, 2 / 3, 1, 1]
    with pytest.raises(mc.InputError, match="whole number"):
        report.top_k(0)


def test_an_average_names_what_it_leaves_out():
    report = evaluate_classes(classes(list("aabc"), list("aadd")))
    assert report.metrics["macro_precision"] == 0.5
    assert report.left_out["macro_precision"] == ("b", "c")
    assert report.left_out["macro_recall"] == ("d",)
    assert "macro_f1" not in report.left_out
    assert {"class_never_predicted", "class_never_true", "few_cases"} <= codes(report)
    assert 'macro_precision leaves out "b", "c".' in report.summary()


def test_one_class_is_undefined_and_not_an_error():
    report = evaluate_classes(classes([0, 0], probabilities=[[0.9, 0.1], [0.8, 0.2]]))
    assert all(math.isnan(report.metrics[name]) for name in ("mcc", "kappa", "roc_auc_ovo"))
    assert "one_class" in codes(report)


def test_two_classes_agree_with_the_two_class_metrics():
    report = evaluate_classes(classes([1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0]))
    counts = mc.Counts(2, 1, 1, 3)
    assert report.per_class[1] == counts
    for name in ("mcc", "kappa", "balanced_accuracy", "accuracy"):
        assert report.metrics[name] == pytest.approx(counts.metric(name))


def test_a_true_class_with_no_probability_column():
    p = np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]])
    read = mc.ClassPredictions(("a", "b", "c"), np.arange(3), p.argmax(axis=1), probabilities=p)
    report = evaluate_classes(read)
    assert report.roc_auc.tolist() == [1, 1, 0.5]
    assert "class_without_probability" in codes(report)


def test_a_file_of_counts_equals_its_rows():
    y, predicted, times = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 2]), [40, 9, 30, 8, 20]
    counted = replace(classes(y, predicted, weights=times), about=About(count="n"))
    rows = classes(y.repeat(times), predicted.repeat(times))
    assert evaluate_classes(counted).summary() == evaluate_classes(rows).summary()


def test_intervals_cover_the_truth():
    rng = np.random.default_rng(0)
    shares = np.array([[45, 4, 1], [5, 22, 3], [2, 4, 14]])
    y, predicted = np.divmod(np.arange(9), 3)
    truth = evaluate_classes(classes(y, predicted, weights=shares.ravel())).metrics
    hits = []
    for _ in range(40):
        cells = rng.choice(9, 300, p=shares.ravel() / 100)
        intervals = evaluate_classes(classes(y[cells], predicted[cells])).intervals
        hits += [low <= truth[name] <= high for name, (low, high) in intervals.items()]
    assert {"accuracy", "macro_f1", "mcc", "kappa"} <= set(intervals)
    assert 0.88 < np.mean(hits) < 1


def test_control_characters_do_not_reach_a_terminal():
    names = ["\x1b[2Jred", "two\nlines", "\u202eback", "\x9b"]
    summary = evaluate_classes(classes(names, [names[0]] * 4)).summary()
    assert summary.replace("\n", "").isprintable()
    assert r"two\nlines" in summary


def test_one_class_against_the_rest():
    p = [[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.1, 0.5, 0.4], [0.1, 0.8, 0.1]]
    predictions = classes(list("abcb"), probabilities=p)
    rows = one_vs_rest(predictions, "b")
    assert rows.sweep.at(0.45) == mc.Counts(1, 1, 1, 1)
    assert (rows.about.positive, rows.about.negative) == ("b", "not b")
    read = mc.read(b'label,"p, a","p, b","p, c"\na,.7,.2,.1\nb,.3,.4,.3\nc,.1,.5,.4\n')
    assert one_vs_rest(read, "b").about.score == "p, b"
    with pytest.raises(mc.InputError, match='no class "z"'):
        one_vs_rest(predictions, "z")
    with pytest.raises(mc.InputError, match="only predicted labels"):
        one_vs_rest(classes([0, 1], [0, 1]), "0")


def test_ids_are_not_taken_for_classes():
    with pytest.raises(mc.InputError, match="not ids or scores"):
        evaluate_classes(classes(np.arange(6000), np.arange(6000)))
