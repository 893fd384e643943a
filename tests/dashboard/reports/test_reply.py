"""A reply, from the report to the operating point: in Python, the terminal and the page's state."""

from pathlib import Path

import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports
from dashboard.reports.point import point_text
from dashboard.state.workspace import Workspace
from tests.outcomes import outcomes, upload
from tests.replies import reply_to
from tests.support import HOSTILE, Page, recount, strict_json

READING = {"label": "outcome", "positive": "bad", "score": "score_a"}
DANA = {"name": "Dana", "reason": "Too few staff", "threshold": 0.61, "costs": {"cost_fn": 4}}
FILE = upload(outcomes(), "may.csv")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (found := tmp_path_factory.mktemp("reply") / "may.csv").write_bytes(FILE[1])
    return found


@pytest.fixture(scope="module")
def report(path):
    decision = mc.choose(mc.read(path, **READING), mc.Goal(cost_fp=1, cost_fn=9))
    return reports.html(decision, title="May", pinned={"Ops": 0.6})


def test_the_command_records_who_chose_what_and_why(cutline, path, report):
    Path("reply.json").write_bytes(reply_to(report, **DANA))
    assert Path("reply.json").stat().st_size < 5000
    said = cutline("reply", "reply.json", path, "--out=point.json").stdout
    assert "Dana chose 0.61 on 2026-06-01" in said and "Too few staff" in said
    point, frame = strict_json(Path("point.json").read_text()), pd.read_csv(path)
    counts = recount(frame.outcome == "bad", frame.score_a >= 0.61)
    assert point["counts"] == counts
    assert point["metrics"]["cost"] == counts["fp"] + 4 * counts["fn"]
    assert (point["choice"]["name"], point["settings"]["title"]) == ("Dana", "May")
    later = mc.check_point(mc.load_point("point.json"), mc.read(path, **READING))
    assert later.choice.reason == "Too few staff"
    assert later.at(later.rule.moved_to(0.5), "by_hand").choice is None
    assert "cutline reply" in cutline("check", "reply.json", path, status=2).stderr

    point["rule"]["threshold"] = 0.2
    assert mc.load_point(point).choice is None


def test_other_data_are_refused_with_or_without_a_hash(path, report):
    frame = pd.read_csv(path)
    frame.loc[frame.score_a.idxmax(), "score_a"] = frame.score_a.min()
    frame.to_csv(other := path.with_name("june.csv"), index=False)
    reply = mc.load_reply(reply_to(report))
    for data in (other, frame):
        with pytest.raises(mc.InputError, match="these data differ"):
            reply.decide(mc.read(data, **reply.reading))
    agreed = reply.decide(mc.read(pd.read_csv(path), **reply.reading))
    assert (agreed.status, agreed.choice.rule) == ("following", agreed.recommended)


def test_an_edit_is_refused_and_another_encoding_is_not(report):
    saved = reply_to(report, **DANA)
    for edited in (saved.replace(b"0.61", b"0.16"), saved.replace(b"Dana", b"Lee"), saved[:-40]):
        with pytest.raises(mc.InputError, match="changed or cut short"):
            mc.load_reply(edited)
    mailed = saved.decode().replace(',"name"', ',\r\n "name"').encode("utf-16")
    assert mc.load_reply(mailed).choice.name == "Dana"


@pytest.mark.parametrize(
    "answer",
    [
        {"name": "x" * 101},
        {"threshold": "0.5"},
        {"threshold": float("nan")},
        {"threshold": 0.2, "review": 0.9},
        {"costs": {"current": 1}},
        {"costs": {"loss": 1}},
        {"date": "<b>"},
        {"reply": 2},
    ],
)
def test_a_wrong_value_is_refused_even_with_its_checksum(report, answer):
    with pytest.raises(mc.InputError):
        mc.load_reply(reply_to(report, **answer))


def test_a_name_and_a_reason_stay_text(cutline, path, report):
    reason = f"{HOSTILE} {{name}}\u202e\n\x1b[2J"
    Path("reply.json").write_bytes(reply_to(report, name="=1+<img src=x>", reason=reason))
    said = cutline("reply", "reply.json", path, "--out=out.html").output
    page = Page(Path("out.html").read_text())
    assert "img" not in page.tags and "{name}" in page.text
    assert not {"\x1b", "\u202e"} & {*said, *page.text}


def choice_in(workspace):
    workspace.refresh()
    return strict_json(point_text(workspace.job.analysis)).get("choice")


def test_the_page_keeps_the_record_until_the_rule_changes(report):
    workspace = Workspace()
    workspace.load_reply(reply_to(report, **DANA))
    workspace.open([upload(outcomes().head(200), "other.csv")], READING)
    assert choice_in(workspace) is None and workspace.reply is not None
    workspace.open([FILE])
    assert choice_in(workspace)["rule"]["threshold"] == 0.61 and workspace.reply is None
    assert workspace.job.analysis.goal.cost_fn == 4

    reopened = Workspace()
    reopened.load_point(point_text(workspace.job.analysis).encode())
    reopened.open([FILE])
    assert choice_in(reopened) == choice_in(workspace)

    workspace.job.change({"title": "Signed"})
    assert choice_in(workspace)["name"] == "Dana"
    workspace.job.change({"threshold": 0.5})
    assert choice_in(workspace) is None
    workspace.job.undo()
    assert choice_in(workspace)["name"] == "Dana"
    for threshold in (0.5, 0.61):
        workspace.job.change({"threshold": threshold})
    assert choice_in(workspace) is None


def test_opening_a_reply_over_other_work_can_be_undone(report):
    workspace = Workspace()
    workspace.open([FILE], READING | {"maximize": "f1", "threshold": 0.3})
    workspace.refresh()
    workspace.load_reply(reply_to(report, **DANA))
    assert choice_in(workspace)["name"] == "Dana"
    assert workspace.job.analysis.goal.maximize is None
    workspace.job.undo()
    assert choice_in(workspace) is None
    assert workspace.job.analysis.decision.threshold == 0.3


def test_the_command_prints_the_rule_that_was_agreed_as_code(cutline, path):
    decision = mc.choose(mc.read(path, **READING), mc.Goal(cost_fp=1, cost_fn="£9"))
    Path("reply.json").write_bytes(reply_to(reports.html(decision), **DANA))
    query = cutline("reply", "reply.json", path, "--show=sql", "--dialect=mysql").stdout
    assert "`score_a`" in query and ">= 0.61e0" in query
    assert "A miss costs £4" in cutline("reply", "reply.json", path).stdout
