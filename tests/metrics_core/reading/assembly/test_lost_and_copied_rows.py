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


def visits(seed, likeness, each=4):
    """`likeness` is the correlation between the scores of one patient."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(1600 // each), each)
    own, y = rng.normal(size=1600)[patient], patient % 3 == 0
    score = 3 * y + np.sqrt(likeness) * own + np.sqrt(1 - likeness) * rng.normal(size=1600)
    return mc.read(pd.DataFrame({"patient_id": patient, "label": y, "score": score}))


def test_a_patients_similar_visits_get_no_guarantee():
    with pytest.raises(mc.InputError, match='same id in "patient_id" have similar scores'):
        mc.choose(visits(0, 0.5), GUARANTEE)


@pytest.mark.parametrize(("likeness", "each"), [(0, 4), (0.5, 1), (0.1, 40)])
def test_unrelated_rows_and_those_of_a_few_shops_keep_it(likeness, each):
    for seed in range(10):
        assert mc.choose(visits(seed, likeness, each), GUARANTEE).counts.recall >= 0.8


@pytest.mark.parametrize("digits", [1, 3, 9])
def test_a_holdout_of_the_same_cases_is_refused_in_any_format(cutline, digits):
    rng = np.random.default_rng(0)
    frame = cases(3000).assign(score=lambda f: (f.label + rng.normal(size=3000)).round(digits))
    frame[:2000].to_csv("data.csv", index=False)
    frame[:2000][::-1].to_parquet("same.parquet")
    frame[1500:2000].to_csv("part.csv", index=False)
    frame[2000:].to_csv("new.csv", index=False)
    command = ("choose", "data.csv", "--maximize=f1", "--holdout")
    cutline(*command, "new.csv")
    for name in ["same.parquet", *["part.csv"] * (digits > 1)]:
        assert "seem to be the same cases" in cutline(*command, name, status=2).stderr
