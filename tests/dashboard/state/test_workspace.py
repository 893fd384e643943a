"""What each kind of change keeps, clears and says."""

import json
from pathlib import Path

import pandas as pd
import pytest

from dashboard.reports.exports import export
from dashboard.state import points, remembering
from dashboard.state.depending import DEPENDS_ON, Part
from dashboard.state.wording import for_page, html_for_page
from dashboard.state.workspace import Workspace
from metrics_core.options import FILE, FIT, OPTIONS
from tests.outcomes import outcomes, upload

READING = {"label": "outcome", "positive": "bad", "score": "score_a"}


def change(workspace, **values):
    (workspace.pending or workspace.job).change(values)
    workspace.refresh()
    return workspace.job


def test_every_dependency_is_a_setting():
    assert {name for on in DEPENDS_ON.values() for name in on} <= {
        *DEPENDS_ON,
        FILE,
        FIT,
        "Review band",
    }


def test_another_score_clears_what_was_set_for_the_old_one(workspace):
    change(workspace, **{"Today's rule": True}, current="0.5", positives_noun="defaults")
    before = workspace.job.work
    job = change(workspace, score="score_b")
    assert job.last.text == (
        'Changing “Score” cleared the threshold set by hand (0.4), the pin "Ops" and '
        "“Today's threshold or rule” (0.5)."
    )
    assert (job.analysis.status, job.form["positives_noun"]) == ("following", "defaults")
    change(workspace, threshold=0.7)
    for work in (before, job.work):
        job.undo()
        workspace.refresh()
        assert job.work is work


def test_the_class_to_catch_outlives_a_score_named_for_the_other():
    frame = outcomes().assign(outcome=lambda f: f.outcome.map({"bad": "cat", "good": "dog"}))
    frame = frame[["outcome"]].assign(p_cat=frame.score_a, p_dog=(1 - frame.score_a).round(3))
    workspace = Workspace()
    workspace.open([upload(frame, "pets.csv")], {"score": "p_cat"})
    workspace.refresh()
    auc = workspace.job.analysis.sweep.roc_auc
    job = change(workspace, score="p_dog")
    assert (job.source.data.about.positive, job.analysis.sweep.roc_auc) == ("cat", auc)


@pytest.mark.parametrize(
    "typo", [{"score": "region"}, {"cost_fn": "9.."}, {"max_fpr": 0.0}, {"accuracy": "most"}]
)
def test_a_refused_value_stays_in_its_control_and_changes_nothing(workspace, typo):
    results = workspace.job.results
    job = change(workspace, **typo)
    assert job.results is results and len(job.refused) == 1
    change(workspace, threshold=0.3)
    assert job.analysis.decision.threshold == 0.3
    assert typo.items() <= job.form.items()


def test_a_goal_is_applied_once_it_is_whole(workspace):
    job = change(workspace, **{"Alert capacity": True}, capacity="20 a day")
    assert job.problem(Part.GOAL) and not job.analysis.goal.requirements
    change(workspace, volume="1,000 a day")
    assert not job.refused and job.analysis.goal.requirements[0].limit == 20


def test_a_priced_band_follows_the_goal(workspace):
    change(workspace, threshold=None, **{"Review band": True})
    change(workspace, review_cost="0.3")
    decision = change(workspace, review_capacity="10").analysis.decision
    act, review = (cut.threshold for cut in decision.rule.cuts)
    assert decision.status == "following"
    assert outcomes().score_a.between(review, act, inclusive="left").sum() <= 10


def test_a_goal_carries_over_only_to_the_same_columns_and_says_so(workspace):
    workspace.open([upload(outcomes(1), "june.csv")])
    job = change(workspace, **READING)
    assert job.analysis.goal.given == {"cost_fp": 1, "cost_fn": 9}
    assert "the goal is kept. That cleared the threshold set by hand" in job.last.text

    workspace.open([("other.csv", b"label,score\n1,0.9\n0,0.2\n")])
    workspace.refresh()
    assert workspace.job.analysis.status == "no_goal"
    assert workspace.job.last.text.endswith('in place of "june.csv". That cleared the goal.')
    workspace.job.undo()
    workspace.refresh()
    assert workspace.job.source.data.about.file == "june.csv"


def test_labels_can_follow_the_scores():
    workspace, frame = Workspace(), outcomes()
    workspace.open([upload(frame[["id", "score_a"]], "scores.csv")])
    workspace.refresh()
    assert not change(workspace, capacity="10%", title="Mine").analysis.words.has_labels
    workspace.add([upload(frame[["id", "outcome"]], "labels.csv")])
    analysis = change(workspace, positive="bad").analysis
    assert (len(analysis.rows), analysis.words.has_labels) == (len(frame), True)
    assert (analysis.goal.capacity, analysis.settings.title) == ("10%", "Mine")


