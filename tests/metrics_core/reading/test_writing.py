import io
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from metrics_core.errors import InputError
from metrics_core.reading import open_table, write_with_column

SOURCE = 'id;score;note\n007;0,90;"a;""b"""\n008;;=1+1\n009;1e-3;Zürich\n'
FLAGS = pa.array([1, None, 0])


def written(text, suffix, name="flagged"):
    out = io.BytesIO()
    write_with_column(open_table(text.encode()), name, FLAGS, out, suffix)
    return io.BytesIO(out.getvalue())


@pytest.mark.parametrize(
    ("source", "separator"),
    [(SOURCE, ";"), (",a,a\n0,0.5,1\n1,0.25,2\n2,0.1,3\n", ","), ("score\n0.5\n\n0.1\n", ",")],
)
def test_text_is_written_as_it_was(source, separator):
    lines = zip(source.splitlines(), ["flagged", "1", "", "0"], strict=True)
    assert written(source, ".csv").read().decode().splitlines() == list(map(separator.join, lines))


@pytest.mark.parametrize(
    ("suffix", "load"),
    [
        (".tsv", lambda file: pd.read_csv(file, sep="\t", dtype={"id": str})),
        (".parquet", pd.read_parquet),
        (".jsonl", lambda file: pd.read_json(file, lines=True, dtype=False)),
        (".xlsx", lambda file: pd.read_excel(file, engine="openpyxl", dtype={"id": str})),
    ],
)
def test_other_formats(suffix, load):
    frame = load(written(SOURCE, suffix))
    assert frame.id.tolist() == ["007", "008", "009"]
    assert frame.note.tolist() == ['a;"b"', "=1+1", "Zürich"]
    assert frame.flagged.fillna(-1).tolist() == [1, -1, 0]


def test_an_existing_column_is_not_overwritten():
    with pytest.raises(InputError, match="already has a column"):
        written(SOURCE, ".csv", name="Note")


def test_json_records_are_kept():
    records = [
        {"score": 0.9, "n": 1, "user": {"tags": [1, "a"]}, "big": 2**70},
        {"score": None, "n": 1.5},
        {"n": "x", "score": 0.1},
    ]
    lines = written("\n".join(map(json.dumps, records)), ".jsonl").read().decode().splitlines()
    flags = FLAGS.to_pylist()
    assert lines == [json.dumps(r | {"flagged": f}) for r, f in zip(records, flags, strict=True)]


def test_a_sheets_cells_keep_their_types():
    rows = [("score", "mixed"), (0.9, 7), (0.2, "seven"), (0.1, True)]
    book, source, out = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(source)
    write_with_column(open_table(source.getvalue()), "flagged", FLAGS, out, ".xlsx")
    assert [row[:2] for row in openpyxl.load_workbook(out).active.values] == rows


def test_a_workbook_gets_every_digit():
    out = written('{"s": 0.30000000000000004}\n' * 3, ".xlsx")
    assert openpyxl.load_workbook(out).active["A2"].value == 0.1 + 0.2
