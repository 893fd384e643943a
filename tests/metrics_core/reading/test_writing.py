import io
import json
import re
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from metrics_core.errors import InputError
from metrics_core.reading import open_table, write_with_column
from metrics_core.reading.formats import delimited

SOURCE = 'id;score;note\n007;0,90;"a;""b"""\n008;;=1+1\n009;1e-3;Zürich\n'
FLAGS = pa.array([1, None, 0])


def written(text, suffix, name="flagged"):
    out = io.BytesIO()
    write_with_column(
        open_table(text.encode() if isinstance(text, str) else text), name, FLAGS, out, suffix
    )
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


# What is added is between < and >.
MARKED = {
    "quotes": '"id","score"<,flagged>\r\n"a",.50<,1>\r\n"b\r\nc",<,>\n55" TV,"1e-1"<,0>',
    "title and totals": "\ufeffMay\n\nid;s<;flagged>\n-;[%]<;>\n"
    "a;0,5<;1>\nb;0,2<;>\nc;0,1<;0>\nTotal;0,8<;>\n\n(3 rows)\n",
    "short lines": "id,s,note<,flagged>\ra,0.5<,,1>\r\r# so far\rb,0.2,x<,>\rc,0.1,y<,0>\r",
    "repeated header": "\ufeffid,s<,flagged>\na,.5<,1>\n\ufeffid,s<,flagged>\nb,.2<,>\nc,.1<,0>",
    "trailing separator": "id,s<,flagged>,\na,0.5<,1>,\nb,0.2<,>,\nc,0.1<,0>,\n",
    "row names": '"y","s"<,flagged>\n"1",1,0.5<,1>\n"2",0,0.2<,>\n"3",0,0.1<,0>\n',
    "no header": "1,0.5<,1>\n0,0.2<,>\n0,0.1<,0>\n",
    "spaces": 'y   s< flagged>\n1   0.5< 1>\n0   0.2< "">\n0   0.1< 0>\n',
    "padded": 'id, s<,flagged>\n "a, b", "0.5"<,1>\nb, 0.2<,>\nc, 0.1<,0>\n',
}


@pytest.mark.parametrize("block", [32, 1 << 20])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("form", MARKED)
def test_every_other_byte_is_kept(monkeypatch, form, encoding, block):
    monkeypatch.setattr(delimited, "BLOCK", block)
    marked = MARKED[form] if encoding == "utf-8" else "\ufeff" + MARKED[form].lstrip("\ufeff")
    out = io.BytesIO()
    table = open_table(re.sub("<.*?>", "", marked).encode(encoding), name="a.csv")
    write_with_column(table, "flagged", FLAGS, out, ".csv")
    assert out.getvalue() == re.sub("[<>]", "", marked).encode(encoding)


@pytest.mark.parametrize(
    ("suffix", "marked"),
    [
        (".csv", "s,city<,flagged>\n.5,Genève<,1>\n.2,Köln<,>\n.1,Zürich<,0>\n".encode("cp1252")),
        (".csv", "s,city<,flagged>\n.5,Genève<,1>\n.2,Köln<,>\n.1,Z".encode() + b"\xc3<,0>"),
        # Shift JIS has two codes for the last name's first character, and Python writes the other.
        (
            ".csv",
            "s,なまえ<,flagged>\n.5,さいたま<,1>\n.2,とうきょう<,>\n.1,".encode("cp932")
            + b"\xfb\xfc<,0>",
        ),
        (
            ".jsonl",
            b'{"s":0.50,"a":"\\u00e9"<, "flagged": 1>}\r\n'
            b'{<"flagged": null>}\n\n{"s":1E-1<, "flagged": 0>}',
        ),
    ],
)
def test_bytes_that_decoding_would_change(suffix, marked):
    assert written(re.sub(rb"<.*?>", b"", marked), suffix).read() == re.sub(rb"[<>]", b"", marked)


TYPED = (
    "zip;card;n;score\n01234;1234567890123456;7;0,5\n12345;1;NA;0,25\n"
    "23456;2;-9;1\nSumme;;-2;1,75\n"
)


def test_numbers_stay_numbers_and_ids_stay_text():
    expected = [
        ("01234", "1234567890123456", 7, 0.5, 1),
        ("12345", "1", None, 0.25, None),
        ("23456", "2", -9, 1, 0),
        ("Summe", None, -2, 1.75, None),
    ]
    assert list(openpyxl.load_workbook(written(TYPED, ".xlsx")).active.values)[1:] == expected
    cells = pq.read_table(written(TYPED, ".parquet"))
    assert [tuple(row.values()) for row in cells.to_pylist()] == expected
    assert cells.schema.types[2:4] == [pa.int64(), pa.float64()]
    assert written(TYPED, ".tsv").read().endswith(b"Summe\t\t-2\t1,75\t\n")


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "score": pd.array([0.5, 0.2, 0.1], "float32"),
            " size": pd.Categorical(["S", "L", "S"], ["S", "M", "L"], ordered=True),
            "n": pd.array([1, None, 3], "Int8"),
            "zip": ["1", "2", "3"],
        },
        index=pd.date_range("2026-01-01", periods=3, tz="Europe/Paris", name="day"),
    )
    found = pd.read_parquet(written(frame.to_parquet(), ".parquet")).drop(columns="flagged")
    pd.testing.assert_frame_equal(found, frame, check_freq=False)


def test_typed_numbers_in_a_workbook():
    frame = pd.DataFrame({"id": [10**15 + 1, 2, 3], "amount": [Decimal("12.50")] * 3})
    sheet = openpyxl.load_workbook(written(frame.to_parquet(), ".xlsx")).active
    assert list(sheet.values)[1:3] == [("1000000000000001", 12.5, 1), (2, 12.5, None)]
