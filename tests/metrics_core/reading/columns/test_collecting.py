"""A column read in many blocks is the one that was written."""

import random
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pyarrow as pa
import pytest

from metrics_core.reading import open_table
from metrics_core.reading.columns.dates import read_times
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.formats import delimited

ROWS = 400


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 1024)


def table_of(cells, padding=lambda row: 3, encoding="utf-8"):
    lines = [f"{row},{cell},{'x' * padding(row)}\n" for row, cell in enumerate(cells)]
    return open_table("".join(["id,cell,note\n", *lines]).encode(encoding))


def texts(table):
    coded = table.coded("cell")
    return np.array(coded.values.to_pylist())[coded.codes].tolist()


@pytest.mark.parametrize("late", ["1", "", "é", "10", " 0"])
def test_one_character_cells_and_then_others(late):
    cells = [*random.Random(0).choices("01", k=ROWS), late, "0", "1"]
    assert texts(table_of(cells)) == [cell.strip() for cell in cells]


@pytest.mark.parametrize("late", ["0.25", "", "25%"])
def test_numbers_in_rows_that_get_shorter(late):
    values = np.random.default_rng(0).random(ROWS).tolist()
    table = table_of([*values, late], padding=lambda row: 500 if row < 20 else 1)
    np.testing.assert_array_equal(read_numbers(table, "cell"), [*values, 0.25 if late else np.nan])


@pytest.mark.parametrize("zone", [None, UTC, timezone(timedelta(hours=-5, minutes=-30))])
@pytest.mark.parametrize("last", ["NaT", "31 Dec 2025"])
def test_timestamps(zone, last):
    times = [datetime(2026, 3, 1) + timedelta(seconds=997.25 * row) for row in range(ROWS)]
    written = [time.replace(tzinfo=UTC).astimezone(zone) if zone else time for time in times]
    expected = [*times, None if last == "NaT" else datetime(2025, 12, 31)]
    table = table_of([*(time.isoformat() for time in written), last])
    assert read_times(table, "cell", None).tolist() == expected
    typed = open_table(pa.table({"cell": [*written, None]}))
    assert read_times(typed, "cell", None).tolist() == [*times, None]


def test_the_first_letter_that_is_not_utf8_comes_in_a_late_block():
    cells = [*["Paris"] * ROWS, "Genève", "Orléans", "Besançon"]
    assert texts(table_of(cells, padding=lambda row: 20, encoding="cp1252")) == cells
