"""Takes synthetic Parquet that is larger than memory to its cheapest threshold, and checks it.

    python -m benchmarks.larger_than_memory [--rows 200000000]

The files go to a temporary folder, which is removed. The exit code is 1 if the cut is not the
true one, or if the peak memory reaches the limit.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import metrics_core as mc
from metrics_core.arrays import Bools, Floats
from metrics_core.engines import open_parquet
from metrics_core.reading import ReadOptions

COST_FP, COST_FN = 1, 20
PREVALENCE = 0.03
FILE_ROWS = 5_000_000
LIMIT_BYTES = 2e9

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Measured:
    threshold: float
    caught: int
    false_alarms: int
    roc_auc_bounds: tuple[float, float] | None
    open_seconds: float
    choose_seconds: float
    peak_bytes: int


def write_files(folder: Path, rows: int) -> None:
    """Probabilities in float64 that crowd near 0, nearly all of them distinct."""
    for index, start in enumerate(range(0, rows, FILE_ROWS)):
        rng, size = np.random.default_rng(index), min(FILE_ROWS, rows - start)
        labels = rng.random(size) < PREVALENCE
        scores = 1 / (1 + np.exp(5.5 - 2 * (rng.normal(size=size) + 2 * labels)))
        table = pa.table({"is_fraud": labels.astype(np.int8), "p_fraud": scores})
        pq.write_table(table, folder / f"part-{index:04}.parquet", use_dictionary=["is_fraud"])


def measure(folder: Path) -> Measured:
    start = time.perf_counter()
    data = open_parquet(str(folder), ReadOptions())
    assert not isinstance(data, mc.ClassPredictions)
    opened = time.perf_counter()
    decision = mc.choose(data, mc.Goal(cost_fp=COST_FP, cost_fn=COST_FN))
    counts = decision.counts
    chosen = time.perf_counter()
    bounds = decision.sweep.bounds.get("roc_auc")
    # macOS counts in bytes, and Linux in kibibytes.
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Measured(
        decision.threshold, counts.tp, counts.fp, bounds, opened - start, chosen - opened, peak
    )


def _files(folder: Path) -> Iterator[tuple[Bools, Floats]]:
    for path in sorted(folder.iterdir()):
        table = pq.read_table(path)
        yield table["is_fraud"].to_numpy() == 1, table["p_fraud"].to_numpy()


def verify(folder: Path, found: Measured) -> dict[str, bool]:
    """With NumPy alone, from the false alarms at every positive's score."""
    positives = np.sort(np.concatenate([scores[labels] for labels, scores in _files(folder)]))
    false_alarms = np.zeros(len(positives), np.int64)
    flagged = np.zeros(2, np.int64)
    negatives = outranked = 0
    for labels, scores in _files(folder):
        others = np.sort(scores[~labels])
        below = np.searchsorted(others, positives)
        false_alarms += len(others) - below
        negatives += len(others)
        outranked += int(below.sum() + np.searchsorted(others, positives, "right").sum())
        flagged += np.bincount(labels[scores >= found.threshold], minlength=2)
    missed = np.append(np.searchsorted(positives, positives), len(positives))
    false_alarms = np.append(false_alarms, 0)
    costs = COST_FN * missed + COST_FP * false_alarms
    # Of equally cheap cuts, the last flags fewest.
    best = np.flatnonzero(costs == costs.min())[-1]
    reported = (found.false_alarms, found.caught)
    low, high = found.roc_auc_bounds or (0, 1)
    return {
        "the cut is the cheapest": reported == (false_alarms[best], len(positives) - missed[best]),
        "the threshold gives those counts": list(reported) == flagged.tolist(),
        "the true ROC AUC is within bounds": (
            low <= outranked / (2 * len(positives) * negatives) <= high
        ),
        f"peak memory is under {LIMIT_BYTES / 1e9:g} GB": found.peak_bytes < LIMIT_BYTES,
    }


def _in_new_process(work: Callable[..., _Result], *arguments: object) -> _Result:
    """So that no stage's memory counts towards another's peak."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> int:
    parser = argparse.ArgumentParser(description="The cheapest cut of synthetic Parquet files.")
    parser.add_argument("--rows", type=int, default=200_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory(prefix="cutline-benchmark-") as name:
        folder = Path(name)
        _in_new_process(write_files, folder, rows)
        size = sum(path.stat().st_size for path in folder.iterdir())
        print(f"{rows:,} synthetic rows, {size / 1e9:.2f} GB of Parquet, {os.cpu_count()} cores")
        found = _in_new_process(measure, folder)
        print(f"open {found.open_seconds:.1f} s, choose {found.choose_seconds:.1f} s")
        print(f"peak memory {found.peak_bytes / 1e9:.2f} GB")
        print(f"threshold {found.threshold}: {found.caught:,} caught, ", end="")
        print(f"{found.false_alarms:,} false alarms")
        if found.roc_auc_bounds:
            print("ROC AUC from {:.6f} to {:.6f}".format(*found.roc_auc_bounds))
        checks = verify(folder, found)
    for claim, holds in checks.items():
        print(f"{'ok  ' if holds else 'FAIL'} {claim}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
