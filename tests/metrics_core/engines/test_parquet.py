"""Parquet folders and globs, read into memory and counted on disk."""

import gc
import sys
import tempfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc
from metrics_core.engines import is_dataset, open_parquet, parquet, sample_table
from metrics_core.engines.bounded import BoundedSweep
from metrics_core.provenance.about import Excluded
from metrics_core.reading import ReadOptions, label_values

ROWS = 3000
GOAL = mc.Goal(cost_fp=1, cost_fn=8)
RNG = np.random.default_rng(0)
Y = RNG.random(ROWS) < 0.2
SCORES = 1 / (1 + np.exp(1 - RNG.normal(size=ROWS) - 1.5 * Y))
AMOUNTS = RNG.integers(1, 20, ROWS)
PLAIN = {"is_fraud": Y.astype(int), "p_fraud": SCORES}
ROUNDED = {**PLAIN, "p_fraud": SCORES.round(2), "id": np.arange(ROWS)}
GUARANTEE = mc.Goal(require=["recall>=0.8"], guarantee=0.95)


def write(folder, columns, files=3):
    folder.mkdir(parents=True, exist_ok=True)
    table = pa.table(columns)
    size = -(-len(table) // files)
    for index in range(files):
        pq.write_table(table.slice(index * size, size), folder / f"part-{index}.parquet")
    return str(folder)


def assert_same_choice(found, rows, goal=GOAL):
    decision, expected = mc.choose(found, goal), mc.choose(rows, goal)
    assert (decision.threshold, decision.counts) == (expected.threshold, expected.counts)


@pytest.fixture(params=["in memory", "on disk"])
def kind(request):
    if request.param == "in memory":
        return mc.Predictions
    request.getfixturevalue("on_disk")
    return BoundedSweep


@pytest.mark.parametrize("pattern", ["", "/*.parquet", "/**/part-?.parquet"])
def test_a_folder_or_a_glob_is_one_table(tmp_path, kind, pattern):
    folder = write(tmp_path / "scores", PLAIN)
    write(tmp_path / "scores" / ".staging", PLAIN)
    (tmp_path / "scores" / "_SUCCESS").touch()
    shares = []
    found = open_parquet(folder + pattern, ReadOptions(), shares.append)
    assert isinstance(found, kind)
    about = found.about
    assert (about.file, about.label, about.score) == ("scores", "is_fraud", "p_fraud")
    assert (about.positive, about.negative, shares[-1]) == ("1", "0", 1)
    assert_same_choice(found, mc.sweep(Y, SCORES))


def test_odd_names_stay_text(tmp_path, kind):
    label, score, weight = ' a "label"', "x.y'; --", "*"
    columns = {label: Y, score: SCORES.astype(np.float32), weight: AMOUNTS / 2, "Amount": AMOUNTS}
    options = ReadOptions(label=label, score=score, weight=weight, amounts=("amount",))
    found = open_parquet(write(tmp_path / "it's [2026]*", columns), options)
    rows = mc.sweep(Y, columns[score], weights=AMOUNTS / 2, amounts={"amount": AMOUNTS})
    assert_same_choice(found, rows, mc.Goal(cost_fp=2, cost_fn="amount"))


def test_folders_give_columns(tmp_path, kind):
    for value, rows in (("a%20b", Y), ("ok", ~Y), ("__HIVE_DEFAULT_PARTITION__", slice(5))):
        write(tmp_path / "scores" / f"label={value}", {"score": SCORES[rows]})
    found = open_parquet(str(tmp_path / "scores"), ReadOptions(positive="a b"))
    assert found.about.excluded == Excluded(unlabelled=5)
    assert_same_choice(found, mc.sweep(Y, SCORES))


def test_spellings_and_missing_values_are_read_as_in_any_file(tmp_path, kind):
    labels = np.where(Y, RNG.choice(["Yes", "yes "], ROWS), "no").tolist()
    columns = {"label": ["", None, "yes", "no", *labels], "score": [1, 1, np.nan, None, *SCORES]}
    folder = write(tmp_path / "scores", columns)
    pq.write_table(pa.table({"label": ["no"], "other": [1]}), f"{folder}/part-9.parquet")
    found = open_parquet(folder, ReadOptions())
    assert found.about.excluded == Excluded(positive=1, negative=2, unlabelled=2)
    assert [notice.code for notice in found.about.warnings].count("rows_left_out") == 1
    assert_same_choice(found, mc.sweep(Y, SCORES))


@pytest.mark.usefixtures("on_disk")
def test_labels_that_miss_the_sample_are_found(tmp_path):
    labels, scores = ["ok"] * 59_999 + ["fraud"], np.random.default_rng(1).random(60_000)
    folder = write(tmp_path / "rare", {"label": labels, "p_fraud": scores}, files=1)
    assert label_values(sample_table(folder), "label") == ["ok"]
    found = open_parquet(folder, ReadOptions(label="label"))
    assert (found.about.positive, found.about.negative, found.positive_rows) == ("fraud", "ok", 1)

    labels[-2] = "pending"
    write(tmp_path / "rare", {"label": labels, "p_fraud": scores}, files=1)
    with pytest.raises(mc.NeedsChoice) as asked:
        open_parquet(folder, ReadOptions(label="label"))
    assert asked.value.candidates == ("fraud", "ok", "pending")
    assert open_parquet(folder, ReadOptions(label="label", positive="fraud")).rows == 60_000


@pytest.mark.usefixtures("on_disk")
def test_the_first_rows_of_the_sample_come_from_every_file(tmp_path):
    folder = write(tmp_path / "scores", {"file": np.repeat(np.arange(10), 5000)}, files=10)
    assert set(sample_table(folder).head(200)["file"].to_pylist()) == set(range(10))


@pytest.mark.usefixtures("on_disk")
@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (PLAIN, {"group": "x"}, r'Rows in groups \(".+"\) cannot be combined with data too large'),
        (PLAIN, {"rivals": ("x",)}, "A comparison of models cannot"),
        (PLAIN, {"current": "x"}, "today's decisions .+ cannot"),
        ({**PLAIN, "n": AMOUNTS}, {"count": "n"}, "A file of counts cannot"),
        ({"label": Y, "prediction": SCORES > 0.5}, {}, "predicted classes cannot"),
    ],
)
def test_what_needs_the_rows_is_refused(tmp_path, columns, options, message):
    with pytest.raises(mc.InputError, match=message):
        open_parquet(write(tmp_path / "scores", columns), ReadOptions(**options))


