import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

COSTS = ("--cost-fp", "1", "--cost-fn", "10")
MODELS = ("rows.csv", "--score", "model", "--score", "p_value", *COSTS)


@pytest.fixture
def frame(cutline):
    """`model` decays over half a year, and `p_value` is better when read downwards."""
    rng = np.random.default_rng(0)
    y, day = rng.random(4000) < 0.2, rng.integers(0, 181, 4000)
    frame = pd.DataFrame(
        {
            "label": y * 1,
            "model": rng.normal(size=4000) + y * (3 - day / 100),
            "p_value": rng.normal(size=4000) - 3.5 * y,
            "date": np.datetime64("2026-01-01") + day,
            "part": rng.choice(["validation", "test"], 4000),
        }
    )
    frame.to_csv("rows.csv", index=False)
    return frame


def test_compare_asks_for_a_direction_and_takes_the_answer(frame, cutline):
    assert '--lower-for "p_value"' in " ".join(cutline("compare", *MODELS).stdout.split())
    asked = json.loads(cutline("compare", *MODELS, "--json").stdout)
    assert (asked["unclear_direction"], asked["winners"], asked["pairs"]) == (["p_value"], [], [])
    answer = ("--lower-for", "P_Value", "--split", "part", "--json")
    found = json.loads(cutline("compare", *MODELS, *answer).stdout)
    assert '"p_value" does best' in found["verdict"]
    held, rival = frame[frame.part == "test"], found["models"]["p_value"]
    auc = roc_auc_score(held.label, -held.p_value)
    assert rival["holdout"]["metrics"]["roc_auc"] == pytest.approx(auc)
    difference = roc_auc_score(held.label, held.model) - auc
    assert found["pairs"][0]["auc_difference"] == pytest.approx(difference)


def test_a_decline_reaches_the_terminal_the_json_and_the_report(frame, cutline, tmp_path):
    given = ("choose", "rows.csv", "--score", "model", "--time", "date", *COSTS)
    point = json.loads(cutline(*given, "--json", "--out", "report.html").stdout)
    (message,) = [w["message"] for w in point["warnings"] if w["code"] == "getting_worse"]
    assert point["trends"]["recall"]["direction"] == "falling"
    assert message in (tmp_path / "report.html").read_text()
    assert message in " ".join(cutline(*given).output.split())
