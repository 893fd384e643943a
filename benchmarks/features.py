"""Every feature through the command line and through Python, on easy and awkward inputs."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

import dashboard
import metrics_core as mc
from benchmarks.command import COSTS, CUTLINE, run
from benchmarks.measuring import USUAL, Shape, duration, row, seconds, table
from dashboard import reports
from tests.replies import reply_to


@dataclass(frozen=True)
class Input:
    name: str
    shape: Shape
    segments: int = 4
    has_timestamps: bool = False

    def columns(self, rows):
        y, s, _ = self.shape.make(rows)
        rng = np.random.default_rng(1)
        names = pa.array([f"region {number}" for number in range(self.segments)])
        times = np.datetime64("2026-01-01", "s") + rng.integers(0, 365 * 86_400, rows)
        return {
            "id": np.arange(rows) + 10**7,
            "label": y,
            "score": s,
            "rival": (s * rng.uniform(0.3, 1, rows)).round(self.shape.digits or 17),
            "amount": rng.lognormal(4, 1, rows).round(2),
            "region": names.take(rng.integers(0, self.segments, rows)),
            "date": times if self.has_timestamps else times.astype("datetime64[D]"),
        }


EXPORT = Input("", replace(USUAL, digits=6))
AWKWARD = Input(", 50% positive, 200 segments, timestamps", Shape("", 0.5), 200, True)
TIED = Input(", heavily tied", replace(USUAL, digits=2), 20)


def _inputs(sizes):
    tenth = max(sizes[-1] // 10, sizes[0])
    return [(sizes[0], EXPORT), (tenth, AWKWARD), (tenth, TIED), (sizes[-1], EXPORT)]


def command_lines(folder, columns):
    """By name, each command's arguments. Those marked true may take twice a plain `choose`."""
    whole, alone, part = (folder / f"{name}.csv" for name in ("whole", "alone", "part"))
    rows, late = pa.table(columns), columns["date"] >= np.datetime64("2026-11-01")
    settings = csv.WriteOptions(quoting_header="none", quoting_style="none")
    csv.write_csv(rows, whole, settings)
    csv.write_csv(rows.drop_columns("label"), alone, settings)
    partly = rows.set_column(1, "label", pa.array(columns["label"], mask=late))
    csv.write_csv(partly, part, settings)

    choose, point, reply = ("choose", whole, "--score=score"), folder / "p.json", folder / "r.json"
    page, plain = folder / "page.html", (*choose, *COSTS)
    run(CUTLINE, *plain, "--out", point, "--out", page)
    reply.write_bytes(reply_to(page.read_text(), threshold=0.3))
    per_row, today = (*choose, "--cost-fp=5", "--cost-fn=amount"), "--current=rival>=0.2"
    sliced = (*plain, "--segment=region", "--time=date")
    return {
        ("Plain `choose`", False): plain,
        ("To a report", False): (*plain, "--out", page),
        ("To a report, reworded, in Chinese", False): (
            *(*plain, "--wording=credit", "--language=zh", "--out", page),
        ),
        ("To a workbook", False): (*plain, "--out", folder / "book.xlsx"),
        ("To SQL", False): (*plain, "--show=sql", "--dialect=postgres"),
        ("To Python", False): (*plain, "--show=python"),
        ("`--trust`", False): (*plain, "--trust"),
        ("Per-row costs", False): per_row,
        ("By value", False): (*per_row, "--by-value"),
        ("Scores alone", True): ("choose", alone, "--score=score", "--capacity=5%"),
        ("Today's rule", True): (*plain, today),
        ("Its swapped rows", True): (*plain, today, "--rows=added"),
        ("`--segment --time`", False): sliced,
        ("The same, to a report", True): (*sliced, "--out", page),
        ("`compare`", True): ("compare", whole, "--score=score", "--score=rival", *COSTS),
        ("`reply`", False): ("reply", reply, whole),
        ("`check`", True): ("check", point, whole),
        ("`check`, no labels", True): ("check", point, alone),
        ("`check` by month, late labels, status page", True): (
            *("check", point, part, "--time=date", "--period=month", "--out", page),
        ),
    }


def commands(sizes):
    inputs, found = _inputs(sizes), {}
    for rows, kind in inputs:
        with tempfile.TemporaryDirectory() as folder:
            for key, arguments in command_lines(Path(folder), kind.columns(rows)).items():
                found.setdefault(key, []).append(seconds(run, CUTLINE, *arguments, budget=1))
    headings = (f"{rows:,}{kind.name}" for rows, kind in inputs)
    table("Whole commands on seven columns, as multiples of a plain `choose`", "Rows", *headings)
    plain = found.pop(first := next(iter(found)))
    row(first[0], *map(duration, plain))
    for (name, is_limited), times in found.items():
        ratios = np.round(np.divide(times, plain), 1)
        row(name, *(f"{r}" + " **(miss)**" * bool(is_limited and r > 2) for r in ratios))


def calls(columns):
    """By name, each call on rows whose scores are already sorted."""
    y, s, amounts = columns["label"], columns["score"], {"amount": columns["amount"]}
    data = mc.from_arrays(
        y,
        s,
        rivals={"rival": columns["rival"]},
        segments=columns["region"].to_numpy(zero_copy_only=False),
        times=columns["date"],
    )
    goal, per_row = mc.Goal(cost_fp=1, cost_fn=10), mc.Goal(cost_fp=5, cost_fn="amount")
    plain, priced = mc.from_arrays(y, s), mc.from_arrays(y, s, amounts=amounts)
    decision, sliced, valued = (
        mc.choose(plain, goal),
        mc.choose(data, goal),
        mc.choose(priced, per_row),
    )
    today = mc.choose(mc.from_arrays(y, s, current=columns["rival"] >= 0.2), goal)
    point, view = mc.load_point(decision.to_dict()), dashboard.explore(decision)
    goals = {
        "Another goal": mc.Goal(**goal.given, require="recall>=0.15", capacity="20%"),
        "A review band": mc.Goal(**goal.given, review_cost=0.3, review_capacity="5%"),
        "A guarantee": mc.Goal(require="recall>=0.7", guarantee=0.95),
    }
    return {
        **{name: lambda goal=goal: mc.choose(plain, goal) for name, goal in goals.items()},
        "By value": lambda: mc.choose(priced, replace(per_row, by_value=True)),
        "Its offer": lambda: mc.value_offer(valued),
        "Intervals, new data, calibration": lambda: (
            *(mc.intervals(decision), mc.expect(decision), mc.calibration(plain)),
        ),
        "Swaps": lambda: replace(today).swaps,
        "`check_point`": lambda: mc.check_point(point, plain).has_changed,
        "Two models": lambda: mc.compare_models(data, goal),
        "Segments and periods": lambda: (mc.by_segment(sliced), mc.by_period(sliced)),
        "A threshold per segment": lambda: mc.choose_per_segment(sliced),
        "The report": lambda: reports.html(decision),
        "SQL and Python": lambda: (reports.sql(decision), reports.python(decision)),
        "`explore`": lambda: dashboard.explore(decision),
        "Moving it": lambda: [setattr(view, "threshold", at) for at in (0.3, None)],
    }


def in_python(sizes):
    inputs = _inputs(sizes)
    times = [
        {name: seconds(call, budget=0.5) for name, call in calls(kind.columns(rows)).items()}
        for rows, kind in inputs
    ]
    table("In Python, once the scores are sorted", "Rows", *(f"{n:,}{k.name}" for n, k in inputs))
    for name in times[0]:
        row(name, *(duration(found[name]) for found in times))
