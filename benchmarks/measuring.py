"""Synthetic scores, timers and tables that every benchmark shares."""

import gc
import time
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyarrow import csv

SIZES = (1_000, 100_000, 1_000_000, 10_000_000)


@dataclass(frozen=True)
class Shape:
    name: str
    prevalence: float = 0.03
    digits: int | None = None
    dtype: type = np.float64
    is_sorted: bool = False
    is_weighted: bool = False

    def make(self, rows, seed=0):
        rng = np.random.default_rng(seed)
        y = (rng.random(rows) < self.prevalence).astype(np.int64)
        y[:2] = 0, 1
        s = (1 / (1 + np.exp(2.5 - 2 * y - rng.normal(size=rows)))).astype(self.dtype)
        if self.digits:
            s = s.round(self.digits)
        if self.is_sorted:
            order = np.argsort(-s)
            y, s = y[order], s[order]
        return y, s, rng.uniform(0.5, 2, rows) if self.is_weighted else None


USUAL = Shape("3% positive")
SHAPES = (
    Shape("0.1% positive", 0.001),
    USUAL,
    Shape("50% positive", 0.5),
    Shape("heavily tied", digits=2),
    Shape("float32", dtype=np.float32),
    Shape("sorted", is_sorted=True),
    Shape("weights", is_weighted=True),
)


def write_csv(path, rows, seed=0, more_columns=0, for_features=False):
    y, s, _ = USUAL.make(rows, seed)
    rng = np.random.default_rng(seed + 1)
    columns = {"label": y, "score": s}
    columns |= {f"feature_{i}": rng.normal(size=rows).round(3) for i in range(more_columns)}
    if for_features:
        columns |= {
            "rival": (s * rng.uniform(0.3, 1, rows)).round(6),
            "amount": rng.lognormal(4, 1, rows).round(2),
            "region": rng.integers(0, 20, rows),
            "date": np.datetime64("2026-01-01") + rng.integers(0, 365, rows),
        }
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_header="none"))
    return path


def write_export(path, rows, is_rounded=True):
    """Seven columns, as a warehouse exports them: 514 MB for 10 million rows of rounded scores."""
    y, s, _ = USUAL.make(rows)
    rng = np.random.default_rng(1)
    columns = {
        "id": np.arange(rows) + 10**7,
        "label": y,
        "score": s.round(6) if is_rounded else s.astype(np.float32),
        "rival": (s * rng.uniform(0.3, 1, rows)).round(6),
        "amount": rng.lognormal(4, 1, rows).round(2),
        "region": pa.array(["north", "south", "east", "west"]).take(rng.integers(0, 4, rows)),
        "date": np.datetime64("2026-01-01") + rng.integers(0, 365, rows),
    }
    settings = csv.WriteOptions(quoting_header="none", quoting_style="none")
    csv.write_csv(pa.table(columns), path, settings)
    return path


def seconds(work, *args, budget=3, prepare=gc.collect):
    """The best of up to five runs. None is started once `budget` seconds have been spent."""
    times = []
    while len(times) < 5 and sum(times) < budget:
        prepare()
        start = time.perf_counter()
        work(*args)
        times.append(time.perf_counter() - start)
    return min(times)


def duration(value):
    return f"{value:.2f} s" if value >= 0.995 else f"{float(f'{value * 1000:.2g}'):g} ms"


def ratio(peer, ours, target=None):
    missed = target is not None and peer / ours < target
    return f"{peer / ours:.1f}x" + " **(miss)**" * missed


def within(value, limit):
    return duration(value) + " **(miss)**" * (value > limit)


def table(title, *headings):
    print(f"\n### {title}\n")
    row(*headings)
    print("|---" * len(headings) + "|")


def row(*cells):
    print(
        "| " + " | ".join(f"{c:,}" if isinstance(c, int) else c for c in cells) + " |", flush=True
    )
