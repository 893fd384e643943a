from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from tests.support import COSTS, FRAUD, ROOT, csv_rows, recount, strict_json

SCORED = (FRAUD, "--score", "p_fraud")


def test_apply_keeps_every_row_and_column_as_it_was(cutline):
    cutline("choose", *SCORED, "--threshold", 0.4, "--out", "point.json")
    Path("new.csv").write_text('account,note,p_fraud\n007,"a, b",0.40\n010,NA,\n000,,3.9e-1\n')
    cutline("apply", "point.json", "new.csv", "--out", "out.csv")
    assert Path("out.csv").read_text() == (
        'account,note,p_fraud,flagged\n007,"a, b",0.40,1\n010,NA,,\n000,,3.9e-1,0\n'
    )
    for out in ("new.csv", "point.json"):
        assert (
            "is an input"
            in cutline("apply", "point.json", "new.csv", "--out", out, status=2).stderr
        )


def test_apply_gives_the_bands_that_were_promised(cutline):
    args = ("--cost-fp", 30, "--cost-fn", 150, "--review-cost", 4, "--review-capacity", 500)
    point = strict_json(cutline("choose", *SCORED, *args, "--json", "--out=point.json").stdout)
    cutline("apply", "point.json", FRAUD, "--out", "out.parquet")
    sizes = pd.read_parquet("out.parquet").groupby(["decision", "is_fraud"]).size()
    assert 0 < sizes["review"].sum() <= 500
    for band, expected in point["bands"].items():
        assert {"positives": sizes[band, 1], "negatives": sizes[band, 0]} == expected


def test_a_threshold_per_segment_is_applied_and_checked(cutline):
    args = ("--segment", "region", "--per-segment", "--json", "--out=point.json")
    point = strict_json(cutline("choose", *SCORED, *COSTS, *args).stdout)
    cutline("apply", "point.json", FRAUD, "--out", "out.csv")
    out = pd.read_csv("out.csv")
    assert recount(out.is_fraud, out.flagged) == point["counts"]
    for name, rows in out.groupby("region"):
        assert recount(rows.is_fraud, rows.flagged) == point["segments"][name]["counts"]
    assert (
        strict_json(cutline("check", "point.json", FRAUD, "--json").stdout)["counts"]
        == point["counts"]
    )
    fallback = point["rule"]["threshold"]
    Path("new.csv").write_text(f"region,p_fraud\nMoon,{fallback}\nMoon,{fallback * 0.999}\n")
    apply = ("apply", "point.json", "new.csv", "--out", "new-out.csv")
    assert "share no segment" in cutline(*apply, status=2).stderr
    assert not Path("new-out.csv").exists()
    assert "2 rows took the fallback" in cutline(*apply[:-1], "out.csv", "--force").stderr
    assert [row["flagged"] for row in csv_rows(Path("out.csv").read_bytes())] == ["1", "0"]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda frame: frame, 0),
        (lambda frame: pd.concat([frame] * 3).drop(columns="transaction_id"), 0),
        (lambda frame: frame.assign(p_fraud=frame.p_fraud / 4), 1),
        (lambda frame: frame.iloc[:2000].assign(p_fraud=frame.p_fraud**0.7), 1),
    ],
)
def test_check_is_a_gate_whose_cap_scales_with_the_rows(cutline, change, status):
    goal = ("--maximize", "recall", "--require", "recall>=0.5", "--capacity", 700)
    cutline("choose", *SCORED, *goal, "--out", "point.json")
    change(pd.read_csv(FRAUD)).to_csv("next.csv", index=False)
    assert ("FAILS" in cutline("check", "point.json", "next.csv", status=status).stdout) == bool(
        status
    )
    found = strict_json(cutline("check", "point.json", "next.csv", "--json", status=status).stdout)
    assert found["passed"] == (not status)


