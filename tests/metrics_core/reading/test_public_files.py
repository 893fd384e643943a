import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

from metrics_core.errors import NeedsChoice
from metrics_core.reading import read


def test_every_scored_export_gives_the_published_figures(public_data):
    entries = json.loads((public_data / "exports" / "manifest.json").read_text())["files"]
    for entry in (entry for entry in entries if entry["roc_auc"]):
        found = read(public_data / "exports" / entry["file"])
        about, pair = found.about, (found.is_positive, found.scores)
        assert (about.label, about.positive) == (entry["label_column"], entry["positive"])
        assert (about.file, about.sha256) == (entry["file"], entry["sha256"])
        assert (len(found), found.is_positive.sum()) == (entry["rows"], entry["positives"])
        assert roc_auc_score(*pair) == pytest.approx(entry["roc_auc"], abs=1e-12)
        assert average_precision_score(*pair) == pytest.approx(entry["average_precision"])


@pytest.mark.parametrize("name", ["knime_no_truth.csv", "h2o_rownames_no_truth.csv"])
def test_a_prediction_is_not_taken_for_the_truth(public_data, name):
    with pytest.raises(NeedsChoice, match="no true labels"):
        read(public_data / "exports" / name)


def test_hard_labels(public_data):
    found = read(public_data / "exports" / "spark_hard_labels.csv")
    assert found.probabilities is None
    assert (found.truth == found.classes.index(found.about.positive)).sum() == 568


def test_coded_classes_beside_named_columns(public_data):
    found = read(public_data / "exports" / "mljar_multiclass.csv")
    assert log_loss(found.truth, found.probabilities) == pytest.approx(0.12528996723082367)


def test_reference_files(public_data, reference):
    for entry in reference.values():
        path = public_data / "reference" / entry["file"]
        if entry["positive"] is None:
            found = read(path, weight="none")
            assert found.probabilities.shape == (entry["rows"], len(entry["score_columns"]))
            assert np.mean(found.truth == found.predicted) > 0.6
        else:
            given = {"score": entry["score_columns"][0], "label": entry["label_column"]}
            found = read(path, positive=entry["positive"], weight="none", **given)
            assert found.is_positive.sum() == entry["positives"]
            assert found.about.conversion is None
