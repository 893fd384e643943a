"""Data carry how they were read, whichever way they came in."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.engines import parquet


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    return pd.DataFrame(
        {
            "key": [f"k{i}" for i in range(200)],
            "label": y,
            "a": (y + rng.random(200) * 2) / 3,
            "b": (y + rng.random(200) * 3) / 4,
            "day": pd.date_range("2026-01-01", periods=200).astype(str),
        }
    )


def test_the_reading_repeats_itself(frame, tmp_path):
    paths = [str(tmp_path / name) for name in ("labels.xlsx", "scores.xlsx")]
    frame[["key", "label", "day"]].to_excel(paths[0], sheet_name="May", index=False)
    frame[["key", "a", "b"]].to_excel(paths[1], sheet_name="May", index=False)
    given = {"sheet": "May", "id": "key", "score": "a", "rivals": ("b",), "decimal": "."}
    given |= {"time": "day", "split_date": "2026-05-01"}
    decision = mc.choose(mc.read(paths, **given), mc.Goal(cost_fp=1, cost_fn=3))
    about = decision.about
    assert (about.reading, about.files) == (given, tuple(paths))
    again = mc.read(about.files, **about.reading)
    assert again.held_out.sum() == 80
    assert mc.choose(again, decision.goal).rule == decision.rule


@pytest.mark.parametrize("rows_in_memory", [10, 1000])
def test_a_dataset_keeps_its_reading(frame, tmp_path, monkeypatch, rows_in_memory):
    monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", rows_in_memory)
    frame.to_parquet(tmp_path / "part.parquet")
    about = mc.read(tmp_path, score="a").about
    assert (about.reading, about.files) == ({"score": "a"}, (str(tmp_path),))


def test_one_class_against_the_rest_keeps_the_reading(tmp_path):
    path = tmp_path / "pets.csv"
    rows = ["cat,.5,.3,.2,1", "dog,.4,.35,.25,2", "owl,.1,.2,.7,1", "dog,.2,.7,.1,3"]
    path.write_text("\n".join(["label,p_cat,p_dog,p_owl,w", *rows]))
    about = mc.one_vs_rest(mc.read(path, weight="w"), "dog").about
    assert (about.reading, about.files) == ({"weight": "w"}, (str(path),))


def test_arrays_name_their_columns(frame):
    rows = mc.from_arrays(frame.label, frame.a, rivals={"b": frame.b}, times=frame.day)
    assert (rows.about.reading, rows.about.files) == ({"rivals": ("b",), "time": "day"}, ())
