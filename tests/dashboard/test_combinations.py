"""Features in random combination: the page, terminal, JSON, report and workbook agree with a
recount of the rows, or the combination is refused with its reason."""

import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dashboard.reports.exports import export
from dashboard.state.goal_form import to_form
from dashboard.state.job import Job
from dashboard.web.explorer import build_explorer, slider_threshold
from tests import brute
from tests.support import Page, csv_rows, expected_gains, flagged_by, strict_json

FEATURES = {
    "weights": {"weight": "w"},
    "lower": {"lower_is_positive": True},
    "prevalence": {"prevalence": 0.1},
    "volume": {"volume": "2000/week"},
    "per-row costs": {"cost_fn": "0.5*amount+2"},
    "requirement": {"require": ["recall>=0.7"]},
    "capacity": {"capacity": "45%"},
    "band": {"review_cost": 0.7},
    "holdout": {"split": "part"},
    "segments": {"segment": "region"},
    "today": {"current": 0.4},
    "guarantee": {"require": ["recall>=0.6"], "guarantee": 0.9},
    "by value": {"cost_fn": "0.5*amount+2", "by_value": True},
}


def write_data(rng, lower):
    y = rng.random(900) < 0.3
    score = (1 / (1 + np.exp(-(rng.normal(size=900) + 2 * y - 1)))).round(rng.choice([2, 6]))
    frame = pd.DataFrame(
        {
            "label": y.astype(int),
            "score": 1 - score if lower else score,
            "w": rng.integers(0, 6, 900) / 2,
            "amount": rng.integers(0, 40, 900),
            "region": rng.choice(["north", "south"], 900),
            "part": rng.choice(["validation", "test"], 900),
        }
    )
    frame.to_csv("data.csv", index=False)
    return frame


def expected_figures(frame, rule, options):
    """Measured cells, planned cells and planned cost, from the rows."""
    y = frame.label.to_numpy() == 1
    weights = frame.w.to_numpy() if "weight" in options else np.ones(len(y))
    rows = brute.Problem(y, frame.score.to_numpy(), weights, frame.amount.to_numpy(), False)
    mass = rows.masses(options.get("prevalence"), 2000 if "volume" in options else None)
    made = rule["conversion"]
    scores = expected_gains(made, frame.score, frame.amount) if made else frame.score
    acted = flagged_by(rule, scores)
    touched = flagged_by(rule | rule.get("review", {}), scores)
    settled = np.where(y, touched, acted)
    miss = 0.5 * rows.amount + 2 if options["cost_fn"] != 6 else 6
    cost = 2 * mass[~y & acted].sum() + (mass * miss)[y & ~touched].sum()
    cost += 0.7 * mass[touched & ~acted].sum()
    return brute.cells(y, settled, weights), brute.cells(y, settled, mass), cost


def numbers(sentence):
    found = re.search(
        r"catches (?:about )?(\S+) of .* raises (?:about )?(\S+) false.*\(cost (\S+),", sentence
    )
    return [float(text.replace(",", "")) for text in found.groups()]


@pytest.mark.parametrize("seed", range(40))
def test_everything_agrees(cutline, seed):
    rng = np.random.default_rng(seed)
    options = {"label": "label", "score": "score", "cost_fp": 2, "cost_fn": 6}
    chosen = [name for name in FEATURES if rng.random() < (0.15 if name == "guarantee" else 0.4)]
    for name in chosen:
        options |= FEATURES[name]
    frame = write_data(rng, "lower" in chosen)
    args = [
        f"--{name.replace('_', '-')}"
        + ("" if value is True else f"={value[0] if name == 'require' else value}")
        for name, value in options.items()
    ]
    outs = [f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")]
    result = cutline("choose", "data.csv", *args, *outs, "--trust", status=None)
    if result.exit_code:
        assert result.exit_code == (1 if "cannot be met" in result.stderr else 2), result.stderr
        clashes = ({"guarantee"}, {"requirement", "capacity"}, {"by value", "band"})
        assert any(clash <= set(chosen) for clash in clashes), result.stderr
        assert not Path("out.json").exists()
        return

    point = strict_json(Path("out.json").read_text())
    parts = (
        {"validation": point, "test": point["holdout"]} if "holdout" in chosen else {None: point}
    )
    for part, saved in parts.items():
        rows = frame if part is None else frame[frame.part == part]
        measured, planned, cost = expected_figures(rows, point["rule"], options)
        figures = saved.get("projected", saved)
        assert list(saved["counts"].values()) == pytest.approx(measured)
        assert list(figures["counts"].values()) == pytest.approx(planned)
        assert figures["metrics"]["cost"] == pytest.approx(cost)
    if "segments" in chosen:
        segments = [list(each["counts"].values()) for each in point["segments"].values()]
        assert np.sum(segments, axis=0) == pytest.approx(measured)

    sentence = result.stdout.splitlines()[0]
    assert numbers(sentence) == pytest.approx([planned[0], planned[1], cost], abs=0.5001)
    assert sentence in Page(Path("out.html").read_text()).text
    summary = list(openpyxl.load_workbook("out.xlsx", data_only=True)["Summary"].values)
    assert summary[1][0] == sentence
    heads, row = (
        next(row for row in summary if row[0] == name) for name in ("Rule", "This choice")
    )
    row = {
        head.removesuffix(" a week"): value for head, value in zip(heads, row, strict=True) if head
    }
    assert [row["Caught"], row["False alarms"], row["Cost"]] == pytest.approx(
        [planned[0], planned[1], cost]
    )

    (chosen_row,) = (r for r in csv_rows(Path("out.csv").read_bytes()) if r["chosen"] == "true")
    cells = [
        float(chosen_row[name]) for name in ("caught", "false_alarms", "missed", "cleared", "cost")
    ]
    assert cells == pytest.approx([*point["counts"].values(), point["metrics"]["cost"]])

    job = Job.of(["data.csv"], to_form(options))
    job.refresh()
    assert json.loads(export(job.analysis, ".json", trust=True)) == point
    stops = build_explorer(job.analysis)
    at = stops.index(slider_threshold(job.analysis))
    rule, effect, money = (stops.texts[slot][at] for slot in ("rule", "effect", "money"))
    assert numbers(f"{effect} {money}") == numbers(sentence)
    assert sentence.startswith(rule)
