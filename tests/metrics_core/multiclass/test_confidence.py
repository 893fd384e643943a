import numpy as np
import pytest

import metrics_core as mc
from metrics_core.multiclass import automation, classes


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    p = rng.dirichlet(np.full(4, 0.4), 500).round(2)
    y = (p + rng.normal(0, 0.3, p.shape)).argmax(axis=1)
    return automation(classes(y, probabilities=p)), p.max(axis=1), p.argmax(axis=1) == y


def test_each_row_of_the_table_counts_the_confident_cases(case):
    found, confidence, correct = case
    table = found.table()
    assert 15 <= len(table["threshold"]) <= 25
    assert table["share_automated"][[0, -1]].tolist() == [0, 1]
    for threshold, share, accuracy, _, _, to_person in list(zip(*table.values(), strict=True))[1:]:
        kept = confidence >= threshold
        assert (share, accuracy, to_person) == (kept.mean(), correct[kept].mean(), (~kept).sum())
    assert "share_automated" in repr(found)


@pytest.mark.parametrize("target", [0.3, 0.8, 0.9, 1])
def test_the_most_that_can_be_automated_at_an_accuracy(case, target):
    found, confidence, correct = case
    options = [confidence >= t for t in confidence]
    point = found.for_accuracy(target)
    assert point.automated == max(kept.sum() for kept in options if correct[kept].mean() >= target)
    assert point.accuracy_interval.low < point.accuracy


def test_an_accuracy_out_of_reach():
    found = automation(classes([1, 0], probabilities=[[0.9, 0.1], [0.6, 0.4]]))
    with pytest.raises(mc.GoalNotMet, match=r"best that can be had is 50\.0%"):
        found.for_accuracy("90%")
