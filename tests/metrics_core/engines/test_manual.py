"""The manual's query makes a file of counts whose rule flags the same rows in production."""

import csv
import re
import runpy
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc
from metrics_core.provenance.about import Excluded
from tests import brute, databases
from tests.support import ROOT, strict_json

MANUAL = (ROOT / "docs" / "large-data.md").read_text(encoding="utf-8")
QUERY, FIRST_LINE = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)
ROUNDED = FIRST_LINE + QUERY.partition("\n")[2]

RNG = np.random.default_rng(0)
LABELS = (RNG.random(2000) < 0.3).astype(int)
# Many lie on an edge of the rounding, where the product can fall just short of a whole number.
SCORES = (0.0569 + 0.0003 * (RNG.normal(size=2000) + 1.5 * LABELS)).round(5)
ROWS = pa.table(
    {"is_fraud": [1, 0, None, *LABELS.tolist()], "p_fraud": [None, None, 0.057, *SCORES]}
)


@pytest.fixture(
    scope="module", params=["duckdb", pytest.param("postgres", marks=pytest.mark.servers)]
)
def database(request):
    if request.param == "duckdb":
        yield databases.DuckDB("duckdb", duckdb.connect())
        return
    with databases.postgres() as server:
        yield server


def write_counts(database, query):
    database.run("SELECT 1", ROWS)
    result = database.connection.execute(query)
    with Path("counts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[each[0] for each in result.description], *result.fetchall()])
    return mc.read("counts.csv")


@pytest.mark.usefixtures("cutline")
def test_the_query_gives_the_sweep_of_the_rows(database):
    counted, expected = write_counts(database, QUERY), mc.sweep(LABELS, SCORES)
    assert counted.about.excluded == Excluded(positive=1, negative=1)
    np.testing.assert_array_equal(counted.sweep.thresholds, expected.thresholds)
    np.testing.assert_array_equal(brute.four(counted.sweep.counts), brute.four(expected.counts))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.usefixtures("cutline")
def test_rounded_counts_hold_for_the_unrounded_scores(database, lower):
    query = ROUNDED.replace("FLOOR", "CEIL").replace("+ 1e-9", "- 1e-9") if lower else ROUNDED
    write_counts(database, query)
    counted = mc.read("counts.csv", lower_is_positive=lower).sweep
    assert 10 < len(counted.thresholds) < 50
    expected = mc.sweep(LABELS, SCORES, lower_is_positive=lower).at(counted.thresholds)
    np.testing.assert_array_equal(brute.four(counted.counts), brute.four(expected))


@pytest.mark.parametrize("query", [QUERY, ROUNDED], ids=["whole", "rounded"])
def test_the_rule_runs_on_the_users_own_column(database, cutline, query):
    write_counts(database, query)
    choose = ("choose", "counts.csv", "--cost-fp=1", "--cost-fn=2", "--no-alert-log")
    counts = strict_json(cutline(*choose, "--out=point.json", "--json").stdout)["counts"]
    assert f" of {LABELS.sum()} positives and raises " in cutline(*choose).stdout
    pq.write_table(ROWS, "rows.parquet")
    cutline("apply", "point.json", "rows.parquet", "--out=out.parquet")
    flagged = pq.read_table("out.parquet")["flagged"].to_pylist()
    assert (counts["tp"], counts["fp"]) == (LABELS @ flagged[3:], (1 - LABELS) @ flagged[3:])
    assert (
        database.run(cutline(*choose, "--show=sql", f"--dialect={database.dialect}").stdout, ROWS)
        == flagged
    )
    Path("rule.py").write_text(cutline(*choose, "--show=python").stdout)
    decide = runpy.run_path("rule.py")["flagged"]
    assert [decide({"p_fraud": score}) for score in SCORES] == flagged[3:]
    assert (
        strict_json(
            cutline("check", "point.json", "rows.parquet", "--label=is_fraud", "--json").stdout
        )["counts"]
        == counts
    )
