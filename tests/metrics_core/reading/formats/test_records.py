"""The splitter finds the records that Python's own CSV reader does."""

import csv
import io
import random

import pyarrow as pa
import pytest

from metrics_core.errors import InputError
from metrics_core.reading import open_table
from metrics_core.reading.formats import delimited
from metrics_core.reading.formats.records import Records, parse


@pytest.mark.parametrize(("separator", "is_padded"), [(",", False), (",", True), (" ", True)])
def test_any_text(separator, is_padded):
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(["a", "é", ",", '"', '""', " ", "\n", "\r\n", "\r"], k=14))
        found = Records(text.encode(), separator, is_padded)
        if len(found.quotes) % 2 == 0:
            lines = io.StringIO(text, newline="")
            expected = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded)
            assert found.rows() == [row or [""] for row in expected], repr(text)


@pytest.mark.parametrize("block", [64, 1 << 20])
def test_line_breaks_in_cells_across_blocks(monkeypatch, block):
    monkeypatch.setattr(delimited, "BLOCK", block)
    rng, out = random.Random(0), io.StringIO()
    notes = ["".join(rng.choices(["so", ", ", '"', "\n", "5"], k=9)) for _ in range(300)]
    csv.writer(out).writerows([("label", "score", "note"), *((1, 0.5, note) for note in notes)])
    assert open_table(out.getvalue().encode()).head(999)["note"].to_pylist() == notes


@pytest.mark.parametrize("block", [256, 1 << 20])
@pytest.mark.parametrize("closing", ['a 55" TV', 'size 55"', "plain", '"Quite so'])
@pytest.mark.parametrize("pattern", ["0\t0.5\t{}", "{},0,0.5", "0;{};0,5"])
@pytest.mark.parametrize(("first", "gap"), [(5, 1), (150, 100)])
def test_a_stray_quote_never_swallows_rows(monkeypatch, block, closing, pattern, first, gap):
    monkeypatch.setattr(delimited, "BLOCK", block)
    notes = ["plain"] * 300
    notes[first], notes[first + gap] = '"Never again', closing
    header = pattern.replace("0.5", "s").replace("0;{};0,5", "y;{};s").replace("0", "y")
    text = "\n".join([header.format("note"), *map(pattern.format, notes)])
    with pytest.raises(InputError, match=f"line {first + 2}: a quote is not closed"):
        open_table(text.encode()).head(999)


def outcome(work, *args):
    try:
        return work(*args)[0].to_pylist()
    except pa.ArrowInvalid:
        return "uneven"


@pytest.mark.parametrize("ends", [["\n"], ["\r\n"], ["\n", "\r\n", "\r", "\n\n"]])
def test_a_column_that_is_cut_out_is_the_one_that_arrow_parses(ends):
    rng = random.Random(0)
    for _ in range(200):
        rows = [rng.choices(["", "é", " 0.5"], k=rng.choice([2, 4, *[3] * 8])) for _ in range(3)]
        text = "".join(",".join(row) + rng.choice(ends) for row in rows).encode()
        wanted = [rng.randrange(3)]
        found = outcome(Records(text, ",", False).columns, 3, wanted)
        assert found == outcome(parse, text, ",", 3, wanted), text
