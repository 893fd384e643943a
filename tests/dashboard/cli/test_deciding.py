import errno
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support import COSTS, FRAUD, SAMPLES, Page, csv_rows, flagged_by, recount, strict_json

APPLES = (SAMPLES / "apples.csv", "--positive", "apple")


@pytest.mark.parametrize(
    ("threshold", "cells"), [(0.5, (25, 79)), (0.8, (17, 16)), (0.95, (15, 1))]
)
def test_apples_among_bananas(cutline, threshold, cells):
    point = strict_json(cutline("choose", *APPLES, "--threshold", threshold, "--json").stdout)
    assert (point["counts"]["tp"], point["counts"]["fp"]) == cells
    assert point["rule"]["threshold"] == threshold


def test_flagging_nothing_is_97_percent_accurate_and_finds_none(cutline):
    line = next(x for x in cutline("evaluate", *APPLES).stdout.splitlines() if "Flag nothing" in x)
    assert line.split()[2:] == ["0", "0", "30", "0", "97%"]


def test_the_answer_is_a_sentence(cutline):
    result = cutline("choose", *APPLES, "--threshold", 0.5, "--cost-fp", 1, "--cost-fn", 100)
    assert result.stdout.startswith(
        "Flag when p_apple >= 0.5: catches 25 of 30 apple cases and raises 79 false alarms. About "
        "1 alert in 4 is real. Saves 391 against flagging everything (cost 579, not 970)."
    )
    assert "only 30 positive cases" in result.stderr


