"""Ten visitors at once on loopback, and input past each limit under a memory cap."""

import gzip
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect

from benchmarks.browser import QUIET
from benchmarks.command import CUTLINE
from benchmarks.measuring import USUAL, duration, row, table, write_csv
from metrics_core.reading.formats import limits
from tests.driving import CUTLINE as DASHBOARD
from tests.driving import Visitor, chromium, serving
from tests.support import recount

VISITORS = 10
KEPT_SECONDS = 15
SERVE = [*DASHBOARD[:-1], "--keep-visits", KEPT_SECONDS / 60, "--port"]
MEMORY_CAP = 1024**3


def visitors(sizes):
    rows = min(1_000_000, sizes[-1])
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serving(SERVE, **QUIET) as server,
    ):
        memory = psutil.Process(server.pid).memory_info
        paths = [write_csv(Path(folder) / f"{seed}.csv", rows, seed) for seed in range(VISITORS)]
        sizes = []
        # Twice, so that what the libraries keep after their first use is not taken for a leak.
        for _ in range(2):
            sizes.append(memory().rss)
            crowd = [Visitor(browser, server.url) for _ in paths]
            for visitor, path in zip(crowd, paths, strict=True):
                visitor.page.locator("input[type=file]").set_input_files(path)
            # One changes page and another changes file while the others are being served.
            crowd[0].page.get_by_role("link", name="Trust").click()
            crowd[0].page.get_by_role("link", name="Decide").click()
            for path in (paths[5], paths[1]):
                crowd[1].slider.wait_for()
                crowd[1].page.locator("input[type=file]").first.set_input_files(path)
                expect(crowd[1].sidebar).to_contain_text(path.name, timeout=60_000)
            for seed, visitor in enumerate(crowd):
                visitor.settle()
                visitor.enter("Exact value", 0.3217)
                expect(visitor.slider).to_have_attribute("aria-valuenow", "0.3217", timeout=60_000)
                y, s, _ = USUAL.make(rows, seed)
                assert visitor.counts == recount(y, s >= 0.3217), f"visitor {seed} has wrong counts"
            sizes.append(memory().rss)
            for visitor in crowd:
                visitor.context.close()
            time.sleep(KEPT_SECONDS + 10)
        sizes.append(memory().rss)
    title = (
        f"Server memory with {VISITORS} visitors of {rows:,} rows, each seeing only "
        "their own counts"
    )
    table(title, "At the start", "All there", "All gone", "All there again", "All gone again")
    row(*(f"{size / 1e6:.0f} MB" for size in sizes))


def past_limits(_):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    table("Input at and past the limits, with 1 GB of memory", "Input", "Exit", "Time", "Message")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "huge.csv").open("wb") as file:
            file.truncate(limits.MAX_UNPACKED_BYTES + 1)
        block = gzip.compress(b"1,0.5\n" * 2**24)
        (folder / "bomb.csv.gz").write_bytes(block * (limits.MAX_UNPACKED_BYTES // (6 * 2**24) + 1))
        write_csv(folder / "5000-columns.csv", 200, more_columns=4998)
        write_csv(folder / "too-wide.csv", 200, more_columns=limits.MAX_COLUMNS)
        labels = "".join(f"c{i},0.5\n" for i in range(limits.MAX_CLASSES + 1))
        (folder / "too-many-classes.csv").write_text(f"label,score\n{labels}")
        for path in sorted(folder.iterdir()):
            start = time.perf_counter()
            command = [CUTLINE, "choose", path, "--label=label", "--maximize=f1"]
            done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped)
            message = (done.stderr if done.returncode else done.stdout).partition(". ")[0]
            row(path.name, done.returncode, duration(time.perf_counter() - start), message[:90])
