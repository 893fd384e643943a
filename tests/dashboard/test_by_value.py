"""Ranking by value through the commands, the page's state and the documents."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from dashboard.content.value import value_blocks
from dashboard.state.goal_form import to_form
from dashboard.state.job import Job
from dashboard.state.workspace import Workspace
from tests.support import FRAUD, Page, strict_json

OPTIONS = {"score": "p_fraud", "action_cost": 10, "loss": "amount"}
ARGS = ("--score=p_fraud", "--action-cost=10", "--loss=amount")


def job_of(file=FRAUD, **given):
    job = Job.of([str(file)], to_form(OPTIONS | given))
    job.refresh()
    assert not job.refused
    return job


def changed(job, **values):
    job.change(values)
    job.refresh()
    return job


def test_the_offer_is_a_warning_that_follows_the_answer(cutline):
    result = cutline("choose", FRAUD, *ARGS, "--out=point.json")
    (offer,) = strict_json(Path("point.json").read_text())["warnings"]
    assert offer["code"] == "by_value" and "if production knows it" in offer["message"]
    assert result.output.rstrip().endswith(offer["message"])
    assert (
        strict_json(cutline("choose", FRAUD, *ARGS, "--by-value", "--json").stdout)["warnings"]
        == []
    )


def test_the_documents_state_the_rule_and_their_command_repeats_it(cutline):
    outs = [f"--out=out.{suffix}" for suffix in ("html", "xlsx")]
    said = cutline("choose", FRAUD, *ARGS, "--by-value", "--lower-is-positive", *outs).stdout
    sentence = re.search(r"A case's expected gain is .*", said)[0]
    report, book = Page(Path("out.html").read_text()), openpyxl.load_workbook("out.xlsx")
    assert sentence in report.text and sentence in [row[0] for row in book["Summary"].values]
    assert list(list(book["By amount"].values)[5]) in report.rows
    assert "--lower-is-positive" in report.text and "--by-value" in report.text


@pytest.mark.parametrize("form", [np.asarray, lambda p: 1 - p, lambda p: 9000 - np.log(p + 1e-5)])
def test_the_table_and_the_chart_show_what_the_rule_does(tmp_path, form):
    frame = pd.read_csv(FRAUD)
    frame.assign(p_fraud=form(frame.p_fraud)).to_csv(tmp_path / "rows.csv", index=False)
    analysis = job_of(tmp_path / "rows.csv", by_value=True).analysis
    (_, table, charts), rule = value_blocks(analysis), analysis.decision.rule
    assert charts.charts[0].counts.sum() == len(frame)
    scores, cuts = np.sort(form(frame.p_fraud)), 0
    for amount, said in ([cell.text for cell in row.cells] for row in table.rows):
        amounts = np.full(len(scores), float(amount.replace(",", "")))
        flagged = rule.apply(scores, amounts={"amount": amounts}) == 1
        told = np.full(len(scores), said == "always")
        if " or " in said:
            cuts, edge = cuts + 1, float(said.split()[0].replace(",", ""))
            told = scores >= edge if said.endswith("more") else scores <= edge
        assert np.mean(told != flagged) < 0.003, (amount, said)
    assert cuts >= 5


@pytest.mark.parametrize(
    ("start", "change"),
    [
        ({}, {"by_value": True}),
        ({"by_value": True}, {"by_value": False}),
        ({"by_value": True}, {"action_cost": "12"}),
    ],
)
def test_another_score_clears_thresholds_and_pins_and_says_so(start, change):
    job = job_of(**start, threshold=0.4, pinned={"Ops": 0.6}, current=0.5)
    before = job.work
    assert changed(job, currency="$").last is None
    assert changed(job, **change).last.text == (
        'Changing the goal cleared the threshold set by hand (0.4) and the pin "Ops".'
    )
    assert (job.analysis.status, job.analysis.goal.current_threshold) == ("following", 0.5)
    job.undo()
    job.refresh()
    assert job.work.form["pinned"] == before.form["pinned"]


@pytest.fixture
def later(cutline):
    """A rule saved on half of the sample, and the other half."""
    frame = pd.read_csv(FRAUD)
    frame[:5000].to_csv("may.csv", index=False)
    frame[5000:].to_csv("june.csv", index=False)
    cutline("choose", "may.csv", *ARGS, "--by-value", "--require=recall>=0.2", "--out=point.json")
    return frame[5000:].reset_index(drop=True)


def test_a_loaded_point_keeps_its_fit_on_later_data(cutline, later):
    point = mc.load_point("point.json")
    workspace = Workspace(next_point=point)
    workspace.open(["june.csv"])
    workspace.refresh()
    job, checked = workspace.job, cutline("check", "point.json", "june.csv", "--json")
    assert job.analysis.decision.rule == point.rule
    assert vars(job.analysis.decision.counts) == strict_json(checked.stdout)["counts"]
    assert changed(job, threshold=3.0).analysis.decision.rule == point.rule.moved_to(3.0)


def test_production_decides_nothing_without_an_amount(cutline, later):
    blank = later.index % 3 == 0
    later.assign(amount=later.amount.mask(blank)).to_csv("gaps.csv", index=False)
    told = cutline("apply", "point.json", "gaps.csv", "--out=out.csv").stderr
    assert np.array_equal(pd.read_csv("out.csv").flagged.isna(), blank)
    assert f"{blank.sum():,} with no score or no amount" in told
    # The positives among them cannot be caught, so a limit on misses is not met.
    assert "positives" in cutline("check", "point.json", "gaps.csv", status=1).stderr


@pytest.mark.parametrize("command", [("apply", "--out=out.csv"), ("check",)])
def test_a_missing_column_and_scores_on_another_scale_are_refused(cutline, later, command):
    wrong = {
        "amount": later.drop(columns="amount"),
        "far above": later.assign(p_fraud=later.p_fraud * 100 + 2),
    }
    for said, frame in wrong.items():
        frame.to_csv("wrong.csv", index=False)
        assert said in cutline(command[0], "point.json", "wrong.csv", *command[1:], status=2).stderr
