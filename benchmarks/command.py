"""Whole processes: `cutline` beside the usual script and Polars."""

import filecmp
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import metrics_core as mc
from benchmarks.measuring import duration, ratio, row, seconds, table, write_csv, write_export

CUTLINE = str(Path(sys.executable).with_name("cutline"))
COSTS = ("--cost-fp=1", "--cost-fn=10")
# A child's peak includes its parent's size, so a small process stands between.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, "
    "check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(*command):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run([*map(str, command)], capture_output=True, check=True, env=env).stdout


def measured(*command):
    """The first run, which finds the peak memory, also caches the bytecode.

    A command that writes a file names it last, and each run makes it anew.
    """
    out = command[-1] if isinstance(command[-1], Path) and not command[-1].exists() else None
    peak = int(run(sys.executable, "-c", _PEAK, *command)) * (
        1 if sys.platform == "darwin" else 1024
    )
    best = seconds(run, *command, budget=8, prepare=lambda: out and out.unlink())
    return best, peak / 1e6


def beside_script(sizes):
    table(
        "`cutline choose`, whole process",
        "File",
        "Cutline",
        "Usual script",
        "Peak memory",
        "The script's",
    )
    with tempfile.TemporaryDirectory() as folder:
        for rows, more in [*((rows, 0) for rows in (sizes[0], sizes[-1])), (sizes[-1] // 10, 48)]:
            path = write_csv(Path(folder) / "scores.csv", rows, more_columns=more)
            own, own_peak = measured(CUTLINE, "choose", path, *COSTS)
            peer, peer_peak = measured(
                sys.executable, Path(__file__).with_name("usual_script.py"), path
            )
            is_full = rows == 10_000_000
            name = f"{rows:,} x {2 + more}, {path.stat().st_size / 1e6:.3g} MB"
            missed = " **(miss)**" * (is_full and own_peak > peer_peak / 2)
            row(
                name,
                duration(own),
                ratio(peer, own, 6 if is_full else 2),
                f"{own_peak:.0f} MB{missed}",
                f"{peer_peak:.0f} MB",
            )


def beside_polars(sizes):
    """The two must also agree: on the threshold, and on every byte that `apply` writes."""
    headings = "Command", "Scores", "Cutline", "Polars", "Speed", "Peak memory", "Polars'"
    table(f"Beside Polars, on {sizes[-1]:,} rows of 7 columns", *headings)
    for is_rounded in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            path = write_export(Path(folder) / "export.csv", sizes[-1], is_rounded)
            _race(path, "6 decimals" if is_rounded else "float32")


def _race(path, scores):
    def script(name, *args):
        return sys.executable, Path(__file__).with_name(f"polars_{name}.py"), path, *args

    def race(label, command, peer_command, target, most_memory=None):
        (own, own_peak), (peer, peer_peak) = measured(*command), measured(*peer_command)
        missed = " **(miss)**" * (own_peak > (most_memory or peer_peak))
        times = duration(own), duration(peer), ratio(peer, own, target)
        row(f"`{label}`", scores, *times, f"{own_peak:.0f} MB{missed}", f"{peer_peak:.0f} MB")

    point, ours, theirs = map(path.with_name, ("point.json", "ours.csv", "theirs.csv"))
    choose = (CUTLINE, "choose", path, "--score=score", *COSTS)
    race("choose", choose, script("choose"), 1)
    run(*choose, "--out", point)
    threshold = run(*script("choose")).decode().split()[0]
    apply = (CUTLINE, "apply", point, path, "--out", ours)
    race("apply", apply, script("apply", threshold, theirs), 1.2, 700)
    assert filecmp.cmp(ours, theirs, shallow=False)
    sliced = (*choose, "--segment=region", "--time=date")
    race("choose --segment --time", sliced, script("segments"), 2, math.inf)
    assert_same_slices(path, json.loads(run(*script("segments"))))


def assert_same_slices(path, theirs):
    """Thresholds agree if they flag the same rows. Each side draws its own halves."""
    rows = mc.read(path, score="score", segment="region", time="date")
    decision = mc.choose(rows, mc.Goal(cost_fp=1, cost_fn=10))
    assert decision.counts == rows.sweep.at(theirs["threshold"])
    breakdowns = {"segments": mc.by_segment(decision), "periods": mc.by_period(decision, "week")}
    for kind, ours in breakdowns.items():
        counts = ours.outcome.measured.counts
        figures = np.transpose([ours.rows, counts.tp, counts.fp]).tolist()
        assert dict(zip(ours.names, figures, strict=True)) == theirs[kind]
    tried = mc.choose_per_segment(decision)
    limits = np.array([theirs["own"][name] for name in rows.segments.names])[rows.segments.codes]
    assert np.array_equal(tried.decision.rule.verdicts(rows), rows.scores >= limits)
    low, high = tried.interval
    assert abs(tried.held_out_saving - theirs["held_out_saving"]) <= 2 * (high - low)
