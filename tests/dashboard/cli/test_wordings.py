import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support import strict_json


@pytest.fixture
def frame(cutline):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.2
    found = pd.DataFrame(
        {"label": y.astype(int), "score": (rng.normal(size=3000) + 2 * y).round(2)}
    )
    found.to_csv("data.csv", index=False)
    return found


def test_a_required_figure_is_always_shown(cutline, frame):
    out = ["--out=t.csv", "--out=t.xlsx", "--out=t.json"]
    said = cutline("choose", "data.csv", "--require=far<=1e-3", *out).stdout
    (row,) = pd.read_csv("t.csv").query("chosen").itertuples()
    rate = (frame.score[frame.label == 0] >= row.threshold).mean()
    assert 0 < rate <= 1e-3 and row.fpr == pytest.approx(rate)
    assert f"False positive rate: {rate * 100:.2g}%." in said.splitlines()[0]
    cells = [c for r in openpyxl.load_workbook("t.xlsx", data_only=True)["Summary"] for c in r]
    (cell, *_) = [c for c in cells if isinstance(c.value, float) and c.value == pytest.approx(rate)]
    assert "0.00#" in cell.number_format


def test_rounding_does_not_hide_a_broken_limit(cutline):
    pd.DataFrame({"label": [1] * 1000 + [0] * 50, "score": [9] * 899 + [1] * 151}).to_csv(
        "d.csv", index=False
    )
    said = cutline(
        "choose", "d.csv", "--score=score", "--threshold=5", "--require=recall>=0.9", status=1
    )
    assert "Share caught: 89.9%." in said.stdout


@pytest.mark.parametrize("sign", [1, -1])
def test_credit_figures_and_bands_match_the_rows(cutline, frame, sign):
    frame.assign(score=sign * frame.score).to_csv("data.csv", index=False)
    options = ["--wording=credit", f"--threshold={sign}", *["--lower-is-positive"] * (sign < 0)]
    said = cutline("choose", "data.csv", *options, "--out=t.xlsx", "--out=t.csv").stdout
    approved = frame[frame.score < 1]
    assert (
        f"approves {len(approved) / 3000:.0%} of applications, with a bad rate of "
        f"{approved.label.mean():.1%} among the approved"
    ) in said
    assert not re.search("(?i)alert|flag|caught", said)
    (row,) = pd.read_csv("t.csv").query("chosen").itertuples()
    assert row.false_omission_rate == pytest.approx(approved.label.mean())
    bands = list(openpyxl.load_workbook("t.xlsx")["By score band"].values)[5:]
    assert len(bands) == 10 and sum(band[1] for band in bands) == 3000
    for name, size, _, _, bads, *_ in bands:
        tests = name.replace("≥", ">=").replace("≤", "<=").replace("\xa0", "").split(", ")
        inside = frame.assign(score=sign * frame.score).query("&".join("score" + t for t in tests))
        assert (size, bads) == (len(inside), inside.label.sum())


@pytest.mark.parametrize(
    ("wording", "name"), [("credit", "good"), ("diagnosis", "healthy"), ("matching", "impostor")]
)
def test_a_wording_refuses_the_class_that_it_does_not_flag(cutline, frame, wording, name):
    frame.rename(columns={"label": f"is_{name}"}).to_csv("data.csv", index=False)
    options = [f"--label=is_{name}", "--maximize=f1", f"--wording={wording}"]
    assert "--positive" in cutline("choose", "data.csv", *options, status=2).stderr


def test_an_infinite_likelihood_ratio_can_be_the_best(cutline, frame):
    frame.assign(other=frame.score.round(), part=frame.index % 2).to_csv("data.csv", index=False)
    options = ["--score=score", "--score=other", "--segment=part", "--maximize=lr_positive"]
    said = cutline("choose", "data.csv", *options, "--wording=diagnosis", "--out=t.xlsx").stdout
    assert re.search(r"Positive likelihood ratio +∞ +[\d.]+ to ∞", said)


def test_evaluate_gives_ks_gini_and_eer(cutline, frame):
    found = strict_json(cutline("evaluate", "data.csv", "--json").stdout)["metrics"]
    assert found["gini"] == pytest.approx(2 * found["roc_auc"] - 1)
    assert (found["ks"], found["eer"]) == pytest.approx((0.683, 0.159), abs=0.03)
