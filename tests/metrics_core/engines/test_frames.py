"""DuckDB, Polars and Spark against the same rows in memory."""

import pickle
import subprocess
import sys

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc
from metrics_core.engines import sweep_frame
from metrics_core.engines.bounded import BoundedSweep
from metrics_core.provenance.about import Excluded
from tests import brute

ROWS = 3000
# Names that are syntax to one engine or another.
LABEL, SCORE, WEIGHT, AMOUNT = "is `fraud`", ".pred_Yes", "*", '^a"; DROP TABLE t; --$'


@pytest.fixture(params=["duckdb", "polars", pytest.param("spark", marks=pytest.mark.servers)])
def engine(request):
    """Opens a Parquet file lazily."""
    if request.param == "spark":
        return request.getfixturevalue("spark").read.parquet
    return duckdb.connect().read_parquet if request.param == "duckdb" else pl.scan_parquet


@pytest.fixture(params=["duckdb", "polars"])
def frame_of(request):
    def build(**columns):
        table = pa.table(columns)
        return duckdb.from_arrow(table) if request.param == "duckdb" else pl.from_arrow(table)

    return build


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    """A file with every kind of missing value, and its complete rows."""
    rng = np.random.default_rng(0)
    y = rng.random(ROWS) < 0.2
    scores = (rng.normal(size=ROWS) + 1.5 * y).astype(np.float32)
    scores[-4:] = 0.0, -0.0, 0.0, -0.0
    weights, amounts = rng.integers(0, 4, ROWS) / 2, rng.integers(-5, 60, ROWS)
    labels = np.where(y, "fraud", "ok").tolist()
    columns = {
        LABEL: ["fraud", "fraud", "ok", "ok", "ok", None, *labels],
        SCORE: pa.array([None, np.nan, np.nan, 9, 9, 9, *scores], pa.float32()),
        WEIGHT: [1, 1, 1, np.nan, 1, 1, *weights],
        AMOUNT: [1, 1, 1, 1, None, 1, *amounts.tolist()],
    }
    path = tmp_path_factory.mktemp("frames") / "messy.parquet"
    pq.write_table(pa.table(columns), path)
    rows = mc.sweep(labels, scores, positive="fraud", weights=weights, amounts={"amount": amounts})
    return str(path), rows


def test_every_engine_gives_the_in_memory_counts(engine, messy):
    path, rows = messy
    sweep = sweep_frame(
        engine(path), LABEL, SCORE, positive="fraud", weights=WEIGHT, amounts=[AMOUNT]
    )
    assert type(sweep) is mc.Sweep
    assert sweep.dtype is np.float32
    assert sweep.about.excluded == Excluded(positive=2, negative=3, unlabelled=1)
    assert (sweep.about.positive, sweep.about.negative, sweep.rows) == ("fraud", "ok", rows.rows)
    np.testing.assert_array_equal(sweep.thresholds, rows.thresholds)
    np.testing.assert_array_equal(brute.four(sweep.counts), brute.four(rows.counts))
    assert (sweep.roc_auc, sweep.average_precision) == (rows.roc_auc, rows.average_precision)


def test_every_engine_refines_to_the_in_memory_cut(engine, messy):
    path, rows = messy
    sweep = sweep_frame(
        engine(path),
        LABEL,
        SCORE,
        positive="fraud",
        weights=WEIGHT,
        amounts=[AMOUNT],
        max_steps=400,
    )
    assert isinstance(sweep, BoundedSweep)
    decision = mc.choose(sweep, mc.Goal(cost_fp=9, cost_fn=f'"{AMOUNT}"'))
    expected = mc.choose(rows, mc.Goal(cost_fp=9, cost_fn="amount"))
    # The negative with no amount needs none, and is one more false alarm.
    assert (decision.threshold, decision.cost) == (expected.threshold, expected.cost + 9)
    assert decision.counts.tp == expected.counts.tp
    assert decision.counts.fp == expected.counts.fp + 1
    thresholds = [-1, -0.3, 0, 0.1, 0.7, 2]
    assert np.array_equal(brute.four(sweep.at(thresholds)), brute.four(rows.at(thresholds)))
    low, high = sweep.bounds["roc_auc"]
    assert low <= rows.roc_auc <= high


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([True, False, True, False], None),
        ([1, 0, 1, 0], None),
        ([1.0, -1.0, 1.0, -1.0], None),
        ([0, 1, 0, 1], 0),
        (["it's", "b", "it's", "c"], "it's"),
        (pa.array(["a", "b", "a", "b"]).dictionary_encode(), "a"),
    ],
)
def test_labels_are_read_as_in_memory(frame_of, labels, positive):
    scores = [4, 3, 2, 1]
    sweep = sweep_frame(frame_of(y=labels, s=scores), "y", "s", positive=positive)
    rows = mc.sweep(pa.array(labels).to_pylist(), scores, positive=positive)
    assert sweep.at(3) == rows.at(3) == mc.Counts(1, 1, 1, 1)
    assert (sweep.about.positive, sweep.about.negative) == (
        rows.about.positive,
        rows.about.negative,
    )