def test_the_stored_example_still_runs(cutline):
    example = ROOT / "tests" / "metrics_core" / "saved" / "format-1.json"
    Path("new.csv").write_text("is_fraud,p_fraud,amount\n1,0.9,10\n0,0.0001,20\n1,0.8,5\n0,0,1\n")
    found = strict_json(cutline("check", example, "new.csv", "--json").stdout)
    assert found["counts"] == {"tp": 2, "fp": 0, "fn": 0, "tn": 2}


def test_a_stray_label_never_passes_as_a_negative(cutline):
    Path("old.csv").write_text("label,score\n1,.9\n0,.8\n1,.7\n0,.1\n")
    Path("new.csv").write_text("label,score\n1,.9\n0,.1\n1,.8\nyes,.2\npending,.3\n")
    cutline("choose", "old.csv", "--threshold=0.5", "--require=recall>=0.9", "--out=point.json")
    assert "pending" in cutline("check", "point.json", "new.csv", status=2).stderr
    assert "pending" in cutline("choose", "old.csv", *COSTS, "--holdout=new.csv", status=2).stderr
    Path("new.csv").write_text("label,score\nyes,.9\nno,.1\n")
    cutline("check", "point.json", "new.csv")


def test_an_alert_log_is_checked_only_with_its_own_misses(cutline):
    Path("log.csv").write_text("label,score\n1,.9\n0,.8\n1,.7\n")
    args = ("--alert-log", "--known-misses=1", "--require=recall>=0.5")
    cutline("choose", "log.csv", *args, "--out=point.json")
    assert "--known-misses" in cutline("check", "point.json", "log.csv", status=2).stderr
    cutline("check", "point.json", "log.csv", "--known-misses=2")
    cutline("check", "point.json", "log.csv", "--known-misses=3", status=1)
    assert (
        "catches 1 positives" in cutline("choose", "log.csv", "--alert-log", "--capacity=2").stdout
    )


def test_a_parquet_folder_is_read_and_applied_and_never_written_over(cutline):
    frame = pd.read_csv(FRAUD)
    Path("parts").mkdir()
    for number, part in enumerate((frame[:4000], frame[4000:])):
        part.to_parquet(f"parts/{number}.parquet", index=False)
    cutline("choose", "parts", "--score=p_fraud", "--threshold=0.2", "--out=point.json")
    for source in ("parts", "parts/*.parquet"):
        cutline("apply", "point.json", source, "--out=out.csv")
        assert pd.read_csv("out.csv").flagged.tolist() == (frame.p_fraud >= 0.2).tolist()
        cutline("apply", "point.json", source, "--out=parts/0.parquet", status=2)
        assert len(mc.read(source, score="p_fraud")) == len(frame)


def test_thresholds_per_segment_that_slip_on_other_rows_are_warned_of(cutline):
    rng = np.random.default_rng(0)
    y, region = rng.random(3000) < 0.25, rng.integers(0, 20, 3000)
    score = (rng.normal(size=3000) + 1.5 * y).round(1)
    pd.DataFrame({"label": y.astype(int), "score": score, "region": region}).to_csv(
        "alike.csv", index=False
    )
    args = ("--require", "recall>=0.8", "--segment", "region", "--per-segment", "--json")
    result = cutline("choose", "alike.csv", *args)
    codes = [warning["code"] for warning in strict_json(result.stdout)["warnings"]]
    assert "per_segment_requirement_slips" in codes
    assert "these thresholds fall short of recall" in result.stderr


def test_the_point_settles_the_decimal_mark(cutline):
    Path("points.csv").write_text("y;score\n1;1.234\n0;980\n1;700\n0;2.500\n")
    cutline("choose", "points.csv", "--threshold=990", "--decimal=,", "--out=point.json")
    cutline("apply", "point.json", "points.csv", "--out=out.csv")
    assert pd.read_csv("out.csv", sep=";").flagged.tolist() == [1, 0, 0, 1]
    checked = strict_json(cutline("check", "point.json", "points.csv", "--json").stdout)
    assert checked["counts"] == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}
