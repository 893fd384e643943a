"""Whole processes: `cutline` beside the usual script and Polars."""

import filecmp
import json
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
    """The first run, which finds the peak memory, also caches the bytecode."""
    peak = int(run(sys.executable, "-c", _PEAK, *command)) * (
        1 if sys.platform == "darwin" else 1024
    )
    return seconds(run, *command), peak / 1e6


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
    with tempfile.TemporaryDirectory() as name:
        folder, here = Path(name), Path(__file__).parent
        path, point = write_export(folder / "export.csv", sizes[-1]), folder / "point.json"
        choose = (CUTLINE, "choose", path, "--score=score", *COSTS)
        peer_choose = (sys.executable, here / "polars_choose.py", path)
        run(*choose, "--out", point)
        threshold = run(*peer_choose).decode().split()[0]
        ours, theirs = folder / "ours.csv", folder / "theirs.csv"
        apply = (CUTLINE, "apply", point, path, "--out", ours)
        peer_apply = (sys.executable, here / "polars_apply.py", path, threshold, theirs)
        title = f"Beside Polars, on {sizes[-1]:,} x 7 ({path.stat().st_size / 1e6:.0f} MB)"
        table(title, "Command", "Cutline", "Polars", "Speed", "Peak memory", "Polars'")
        for command, peer_command, target in ((choose, peer_choose, 1), (apply, peer_apply, 1.2)):
            (own, own_peak), (peer, peer_peak) = measured(*command), measured(*peer_command)
            missed = " **(miss)**" * (own_peak > (peer_peak if command is choose else 700))
            times = duration(own), duration(peer), ratio(peer, own, target)
            row(f"`{command[1]}`", *times, f"{own_peak:.0f} MB{missed}", f"{peer_peak:.0f} MB")
        assert filecmp.cmp(ours, theirs, shallow=False)

        sliced = (*choose, "--segment=region", "--time=date")
        peer_sliced = (sys.executable, here / "polars_segments.py", path)
        (own, own_peak), (peer, peer_peak) = measured(*sliced), measured(*peer_sliced)
        times = duration(own), duration(peer), ratio(peer, own, 2)
        row("`choose --segment --time`", *times, f"{own_peak:.0f} MB", f"{peer_peak:.0f} MB")
        assert_same_slices(path, json.loads(run(*peer_sliced)))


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
