import re
import shlex
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports
from tests.support import COSTS, FRAUD, HOSTILE, Page, csv_rows


def test_a_large_analysis_stays_small_and_holds_no_row():
    rng = np.random.default_rng(0)
    y = rng.random(400_000) < 0.3
    rows = mc.from_arrays(
        y,
        rng.normal(size=len(y)) + y,
        rivals={"other": rng.normal(size=len(y)) + y},
        segments=rng.integers(0, 1500, len(y)),
        times=np.datetime64("2026-01-01") + rng.integers(0, 700, len(y)),
    )
    html = reports.html(mc.choose(rows, mc.Goal(cost_fp=1, cost_fn=3)), period="day")
    assert len(html.encode()) < 6_000_000


def test_the_memo_and_the_table_need_no_script(cutline):
    wording = ("--title", "Q3 alerts", "--note", "For Thursday", "--positives-noun", "frauds")
    args = (
        FRAUD,
        "--score",
        "p_fraud",
        *COSTS,
        "--current",
        0.5,
        "--pin",
        "Finance=0.25",
        *wording,
    )
    sentence = cutline("choose", *args, "--out", "report.html").stdout.splitlines()[1]
    html = Path("report.html").read_text()
    text = Page(html).text
    parts = [
        "Q3 alerts",
        "For Thursday",
        "of frauds and saves",
        "Today",
        "Finance",
        "Threshold table",
        "Assumptions",
        "Caveats",
        "Appendix",
        sentence,
        "Glossary",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "frauds" in sentence
    assert "T00001" not in html
    assert str(FRAUD.parent) not in html


def test_names_and_notes_stay_text_everywhere(cutline):
    frame = pd.read_csv(FRAUD).head(3000)
    label, score, segment = (f"{HOSTILE} {n}" for n in "abc")
    data = pd.DataFrame(
        {
            label: frame.is_fraud.map({1: HOSTILE, 0: "好"}),
            score: frame.p_fraud,
            segment: HOSTILE + frame.region,
        }
    )
    data.to_csv("data.csv", index=False)
    args = ["choose", "data.csv", *COSTS, "--label", label, "--score", score, "--positive", HOSTILE]
    args += ["--segment", segment, "--title", HOSTILE, "--note", HOSTILE, "--currency", '=1"{x}']
    result = cutline(
        *args, f"--pin={HOSTILE}=0.3", *(f"--out=out.{kind}" for kind in ("csv", "xlsx", "html"))
    )
    assert "\x1b" not in result.output

    page = Page(Path("out.html").read_text())
    assert "img" not in page.tags
    assert HOSTILE in page.text
    line = next(part for part in page.parts if part.startswith("cutline choose"))
    assert f"--score={score}" in shlex.split(line)

    for sheet in openpyxl.load_workbook("out.xlsx"):
        formulas = [c.value for row in sheet.iter_rows() for c in row if c.data_type == "f"]
        assert not any("img" in formula for formula in formulas)
    for content in (Path("out.csv").read_bytes(), cutline(*args, "--rows", "fp").stdout_bytes):
        rows = csv_rows(content)
        assert not any(text.startswith("=") for row in rows for text in (*row, *row.values()))
    assert content.startswith(b"\xef\xbb\xbf")

    decision = mc.choose(
        mc.read(data, label=label, score=score, positive=HOSTILE), mc.Goal(threshold=0.3)
    )
    with duckdb.connect() as engine:
        engine.register("predictions", data)
        assert (
            sum(row[-1] for row in engine.sql(reports.sql(decision)).fetchall())
            == decision.counts.flagged
        )


def test_figures_for_a_notebook():
    decision = mc.choose(
        mc.sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]), mc.Goal(cost_fp=1, cost_fn=5)
    )
    curve, _, mark = reports.figures(decision)["ROC curve"].data
    assert set(zip(curve.x, curve.y, strict=True)) == {
        (0, 0),
        (0, 0.5),
        (0.5, 0.5),
        (0.5, 1),
        (1, 1),
    }
    assert (mark.x, mark.y) == ((0.5,), (1,))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("is_today_known", [False, True])
def test_the_table_drops_flagging_everything_once_today_is_known(lower, is_today_known):
    frame, sign = pd.read_csv(FRAUD), -1 if lower else 1
    rows = mc.from_arrays(frame.is_fraud, sign * frame.p_fraud, lower_is_positive=lower)
    goal = mc.Goal(cost_fp=10, cost_fn=150, current=sign * 0.5 if is_today_known else None)
    listed = re.findall(r'<tr[^>]* data-threshold="([^"$]+)"', reports.html(mc.choose(rows, goal)))
    loosest = min(sign * float(threshold) for threshold in listed)
    assert (frame.p_fraud >= loosest).all() != is_today_known