@pytest.mark.usefixtures("on_disk")
def test_only_a_guarantee_needs_duckdb(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    sweep = open_parquet(write(tmp_path / "scores", ROUNDED), ReadOptions())
    assert_same_choice(sweep, mc.sweep(Y, ROUNDED["p_fraud"]))
    with pytest.raises(mc.InputError, match="pip install duckdb"):
        mc.choose(sweep, GUARANTEE)


@pytest.mark.usefixtures("on_disk")
def test_looking_for_copies_leaves_no_spill_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    sweep = open_parquet(write(tmp_path / "scores", ROUNDED), ReadOptions())
    assert_same_choice(sweep, mc.sweep(Y, ROUNDED["p_fraud"]), GUARANTEE)
    gc.collect()
    assert not list(tmp_path.glob("cutline-*"))


@pytest.mark.parametrize(
    "cells",
    [
        {"p_0": 1 - SCORES},
        {"probability": np.c_[1 - SCORES, SCORES].tolist()},
        {"score": [f"{100 * score:.4f}%" for score in SCORES]},
        {"score": [f"{score:.6f}".replace(".", ",") for score in SCORES]},
    ],
    ids=["complement", "list", "percentage", "decimal comma"],
)
@pytest.mark.usefixtures("on_disk")
def test_a_score_is_made_as_in_memory(tmp_path, cells):
    folder = write(tmp_path / "scores", {"label": Y * 1, **cells})
    pq.write_table(pa.table({"label": [1]}), f"{folder}/part-9.parquet")
    found, rows = open_parquet(folder, ReadOptions()), mc.read({"label": Y * 1, **cells})
    assert (found.about.conversion, found.about.excluded.total) == (rows.about.conversion, 1)
    assert_same_choice(found, rows)


@pytest.mark.usefixtures("on_disk")
def test_a_bad_cell_beyond_the_sample_is_refused_with_its_place(tmp_path):
    scores = np.append(np.tile(SCORES, 20)[:-1], np.inf)
    folder = write(tmp_path / "scores", {"label": np.tile(Y, 20), "score": scores}, files=1)
    with pytest.raises(mc.InputError, match=r'row 60000 of part-0.parquet: "inf" is infinite'):
        open_parquet(folder, ReadOptions())


@pytest.mark.usefixtures("on_disk")
def test_a_file_that_disappears_gives_a_message(tmp_path):
    sweep = open_parquet(write(tmp_path / "scores", PLAIN), ReadOptions())
    (tmp_path / "scores" / "part-1.parquet").unlink()
    with pytest.raises(mc.InputError, match=r"part-1\.parquet has changed or gone"):
        mc.choose(sweep, GOAL)


def test_folders_that_are_not_one_table_are_refused(tmp_path):
    with pytest.raises(mc.InputError, match="no Parquet file"):
        open_parquet(str(tmp_path / "*.csv"), ReadOptions())
    folder = write(tmp_path / "scores", PLAIN)
    pq.write_table(pa.table({"p_fraud": ["high"]}), f"{folder}/part-9.parquet")
    with pytest.raises(mc.InputError, match="do not make one table"):
        open_parquet(folder, ReadOptions())
    (tmp_path / "scores" / "part-9.parquet").write_bytes(b"")
    with pytest.raises(mc.InputError, match=r"part-9\.parquet is damaged"):
        open_parquet(folder, ReadOptions())


def test_the_identity_follows_the_data_and_not_the_place(tmp_path, kind):
    def identity(name, columns):
        return open_parquet(write(tmp_path / name, columns), ReadOptions()).about.sha256

    halved = {**PLAIN, "p_fraud": SCORES / 2}
    assert identity("a", PLAIN) == identity("b", PLAIN) != identity("c", halved)


def test_a_dataset_is_a_folder_a_glob_or_a_large_file(tmp_path, monkeypatch):
    folder = write(tmp_path / "scores", PLAIN, files=1)
    file, text = f"{folder}/part-0.parquet", tmp_path / "scores [1].csv"
    text.write_text("label,score\n1,0.5\n")
    assert is_dataset(folder)
    assert is_dataset(f"{folder}/*.parquet")
    assert not any(is_dataset(path) for path in (file, str(text), "-", "absent.parquet", ""))
    assert isinstance(open_parquet(file, ReadOptions()), mc.Predictions)
    monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", ROWS - 1)
    assert is_dataset(file)
    assert open_parquet(file, ReadOptions()).rows == ROWS


@pytest.mark.parametrize("path", ["", "table", "table/day=1", "table/*/*.parquet"])
@pytest.mark.parametrize(
    ("log", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/a", "Hudi"),
    ],
)
def test_a_table_with_a_log_is_refused(tmp_path, path, log, kind):
    for file in (tmp_path / "table" / log, part := tmp_path / "table/day=1/a.parquet"):
        file.parent.mkdir(parents=True)
        file.touch()
    pq.write_table(pa.table({"label": [0, 1], "score": [0.2, 0.7]}), part)
    with pytest.raises(mc.InputError, match=f"{kind}.*Export the table's current rows"):
        open_parquet(str(tmp_path / path), ReadOptions())