def test_json_is_what_is_saved_and_standard_input_is_the_same_file(cutline):
    printed = cutline("choose", *APPLES, *COSTS, "--json", "--out", "point.json").stdout
    assert printed == Path("point.json").read_text()
    piped = cutline("choose", "-", *APPLES[1:], *COSTS, "--json", stdin=APPLES[0].read_bytes())
    assert strict_json(piped.stdout)["counts"] == strict_json(printed)["counts"]


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (("choose", *APPLES), 2, "--maximize f1"),
        (("choose", "absent.csv", *COSTS), 2, "absent.csv"),
        (("choose", *APPLES, *COSTS, "--out", "point.txt"), 2, ".json, .csv, .xlsx, .html"),
        (("choose", *APPLES, *COSTS, "--out", "no/folder.json"), 2, "Cannot write"),
        (("choose", *APPLES, "--cost-fn", "price", "--cost-fp", 1), 2, "price"),
        (("choose", *APPLES, "--threshold", "inf"), 2, "finite"),
        (("choose", *APPLES, "--require", "recall>=1", "--capacity", 40), 1, "Within 40 alerts"),
        (("choose", *APPLES, "--require", "recall>=0.9", "--threshold", 0.9), 1, "does not meet"),
        (("choose", SAMPLES / "digits.csv", *COSTS), 2, "--positive"),
        (("table", *APPLES, "--step", 0), 2, "above 0"),
        (("compare", *APPLES), 2, "--score A --score B"),
        (("--host", "0.0.0.0"), 2, "--allow-host"),
    ],
)
def test_a_refusal_is_one_message(cutline, args, status, message):
    result = cutline(*args, status=status)
    assert message in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        ("label,score\n1,0.9\n0,0.1\n", 0, "catches 1 of 1"),
        ("label,score\n1,0.5\n0,0.5\n1,0.5\n", 0, "Flag everything"),
        ("label,score\n0,0.9\n0,0.1\n", 2, "other class"),
        ("label,score\n1,0.9\n0,0.1\n1,\n,0.3\n", 0, 'Left out 1 row with no label in "label"'),
        ("label,score\n1,5e-324\n0,0\n1,1e-320\n0,1e-322\n", 0, "catches 2 of 2"),
        ("label,score\n1,1e308\n0,-1e308\n0,5e-324\n", 0, "catches 1 of 1"),
    ],
)
def test_the_smallest_files_reach_every_export(cutline, content, status, message):
    Path("tiny.csv").write_text(content)
    outs = [f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")]
    assert message in cutline("choose", "tiny.csv", *COSTS, "--trust", *outs, status=status).output


def test_an_input_is_never_written_over(cutline):
    Path("data.csv").write_bytes(APPLES[0].read_bytes())
    Path("link.csv").symlink_to("data.csv")
    for out in ("./data.csv", "link.csv"):
        assert "is an input" in cutline("table", "data.csv", "--out", out, status=2).stderr
    assert Path("data.csv").read_bytes() == APPLES[0].read_bytes()


def test_a_full_disk_leaves_the_old_file_whole(cutline, monkeypatch):
    Path("table.csv").write_text("last month")
    real_open = Path.open

    class Full:
        def __init__(self, file):
            self.file = file

        def __enter__(self):
            return self

        def __exit__(self, *error):
            self.file.close()

        def write(self, content):
            self.file.write(content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")

    def opened(path, mode="r", *args, **options):
        file = real_open(path, mode, *args, **options)
        return Full(file) if mode == "xb" else file

    monkeypatch.setattr(Path, "open", opened)
    assert "No space left" in cutline("table", *APPLES, "--out", "table.csv", status=2).stderr
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("table.csv", "last month")]


def test_an_alert_log_knows_only_what_it_holds(cutline):
    rows = [f"{int(i % 7 == 0)},{0.99 - i / 100:.2f}" for i in range(40)]
    Path("log.csv").write_text("\n".join(["label,score", *rows]))
    args = ("choose", "log.csv", "--alert-log", "--threshold", 0.6, "--json")
    metrics = strict_json(cutline(*args).stdout)["metrics"]
    assert (metrics["precision"], metrics["recall"], metrics["roc_auc"]) == (0.15, None, None)
    metrics = strict_json(cutline(*args, "--known-misses", 2).stdout)["metrics"]
    assert (metrics["precision"], metrics["recall"], metrics["fpr"]) == (0.15, 0.75, None)
    outs = [f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")]
    cutline("choose", "log.csv", "--alert-log", *COSTS, "--trust", *outs)
    rule = strict_json(Path("out.json").read_text())["rule"]
    assert (rule["flags"], rule["threshold"]) == ("some", 0.635)


def test_a_holdout_is_scored_at_the_threshold_that_the_other_rows_chose(cutline):
    frame = pd.read_csv(FRAUD)
    late = frame.date >= "2026-05-01"
    frame[~late].to_csv("early.csv", index=False)
    frame[late].to_csv("late.csv", index=False)
    frame.assign(part=late.map({True: "test", False: "validation"})).to_csv("all.csv", index=False)
    goal = ("--score", "p_fraud", *COSTS, "--json")
    alone = strict_json(cutline("choose", "early.csv", *goal).stdout)
    expected = recount(frame.is_fraud[late], flagged_by(alone["rule"], frame.p_fraud[late]))
    for args in (
        ("early.csv", "--holdout", "late.csv"),
        ("all.csv", "--split", "part"),
        (FRAUD, "--time", "date", "--split-date", "2026-05-01"),
    ):
        point = strict_json(cutline("choose", *args, *goal).stdout)
        assert (point["rule"], point["counts"]) == (alone["rule"], alone["counts"])
        assert point["holdout"]["counts"] == expected
        assert f"catches {expected['tp']} of" in cutline("choose", *args, *goal[:-1]).stdout


def test_todays_rule_as_a_threshold_or_as_a_column(cutline):
    frame = pd.read_csv(FRAUD)
    frame.assign(blocked=frame.p_fraud >= 0.5).to_csv("data.csv", index=False)
    for current in (0.5, "blocked"):
        args = (
            "data.csv",
            "--score",
            "p_fraud",
            *COSTS,
            "--label=is_fraud",
            "--current",
            current,
            "--json",
        )
        point = strict_json(cutline("choose", *args).stdout)
        assert point["current"]["counts"] == recount(frame.is_fraud, frame.p_fraud >= 0.5)


def test_the_rows_behind_a_cell_start_with_the_most_confident_mistake(cutline):
    frame = pd.read_csv(FRAUD)
    args = ("choose", FRAUD, "--score", "p_fraud", "--threshold", 0.3, "--rows")
    missed = frame[(frame.is_fraud == 1) & (frame.p_fraud < 0.3)].sort_values(
        "p_fraud", kind="stable"
    )
    found = csv_rows(cutline(*args, "fn").stdout_bytes)
    assert [row["transaction_id"] for row in found] == missed.transaction_id.tolist()
    first = csv_rows(cutline(*args, "fp").stdout_bytes)[0]
    assert float(first["p_fraud"]) == frame.p_fraud[frame.is_fraud == 0].max()


def test_no_claim_about_new_data_is_made_for_training_rows(cutline):
    args = ("choose", *APPLES, *COSTS, "--trust")
    assert "if these rows did not train the model" in cutline(*args).stdout
    assert "did not train" not in cutline(*args, "--trained-on", "no").stdout
    trained = cutline(*args, "--trained-on", "yes").stdout
    assert "expect about" not in trained
    assert "Expected" not in trained
    assert "new_data" not in cutline(*args, "--trained-on", "yes", "--json").stdout


def test_the_reported_command_repeats_the_analysis(cutline):
    Path("my data.csv").write_bytes(FRAUD.read_bytes())
    goal = (
        "--cost-fn",
        "0.8*amount+15",
        "--cost-fp",
        4,
        "--capacity",
        "200/day",
        "--volume=5000/day",
    )
    cutline("choose", "my data.csv", "--score", "p_fraud", *goal, "--out=a.html", "--out=a.json")

    line = next(p for p in Page(Path("a.html").read_text()).parts if p.startswith("cutline choose"))
    again = strict_json(cutline(*shlex.split(line)[1:], "--json").stdout)
    assert again == strict_json(Path("a.json").read_text())


def test_a_small_file_loads_no_heavy_library():
    code = (
        "import sys; from dashboard.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print({'pandas', 'scipy', 'plotly', 'streamlit', 'pydantic'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "choose", *APPLES, *COSTS]
    assert subprocess.run(command, capture_output=True, text=True).stdout.endswith("set()\n")
