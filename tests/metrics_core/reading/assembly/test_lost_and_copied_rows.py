"""Rows that a join loses, and rows that are there twice, must not make a rule look safe."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports

GUARANTEE = mc.Goal(require=["recall>=0.8"], guarantee=0.95)


def cases(size):
    rng = np.random.default_rng(0)
    y = rng.random(size) < 0.4
    return pd.DataFrame({"label": y * 1, "score": (rng.normal(size=size) + 3 * y).round(4)})


def test_positives_that_the_file_of_scores_lacks_fail_a_recall_gate(tmp_path):
    frame = cases(400).assign(id=np.arange(400))
    goal = mc.Goal(require=["recall>=0.9"])
    reports.save(mc.choose(mc.read(frame), goal), tmp_path / "point.json")
    is_lost = (frame.label == 1) & (frame.score < 3)
    joined = mc.read([frame[["id", "label"]], frame.loc[~is_lost, ["id", "score"]]], label="label")
    assert joined.about.account.unscored_positives == is_lost.sum()
    assert mc.check_point(mc.load_point(tmp_path / "point.json"), joined).unmet


@pytest.mark.parametrize("name", ["filename", "Kundennr"])
def test_copies_are_found_whatever_the_id_is_called(name):
    frame = cases(60).assign(**{name: [f"x{i}" for i in range(60)]})
    with pytest.raises(mc.InputError, match=name):
        mc.choose(mc.read(pd.concat([frame] * 10)), GUARANTEE)


def test_cases_that_share_a_product_and_its_score_are_no_copies():
    rng = np.random.default_rng(0)
    product = rng.integers(0, 50, 3000)
    y = rng.random(3000) < product / 60
    frame = pd.DataFrame({"product": [f"p{i}" for i in product], "label": y, "score": product / 60})
    assert mc.choose(mc.read(frame), GUARANTEE).counts.recall >= 0.8
