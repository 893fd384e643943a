"""Segments, periods, splits and checks past memory, against the same rows in memory."""

from dataclasses import asdict

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc
from metrics_core import reading
from metrics_core.saved import fallback_of
from tests import brute

ROWS = 2400
COSTS = {"cost_fp": 1, "cost_fn": 6}
ENGINES = ["parquet", "duckdb", "polars"]
SPARK = pytest.param("spark", marks=pytest.mark.servers)


def synthetic(seed=0, **changes):
    """Every column lacks a few values. The model gets worse with time, and in the south."""
    rng = np.random.default_rng(seed)
    y, hours = rng.random(ROWS) < 0.25, np.sort(rng.integers(0, 24 * 120, ROWS))
    region = rng.choice(["north", "south", " south", "tiny"], ROWS, p=[0.5, 0.3, 0.195, 0.005])
    lift = (2.5 - hours / 1500) * np.where(region == "north", 1, 0.6)
    columns = {
        "is_fraud": y.astype(np.int8),
        "p": 1 / (1 + np.exp(3 - 1.5 * (rng.normal(size=ROWS) + lift * y))),
        "region": region,
        "at": np.datetime64("2026-01-01T00:30", "us") + hours.astype("timedelta64[h]"),
        "part": rng.choice(["train", "valid", "test"], ROWS, p=[0.1, 0.5, 0.4]),
        "amount": rng.integers(1, 30, ROWS),
        "w": rng.integers(0, 8, ROWS) / 2,
    }
    cells = {name: pa.array(own, mask=rng.random(ROWS) < 0.01) for name, own in columns.items()}
    return pa.table(cells | {name: change(cells) for name, change in changes.items()})


