"""An export presents the decision that it is given, of whatever kind, and never chooses again."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports
from dashboard.analysis.analysis import Analysis
from dashboard.reports.command import command
from dashboard.state.workspace import Workspace
from tests.support import FRAUD, SAMPLES, Page, csv_rows, recount, sheet_rows, strict_json

PER_SEGMENT = ("--cost-fp", 1, "--cost-fn", 3, "--segment", "store", "--per-segment")
NAMES = {"tp": "caught", "fp": "false_alarms", "fn": "missed", "tn": "cleared"}


def stores(seed=0, shift=0.0):
    """Three stores whose scores are offset, and one that is too small for its own threshold."""
    rng = np.random.default_rng(seed)
    store = np.repeat([1, 2, 3, 4], [400, 400, 400, 12])
    y = rng.random(len(store)) < 0.3
    score = (rng.normal(size=len(y)) + 2 * y + store + shift).round(3)
    return pd.DataFrame({"label": y.astype(int), "score": score, "store": store})


@pytest.mark.parametrize(
    "goal",
    [
        {"cost_fp": 1, "cost_fn": 3},
        {"cost_fp": 2, "cost_fn": 5, "review_cost": 0.8},
        {"cost_fp": 1, "cost_fn": 3, "per_segment": True},
        {"require": ["recall>=0.8"], "guarantee": 0.9},
    ],
)
def test_a_checked_point_keeps_its_rule_in_every_export(cutline, goal):
    stores().to_csv("old.csv", index=False)
    stores(1, shift=0.7).to_csv("new.csv", index=False)
    old, new = (mc.read(name, score="score", segment="store") for name in ("old.csv", "new.csv"))
    reports.save(mc.choose(old, mc.Goal(**goal)), "point.json")
    point = mc.load_point("point.json")
    checked = mc.check_point(point, new)
    assert mc.choose(new, point.goal).rule != point.rule
    for kind in ("json", "csv", "html", "xlsx"):
        reports.save(checked, f"out.{kind}")
    assert mc.load_point("out.json").rule == point.rule
    chosen = [row for row in csv_rows(Path("out.csv").read_bytes()) if row["chosen"] == "true"]
    assert sum(int(row["caught"]) for row in chosen) == checked.counts.tp
    text = Page(Path("out.html").read_text()).text
    assert point.rule.describe() in text and "was not chosen again" in text
    assert "Cost" in reports.figures(checked) or "Mistakes" in reports.figures(checked)

    workspace = Workspace(next_point=point)
    workspace.open(["new.csv"])
    for _ in range(2):
        workspace.refresh()
        assert workspace.job.analysis.decision.rule == point.rule


@pytest.mark.parametrize("more", [(), ("--require", "recall>=0.9"), ("--volume", "900/day")])
def test_a_threshold_per_segment_gets_every_export(cutline, more):
    frame = stores()
    frame.to_csv("data.csv", index=False)
    outs = [f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")]
    said = cutline("choose", "data.csv", "--score=score", *PER_SEGMENT, *more, "--trust", *outs)
    point = strict_json(Path("out.json").read_text())
    planned = point.get("projected", point)
    assert point["new_data"]["apparent"]["cost"] == pytest.approx(planned["metrics"]["cost"])
    assert point["new_data"]["corrected"]["cost"] != planned["metrics"]["cost"]
    assert point["fallback_rows"] == 12

    rows = csv_rows(Path("out.csv").read_bytes())
    for row in rows:
        own = frame[frame.store == int(row["segment"].replace("(any other)", "4"))]
        expected = recount(own.label, own.score >= float(row["threshold"]))
        assert {cell: int(row[name]) for cell, name in NAMES.items()} == expected
    chosen = [row for row in rows if row["chosen"] == "true"]
    prefix = "projected_" * ("projected" in point)
    for cell, name in NAMES.items():
        assert sum(float(r[prefix + name]) for r in chosen) == pytest.approx(
            planned["counts"][cell]
        )
    assert all(row.get("allowed", "true") == "true" for row in chosen)
    marked = [row for row in sheet_rows("out.xlsx") if row["Note"] == "◀ chosen"]
    assert [(row["Segment"], row["Threshold"]) for row in marked] == [
        (row["segment"], float(row["threshold"])) for row in chosen
    ]
    assert said.stdout.splitlines()[0] in Page(Path("out.html").read_text()).text
    assert "store: 3" in cutline("table", "data.csv", "--score=score", *PER_SEGMENT, *more).stdout


def test_the_estimate_for_thresholds_per_segment_is_near_the_truth():
    def sample(rng, size):
        y, part = rng.random(size) < 0.3, rng.integers(0, 8, size)
        return mc.from_arrays(y, rng.normal(size=size) + 1.5 * y + part / 4, segments=part)

    goal, rng = mc.Goal(cost_fp=1, cost_fn=3, per_segment=True), np.random.default_rng(0)
    population, costs = sample(rng, 80_000), []
    for _ in range(40):
        decision = mc.choose(sample(rng, 800), goal)
        true = goal.outcome(decision.rule.totals(population)).planned.cost / 100
        costs.append([decision.cost, mc.expect(decision, resamples=6).corrected["cost"], true])
    apparent, corrected, true = np.mean(costs, axis=0)
    assert apparent < 0.88 * true
    assert corrected == pytest.approx(true, rel=0.05)


@pytest.mark.parametrize("spell", [float, "{:03}".format, "{} ".format])
def test_a_segment_written_another_way_keeps_its_threshold(cutline, spell):
    frame = stores()
    frame.to_csv("data.csv", index=False)
    frame.assign(store=frame.store.map(spell)).to_csv("new.csv", index=False)
    args = ("choose", "data.csv", "--score=score", *PER_SEGMENT, "--json", "--out=point.json")
    counts = strict_json(cutline(*args).stdout)["counts"]
    assert (
        "12 rows took the fallback"
        in cutline("apply", "point.json", "new.csv", "--out=o.csv").stderr
    )
    assert recount(frame.label, pd.read_csv("o.csv").flagged) == counts
    assert "12 rows took the fallback" in cutline("check", "point.json", "new.csv").stdout
    assert (
        strict_json(cutline("check", "point.json", "new.csv", "--json").stdout)["counts"] == counts
    )

    frame.assign(store="S" + frame.store.astype(str)).to_csv("new.csv", index=False)
    assert "share no segment" in cutline("check", "point.json", "new.csv", status=2).stderr
    assert "1,212 rows took" in cutline("check", "point.json", "new.csv", "--force").stdout


def test_the_command_repeats_a_decision_made_in_python(cutline):
    Path("fraud.csv").symlink_to(FRAUD)
    rows = mc.read(FRAUD, score="p_fraud", time="date", split_date="2026-05-01", segment="region")
    decision = mc.choose(rows, mc.Goal(cost_fp=1, cost_fn=10, per_segment=True))
    point = strict_json(cutline(*shlex.split(command(Analysis(decision)))[1:], "--json").stdout)
    assert point["counts"] == vars(decision.counts)
    assert point["holdout"]["counts"] == vars(decision.holdout.measured.counts)


def test_the_seed_reaches_the_intervals_of_several_classes(cutline):
    def interval(seed):
        found = cutline("evaluate", SAMPLES / "digits.csv", "--seed", seed, "--json")
        return strict_json(found.stdout)["intervals"]["macro_f1"]

    assert interval(1) == interval(1) != interval(2)
