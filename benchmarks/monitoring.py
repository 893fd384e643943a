"""Scores alone and `check`: their time, and how often a steady month is called changed."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy.special import expit

import metrics_core as mc
from benchmarks.command import COSTS, CUTLINE, run
from benchmarks.measuring import duration, row, table, write_export
from benchmarks.today import cpu_seconds
from metrics_core.saved import operating_point, to_json


def timings(sizes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = write_export(folder / "whole.csv", sizes[-1])
        rows, alone, part = csv.read_csv(whole), folder / "alone.csv", folder / "part.csv"
        late = rows["date"].to_numpy() >= np.datetime64("2026-11-01")
        settings = csv.WriteOptions(quoting_header="none", quoting_style="none")
        csv.write_csv(rows.drop_columns("label"), alone, settings)
        csv.write_csv(
            rows.set_column(1, "label", pa.array(rows["label"].to_numpy(), mask=late)),
            part,
            settings,
        )
        point, choose = folder / "point.json", ("choose", "--score=score")
        run(CUTLINE, *choose, whole, *COSTS, "--out", point)
        cases = {
            "`choose`, no labels": (*choose, alone, "--capacity=5%"),
            "`check`, labelled": ("check", point, whole),
            "`check`, no labels": ("check", point, alone),
            "`check`, partly labelled": ("check", point, part),
            "The same by month, with the status page": (
                "check",
                point,
                part,
                "--time=date",
                "--period=month",
                "--out",
                folder / "status.html",
            ),
        }
        plain = cpu_seconds(CUTLINE, *choose, whole, *COSTS)
        table(f"After launch, on {sizes[-1]:,} x 7", "Command", "CPU time", "Of a plain `choose`")
        row("`choose`", duration(plain), "1.0x")
        for label, command in cases.items():
            own = cpu_seconds(CUTLINE, *command)
            row(label, duration(own), f"{own / plain:.1f}x" + " **(miss)**" * (own > 2 * plain))


def false_calls(_, files=500):
    """Each file gets a point of its own, so the optimism of the saved figures counts too."""
    rng = np.random.default_rng(0)
    goals = {
        "Costs": mc.Goal(cost_fp=1, cost_fn=10),
        "Recall of 90%": mc.Goal(require=["recall>=0.9"]),
        "Precision of 60%": mc.Goal(require=["precision>=0.6"]),
        "A band": mc.Goal(cost_fp=4, cost_fn=10, review_cost=0.5),
    }

    def draw(rows):
        scores = expit(rng.normal(-3, 1.8, rows))
        return mc.sweep(rng.random(rows) < scores, scores)

    def called(goal, rows):
        calls = []
        while len(calls) < files:
            try:
                point = to_json(operating_point(mc.choose(draw(rows), goal))).encode()
            except mc.GoalNotMet:
                continue
            calls.append(mc.check_point(mc.load_point(point), draw(rows)).has_changed)
        return f"{np.mean(calls):.1%}"

    sizes = (300, 3000, 20_000)
    table(f"Steady months called changed, of {files}", "Goal", *(f"{n:,} rows" for n in sizes))
    for name, goal in goals.items():
        row(name, *(called(goal, rows) for rows in sizes))
