"""Scores alone and later months, through the commands and the page's state."""

import re
from pathlib import Path

import pytest

from dashboard.state import points
from dashboard.state.workspace import Workspace
from tests.months import GOALS, month
from tests.support import COSTS, FRAUD, SAMPLES, csv_rows, sheet_rows, strict_json

FIRST, SLIPPED = month(1, 1500), month(3, 1500, drift=-1.5)
BY_CLASS = re.compile(r"caught|catches|missed|false alarm|unknown|undefined|\bnan\b", re.IGNORECASE)


@pytest.fixture
def run(cutline):
    FIRST.to_csv("first.csv", index=False)
    FIRST.drop(columns="label").to_csv("alone.csv", index=False)
    SLIPPED.drop(columns="label").to_csv("later.csv", index=False)
    return cutline


def test_scores_alone_give_a_point_and_nothing_by_class(run):
    goal = ("--capacity=200/day", "--volume=5000/day", "--time=date", "--segment=region")
    outputs = (f"--out=out.{suffix}" for suffix in ("json", "csv", "xlsx", "html"))
    said = run("choose", "alone.csv", *goal, *outputs, "--current=0.3").stdout
    point = strict_json(Path("out.json").read_text())
    assert (FIRST.score >= point["rule"]["threshold"]).sum() == point["metrics"]["flagged"] == 60
    assert {*point["counts"].values(), point["data"]["positives"]} == {None}
    assert "raises about 200 alerts a day" in said
    said = said.replace("how well the scores rank is unknown", "")
    sheets = [str(sheet_rows("out.xlsx", name)) for name in ("Summary", "Thresholds", "Periods")]
    for text in (said, run("table", "alone.csv").stdout, Path("out.csv").read_text(), *sheets):
        assert not BY_CLASS.findall(text)
    run("apply", "out.json", "alone.csv", "--out=flagged.csv")
    assert sum(row["flagged"] == "1" for row in csv_rows(Path("flagged.csv").read_bytes())) == 60
    median = strict_json(run("evaluate", "alone.csv", "--json").stdout)["quantiles"]["0.5"]
    assert median == pytest.approx(FIRST.score.median(), abs=0.001)
    assert "needs true labels" in run("choose", "alone.csv", *COSTS, status=2).stderr


@pytest.mark.parametrize(
    ("file", "more", "status", "unchecked"),
    [
        ("first.csv", (), 0, []),
        ("later.csv", (), 3, ["recall of at least 50%"]),
        ("later.csv", ("--require=flagged<=1",), 1, ["recall of at least 50%"]),
    ],
)
def test_the_exit_status(run, file, more, status, unchecked):
    run("choose", "first.csv", "--require=recall>=0.5", "--capacity=30%", "--out=point.json")
    found = strict_json(run("check", "point.json", file, "--json", *more, status=status).stdout)
    assert (found["passed"], found["unchecked"]) == (status == 0, unchecked)
    assert ("Every requirement holds" in found["verdict"]) == (status == 0)


def test_a_point_from_scores_alone_shows_its_catches_once_there_are_labels(run):
    said = run(
        "choose",
        "alone.csv",
        "--capacity=20%",
        "--time=date",
        "--split-date=2026-01-20",
        "--out=p.json",
    ).stdout
    assert "are positive" not in said
    assert re.search(
        r"Share caught +– +\d+%", run("check", "p.json", "first.csv", status=None).stdout
    )


def test_today_is_checked_as_its_number_with_no_labels(run):
    run("choose", "alone.csv", "--current=amount>=100", "--require=flagged<=today", "--out=p.json")
    limit = f"at most {(FIRST.amount >= 100).sum()} alerts"
    month(9, 1500, drift=1)[["score"]].to_csv("busy.csv", index=False)
    assert strict_json(run("check", "p.json", "busy.csv", "--json", status=1).stdout)["unmet"] == [
        limit
    ]


def test_the_sample_month_gives_a_verdict_periods_and_a_status_page(cutline):
    cutline("choose", FRAUD, "--score=p_fraud", "--cost-fp=10", "--cost-fn=150", "--out=point.json")
    given = ("point.json", SAMPLES / "fraud_later.csv", "--time=date", "--period=week")
    found = strict_json(cutline("check", *given, "--json", "--out=status.html").stdout)
    assert re.match(r"Since the rule was saved, the share caught \(recall\) fell", found["verdict"])
    last = found["periods"]["2026-07-27"]
    assert (last["metrics"]["recall"], last["few_labels"]) == (None, True)
    assert (
        sum(p["metrics"]["flagged"] for p in found["periods"].values())
        == found["metrics"]["flagged"]
    )
    for text in (Path("status.html").read_text(), cutline("check", *given).stdout):
        assert found["verdict"] in text
        assert (
            f"Cheapest now: Flag when p_fraud >= {found['best']['rule']['threshold']}"
            in text.replace("&gt;", ">")
        )
    assert "never written over" in cutline("check", *given, "--out=point.json", status=2).stderr


@pytest.mark.parametrize("kind", GOALS)
def test_the_page_checks_every_kind_of_rule_on_scores_alone(run, kind):
    options = [
        f"--{k.replace('_', '-')}{'' if v is True else f'={v}'}"
        for k, v in GOALS[kind].given.items()
    ]
    run("choose", "first.csv", *options, "--segment=region", "--time=date", "--out=point.json")
    printed = strict_json(run("check", "point.json", "later.csv", "--json").stdout)
    workspace = Workspace()
    workspace.load_point(Path("point.json").read_bytes())
    workspace.open([("later.csv", Path("later.csv").read_bytes())])
    workspace.refresh()
    now = points.check(workspace.job, workspace.point)
    assert not workspace.job.refused
    assert now.flag_rate == printed["changes"]["flag_rate"]["now"]
    assert now.about.time == "date"
