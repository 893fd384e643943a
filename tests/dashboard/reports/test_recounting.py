"""Read each export and snippet back, apply it to the original scores, and get the same counts."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score

from tests.support import COSTS, Page, csv_rows, flagged_by, recount, sheet_rows, strict_json

RNG = np.random.default_rng(0)
Y = RNG.random(300) < 0.3
Z = RNG.normal(size=300) + 1.5 * Y
P = 1 / (1 + np.exp(-Z))
CASES = {
    "plain": (P, COSTS),
    "float32": (P.astype(np.float32), COSTS),
    "neighbouring float32": (np.float32(0.7) + np.float32(6e-8) * (Z > 0.6), (*COSTS[:3], "2")),
    "neighbouring float64": (0.3 + 6e-17 * (Z > 0.6), (*COSTS[:3], "2")),
    "lower is positive": (-40 * Z, (*COSTS, "--lower-is-positive")),
    "flag nothing": (-Z, ("--cost-fp", "1000", "--cost-fn", "1")),
    "flag nothing, lower": (Z, ("--cost-fp", "1000", "--cost-fn", "1", "--lower-is-positive")),
    "flag everything": (-Z, ("--cost-fp", "1", "--cost-fn", "1000")),
}
NAMES = {"tp": "caught", "fp": "false_alarms", "fn": "missed", "tn": "cleared"}


def as_stored(table):
    """SQLite keeps lists and objects as JSON."""
    return pd.DataFrame(
        {
            name: [json.dumps(v) if isinstance(v, list | dict) else v for v in cells]
            for name, cells in table.to_pydict().items()
        }
    )


def run_everywhere(cutline, args, table):
    """The last column from DuckDB, SQLite, the Python snippet and `cutline apply`."""
    pq.write_table(table, "new.parquet")
    query = cutline(*args, "--show", "sql", "--out", "point.json").stdout
    with duckdb.connect() as engine, closing(sqlite3.connect(":memory:")) as lite:
        engine.sql("CREATE VIEW predictions AS FROM 'new.parquet'")
        as_stored(table).to_sql("predictions", lite, index=False)
        results = [[row[-1] for row in db.execute(query).fetchall()] for db in (engine, lite)]
    scope = {}
    exec(cutline(*args, "--show", "python").stdout, scope)
    decide = scope.get("flagged") or scope["decision"]
    cutline("apply", "point.json", "new.parquet", "--out", "out.parquet")
    applied = pq.read_table("out.parquet").columns[-1].to_pylist()
    return [*results, [decide(row) for row in table.to_pylist()], applied]


@pytest.mark.parametrize("case", CASES)
def test_every_format_and_snippet(cutline, case):
    scores, goal = CASES[case]
    table = pa.table({"label": Y.astype(int), "score": scores})
    pq.write_table(table, "data.parquet")
    args = ("choose", "data.parquet", "--label", "label", *goal)
    cutline(*args, *(f"--out=out.{kind}" for kind in ("json", "csv", "xlsx", "html")))
    point = strict_json(Path("out.json").read_text())
    assert recount(Y, flagged_by(point["rule"], scores)) == point["counts"]
    assert (point["rule"]["flags"] == "none") == case.startswith("flag nothing")

    def at(threshold):
        rule = point["rule"] | {"flags": "some", "threshold": float(threshold)}
        return recount(Y, flagged_by(rule, scores))

    rows = csv_rows(Path("out.csv").read_bytes())
    for row in rows:
        assert {cell: int(row[name]) for cell, name in NAMES.items()} == at(row["threshold"])
    assert [at(row["threshold"]) for row in rows if row["chosen"] == "true"] == [point["counts"]]

    sheet = sheet_rows("out.xlsx")
    for row in sheet:
        found = {cell: row[name.replace("_", " ").capitalize()] for cell, name in NAMES.items()}
        assert found == at(row["Threshold"])
    assert [at(r["Threshold"]) for r in sheet if r["For your costs"] == "◀ best row"] == [
        point["counts"]
    ]

    listed = [
        row
        for row in Page(Path("out.html").read_text()).rows
        if row[:1] and row[0] in {r["threshold"] for r in rows}
    ]
    assert len(listed) >= min(len(rows), 15) - 1
    for threshold, _, tp, fn, fp, *_ in listed:
        assert [int(tp), int(fn), int(fp)] == [at(threshold)[cell] for cell in ("tp", "fn", "fp")]

    unscored = pa.table({"label": [0, 0], "score": pa.array([None, np.nan], table["score"].type)})
    for flags in run_everywhere(cutline, args, pa.concat_tables([table, unscored])):
        assert flags[-2:] == [None, None]
        assert recount(Y, flags[:-2]) == point["counts"]


PAIRS = list(zip((1 - P).tolist(), P.tolist(), strict=True))
RANKED = [sorted([(q, "0"), (p, "1")], reverse=True) for q, p in PAIRS]
SURE = np.maximum(P, 1 - P)
CONVERTED = {
    "confidence": {"prediction_label": (P > 0.5) * 1, "prediction_score": SURE},
    "confidence to 100": {"predicted": (P > 0.5) * 1, "confidence": 100 * SURE},
    "confidence in percent": {"pred": P > 0.5, "confidence": [f"{c:.2%}" for c in SURE]},
    "vector": {"probability": [f"[{q!r},{p!r}]" for q, p in PAIRS]},
    "vector of NumPy": {"proba": [str(np.array(pair).round(2)) for pair in PAIRS]},
    "vector of Spark": {"probability": [{"type": 1, "size": None, "values": v} for v in PAIRS]},
    "vector printed": {"probability": [f"DenseVector({list(pair)})" for pair in PAIRS]},
    "vector of float32": {"probability": pa.array(PAIRS, pa.list_(pa.float32()))},
    "difference": {"logits": [[z - 3 * p, 2 * z - 3 * p] for z, p in zip(Z, P, strict=True)]},
    "by_class in a list": {"out": [[{"label": c, "score": p} for p, c in r] for r in RANKED]},
    "by_class in an object": {
        "out": [json.dumps({"class": "1", "probability": {"0": q, "1": p}}) for q, p in PAIRS]
    },
    "by_class beside": {
        "scores": [[p for p, _ in row] for row in RANKED],
        "classes": [str([c for _, c in row]) for row in RANKED],
    },
    "complement": {"p0": 1 - P},
    "complement of float32": {"p0": (1 - P).astype(np.float32)},
    "complement to 100": {"p0": [f"{100 * q:.2f}".replace(".", ",") for q, _ in PAIRS]},
    "percent": {"score": [f"{100 * p:.1f}%" for p in P]},
    "percent in French": {"score": [f"{100 * p:.1f}\xa0%".replace(".", ",") for p in P]},
}


@pytest.mark.parametrize("form", CONVERTED)
def test_scores_that_had_to_be_converted(cutline, form):
    table = pa.table({"label": Y.astype(int), **CONVERTED[form]})
    pq.write_table(table, "data.parquet")
    args = ("choose", "data.parquet", *COSTS)
    point = strict_json(cutline(*args, "--json").stdout)
    assert point["rule"]["conversion"]["kind"] == form.split()[0]
    assert point["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(Y, P), abs=2e-3)
    new = table.drop_columns("label").take([*range(len(Y)), None])
    for flags in run_everywhere(cutline, args, new):
        assert flags[-1] is None
        assert recount(Y, flags[:-1]) == point["counts"]
    cutline("check", "point.json", "data.parquet")


def test_bands_and_segments_run_the_same_everywhere(cutline):
    segment = RNG.choice(["a'b", "", "7"], len(Y))
    table = pa.table({"label": Y.astype(int), "score": P - 0.2 * (segment == "7"), "part": segment})
    pq.write_table(table, "data.parquet")
    args = ("choose", "data.parquet", "--cost-fp", 4, "--cost-fn", 9)
    point = strict_json(cutline(*args, "--review-cost", 1, "--json").stdout)
    for verdicts in run_everywhere(cutline, (*args, "--review-cost", 1), table):
        sizes = pd.crosstab(np.array(verdicts), Y).rename(
            columns={True: "positives", False: "negatives"}
        )
        assert sizes.to_dict("index") == point["bands"]
    args += ("--segment", "part", "--per-segment")
    point = strict_json(cutline(*args, "--json").stdout)
    assert len({cut["threshold"] for cut in point["rule"]["segments"].values()}) == 3
    for flags in run_everywhere(cutline, args, table):
        assert recount(Y, flags) == point["counts"]