@pytest.fixture
def counted(request, tmp_path, on_disk):
    """A table as an engine's sweep, with the keywords of `read`."""

    def count(engine, table, label="is_fraud", score="p", **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for part in range(2):
            pq.write_table(table.slice(part * ROWS // 2, ROWS // 2), folder / f"{part}.parquet")
        if engine == "parquet":
            return mc.read(folder, label=label, score=score, **options)
        files = f"{folder}/*.parquet"
        if engine == "duckdb":
            frame = duckdb.connect().execute("SET TimeZone = 'Asia/Kolkata'").read_parquet(files)
        elif engine == "polars":
            frame = pl.scan_parquet(files)
        else:
            frame = request.getfixturevalue("spark").read.parquet(str(folder))
        weights, label = options.pop("weight", None), None if label == "none" else label
        return mc.sweep_frame(frame, label, score, weights=weights, max_steps=200, **options)

    return count


def in_memory(table, label="is_fraud", score="p", **options):
    return reading.read(table, label=label, score=score, **options)


def assert_same_breakdown(found, expected):
    assert (found.names, found.verdict) == (expected.names, expected.verdict)
    assert (found.held_out, found.warnings) == (expected.held_out, expected.warnings)
    for figures in (
        lambda each: each.rows,
        lambda each: brute.four(each.outcome.planned.counts),
        lambda each: each.cost_per_row,
        lambda each: list(each.intervals.values()),
        lambda each: [(t.p_value, t.first, t.last) for t in each.trends.values()],
    ):
        np.testing.assert_allclose(figures(found), figures(expected), rtol=1e-9)


@pytest.mark.parametrize("engine", [*ENGINES, SPARK])
def test_breakdowns_on_held_out_rows_are_the_in_memory_ones(counted, engine):
    table = synthetic(at=lambda cells: cells["at"].cast(pa.timestamp("us", "Asia/Kolkata")))
    options = {"segment": "region", "time": "at", "split": "part", "weight": "w"}
    options["amounts"] = ["amount"]
    goal = mc.Goal(cost_fp=2, cost_fn="amount", prevalence=0.1)
    sweep, rows = counted(engine, table, **options), in_memory(table, **options)
    found, expected = mc.choose(sweep, goal), mc.choose(rows, goal)
    assert found.rule == expected.rule
    assert found.about.account == expected.about.account
    assert found.holdout.measured.counts == expected.holdout.measured.counts
    assert_same_breakdown(mc.by_segment(found), mc.by_segment(expected))
    assert_same_breakdown(mc.by_period(found, "week"), mc.by_period(expected, "week"))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_band_in_each_segment_and_month_is_what_a_loop_counts(counted, engine):
    table = synthetic(at=lambda cells: cells["at"].cast(pa.date32()))
    sweep = counted(engine, table, segment="region", time="at")
    goal = mc.Goal(**COSTS, review_cost=0.5, threshold=0.4, review_threshold=0.1)
    decision = mc.choose(sweep, goal)
    rows = [row for row in table.to_pylist() if None not in (row["is_fraud"], row["p"])]
    for found, name_of in (
        (mc.by_segment(decision), lambda row: (row["region"] or "(blank)").strip()),
        (mc.by_period(decision, "month"), lambda row: str(row["at"])[:7]),
    ):
        assert len(found) >= 4
        for place, name in enumerate(found.names):
            own = [row for row in rows if name_of(row) == name.replace("No date", "None")]
            y, p = (np.array([row[key] for row in own]) for key in ("is_fraud", "p"))
            expected = brute.cells(y == 1, p >= np.where(y, 0.1, 0.4), np.ones(len(y)))
            assert brute.four(found.outcome.measured.counts[place]) == expected


@pytest.mark.parametrize("engine", [*ENGINES, SPARK])
def test_thresholds_per_segment_are_the_in_memory_ones(counted, engine):
    table, options = synthetic(1), {"segment": "region", "amounts": ["amount"]}
    goal = mc.Goal(cost_fp=2, cost_fn="amount", per_segment=True, prevalence=0.1, current=0.2)
    sweep = counted(engine, table, **options)
    found, expected = mc.choose(sweep, goal), mc.choose(in_memory(table, **options), goal)
    assert found.rule == expected.rule
    assert {"north", "south"} <= found.rule.segments.keys()
    assert (found.counts, found.swaps.added.cases) == (expected.counts, expected.swaps.added.cases)
    with pytest.raises(mc.InputError, match="per segment with a capacity or a requirement cannot"):
        mc.choose(sweep, mc.Goal(**COSTS, per_segment=True, capacity="10%"))
    with pytest.raises(mc.InputError, match="trial of thresholds per segment cannot"):
        mc.choose_per_segment(found)


def test_the_range_of_a_cost_per_segment_keeps_the_spread_of_the_amounts(counted):
    table = synthetic(amount=lambda cells: np.random.default_rng(0).lognormal(2, 1, ROWS))
    options = {"segment": "region", "split": "part", "amounts": ["amount"]}
    goal = mc.Goal(cost_fp=8, cost_fn="amount", per_segment=True)
    found, expected = (
        np.ptp(mc.intervals(mc.choose(data, goal))["cost"])
        for data in (counted("parquet", table, **options), in_memory(table, **options))
    )
    assert found == pytest.approx(expected, rel=0.2)


def test_a_split_date_holds_out_the_later_rows(counted):
    table = synthetic(at=lambda cells: cells["at"].cast(pa.string()))
    options, goal = {"time": "at", "split_date": "2026-03-10 12:00"}, mc.Goal(**COSTS)
    found, expected = (
        mc.choose(data, goal)
        for data in (counted("parquet", table, **options), in_memory(table, **options))
    )
    assert (found.rule, found.about.account) == (expected.rule, expected.about.account)
    assert_same_breakdown(mc.by_period(found), mc.by_period(expected))
    with pytest.raises(mc.InputError, match="leaves no rows held out"):
        mc.choose(counted("parquet", table, time="at", split_date="2030-01-01"), goal)


def hidden(where):
    def labels(cells):
        scores, labels = (cells[n].to_numpy(zero_copy_only=False) for n in ("p", "is_fraud"))
        return pa.array(np.nan_to_num(labels), mask=where(np.arange(ROWS), scores))

    return {"is_fraud": labels}


LABELLING = {
    "all": {"is_fraud": lambda cells: cells["is_fraud"].fill_null(0)},
    "none": hidden(lambda row, score: row >= 0),
    "late": hidden(lambda row, score: row > ROWS / 2),
    "uneven": hidden(lambda row, score: (score < 0.1) & (row % 4 > 0)),
    "flagged only": hidden(lambda row, score: score < 0.1),
}


@pytest.mark.parametrize(
    ("engine", "labelling", "limit"),
    [
        ("parquet", "late", "flag_rate>=0.7"),
        ("parquet", "uneven", "flag_rate<=0.12"),
        ("parquet", "none", "flagged<=300"),
        ("polars", "uneven", "flag_rate<=0.12"),
        ("duckdb", "none", "flagged<=300"),
    ],
)
def test_a_limit_on_alerts_counts_the_rows_with_no_label(counted, engine, labelling, limit):
    table, label = synthetic(2, **LABELLING[labelling]), "is_fraud"
    goal = mc.Goal(**COSTS, require=[limit])
    if labelling == "none":
        label, goal = "none", mc.Goal(require=[limit])
    found, expected = (
        mc.choose(data, goal) for data in (counted(engine, table, label), in_memory(table, label))
    )
    assert (found.rule, found.counts.flagged) == (expected.rule, expected.counts.flagged)
    assert not found.unmet


GOALS = {
    "threshold": {**COSTS, "require": ["recall>=0.7"], "capacity": "60%"},
    "band": {**COSTS, "review_cost": 0.4},
    "segments": {**COSTS, "per_segment": True},
    "value": {"cost_fp": 8, "cost_fn": "amount", "by_value": True},
}


@pytest.mark.parametrize(
    ("kind", "labelling"),
    [
        *(("threshold", labelling) for labelling in LABELLING),
        ("band", "late"),
        ("segments", "none"),
        ("value", "late"),
    ],
)
def test_a_check_is_the_in_memory_one(counted, kind, labelling):
    # The file gives the other class's probability, so the score has to be made from it.
    other = {"p_0": lambda cells: 1 - cells["p"].to_numpy(zero_copy_only=False)}
    goal = mc.Goal(**GOALS[kind])
    then = in_memory(synthetic(**other), score="p_0", segment="region", amounts=goal.columns)
    point = mc.load_point(mc.choose(then, goal).to_dict())
    assert point.rule.own_score[0].changes_score
    table = synthetic(3, **other, **LABELLING[labelling])
    options = point.reading_for_check | {"amounts": goal.columns}
    found, expected = (
        mc.check_point(point, data)
        for data in (counted("parquet", table, **options), in_memory(table, **options))
    )
    assert found.about.account == expected.about.account
    assert (found.coverage, found.about.alert_log) == (expected.coverage, expected.about.alert_log)
    assert found.about.alert_log == (labelling == "flagged only")
    assert (found.unmet, found.unchecked) == (expected.unmet, expected.unchecked)
    assert fallback_of(found) == fallback_of(expected)
    np.testing.assert_equal(brute.four(found.counts), brute.four(expected.counts))
    np.testing.assert_allclose(found.flag_rate, expected.flag_rate)
    assert found.changes.keys() == expected.changes.keys()
    for name, change in found.changes.items():
        assert asdict(change) == pytest.approx(asdict(expected.changes[name]))
    assert found.shift.shares == pytest.approx(expected.shift.shares)
    assert found.restoring.flag_rate == pytest.approx(expected.restoring.flag_rate, abs=0.02)
    assert (found.best and found.best.gain) == (expected.best and expected.best.gain)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("label", ["is_fraud", "none"])
def test_alerts_with_a_blank_cost_count_towards_a_capacity(counted, engine, label):
    def blank_when_high(cells):
        scores = cells["p"].to_numpy(zero_copy_only=False)
        return pa.array(np.full(ROWS, 9), mask=scores > np.nanquantile(scores, 0.9))

    goal = mc.Goal(cost_fp="0.1*amount", cost_fn="amount", capacity=360)
    table = synthetic(amount=blank_when_high)
    scores = table["p"].drop_null().to_numpy()
    decision = mc.choose(counted(engine, table, amounts=["amount"]), goal)
    assert decision.rule == mc.choose(in_memory(table, amounts=["amount"]), goal).rule
    assert 340 < np.sum(scores >= decision.threshold) <= 360
    point = mc.load_point(decision.to_dict())
    options = point.reading_for_check if engine == "parquet" else {}
    later = counted(engine, table, **options | {"label": label, "amounts": ["amount"]})
    now = mc.check_point(point, later)
    assert now.flag_rate == pytest.approx(np.mean(scores >= decision.threshold))
