"""Takes synthetic Parquet that is larger than memory to its cheapest threshold, beside DuckDB.

    python -m benchmarks.larger_than_memory [--rows 200000000] [cut] [commands]

Each figure is of a whole process. The files go to a temporary folder, which is removed. The exit
code is 1 if the cut is not the true one, or if a target is missed.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.command import CUTLINE, run
from benchmarks.measuring import duration, ratio, row, table
from metrics_core.arrays import Bools, Floats

COST_FP, COST_FN = 1, 20
PREVALENCE = 0.03
FILE_ROWS = 5_000_000
# The commands also run on this many of the files, which are just too many for memory.
FEW_FILES = 8
TIMES_FASTER, LIMIT_MB = 4, 600

OURS = f"""
import json, sys
import metrics_core as mc
data = mc.read(sys.argv[1], label="is_fraud", score="p_fraud")
decision = mc.choose(data, mc.Goal(cost_fp={COST_FP}, cost_fn={COST_FN}))
counts, auc = decision.counts, decision.sweep.bounds.get("roc_auc", (0, 1))
found = dict(threshold=decision.threshold, caught=counts.tp, false_alarms=counts.fp, roc_auc=auc)
print(json.dumps(found))
"""
WINDOW_QUERY = f"""
import duckdb, sys
duckdb.execute("SET enable_progress_bar = false")
print(duckdb.execute('''
    SELECT p_fraud,
           SUM(CASE WHEN is_fraud = 1 THEN -{COST_FN} ELSE {COST_FP} END)
               OVER (ORDER BY p_fraud DESC) AS cost
    FROM read_parquet(?) ORDER BY cost, p_fraud DESC LIMIT 1
''', [sys.argv[1] + "/*/*.parquet"]).fetchone()[1])
"""
# A child's peak includes its parent's size, so a small process stands between.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
printed = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, check=True, text=True).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([time.perf_counter() - start, peak, printed]))
"""


class Measured(NamedTuple):
    seconds: float
    megabytes: int
    printed: str


def measured(*command: object) -> Measured:
    seconds, peak, printed = json.loads(run(sys.executable, "-c", _MEASURE, *command))
    # macOS counts in bytes, and Linux in kibibytes.
    return Measured(seconds, round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6), printed)


def write_files(folder: Path, rows: int) -> None:
    """Probabilities in float64 that crowd near 0, nearly all of them distinct."""
    regions = pa.array(["north", "south", "east", "west"])
    for index, start in enumerate(range(0, rows, FILE_ROWS)):
        rng, size = np.random.default_rng(index), min(FILE_ROWS, rows - start)
        labels = rng.random(size) < PREVALENCE
        columns = {
            "is_fraud": labels.astype(np.int8),
            "p_fraud": 1 / (1 + np.exp(5.5 - 2 * (rng.normal(size=size) + 2 * labels))),
            "region": regions.take(rng.integers(0, len(regions), size)),
            "day": np.datetime64("2026-01-05") + 7 * index + np.arange(size) * 7 // size,
        }
        part = folder / ("first" if index < FEW_FILES else "later") / f"part-{index:04}.parquet"
        part.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), part, use_dictionary=["is_fraud", "region", "day"])


def _files(folder: Path) -> Iterator[tuple[Bools, Floats]]:
    for path in sorted(folder.rglob("*.parquet")):
        table = pq.read_table(path, columns=["is_fraud", "p_fraud"])
        yield table["is_fraud"].to_numpy() == 1, table["p_fraud"].to_numpy()


