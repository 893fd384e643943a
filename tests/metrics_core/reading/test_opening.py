"""However a table is saved, it reads the same."""

import gzip
import hashlib
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading import ReadOptions, interpret, open_table, read
from metrics_core.reading.formats import limits

LABELS = [1, 0, 1, 0, 0, 1]
SCORES = [0.9, 0.15, 0.3, 0.30000000000000004, 0.625, 0.07]
FRAME = pd.DataFrame({"label": LABELS, "score": SCORES})


def rows(pattern="{y},{s}\n", mark=".", classes="01"):
    cells = enumerate(zip(LABELS, SCORES, strict=True))
    return "".join(
        pattern.format(i=i, y=classes[y], s=str(s).replace(".", mark)) for i, (y, s) in cells
    )


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def saved(save, *args, **named):
    out = io.BytesIO()
    save(out, *args, **named)
    return out.getvalue()


CLEAN = "label,score\n" + rows()
CELLS = [["label", "score"], *([y, str(s)] for y, s in zip(LABELS, SCORES, strict=True))]
SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "pasted": CLEAN.replace(",", "\t").strip(),
    "pipes": CLEAN.replace(",", "|"),
    "aligned with spaces": "label   score\n" + rows("  {y}   {s}\n"),
    "decimal comma": "label;score\n" + rows("{y};{s}\n", ","),
    "quoted decimal comma": "label,score\n" + rows('{y},"{s}"\n', ","),
    "no header": rows(),
    "no header, decimal comma": rows("{y};{s}\n", ","),
    "no header, words": rows(classes=["no", "yes"]),
    "numbered header": "0,1\n" + rows(),
    "title": "Results for May\n\n" + CLEAN,
    "title with a comma": "Results, May\nlabel;score\n" + rows("{y};{s}\n", ","),
    "details": "Model,xgb\nThreshold,0.5\nRows,6\n\n" + CLEAN,
    "separator line": "sep=;\nlabel;score\n" + rows("{y};{s}\n"),
    "units": "label,score\n-,[0-1]\n" + rows(),
    "totals": CLEAN + "Total,2.345\n",
    "summed labels": "id,label,score\n" + rows("{i},{y},{s}\n") + ",,\nSumme,3,2.345\n,,\n",
    "footer": CLEAN + "\n(6 rows affected)\n",
    "blank rows": "label,score\n" + rows("{y},{s}\n\n,\n  \n"),
    "index": ",label,score\n" + rows("{i},{y},{s}\n"),
    "R row names": '"label" "score"\n' + rows('"{i}" {y} {s}\n'),
    "trailing separator": "label,score,amount\n" + rows("{y},{s},10,\n"),
    "trailing separator on the header": "label,score,\n" + rows(),
    "short rows": "label,score,note\n" + rows().replace("\n", ",seen\n", 2),
    "spaces": " Label , SCORE \n" + rows(" {y} , {s} \n"),
    "space before a quote": "note, label, score\n" + rows('a, "{y}", "{s}"\n'),
    "line break in a cell": "label,score,note\n" + rows('{y},{s},"a,\n""b"";"\n'),
    "lists in a cell": "tags,label,score\n" + rows("a|b;c,{y},{s}\n"),
    "fenced": "```csv\n" + CLEAN + "```\n",
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"p.csv": CLEAN, "__MACOSX/._p.csv": "x", "readme.txt": "hello"}),
    "parquet": FRAME.to_parquet(),
    "feather": saved(FRAME.to_feather),
    "arrow stream": saved(pl.from_pandas(FRAME).write_ipc_stream),
    "npy": saved(np.save, FRAME.to_numpy()),
    "npy with fields": saved(np.save, FRAME.to_records(index=False)),
    "npz": saved(np.savez, label=LABELS, score=np.array(SCORES, ">f8"), classes=["no", "yes"]),
    "npz with a matrix": saved(np.savez_compressed, y=LABELS, probs=[[1 - s, s] for s in SCORES]),
    "a long text": "label,score,note\n" + rows("{y},{s}," + "word " * 300_000 + "\n"),
    "a total, then a date": "id;label;score\n"
    + rows("K{i};{y};{s}\n")
    + "Summe;3;2.345\n;;\nStand: Mai;;\n",
    "excel": workbook(Notes=[["Made in May"]], Data=[["Title"], [], *CELLS, ["Total", 2.3]]),
    "json lines": rows('{{"label": {y}, "score": {s}}}\n'),
    "nested json": rows('{{"label": {y}, "model": {{"score": "{s}"}}}}\n'),
    "json columns": json.dumps(FRAME.to_dict("list")),
    **{f"json {o}": json.dumps(FRAME.to_dict(o)) for o in ("records", "dict", "split", "index")},
    "wrapped json": json.dumps({"model": "a", "rows": FRAME.to_dict("records")}),
    "pandas": FRAME,
    "pandas with mixed cells": FRAME.assign(note=[1, "a", None, 2.5, "b", "c"]),
    "polars": pl.DataFrame({"label": list(map(str, LABELS)), "score": SCORES}).cast(
        {"label": pl.Categorical}
    ),
    "arrow": pa.table({"label": list(map(bool, LABELS)), "score": SCORES}),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_result(form):
    found = read(SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form])
    assert found.is_positive.tolist() == list(map(bool, LABELS))
    assert found.scores.tolist() == SCORES
    assert found.about.warnings == ()


