import numpy as np
import pandas as pd
import polars as pl
import pytest

import metrics_core as mc
from metrics_core.multiclass import classes, evaluate_classes

P = [[0.8, 0.2], [0.3, 0.7]]


@pytest.mark.parametrize(
    ("truth", "predicted", "names"),
    [
        ([10, 2], [10.0, 2.0], ("2", "10")),
        ([True, False], [1, 0], ("False", "True")),
        (["1", "2"], [1, 2], ("1", "2")),
        (pd.Series(["b", "a"], dtype="category"), pl.Series(["b", "a"]), ("a", "b")),
    ],
)
def test_one_class_may_be_written_in_two_ways(truth, predicted, names):
    found = classes(truth, predicted)
    assert found.classes == names
    assert found.truth.tolist() == found.predicted.tolist()


def test_columns_are_matched_by_labels_then_headings_then_order():
    assert classes(["b", "a"], probabilities=P, labels=["b", "a"]).truth.tolist() == [0, 1]
    assert classes(["b", "a"], probabilities=pd.DataFrame(P, columns=["b", "a"])).classes[0] == "b"
    assert classes(["b", "a"], probabilities=P).classes == ("a", "b")
    assert classes([2, 0], probabilities=np.eye(3)[:2]).classes == ("0", "1", "2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give the predicted classes"),
        ({"y_pred": ["a"]}, "2 labels but 1"),
        ({"y_pred": ["a", None]}, "missing"),
        ({"probabilities": [0.2, 0.8]}, "a column for each class"),
        ({"probabilities": [[0.2, 0.8], [1]]}, "Every row"),
        ({"probabilities": [[2, -1], [0, 1]]}, "softmax"),
        ({"probabilities": [[np.nan, 1], [0, 1]]}, "finite"),
        ({"probabilities": np.eye(3)[:2]}, "labels="),
        ({"probabilities": P, "labels": ["a", "a"]}, "twice"),
        ({"probabilities": P, "labels": ["x", "y"]}, "None of labels="),
        ({"probabilities": P, "labels": ["a", "b", "c"]}, "names 3 classes"),
        ({"y_pred": ["a", "b"], "weights": [0, 0]}, "no rows"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(mc.InputError, match=message):
        evaluate_classes(classes(["a", "b"], **arguments))
