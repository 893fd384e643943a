"""Every row is used, held out, or left out for a value that it needs."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.data import split_holdout
from metrics_core.engines import open_parquet, parquet, sweep_frame
from metrics_core.goals import needs_of
from metrics_core.reading import ReadOptions
from tests.support import recount, strict_json

GOAL = mc.Goal(cost_fn="amount", cost_fp=30, threshold=0.5)


def messy(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(60, 200))

    def holed(values):
        return pd.Series(values).mask(rng.random(size) < rng.choice([0, 0.1]))

    y = rng.choice([0, 1, 2], size, p=[0.55, 0.35, 0.1])
    return pd.DataFrame(
        {
            "case": [f"c{i}" for i in range(size)],
            "y": holed(y),
            "p": holed((rng.random(size) + 0.3 * (y == 1)) ** 3 / 2.2),
            "amount": holed(rng.integers(1, 90, size)),
            "w": holed(rng.integers(0, 9, size)),
            "part": holed(rng.choice(["train", "valid", "test"], size)),
            "rival": holed(rng.random(size)),
            "today": holed(rng.integers(0, 2, size)),
        }
    )


def fate(row, is_split):
    """What the manual says becomes of a row."""
    tests = {
        "neither_side": is_split and row.part not in ("valid", "test"),
        "other_label": row.y == 2,
        "no_label": pd.isna(row.y),
        "no_score": pd.isna(row.p),
        "no_value": pd.isna(row.w),
        "zero_weight": row.w == 0,
        "no_amount": row.y == 1 and pd.isna(row.amount),
        "held_out": is_split and row.part == "test",
        "used": True,
    }
    return next(name for name, is_so in tests.items() if is_so)


def fates(account):
    found = {"used": account.used, "held_out": account.held_out}
    for part in account.left_out:
        found["no_amount" if part.column == "amount" else part.reason.name.lower()] = part.rows
    return {name: rows for name, rows in found.items() if rows}


READING = {"label": "y", "score": "p", "positive": "1", "negative": "0", "weight": "w"}


@pytest.mark.parametrize("seed", range(25))
def test_each_line_of_a_file_is_in_the_account_under_its_reason(seed):
    frame, is_split = messy(seed), seed % 2
    lines = frame.to_csv(index=False).splitlines()
    expected = pd.Series([fate(row, is_split) for row in frame.itertuples()]).value_counts()
    expected = expected.to_dict()
    extras = {"blank": "," * 7, "repeated_header": lines[0], "totals": "Total,,999,,,,,"}
    for place, (name, line) in enumerate(extras.items()):
        if seed >> (place + 1) & 1:
            lines.insert(len(lines) if name == "totals" else 30, line)
            expected[name] = 1
    more = {"amounts": "amount", "rivals": "rival", "current": "today"}
    rows = mc.read("\n".join(lines).encode(), **READING, **more, split="part" if is_split else None)
    account = mc.choose(rows, GOAL).about.account
    assert account.in_file == len(lines) - 1
    assert fates(account) == expected


@pytest.mark.parametrize("seed", range(3))
def test_an_engine_keeps_the_same_account(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", 10)
    (frame := messy(seed)).to_parquet(path := tmp_path / "rows.parquet")
    options = ReadOptions(**READING, amounts=("amount",), needs=needs_of(GOAL))
    counted, rows = open_parquet(str(path), options), mc.read(frame, **READING, amounts="amount")
    assert isinstance(counted, mc.Sweep)
    found, expected = mc.choose(counted, GOAL), mc.choose(rows, GOAL)
    kinds = pd.Series([fate(row, False) for row in frame.itertuples()])
    assert fates(found.about.account) == kinds.value_counts().to_dict()
    assert (found.about.excluded, found.cost) == (expected.about.excluded, expected.cost)


@pytest.mark.parametrize(
    "load",
    [
        lambda f: mc.read(f, label="y", score="p", amounts="amount"),
        lambda f: mc.read(f, label="y", score="p", amounts="amount").sweep,
        lambda f: mc.from_arrays(f.y, f.p, amounts={"amount": f.amount}),
        lambda f: mc.sweep(f.y, f.p, amounts={"amount": f.amount}),
        lambda f: sweep_frame(duckdb.connect().from_df(f), "y", "p", amounts="amount"),
    ],
)
@pytest.mark.parametrize("cell", ["fn", "fp"])
def test_a_blank_cost_leaves_out_only_the_class_that_has_it(load, cell):
    rng = np.random.default_rng(0)
    y, p = rng.integers(0, 2, 90), rng.random(90)
    amount = np.where(rng.random(90) < 0.3, np.nan, 7.0)
    goal = mc.Goal(**{"cost_fn": 3, "cost_fp": 3, f"cost_{cell}": "amount"}, threshold=0.5)
    decision = mc.choose(load(pd.DataFrame({"y": y, "p": p, "amount": amount})), goal)
    kept = ~(np.isnan(amount) & (y == (cell == "fn")))
    cells = recount(y[kept], p[kept] >= 0.5)
    assert decision.counts == mc.Counts(**cells)
    assert decision.cost == 3 * (cells["fn"] + cells["fp"]) + 4 * cells[cell]
    assert (decision.about.account.used, decision.about.account.in_file) == (kept.sum(), 90)


def test_blanks_in_a_rival_or_in_todays_decisions_leave_no_row_out():
    text = b"y,p,q,today\n1,.9,,1\n0,.8,.5,\n1,.3,.6,\n0,.2,.1,0\n"
    rows = mc.read(text, label="y", score="p", rivals="q", current="today")
    assert rows.current.tolist() == [True, False, False, False]
    assert [warning.code for warning in rows.about.warnings] == ["blank_decisions"]
    assert rows.about.account.sentence() == ""
    assert rows.with_model("q").about.account.sentence() == (
        'Of 4 rows read, 3 were used. Left out: 1 row with no score in "q" (1 positive).'
    )


def test_each_side_of_a_split_keeps_the_whole_account():
    frame = messy(3).assign(rival=lambda f: f.rival.mask(f.index % 4 == 0))
    rows = mc.read(frame, **READING, rivals="rival", split="part")
    choosing, held = (side.scored_by_all() for side in split_holdout(rows, None))
    assert choosing.about.account.in_file == held.about.account.in_file == len(frame)
    assert (choosing.about.account.used, held.about.account.held_out) == (len(choosing), len(held))


def test_a_file_of_counts_is_accounted_for_in_lines_and_excluded_in_cases():
    about = mc.read(b"score,positives,negatives\n.9,5,0\n.5,0,0\n,2,3\n.1,1,9\n").about
    assert fates(about.account) == {"used": 2, "no_score": 1, "zero_weight": 1}
    assert (about.excluded.positive, about.excluded.negative) == (2, 3)


def test_several_classes_are_accounted_for(cutline):
    text = "label,predicted\na,a\nb,c\nc,c\n,a\nb,\nb,b\n"
    account = strict_json(cutline("evaluate", "-", "--json", stdin=text).stdout)["data"]["account"]
    assert (account["in_file"], account["used"]) == (6, 4)
    assert [part["reason"] for part in account["left_out"]] == ["no_label", "no_score"]
    assert "Of 6 rows read, 4 were used." in cutline("evaluate", "-", stdin=text).stdout


def test_a_join_accounts_for_the_rows_of_both_files():
    labels = b"id,label\n1,1\n2,0\n3,1\n3,1\n4,0\n5,1\nid,label\n6,0\n"
    scores = b"id,score\n1,.9\n2,.2\n3,.1\n4,\n6,.7\n7,.5\n8,.4\n"
    expected = {"used": 4, "no_score": 1, "unmatched": 3, "repeated_id": 1, "repeated_header": 1}
    assert fates(mc.read([labels, scores]).about.account) == expected