@pytest.mark.parametrize("copies", [1, 500])
@pytest.mark.parametrize(
    ("encoding", "name", "value"),
    [
        ("gbk", "地区", "北京"),
        ("gbk", "region", "是"),
        ("cp1252", "Größe", "Zürich"),
        ("cp1252", "city", "Café"),
        ("cp1252", "região", "São Paulo"),
        ("cp1252", "fee", "3 €"),
        ("cp1252", "fee", "£3"),
        ("cp1251", "город", "Москва"),
        ("cp932", "地域", "さいたま"),
        ("big5", "地區", "臺北"),
        ("gbk", "渠道", "华东"),
    ],
)
def test_encodings(encoding, name, value, copies):
    text = f"label;score;{name}\n" + rows("{y};{s};" + value + "\n") * copies
    assert read(text.encode(encoding), segment=name).segments.names == (value,)


def test_chinese_names():
    found = read(("标签,分数,次\n" + rows("{y},{s},0.5\n", classes="否是")).encode("gbk"))
    assert (found.about.label, found.about.score, found.about.positive) == ("标签", "分数", "是")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent(encoding):
    text = "label,score,city\n" + rows("{y},{s},Paris\n") * 60_000 + "1,0.5,Orléans\n"
    assert read(text.encode(encoding), segment="city").segments.names == ("Orléans", "Paris")


def test_a_sorted_file_with_a_repeated_header_and_a_short_row():
    header = "\ufefflabel,score,note\n"
    text = header + "0,0.4,a\n" * 300_000 + "0,0.7\n" + header + "1,0.6,b\n1,0.3,c\n"
    found = read(text.encode())
    assert (len(found), found.is_positive.sum()) == (300_003, 2)
    assert found.scores[-4:].tolist() == [0.4, 0.7, 0.6, 0.3]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"label,score\n", "has no rows"),
        (b"Title\n\nlabel,score\n1,0.9\n\n0,high\n0,0.2\n", 'line 6: "high" is not a number'),
        (b"label,score\nyes,high\nno,0.2\nyes,0.3\nno,0.5\n", 'line 2: "high"'),
        (b"label,score\n1,0.9\n0,inf\n0,0.1\n", 'line 3: "inf" is infinite'),
        (CLEAN.encode() + b"1,0,5\n" + rows().encode(), "line 8: found 3 cells"),
        (b'label,score,note\n1,0.9,a\n0,0.2,"b\n1,0.4,c\n', "line 3: a quote is not closed"),
        (b'{"label": 1, "score": 0.9}\n{"label": 0, "score": }\n', "line 2"),
        (workbook(Data=[*CELLS, [1, "#DIV/0!"]]), 'row 8: "#DIV/0!"'),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (FRAME.to_parquet()[:-20], "damaged"),
        (saved(np.save, np.array([{"a": 1}])), "Python objects"),
        (saved(np.savez, label=np.array([1, None])), "Python objects"),
        (saved(FRAME.to_pickle), "is a Python pickle"),
        (saved(FRAME.to_stata), "is a Stata file"),
        (b"$FL2@(#) IBM SPSS", "is an SPSS file.*Export the table"),
        (b"% made in May\n@RELATION scores\n", "is an ARFF file"),
        (b"\x89PNG\r\n\x1a\n", "is an image"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 2"),
        (b"a," * 20_000 + b"\n" + b"1," * 20_000, "the limit is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_messages(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.csv": data})])
