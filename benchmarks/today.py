"""A new model against today's rule, beside a plain `choose` on the same file."""

import resource
import tempfile
from pathlib import Path

from benchmarks.command import COSTS, CUTLINE, run
from benchmarks.measuring import duration, row, table, write_export


def cpu_seconds(*command):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(3):
        before = used()
        run(*command)
        times.append(used() - before)
    return min(times)


def against_today(sizes):
    with tempfile.TemporaryDirectory() as folder:
        path, old = write_export(Path(folder) / "export.csv", sizes[-1]), Path(folder) / "old.json"
        run(CUTLINE, "choose", path, "--score=rival", *COSTS, "--review-cost=0.3", "--out", old)
        choose = (CUTLINE, "choose", path, "--score=score")
        cases = {
            "A threshold": ("--current=0.3", *COSTS),
            "A comparison, the same workload": ("--current=rival>=0.2", "--require=flagged<=today"),
            "A comparison, with costs": ("--current=rival>=0.2", *COSTS),
            "A comparison on text": ("--current=region==north", "--require=recall>=today"),
            "An operating point with a band": (f"--current={old}", *COSTS),
            "The rows newly flagged": ("--current=rival>=0.2", *COSTS, "--rows=added"),
        }
        plain = cpu_seconds(*choose, *COSTS)
        table(
            f"Today's rule, on {sizes[-1]:,} x 7", "Today's rule", "CPU time", "Of a plain `choose`"
        )
        row("None", duration(plain), "1.0x")
        for name, options in cases.items():
            own = cpu_seconds(*choose, *options)
            row(name, duration(own), f"{own / plain:.1f}x" + " **(miss)**" * (own > 2 * plain))
