import io
import shlex
from pathlib import Path

import pandas as pd
import pytest

from dashboard.state.workspace import Workspace
from tests.retrained import retrained
from tests.support import sheet_rows, strict_json

ROWS = retrained().drop(columns="w")
TODAY = ROWS["old model"] >= 0.2


@pytest.fixture
def choose(cutline):
    ROWS.to_csv("rows.csv", index=False)
    cutline("choose", "rows.csv", "--score=old model", "--threshold=0.2", "--out=old.json")
    return lambda *args, **more: cutline("choose", "rows.csv", "--score=score", *args, **more)


@pytest.mark.parametrize("split", [(), ("--split=part",)])
def test_the_swaps_their_rows_and_their_sentence_agree(choose, split):
    given = ("--current=old.json", "--require=flagged<=today", "--cost-fp=1", "--cost-fn=9", *split)
    point = strict_json(choose(*given, "--json", "--out=book.xlsx", "--out=report.html").stdout)
    new, shown = ROWS.score >= point["rule"]["threshold"], point["holdout"] if split else point
    own, sizes = ROWS.part.isin(["test"] if split else ["test", "validation"]), []
    for side, rows in (("added", new & ~TODAY & own), ("dropped", TODAY & ~new & own)):
        printed = pd.read_csv(io.StringIO(choose(*given, f"--rows={side}").stdout))
        assert sorted(printed.id) == ROWS.id[rows].tolist()
        swap, real = shown["swaps"][side], ROWS.label[rows].sum()
        assert (swap["positives"], swap["negatives"]) == (real, rows.sum() - real)
        sizes.append(f"flagged: {rows.sum()}, {real} of them real")
    assert sum(swap["saving"] for swap in shown["swaps"].values()) == shown["baseline"]["gain"]
    book, report = str(sheet_rows("book.xlsx", "Summary")), Path("report.html").read_text()
    for text in (" ".join(choose(*given).stdout.split()), book, report):
        assert all(size in text for size in sizes)


def test_without_a_rule_in_use_nothing_changes_sides(choose):
    assert "swaps" not in strict_json(choose("--maximize=f1", "--json").stdout)
    assert "need today's rule" in choose("--maximize=f1", "--rows=added", status=2).stderr


def test_the_question_is_answered_with_current(choose):
    asked = choose("--current=approved", "--require=recall>=today", status=2).stderr
    answer = shlex.split(asked.split("Choose with --current: ")[1].split(",")[0])[0]
    point = strict_json(choose(f"--current={answer}", "--require=recall>=today", "--json").stdout)
    assert point["today"] == {"recall>=today": pytest.approx(TODAY[ROWS.label == 1].mean())}


def test_the_point_in_use_is_not_overwritten(choose):
    before = Path("old.json").read_bytes()
    choose("--current=old.json", "--maximize=f1", "--out=old.json", status=2)
    assert Path("old.json").read_bytes() == before


def test_the_new_point_reopens_without_the_old_one(choose):
    choose("--current=old.json", "--require=flagged<=today", "--out=new.json")
    Path("old.json").unlink()
    for rows, limit in ((ROWS, TODAY.sum()), (ROWS[:1500], TODAY.sum() / 2)):
        workspace = Workspace()
        workspace.load_point(Path("new.json").read_bytes())
        workspace.open([("rows.csv", rows.to_csv(index=False).encode())])
        workspace.refresh()
        job = workspace.job
        assert not job.refused and job.form.get("keep") == (
            "flagged<=today" if rows is ROWS else None
        )
        assert [r.limit for r in job.analysis.goal.requirements] == [limit]
        assert job.analysis.decision.current.measured.counts.flagged == TODAY[rows.index].sum()


def test_the_page_never_opens_a_path_that_is_typed(choose):
    workspace = Workspace()
    workspace.open([("rows.csv", ROWS[["label", "score"]].to_csv(index=False).encode())])
    workspace.refresh()
    workspace.job.change({"Today's rule": True, "current": "old.json"})
    workspace.refresh()
    (refused,) = workspace.job.refused.values()
    assert "Upload the operating point" in str(refused.error)


@pytest.mark.parametrize("current", ["approved==0", "band.json", "0.3"])
def test_the_workload_is_kept_with_no_labels(choose, cutline, current):
    band = ("--threshold=0.5", "--review-threshold=0.2", "--out=band.json")
    cutline("choose", "rows.csv", "--score=old model", *band)
    own = "approved" if "approved" in current else "old model"
    ROWS[["id", "score", own]].to_csv("rows.csv", index=False)
    given = (f"--current={current}", "--require=flagged<=today", "--volume=6000/day")
    point = strict_json(choose(*given, "--json").stdout)
    old = ROWS.score >= 0.3 if current == "0.3" else TODAY
    new, next_score = ROWS.score >= point["rule"]["threshold"], ROWS.score.nlargest(old.sum() + 1)
    assert new.sum() == (ROWS.score > next_score.min()).sum()
    for side, rows in (("added", new & ~old), ("dropped", old & ~new)):
        swap = point["swaps"][side]
        assert (swap["cases"], swap["positives"], swap["negatives"]) == (rows.sum(), None, None)
        assert swap["projected"]["cases"] == pytest.approx(2 * rows.sum())
    assert "needs true labels" in choose(given[0], "--require=recall>=today", status=2).stderr
    ROWS[["id", "score", "approved"]].to_csv("rows.csv", index=False)
    assert "approved==0" in choose("--current=approved", *given[1:], status=2).stderr