@pytest.mark.parametrize("require", ["recall>=0.5", "recall>=0.95", "flagged<=150"])
def test_a_point_opens_on_a_later_file_with_the_verdict_of_check(cutline, require):
    outcomes().to_csv("may.csv", index=False)
    outcomes(3, 900)[["outcome", "score_a"]].to_csv("june.csv", index=False)
    cutline(
        *("choose", "may.csv", "--label", "outcome", "--positive", "bad", "--score", "score_a"),
        *("--score", "score_b", "--split", "part", "--time", "date", "--period", "month"),
        *("--cost-fn", 9, "--cost-fp", 1, "--require", require, "--out", "point.json"),
    )
    workspace = Workspace()
    workspace.load_point(Path("point.json").read_bytes())
    workspace.open(["june.csv"])
    workspace.refresh()
    job, point = workspace.job, workspace.point
    now = points.check(job, point)
    said = cutline("check", "point.json", "june.csv", "--json", status=int(bool(now.unmet)))
    assert json.loads(said.stdout)["unmet"] == list(now.unmet)
    assert job.analysis.decision.rule == point.rule
    assert list(job.analysis.decision.unmet) == list(now.unmet)


def test_a_point_is_never_dropped_silently(workspace):
    workspace.load_point(export(workspace.job.analysis, ".json"))
    workspace.refresh()
    assert "the loaded operating point" in change(workspace, score="score_b").last.text
    assert workspace.point is None
    workspace.job.undo()
    workspace.refresh()
    assert workspace.point.rule == workspace.job.analysis.decision.rule


def test_a_pinned_band_is_saved_whole(workspace):
    job = change(workspace, pinned={"Both": (0.7, 0.3)})
    workspace.load_point(export(job.analysis, ".json"))
    workspace.refresh()
    rule = workspace.job.analysis.shortlist["Both"]
    assert (rule.threshold, rule.review_threshold) == (0.7, 0.3)


def test_each_workbook_keeps_its_own_sheet(tmp_path):
    frame, workspace = outcomes(), Workspace()
    for file, column in (("a.xlsx", "outcome"), ("b.xlsx", "score_a")):
        with pd.ExcelWriter(tmp_path / file) as book:
            frame[["id", column]].to_excel(book, sheet_name=f"All {file[0]}", index=False)
            frame[["id", column]][:99].to_excel(book, sheet_name="Few", index=False)
    workspace.open([str(tmp_path / "a.xlsx"), str(tmp_path / "b.xlsx")])
    assert len(change(workspace, sheet="All a/All b", positive="bad").analysis.rows) == 400
    assert len(change(workspace, sheet="Few/Few", positive="bad").analysis.rows) == 99


def test_a_tab_keeps_no_row_and_can_name_no_file(workspace):
    kept = json.loads(remembering.to_text(workspace.job))
    assert "L1" not in str(kept)
    kept[2]["holdout_files"] = ["may.csv"]
    assert "holdout_files" not in remembering.from_text(json.dumps(kept)).form


def test_messages_name_controls():
    for option in OPTIONS.values():
        if option.section is not None:
            assert "--" not in for_page(f"Give it (with {option.flag})."), option.flag
    html = "<p>&#34;a --score&#34;: use --score.</p><pre>cutline --score</pre><td> --score</td>"
    assert html_for_page(html) == html.replace("use --score", "use “Score”")


def test_a_capacity_alone_can_be_guaranteed(workspace):
    job = change(workspace, **{"Alert capacity": True}, capacity="20%", is_guaranteed=True)
    assert (job.refused, job.analysis.goal.confidence) == ({}, 0.95)


@pytest.mark.parametrize(
    ("failure", "score"), [(MemoryError, "score_a"), (KeyboardInterrupt, "score_b")]
)
def test_a_failed_change_is_dropped_and_an_interrupted_one_is_finished(workspace, failure, score):
    def progress(share):
        raise failure

    workspace.job.change({"score": "score_b"})
    with pytest.raises(failure):
        workspace.refresh(progress)
    assert workspace.job.analysis.decision.threshold == 0.4
    workspace.refresh()
    assert workspace.job.source.data.about.score == score


def test_going_back_from_a_wrong_file_brings_the_work_back(workspace):
    before = dict(workspace.job.work.form)
    wrong = outcomes(1)[["outcome", "score_b"]].set_axis(["label", "p"], axis=1)
    for frame in (wrong.assign(label=wrong.label == "bad"), outcomes()):
        workspace.open([upload(frame, "next.csv")])
        workspace.refresh()
    assert workspace.pending is None and "are back" in workspace.news
    assert before.items() <= workspace.job.work.form.items()


def test_a_point_is_never_put_on_a_score_that_nobody_named(workspace):
    workspace.load_point(export(workspace.job.analysis, ".json"))
    workspace.refresh()
    other = outcomes(1)[["outcome", "score_b"]].set_axis(["label", "p"], axis=1)
    workspace.open([upload(other.assign(label=other.label == "bad"), "other.csv")])
    workspace.refresh()
    assert workspace.pending.problem(Part.READING) is not None
    assert workspace.job.analysis.decision.about.score == "score_a"
    job = change(workspace, label="label", positive="True", score="p")
    assert job is not None and job.analysis.decision.threshold == 0.4
