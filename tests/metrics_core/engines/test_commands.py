"""The commands on a Parquet folder past memory, against the same rows in one file."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from metrics_core.engines import parquet
from tests.metrics_core.engines.test_selected import LABELLING, ROWS, synthetic
from tests.support import strict_json

COLUMNS = ("--label=is_fraud", "--score=p", "--weight=none")
GOALS = {
    "threshold": ("--cost-fp=1", "--cost-fn=6", "--require=recall>=0.6"),
    "band": ("--cost-fp=1", "--cost-fn=6", "--review-cost=0.4"),
    "segments": ("--cost-fp=1", "--cost-fn=6", "--segment=region", "--per-segment"),
    "value": ("--cost-fp=8", "--cost-fn=amount", "--by-value"),
}


@pytest.fixture
def both(cutline, on_disk):
    """Writes `rows`, a folder that is past memory, and `rows.feather`, which is read whole."""

    def write(table):
        Path("rows").mkdir()
        for part in range(2):
            pq.write_table(table.slice(part * ROWS // 2, ROWS // 2), f"rows/{part}.parquet")
        with pa.ipc.new_file("rows.feather", table.schema) as file:
            file.write_table(table)

    return write


def test_choose_gives_the_same_breakdowns_in_every_form(cutline, both):
    both(synthetic())
    args = (*COLUMNS, *GOALS["threshold"], "--segment=region", "--time=at", "--split=part")
    found, expected = (
        strict_json(cutline("choose", name, *args, "--json", f"--out={name}.html").stdout)
        for name in ("rows", "rows.feather")
    )
    for key in ("rule", "counts", "segments", "periods", "trends"):
        assert found[key] == expected[key]
    assert found["holdout"]["counts"] == expected["holdout"]["counts"]
    printed = cutline("choose", "rows", *args, "--out=rows.xlsx").stdout
    for text in (printed, Path("rows.html").read_text()):
        assert "Segments: region" in text
        assert "Over time: by" in text


def test_a_threshold_per_segment_is_reported(cutline, both):
    both(synthetic())
    args = (*COLUMNS, *GOALS["segments"], "--json")
    found = strict_json(cutline("choose", "rows", *args, "--out=a.html", "--out=a.csv").stdout)
    expected = strict_json(cutline("choose", "rows.feather", *args).stdout)
    assert (found["rule"], found["segments"]) == (expected["rule"], expected["segments"])


@pytest.mark.parametrize(
    ("kind", "labelling"),
    [("threshold", "none"), ("band", "all"), ("segments", "late"), ("value", "uneven")],
)
def test_apply_and_check_do_what_they_do_in_memory(cutline, both, kind, labelling):
    with pa.ipc.new_file("then.feather", (then := synthetic()).schema) as file:
        file.write_table(then)
    cutline("choose", "then.feather", *COLUMNS, *GOALS[kind], "--out=point.json")
    kinds = {
        "code": lambda cells: cells["region"].dictionary_encode(),
        "small": lambda cells: cells["p"].cast(pa.float32()),
        "money": lambda cells: [Decimal("1.10")] * ROWS,
        "day": lambda cells: [date(2026, 1, 1)] * ROWS,
        "tags": lambda cells: [["a"], None] * (ROWS // 2),
    }
    both(table := synthetic(4, **LABELLING[labelling], **kinds))
    told = [
        cutline("apply", "point.json", name, f"--out=out{place}.parquet").stderr
        for place, name in enumerate(("rows", "rows.feather"))
    ]
    assert told[0] == told[1].replace("out1", "out0")
    found, expected = pq.read_table("out0.parquet"), pq.read_table("out1.parquet")
    assert found.to_pylist() == expected.to_pylist()
    assert found.schema.types[:-1] == pq.read_schema("rows/0.parquet").types
    assert found.select(table.column_names).to_pylist() == table.to_pylist()

    status = 3 if labelling == "none" else 0
    found, expected = (
        strict_json(
            cutline("check", "point.json", name, "--time=at", "--json", status=status).stdout
        )
        for name in ("rows", "rows.feather")
    )
    for key in ("counts", "verdict", "labels", "changes", "periods"):
        assert found[key] == expected[key]


@pytest.mark.parametrize(
    ("source", "out", "is_refused"),
    [
        ("rows", "rows/0.parquet", True),
        ("rows", "rows/new/flagged.parquet", True),
        ("rows/*.parquet", "rows/flagged.parquet", True),
        ("**/*.parquet", "flagged.parquet", True),
        ("ro*", "rows/flagged.parquet", True),
        ("rows", "rows/_flagged.parquet", False),
        ("rows/?.parquet", "rows/flagged.parquet", False),
    ],
)
def test_apply_never_changes_its_input(cutline, both, source, out, is_refused):
    both(synthetic())
    cutline("choose", "rows.feather", *COLUMNS, "--threshold=0.2", "--out=point.json")
    Path("rows.feather").unlink()
    before = parquet.whole_table(source).sha256
    told = cutline("apply", "point.json", source, "--out", out, status=2 * is_refused).stderr
    assert bool(re.search("is an input|would become part of", told)) == is_refused
    assert parquet.whole_table(source).sha256 == before


def test_scores_on_another_scale_leave_no_file(cutline, both):
    both(synthetic(percent=lambda cells: pc.multiply(cells["p"], 100)))
    cutline("choose", "rows.feather", *COLUMNS, "--threshold=0.2", "--out=point.json")
    before = set(Path().iterdir())
    refused = cutline("apply", "point.json", "rows", "--score=percent", "--out=o.csv", status=2)
    assert "far above the range" in refused.stderr
    assert set(Path().iterdir()) == before


def test_a_glob_that_the_shell_expanded_and_a_folder_to_write_are_explained(cutline, both):
    both(synthetic())
    Path("more").mkdir()
    refused = cutline("choose", "rows", "more", "--threshold=0.2", status=2)
    assert "put a glob in quotes" in refused.stderr
    refused = cutline("apply", "point.json", "rows", "--out=more/", status=2)
    assert "The result is one file" in refused.stderr


@pytest.mark.parametrize(
    ("data", "holdout"),
    [("rows", "rows/1.parquet"), ("rows/1.parquet", "rows"), ("rows", "rows/1.*")],
)
def test_a_holdout_that_shares_a_file_with_the_data_is_refused(cutline, both, data, holdout):
    both(synthetic())
    args = (*COLUMNS, *GOALS["threshold"])
    refused = cutline("choose", data, *args, f"--holdout={holdout}", status=2)
    assert '1.parquet" is in both the data and the holdout' in refused.stderr
    cutline("choose", "rows/0.*", *args, "--holdout=rows/1.*")