def test_a_label_of_nan_is_missing(frame_of):
    sweep = sweep_frame(frame_of(y=[1, 0, np.nan, None], s=[4, 3, 2, 1]), "y", "s")
    assert (sweep.rows, sweep.about.excluded) == (2, Excluded(unlabelled=2))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"s": [np.inf, 1, 2]}, {}, '"s" must be finite, but it is infinite in 1 of'),
        ({"w": [1, -1, 1]}, {"weights": "w"}, "Weights cannot be negative"),
        ({"w": [0, 0, 0]}, {"weights": "w"}, "no rows to count"),
        ({"a": [0, -np.inf, 0]}, {"amounts": ["a"]}, '"a" must be finite'),
        ({"y": [0, 1, 2]}, {}, "The labels are 0, 1, 2. Name the positive class"),
        ({}, {"positive": "yes"}, "not among the labels"),
        ({"s": ["a", "b", "c"]}, {}, '"s" must hold numbers'),
        ({"y": [[0], [1], [0]]}, {}, "one label per row"),
        ({}, {"weights": "w"}, 'no column "w". Their columns are "y", "s"'),
        ({"y": np.arange(2000), "s": np.zeros(2000)}, {}, "cannot be the label"),
        ({}, {"max_steps": 1}, "at least 4"),
    ],
)
def test_bad_columns_are_refused(frame_of, columns, options, message):
    frame = frame_of(**{"y": [1, 0, 0], "s": [0.3, 0.2, 0.1], **columns})
    with pytest.raises(mc.InputError, match=message):
        sweep_frame(frame, "y", "s", **options)


def test_what_is_no_frame_is_refused():
    with pytest.raises(mc.InputError, match="not list"):
        sweep_frame([1, 2], "y", "s")


def test_data_that_change_between_queries_are_refused():
    database = duckdb.connect()
    database.sql("CREATE TABLE t AS SELECT i % 2 AS y, i AS s FROM range(1000) AS r(i)")
    sweep = sweep_frame(database.table("t"), "y", "s", max_steps=8)
    database.sql("DELETE FROM t WHERE y = 1")
    with pytest.raises(mc.InputError, match="data changed"):
        sweep.at(np.arange(0, 1000, 99))


def test_importing_loads_no_engine():
    heavy = {"duckdb", "polars", "pyspark", "narwhals", "pandas"}
    code = f"import sys, metrics_core.engines; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nan_is_found_although_parquet_statistics_leave_it_out(tmp_path):
    path = str(tmp_path / "nan.parquet")
    columns = {"y": [1, 1, np.nan, 1], "s": [0.5, np.nan, 0.5, 0.5], "w": [2, 2, 2, np.nan]}
    pq.write_table(pa.table(columns), path)
    sweep = sweep_frame(duckdb.connect().read_parquet(path), "y", "s", weights="w")
    assert (sweep.rows, sweep.about.excluded) == (1, Excluded(positive=2, unlabelled=1))


def test_a_whole_sweep_is_pickled_unless_it_needs_its_engine(frame_of):
    frame = frame_of(y=[1, 0, 1, 0], s=[4, 3, 2, 1], part=["test", "test", "valid", "valid"])
    assert pickle.loads(pickle.dumps(sweep_frame(frame, "y", "s"))).at(3) == mc.Counts(1, 1, 1, 1)
    with pytest.raises(TypeError, match="needs its engine"):
        pickle.dumps(sweep_frame(frame, "y", "s", split="part"))
