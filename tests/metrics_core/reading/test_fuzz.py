"""Whatever the bytes, the outcome is a result or a message."""

import contextlib
import gzip
import io
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading import open_table, read, write_with_column

NAMES = [
    "label",
    "y",
    "truth",
    "pred",
    "score",
    "p0",
    "p1",
    "p2",
    "prob",
    "confidence",
    "id",
    "x",
    "x",
    "date",
    "count",
    "positives",
    "negatives",
    "标签",
]
KINDS = [
    ["0", "1"],
    ["0", "1", "2"],
    ["yes", "no"],
    ["cat", "dog", "fox"],
    ["1"],
    [""],
    ["0.1", "0.25", "0.9", "0.6"],
    ["0.6", "0.75", "0.9"],
    ["0,5", "1.234,5", "7%"],
    ["[0.1 0.9]", "[0.7 0.3]"],
    ["2024-01-31", "3/4/24 1:05 PM", "45000"],
    ["train", "val", "test"],
]
ODD = [
    "",
    " ",
    "NA",
    "inf",
    "1e999",
    "-1",
    '"',
    "\0",
    "é",
    "Total",
    "[]",
    "[1]",
    "9" * 30,
    "\n",
    "-",
]
ROLES = [
    "label",
    "score",
    "weight",
    "count",
    "segment",
    "group",
    "time",
    "current",
    "split",
    "amounts",
    "rivals",
]


def made_up(rng):
    names = rng.choices(NAMES, k=rng.randint(1, 4)) + rng.choice([[], ["label", "score"]])
    usual = {"label": KINDS[:5], "score": KINDS[6:10]}
    kinds = [rng.choice(usual.get(name, KINDS)) for name in names]
    rows = [
        [rng.choice(ODD if rng.random() < 0.02 else kind) for kind in kinds]
        for _ in range(rng.randint(0, 9))
    ]
    options = {role: rng.choice(names) for role in rng.sample(ROLES, rng.randint(0, 2))}
    return "\n".join(map(rng.choice(",;\t").join, [names, *rows])).encode(), options


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 1, 9])] = rng.choice([rng.randbytes(1), b"", b'"', b"{"])
    return bytes(data)


def check(rng, source, options):
    with contextlib.suppress(InputError):
        for _ in range(4):
            try:
                found = read(source, **options)
            except NeedsChoice as question:
                options[question.option] = rng.choice(question.candidates)
                continue
            assert len(found) > 0
            if isinstance(found, Predictions):
                assert np.isfinite(found.scores).all()
                assert len(found.is_positive) == len(found)
            return


@pytest.mark.parametrize("seed", range(2))
def test_made_up_tables(seed):
    rng = random.Random(seed)
    for _ in range(100):
        data, options = made_up(rng)
        check(rng, [data, made_up(rng)[0]] if rng.random() < 0.1 else data, options)


@pytest.mark.parametrize("seed", range(2))
def test_damaged_files(seed):
    rng = random.Random(seed)
    frame = pd.DataFrame({"id": list("abcd"), "label": [1, 0, 1, 0], "score": [0.9, 0.5, 0.4, 0.1]})
    text, book = frame.to_csv(), io.BytesIO()
    frame.to_excel(book)
    files = [text.encode(), text.encode("utf-16"), gzip.compress(text.encode(), mtime=0)]
    files += [frame.to_parquet(), book.getvalue()]
    files += [frame.to_json(orient=shape).encode() for shape in ("records", "split", "columns")]
    arrays, feather = io.BytesIO(), io.BytesIO()
    np.savez(arrays, label=frame.label, score=frame.score)
    frame.to_feather(feather)
    files += [arrays.getvalue(), feather.getvalue()]
    for _ in range(120):
        check(rng, damaged(rng, rng.choice(files)), {})


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_read_can_be_written(seed):
    rng = random.Random(seed)
    for _ in range(60):
        data, out = made_up(rng)[0].replace(b"\n", rng.choice([b"\n", b"\r\n"])), io.BytesIO()
        with contextlib.suppress(InputError):
            table = open_table(data, name="a.csv")
            values = pa.array(["@"] * len(table.head(99)))
            write_with_column(table, "§", values, out, ".csv")
            added = "§@" + table.separator
            kept = (
                text.decode().translate(dict.fromkeys(map(ord, added)))
                for text in (data, out.getvalue())
            )
            assert table.separator == " " or len(set(kept)) == 1
            assert out.getvalue().count(b"@") == len(values)
            write_with_column(table, "§", values, out, rng.choice([".parquet", ".jsonl", ".tsv"]))
