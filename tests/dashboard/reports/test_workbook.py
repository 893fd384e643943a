from pathlib import Path

import numpy as np
import openpyxl
import pytest

import metrics_core as mc
from dashboard import reports
from tests.support import recalculated, recount, sheet_rows


@pytest.mark.parametrize(
    ("rows", "goal", "edits"),
    [
        (2000, {"cost_tp": 1, "cost_tn": -0.5, "require": "recall>=0.5"}, ("cost_fn", "cost_fp")),
        (2000, {"cost_tn": -9, "current": 1.5}, ("cost_fn", "cost_fp")),
        (
            60_000,
            {"effectiveness": 0.6, "prevalence": 0.1, "volume": "900/day"},
            ("loss", "action_cost"),
        ),
    ],
)
def test_the_costs_are_live_in_libreoffice(tmp_path, rows, goal, edits):
    rng = np.random.default_rng(0)
    y = rng.random(rows) < 0.2
    sweep, path = mc.sweep(y, rng.normal(size=rows) + 2 * y), tmp_path / "book.xlsx"

    def decide(first, second):
        return mc.choose(sweep, mc.Goal(**goal, **dict(zip(edits, (first, second), strict=True))))

    def cost_at(decision, threshold):
        return decision.goal.outcome(sweep.cuts_at(threshold).totals).planned.cost

    # It stays the one that the sheet names, whatever costs are typed.
    baseline = goal.get("current") or min(np.inf, -np.inf, key=lambda t: cost_at(decide(20, 3), t))

    def check(path, decision):
        assert (
            openpyxl.load_workbook(path, data_only=True)["Thresholds"]["C3"].value
            == decision.threshold
        )
        listed = sheet_rows(path)
        saving = next(name for name in listed[0] if name and name.startswith(("Saving", "Extra p")))
        for row in listed:
            cost = cost_at(decision, row["Threshold"])
            assert row[saving] == pytest.approx(cost_at(decision, baseline) - cost, abs=1e-9)
            assert row.get("Cost", -row.get("Profit", -cost)) == pytest.approx(cost)
        (best,) = (row for row in listed if row["For your costs"] == "◀ best row")
        assert best[saving] == max(row[saving] for row in listed if row["Note"] != "not allowed")
        return best["Threshold"]

    reports.save(decide(20, 3), path)
    before = check(path, decide(20, 3))
    book = openpyxl.load_workbook(path)
    assert book["Thresholds"].freeze_panes == "B7"
    assert len(book["Charts"]._charts) == 2
    book["Thresholds"]["C1"], book["Thresholds"]["C2"] = 170, 2
    book.save(path)
    assert check(recalculated(path), decide(170, 2)) < before


def test_a_table_too_long_for_a_workbook_is_refused(cutline):
    rows = "".join(f"{i % 2},{i / 7}\n" for i in range(100_001))
    Path("data.csv").write_text(f"label,score\n{rows}")
    assert "at most" in cutline("table", "data.csv", "--every", "--out", "t.xlsx", status=2).stderr


def test_my_threshold_picks_a_row_and_drives_the_summary(tmp_path):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.2
    scores, path = (rng.normal(size=3000) + 2 * y).round(3), tmp_path / "book.xlsx"
    seen, held = mc.sweep(y[:2000], scores[:2000]), mc.sweep(y[2000:], scores[2000:])
    goal = mc.Goal(cost_fp=3, cost_fn=8, require=["recall>=0.6"], current=0.2, currency="$")
    reports.save(decision := mc.choose(seen, goal, holdout=held), path)
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book["Summary"][3][:2]] == ["My threshold", decision.threshold]
    mine = next(row["Threshold"] for row in sheet_rows(path) if 0.3 < row["Share caught"] < 0.5)
    book["Summary"]["B3"], book["Thresholds"]["C1"] = mine + 1e-4, 50
    book.save(path)

    again = openpyxl.load_workbook(path := recalculated(path), data_only=True)
    summary = list(again["Summary"].values)
    new, old = (recount(y[2000:], scores[2000:] >= t) for t in (mine, 0.2))
    cost, today = (3 * counts["fp"] + 50 * counts["fn"] for counts in (new, old))
    assert summary[1][0].startswith(f"Flag when score >= {mine:g}: catches {new['tp']} of")
    assert summary[1][0].endswith(
        f"Costs ${cost - today:,} more than today's rule (cost ${cost:,}, not ${today:,})."
    )
    assert all(word in summary[2][2] for word in ("nearest", "analyst chose", "breaks"))
    heads, row = (next(r for r in summary if r[0] == name) for name in ("Rule", "This choice"))
    row = dict(zip(heads, row, strict=True))
    assert (row["Caught"], row["Cost"], row["Saving"]) == (new["tp"], cost, today - cost)
    listed = sheet_rows(path)
    assert [row["Threshold"] for row in listed if row["Note"] == "◀ chosen"] == [mine]
    bars = [row[0] for row in list(again["Marks"].values)[6:]]
    assert bars == [int(row["Threshold"] == mine) for row in listed]
