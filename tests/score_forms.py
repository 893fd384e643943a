"""The forms in which tools write a probability, by the kind of conversion that reads them.

Each takes the probabilities and gives the columns, the scores that they stand for and the options
with which to read them.
"""

import json

import numpy as np
import pyarrow as pa


def _percentages(p, template="{:.2f}%", mark="."):
    texts = [template.format(100 * each) for each in p]
    values = np.array([float(text.rstrip("\xa0%") + "e-2") for text in texts])
    return [text.replace(".", mark) for text in texts], values


def plain(values):
    return {"score": values}, values, {"score": "score"}


def percent(p, *style):
    texts, values = _percentages(p, *style)
    return {"score": texts}, values, {"score": "score"}


def complement(rest, cells=None, whole=1):
    return {"p0": rest if cells is None else cells}, whole - rest.astype(float), {"score": "p0"}


def complement_to_100(p):
    rest = (100 - 100 * p).round(2)
    return complement(rest, [str(each).replace(".", ",") for each in rest], 100)


def confidence(p, whole=1, said=int, as_percent=False):
    cells = sure = (whole * np.maximum(p, 1 - p)).round(4)
    if as_percent:
        cells, sure = _percentages(sure)
    columns = {"predicted": (p > 0.5).astype(said), "confidence": cells}
    options = {"score": "confidence", "predicted": "predicted"}
    return columns, np.where(p > 0.5, sure, whole - sure), options


def _pairs(p):
    return list(zip((1 - p).round(4).tolist(), p.tolist(), strict=True))


def vector(p, write=list):
    return {"probability": [write(pair) for pair in _pairs(p)]}, p, {"score": "probability[1]"}


def float32_vector(p):
    columns, _, options = vector(p)
    cells = pa.array(columns["probability"], pa.list_(pa.float32()))
    return {"probability": cells}, p.astype(np.float32), options


def logits(p):
    first, second = (-3 * p).round(4), (2 * p - 4).round(4)
    cells = np.column_stack([first, second]).tolist()
    return {"logits": cells}, second - first, {"score": "logits[1]"}


def _ranked(p):
    return [sorted([(rest, "0"), (each, "1")], reverse=True) for rest, each in _pairs(p)]


def labelled(p):
    cells = [[{"label": name, "score": share} for share, name in row] for row in _ranked(p)]
    return {"out": cells}, p, {"score": "out"}


def keyed(p):
    cells = [{"class": "1", "probability": {"0": rest, "1": each}} for rest, each in _pairs(p)]
    return {"out": list(map(json.dumps, cells))}, p, {"score": "out"}


def beside(p):
    scores, classes = ([[pair[i] for pair in row] for row in _ranked(p)] for i in (0, 1))
    return {"scores": scores, "classes": classes}, p, {"score": "scores"}


FORMS = {
    None: {"plain": plain, "wide": lambda p: plain((80 * p - 40).round(2))},
    "percent": {"percent": percent, "French percent": lambda p: percent(p, "{:.1f}\xa0%", ",")},
    "complement": {
        "complement": lambda p: complement((1 - p).round(4)),
        "complement to 100": complement_to_100,
    },
    "confidence": {
        "confidence": confidence,
        "confidence to 100": lambda p: confidence(p, 100),
        "confidence in percent": lambda p: confidence(p, said=bool, as_percent=True),
    },
    "vector": {
        "list": vector,
        "NumPy list": lambda p: vector(p, lambda pair: "[{} {}]".format(*pair)),
        "printed vector": lambda p: vector(p, lambda pair: f"DenseVector({list(pair)})"),
    },
    "difference": {"logits": logits},
    "by_class": {"labelled list": labelled, "object": keyed, "classes beside": beside},
}
PARQUET_FORMS = {
    None: {
        "float32": lambda p: plain(p.astype(np.float32)),
        "adjacent float32": lambda p: plain(np.float32(0.7) + np.float32(6e-8) * (p > 0.4)),
        "adjacent float64": lambda p: plain(0.3 + 6e-17 * (p > 0.4)),
    },
    "complement": {"float32 complement": lambda p: complement((1 - p).astype(np.float32))},
    "vector": {
        "float32 list": float32_vector,
        "Spark vector": lambda p: vector(p, lambda v: {"type": 1, "size": None, "values": v}),
    },
}
# Only DuckDB and SQLite read these. Other databases need an array column.
TEXT_LISTS = ("NumPy list", "printed vector", "Spark vector", "labelled list", "object")