def verify(folder: Path, found: dict) -> dict[str, bool]:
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
        flagged += np.bincount(labels[scores >= found["threshold"]], minlength=2)
    missed = np.append(np.searchsorted(positives, positives), len(positives))
    false_alarms = np.append(false_alarms, 0)
    costs = COST_FN * missed + COST_FP * false_alarms
    # Of equally cheap cuts, the last flags fewest.
    best = np.flatnonzero(costs == costs.min())[-1]
    reported = (found["false_alarms"], found["caught"])
    low, high = found["roc_auc"]
    return {
        "the cut is the cheapest": reported == (false_alarms[best], len(positives) - missed[best]),
        "the threshold gives those counts": list(reported) == flagged.tolist(),
        "the true ROC AUC is within bounds": (
            low <= outranked / (2 * len(positives) * negatives) <= high
        ),
    }


def cut(folder: Path, rows: int) -> dict[str, bool]:
    ours, query = (measured(sys.executable, "-c", code, folder) for code in (OURS, WINDOW_QUERY))
    table(f"{rows:,} rows to the cheapest threshold", "Way", "Time", "Peak memory", "Faster by")
    faster = ratio(query.seconds, ours.seconds, TIMES_FASTER)
    row("Cutline", duration(ours.seconds), f"{ours.megabytes:,} MB", faster)
    row("One DuckDB window query", duration(query.seconds), f"{query.megabytes:,} MB", "")
    print(f"\n{ours.printed}")
    found = json.loads(ours.printed)
    cost = COST_FP * found["false_alarms"] - COST_FN * found["caught"]
    return verify(folder, found) | {
        "the query finds the same cost": cost == int(query.printed),
        f"it is {TIMES_FASTER} times as fast": query.seconds >= TIMES_FASTER * ours.seconds,
        f"its peak memory is under {LIMIT_MB} MB": ours.megabytes < LIMIT_MB,
    }


def commands(folder: Path, rows: int) -> dict[str, bool]:
    """At two sizes, to show that memory does not grow with the rows."""
    point, out = folder.with_name("point.json"), folder.with_name("flagged.parquet")
    choose = ("--label=is_fraud", "--score=p_fraud", f"--cost-fp={COST_FP}", f"--cost-fn={COST_FN}")
    table("The commands", "Command", "Rows", "Time", "Peak memory")
    checks = {}
    for data, size in ((folder / "first", min(rows, FEW_FILES * FILE_ROWS)), (folder, rows)):
        runs = {
            "`choose`": ("choose", data, *choose, f"--out={point}"),
            "`choose --segment --time`": (
                "choose",
                data,
                *choose,
                "--segment=region",
                "--time=day",
            ),
            "`apply`": ("apply", point, data, f"--out={out}"),
            "`check`": ("check", point, data),
            "`check`, no labels": ("check", point, data, "--label=none"),
        }
        for name, arguments in runs.items():
            own = measured(CUTLINE, *arguments)
            row(name, size, duration(own.seconds), f"{own.megabytes:,} MB")
        counts, written = json.loads(point.read_text())["counts"], pq.ParquetFile(out)
        flagged = sum(b[0].to_numpy().sum() for b in written.iter_batches(columns=["flagged"]))
        is_same = (written.metadata.num_rows, flagged) == (size, counts["tp"] + counts["fp"])
        checks[f"of {size:,} rows, `apply` keeps all and flags as many as `choose`"] = is_same
    return checks


def main() -> int:
    parts = {"cut": cut, "commands": commands}
    parser = argparse.ArgumentParser(description="The cheapest cut of synthetic Parquet files.")
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(parts)}. By default, all.")
    parser.add_argument("--rows", type=int, default=200_000_000)
    asked, checks = parser.parse_args(), {}
    with tempfile.TemporaryDirectory(prefix="cutline-benchmark-") as name:
        write_files(folder := Path(name) / "scores", asked.rows)
        size = sum(path.stat().st_size for path in folder.rglob("*.parquet"))
        print(f"{size / 1e9:.2f} GB of synthetic Parquet, {os.cpu_count()} cores")
        for part in asked.parts or parts:
            checks |= parts[part](folder, asked.rows)
    for claim, holds in checks.items():
        print(f"{'ok  ' if holds else 'FAIL'} {claim}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