def test_the_unpacked_size_is_limited(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacked, is larger than the limit"):
        open_table(pack(CLEAN.encode() * 1_000))


def test_two_sheets_of_data_are_a_question():
    data = workbook(May=CELLS, June=CELLS[:4])
    with pytest.raises(NeedsChoice) as asked:
        open_table(data)
    assert (asked.value.option, asked.value.candidates) == ("sheet", ("May", "June"))
    assert open_table(data, sheet="june").sheets == ("May", "June")
    assert len(read(data, sheet="June")) == 3


@pytest.mark.parametrize("real", [[0.1, 0.4], [0.1, 0.4, 0]])
def test_a_list_of_scores_for_each_class(real):
    document = {"by class": {"real": real, "made up": [0.9, 0.3]}, "details": [{"a": 1}]}
    found = read(json.dumps(document).encode(), positive="made up")
    assert found.scores.tolist() == [*real, 0.9, 0.3]
    assert found.is_positive.tolist() == [False] * len(real) + [True, True]


def test_skipped_rows_are_counted():
    text = "label,score\n-,[0-1]\n" + rows() + CLEAN + "\nTotal,4.69\n(12 rows)\n"
    assert open_table(text.encode()).skipped == {"units": 1, "repeated_header": 1, "totals": 2}
    book = workbook(Data=[*CELLS, *CELLS, ["Total", 4.69]])
    assert open_table(book).skipped == {"repeated_header": 1, "totals": 1}


def test_a_large_file_stays_on_disk_and_must_not_change(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD_BYTES", 10)
    (path := tmp_path / "p.csv").write_text(CLEAN)
    table = open_table(path)
    assert table.sha256 == hashlib.sha256(CLEAN.encode()).hexdigest()
    assert interpret(table).scores.tolist() == SCORES
    path.write_text(CLEAN + rows())
    with pytest.raises(InputError, match="has changed"):
        table.take([0])


def test_float32_stays_float32():
    assert read(FRAME.astype({"score": "float32"}).to_parquet()).scores.dtype == np.float32


def test_the_table(tmp_path):
    path, shares = tmp_path / "p.csv", []
    path.write_text("id,label,score\n" + rows("00{i},{y},{s}\n"))
    table = open_table(path, progress=shares.append)
    assert (table.name, table.sha256) == ("p.csv", hashlib.sha256(path.read_bytes()).hexdigest())
    assert table.take([4, 0, 4])["id"].to_pylist() == ["004", "000", "004"]
    assert (len(table.head(2)), len(table.head(99)), len(table.take([]))) == (2, 6, 0)
    interpret(table)
    assert shares[-1] == 1
    shares.clear()
    interpret(table, ReadOptions(positive="0"))
    assert shares == []


def test_standard_input_needs_no_slow_import():
    code = (
        "import sys; from metrics_core.reading import read;"
        "print(len(read('-')), {'pandas', 'scipy', 'chardet'} & set(sys.modules))"
    )
    text = "id,label,score\n" + rows("{i},{y},{s}\n") + "9,1,\n"
    done = subprocess.run([sys.executable, "-c", code], input=text, capture_output=True, text=True)
    assert done.stdout == "6 set()\n"
