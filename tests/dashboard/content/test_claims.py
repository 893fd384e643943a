"""What the sentences claim, against a recount of the rows."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support import Page, csv_rows, strict_json

OUTS = [f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")]


@pytest.fixture
def frame(cutline):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.2
    score = (1 / (1 + np.exp(2 - 2 * y - rng.normal(size=len(y))))).round(4)
    part = rng.choice(["validation", "test"], len(y), p=[0.7, 0.3])
    found = pd.DataFrame({"label": y * 1, "score": score, "today": (score > 0.6) * 1, "part": part})
    found.to_csv("data.csv", index=False)
    return found


def choose(cutline, *args, status=0):
    """What the terminal, the report and the workbook say."""
    said = cutline(
        "choose", "data.csv", "--label=label", "--score=score", *args, *OUTS, status=status
    )
    book = openpyxl.load_workbook("out.xlsx", data_only=True)
    cells = (
        str(cell) for sheet in book for row in sheet.values for cell in row if cell is not None
    )
    return said.stdout, Page(Path("out.html").read_text()).text, " ".join(cells)


def cost(rows, flagged, fp, fn, tn=0):
    y, flagged = rows.label == 1, np.broadcast_to(flagged, len(rows))
    return int(fp * (~y & flagged).sum() + fn * (y & ~flagged).sum() + tn * (~y & ~flagged).sum())


@pytest.mark.parametrize(
    ("fn", "more", "name", "flagged"),
    [
        (3, (), "flagging nothing", lambda rows: False),
        (30, (), "flagging everything", lambda rows: True),
        (30, ("--current=0.7",), "today's rule", lambda rows: rows.score >= 0.7),
        (30, ("--current=today", "--split=part"), "today's rule", lambda rows: rows.today == 1),
    ],
)
def test_every_saving_is_against_one_baseline(cutline, frame, fn, more, name, flagged):
    texts = choose(cutline, "--cost-fp=1", f"--cost-fn={fn}", "--trust", *more)
    point = strict_json(Path("out.json").read_text())
    held = frame.part == "test" if "--split=part" in more else np.ones(len(frame), bool)
    rows, threshold = frame[held], point["rule"]["threshold"]
    new, old = cost(rows, rows.score >= threshold, 1, fn), cost(rows, flagged(rows), 1, fn)
    for text in texts:
        assert f"Saves {old - new:,} against {name} (cost {new:,}, not {old:,})" in text
        assert set(re.findall(r"against (flagging \w+|today's rule)", text)) == {name}
    saved = point.get("holdout", point)
    assert saved["metrics"]["saving"] == cost(rows, False, 1, fn) - new
    assert saved["baseline"]["gain"] == old - new
    rows = frame[~held] if "--split=part" in more else frame
    for row in csv_rows(Path("out.csv").read_bytes()):
        gain = cost(rows, flagged(rows), 1, fn) - float(row["cost"])
        assert float(row.get("gain_over_baseline", row["saving"])) == gain


def test_a_negative_cost_is_told_as_a_profit(cutline, frame):
    texts = choose(cutline, "--cost-fp=0", "--cost-fn=500", "--cost-tn=-200", "--trust")
    point = strict_json(Path("out.json").read_text())
    profit = -cost(frame, frame.score >= point["rule"]["threshold"], 0, 500, -200)
    assert point["metrics"]["cost"] == -profit < 0
    for text in texts:
        assert f"(profit {profit:,}, not" in text
        assert not re.search(rf"(?i)costs? (of )?-\d|-{profit:,}", text)


def test_held_out_figures_say_that_they_are(cutline, frame):
    said, *_ = choose(
        cutline, "--require=recall>=0.8", "--guarantee=0.9", "--split=part", "--trust"
    )
    chose, held = (f"the {(frame.part == p).sum():,} " for p in ("validation", "test"))
    guarantee = said[said.index("\nGuarantee\n") :].split("\n\n")[0]
    assert f"{chose}rows used for choosing" in guarantee
    assert all(int(share) >= 80 for share in re.findall(r"(?m)^.*?  (\d\d)%", guarantee))
    assert f"On {held}held-out rows: ROC AUC" in said


@pytest.mark.parametrize("more", [(), ("--guarantee=0.9",)])
def test_a_threshold_set_by_hand_borrows_no_claim_from_the_recommendation(cutline, frame, more):
    for text in choose(
        cutline, "--require=recall>=0.8", "--threshold=0.7", "--trust", *more, status=1
    ):
        assert "breaks the requirement of" in text or "does not meet the requirement of" in text
        assert not re.search(r"(?i)meets the requirements on new|should hold|only just meets", text)


def test_a_holdout_with_no_positives_tests_nothing(cutline, frame):
    frame[(frame.part != "test") | (frame.label == 0)].to_csv("data.csv", index=False)
    for text in choose(cutline, "--maximize=f1", "--split=part", "--trust"):
        assert "cannot test the rule" in text and "fair guide" not in text
    args = ("choose", "data.csv", "--label=label", "--score=score", "--maximize=f1", "--split=part")
    assert "none of the held-out rows" in cutline(*args, "--prevalence=1%", status=2).stderr


def test_a_saving_that_chance_could_explain_is_doubted(cutline, frame):
    costs = ("--cost-fp=1", "--cost-fn=3", "--trust")
    assert "It may not pay" not in choose(cutline, *costs)[0]
    best = strict_json(Path("out.json").read_text())["rule"]["threshold"]
    said = choose(cutline, *costs, f"--current={best + 0.01}")[0]
    assert "It may not pay: these rows cannot tell that it does better than today's rule" in said


def test_a_guarantee_says_what_it_covers(cutline, frame):
    goal = ("--require=recall>=0.6", "--require=f1>=0.2", "--capacity=300/day", "--volume=1000/day")
    for text in choose(cutline, *goal, "--guarantee=0.95"):
        assert "at least 60% (share caught) and at most 300 alerts a day" in text
        assert "single days will exceed it" in text
        assert "Not guaranteed, only seen on these rows: f1 of at least 0.2" in text
        assert "is worth" not in text


def test_a_baseline_that_is_no_option_or_a_typo_is_named(cutline, frame):
    args = ("choose", "data.csv", "--label=label", "--score=score", "--cost-fp=1", "--cost-fn=9")
    said = cutline(*args, "--capacity=5%", "--current=0.2")
    assert "Today's rule breaks the requirement of" in said.stdout
    assert "far outside" not in said.stderr
    assert "Today's threshold, 50, is far outside" in cutline(*args, "--current=50").stderr


@pytest.mark.parametrize("more", [(), ("--guarantee=0.9",)])
def test_positives_with_no_score_are_not_vouched_for(cutline, frame, more):
    frame.assign(score=frame.score.mask((frame.label == 1) & (frame.score < 0.4))).to_csv(
        "data.csv"
    )
    texts = choose(cutline, "--require=recall>=0.8", "--trust", *more)
    caught = strict_json(Path("out.json").read_text())["counts"]["tp"] / frame.label.sum()
    for text in texts:
        assert f"With them, the share caught is about {caught:.0%}" in text
        assert "should hold" not in text and "new cases like these will give" not in text


def test_a_cost_typed_with_a_sign_is_shown_with_it_and_with_its_cents(cutline, frame):
    for text in choose(cutline, "--cost-fp=$8.90", "--cost-fn=40"):
        assert "a false alarm costs $8.90." in text and "Saves $" in text


def test_a_band_beyond_the_review_capacity_is_not_allowed_in_any_table(cutline, frame):
    costs = ("--cost-fp=4", "--cost-fn=9", "--review-cost=0.3", "--review-capacity=200")
    _, report, _ = choose(cutline, *costs)
    table = pd.read_csv("out.csv")
    reviews = [
        frame.score.between(row.review_threshold, row.threshold, "left").sum()
        for row in table.itertuples()
    ]
    assert table.allowed.tolist() == [n <= 200 for n in reviews]
    assert table.cost.min() < table.cost[table.allowed].min() == table.cost[table.chosen].item()
    assert "It requires at most 200 reviews." in report and "Faded rows break" in report


def test_figures_of_a_partly_labelled_file_say_so(cutline, frame):
    frame.assign(label=frame.label.astype("Int64").mask(frame.index >= 2000)).to_csv("data.csv")
    for text in choose(cutline, "--maximize=f1"):
        assert "among the labelled rows, catches" in text
        assert "the 2,000 labelled rows" in text and "all 2,000 rows" not in text


@pytest.mark.parametrize(("today", "has_swaps"), [("0.9", False), ("other>=0.5", True)])
def test_cases_that_move_one_way_are_told_once(cutline, frame, today, has_swaps):
    frame.assign(other=frame.score.to_numpy()[::-1]).to_csv("data.csv")
    said = choose(cutline, "--maximize=f1", f"--current={today}")[0]
    assert "Against today:" in said and ("Newly flagged" in said) == has_swaps


def test_a_negative_expected_gain_is_told_as_a_loss(cutline, frame):
    frame.assign(amount=10 + frame.index % 90).to_csv("data.csv")
    goal = ("--cost-fp=$8", "--cost-fn=amount", "--by-value", "--threshold=-1.1")
    for text in choose(cutline, *goal):
        assert "Flag unless flagging is expected to lose over $1.10" in text


@pytest.mark.parametrize(("known", "has_misses"), [((), False), (("--known-misses=50",), True)])
def test_an_alert_logs_table_has_no_column_of_unknowns(cutline, frame, known, has_misses):
    goal = ("--alert-log", "--cost-fp=1", "--cost-fn=9", *known)
    said = cutline("table", "data.csv", "--label=label", "--score=score", *goal).stdout
    assert "unknown" not in said.partition("─")[2] and ("Missed" in said) == has_misses
