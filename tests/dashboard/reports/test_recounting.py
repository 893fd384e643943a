"""Every interface flags the rows that were chosen, whatever the rule, the score and the file.

The recount uses only the scores that the test generated and the documented keys of the JSON.
"""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc
from dashboard import reports
from metrics_core.scoring import AnyConversion
from tests.score_forms import FORMS, PARQUET_FORMS, TEXT_LISTS
from tests.support import (
    Page,
    csv_rows,
    expected_gains,
    flagged_by,
    recount,
    run_python,
    sheet_rows,
    strict_json,
    write_table,
)

ROWS = 360
STORES = {
    "words": ["a'b\\", "north", "North"],
    "integers": [1, 20, None],
    "floats": [1.0, 2.5, None],
    "booleans": [True, False, None],
}
GOALS = {
    "threshold": {"cost_fp": 1, "cost_fn": 3},
    "band": {"cost_fp": 4, "cost_fn": 9, "review_cost": 1},
    "per_segment": {"cost_fp": 1, "cost_fn": 2, "per_segment": True},
    "by_value": {"cost_fp": 4, "cost_fn": "0.3*amount+1", "by_value": True},
    "by_value per_segment": {"action_cost": 2, "loss": "amount", "effectiveness": "30%"}
    | {"by_value": True, "per_segment": True},
    "none": {"cost_fp": 1000, "cost_fn": 1},
    "all": {"cost_fp": 1, "cost_fn": 1000},
}
FORMATS = ("csv", "parquet", "jsonl", "xlsx")
COLUMNS = {"tp": "caught", "fp": "false_alarms", "fn": "missed", "tn": "cleared"}


@dataclass(frozen=True)
class Case:
    seed: int
    goal: str
    kind: str | None
    suffix: str
    form: str
    lower: bool

    def __str__(self):
        return f"{self.goal}-{self.form}-{self.suffix}{'-lower' * self.lower}"


def cases():
    """Every rule x conversion x format, with the conversion's forms and the directions in turn.

    Flagging nothing and everything get each conversion, with the formats in turn.
    """
    seeds, formats = itertools.count(), itertools.cycle(FORMATS)
    for kind, forms in FORMS.items():
        rules = list(itertools.product(("threshold", "band", "per_segment"), FORMATS))
        rules += [("none", next(formats)), ("all", next(formats))]
        for turn, (goal, suffix) in enumerate(rules):
            form = list(forms)[turn % len(forms)]
            # With lower as positive, the other class's probability is taken as it is.
            lower = (turn + turn // 4 + len(form) * (turn > 11)) % 2 == 1 and kind != "complement"
            yield Case(next(seeds), goal, kind, suffix, form, lower)
    # A rule by value wraps each conversion, and fits itself to either direction.
    for turn, (kind, forms) in enumerate([*FORMS.items(), *[(None, FORMS[None])] * 3]):
        goal, lower = (
            "by_value" + " per_segment" * (turn % 3 == 2),
            turn % 2 and kind != "complement",
        )
        form = list(forms)[turn % len(forms)]
        yield Case(1000 + turn, goal, kind, FORMATS[turn % len(FORMATS)], form, bool(lower))
    # These need a type that only Parquet has, or digits that a workbook drops.
    for kind, forms in PARQUET_FORMS.items():
        for form in forms:
            yield Case(next(seeds), "threshold", kind, "parquet", form, False)


class Sample:
    """A synthetic file, whose last row has no score."""

    def __init__(self, case):
        rng = np.random.default_rng(case.seed)
        self.y, self.part = rng.random(ROWS) < 0.4, rng.permutation(ROWS) % 3
        # Too few rows for a threshold of their own.
        self.part[:4] = 3
        # Backwards scores make it best to flag nothing or everything.
        sign = -1 if case.lower != (case.goal in ("none", "all")) else 1
        z = rng.normal(size=ROWS) + sign * (2 * self.y - 1) + 0.8 * (self.part - 1)
        form = (FORMS[case.kind] | PARQUET_FORMS.get(case.kind, {}))[case.form]
        columns, self.scores, self.options = form((1 / (1 + np.exp(-z))).round(4))
        stores = STORES[list(STORES)[rng.integers(len(STORES))]]
        rare = {str: "rare", int: 9, float: 9.5, bool: None}[type(stores[0])]
        self.stores = [[*stores, rare][part] for part in self.part]
        scored = pa.table(columns).take([*range(ROWS), None])
        labels, stores = pa.array([*self.y.astype(int), 0]), pa.array([*self.stores, stores[0]])
        self.table = scored.add_column(0, "label", labels).append_column("store", stores)
        self.amounts = rng.lognormal(2, 1, ROWS).round(1)
        if "by_value" in case.goal:
            self.table = self.table.append_column("amount", pa.array([*self.amounts, 5.0]))
        self.options |= {"label": "label", "segment": "store", "lower_is_positive": case.lower}
        self.file = f"data.{case.suffix}"
        write_table(self.table, self.file)

    def segments(self, rule):
        """Each row's key in the rule's `segments`, found by the test's own knowledge of it."""
        keys = {name.lower(): name for name in rule.get("segments", ())}

        def key(store):
            if isinstance(store, str):
                return store if store in rule.get("segments", ()) else None
            text = "(blank)" if store is None else str(store).lower()
            return keys.get(text) or keys.get(text.removesuffix(".0"))

        return np.array([key(store) or "(any other)" for store in self.stores])

    def ranked(self, rule):
        """The numbers that the rule's thresholds are on."""
        is_by_value = (rule["conversion"] or {}).get("kind") == "by_value"
        return (
            expected_gains(rule["conversion"], self.scores, self.amounts)
            if is_by_value
            else self.scores
        )

    def outputs(self, rule):
        acts, segments = flagged_by(rule, self.ranked(rule)), self.segments(rule)
        for name, cut in rule.get("segments", {}).items():
            acts = np.where(segments == name, flagged_by(rule | cut, self.ranked(rule)), acts)
        if rule["kind"] != "band":
            return [*acts.astype(int).tolist(), None]
        reviews = flagged_by(rule | rule["review"], self.scores)
        return [*np.select([acts, reviews], ["act", "review"], "pass").tolist(), None]

    def counts(self, rule):
        """A review finds out the truth."""
        outputs = np.array(self.outputs(rule)[:-1], object)
        return recount(
            self.y, np.isin(outputs, [1]) | (outputs == "act") | (outputs == "review") & self.y
        )

    def counts_at(self, rule, segment, threshold):
        """What a row of the threshold table should say."""
        moved = rule | {"flags": "some", "threshold": float(threshold), "segments": {}}
        if rule["kind"] == "band":
            return self.counts(moved)
        rows = slice(None) if segment is None else self.segments(rule) == segment
        return recount(self.y[rows], flagged_by(moved, self.ranked(rule))[rows])


def flags(options):
    for name, value in options.items():
        if value is not False:
            yield f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")


def total(counts):
    return {cell: sum(each[cell] for each in counts) for cell in COLUMNS}


@pytest.mark.parametrize("case", list(cases()), ids=str)
def test_every_interface_flags_the_same_rows(cutline, embedded, case):
    sample, goal = Sample(case), GOALS[case.goal]
    outs = [f"--out=out.{suffix}" for suffix in ("json", "csv", "xlsx", "html")]
    cutline("choose", sample.file, *flags(sample.options | goal), *outs)

    point = strict_json(Path("out.json").read_text())
    rule = point["rule"]
    conversion, lower = rule["conversion"], rule["operator"] == "<="
    if "by_value" in goal:
        assert (conversion["kind"], rule["operator"], rule["flags"]) == ("by_value", ">=", "some")
        conversion, lower = conversion.get("inner"), conversion["inner_lower_is_positive"]
    else:
        assert case.goal in (rule["kind"], rule["flags"])
    assert ((conversion or {}).get("kind"), lower) == (case.kind, case.lower)
    assert len(rule.get("segments", ())) == 3 * ("per_segment" in goal)
    expected, counts = sample.outputs(rule), sample.counts(rule)
    assert point["counts"] == counts

    rows = mc.read(sample.file, **sample.options, amounts=mc.Goal(**goal).columns)
    decision = mc.choose(rows, mc.Goal(**goal))
    assert decision.rule == mc.load_point("out.json").rule
    verdicts = decision.rule.apply(sample.scores, sample.stores, amounts={"amount": sample.amounts})
    assert [decision.rule.outputs[verdict] for verdict in verdicts] == expected[:-1]

    cutline("apply", "out.json", sample.file, "--out=applied.parquet")
    assert pq.read_table("applied.parquet").columns[-1].to_pylist() == expected
    checked = cutline("check", "out.json", sample.file, "--json")
    assert strict_json(checked.stdout)["counts"] == counts

    # Production may have the cells typed, or as the text that a CSV holds.
    table = as_text(sample.file) if case.suffix == "csv" else sample.table
    assert run_python(reports.python(decision), table.to_pylist()) == expected
    for database in embedded.values():
        assert database.run(reports.sql(decision, database.dialect), table) == expected

    listed = csv_rows(Path("out.csv").read_bytes())
    by_row = [sample.counts_at(rule, row.get("segment"), row["threshold"]) for row in listed]
    assert [{cell: int(row[name]) for cell, name in COLUMNS.items()} for row in listed] == by_row
    assert (
        total([c for c, row in zip(by_row, listed, strict=True) if row["chosen"] == "true"])
        == counts
    )

    marked = []
    for row in sheet_rows("out.xlsx"):
        found = {cell: row[name.replace("_", " ").capitalize()] for cell, name in COLUMNS.items()}
        assert found == sample.counts_at(rule, row.get("Segment"), row["Threshold"])
        marked += [found] * (row["Note"] in ("◀ chosen", "in the summary"))
    assert total(marked) == counts

    report = Page(Path("out.html").read_text())
    for code in (reports.sql(decision), reports.python(decision)):
        assert " ".join(code.split()) in report.text
    # A band has a column for the rows acted on and another for those reviewed.
    first = 2 + (case.goal == "band")
    shown = {(float(r[0]), *r[first : first + 3]) for r in report.rows if is_threshold_row(r)}
    wanted = {
        (float(row["threshold"]), *(str(found[cell]) for cell in ("tp", "fn", "fp")))
        for row, found in zip(listed, by_row, strict=True)
    }
    assert wanted <= shown


def as_text(file):
    rows = csv_rows(Path(file).read_bytes())
    return pa.Table.from_pylist([{name: cell or None for name, cell in r.items()} for r in rows])


def is_threshold_row(cells):
    return len(cells) > 4 and re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", cells[0])


def test_every_conversion_is_covered():
    assert {None, *(each.kind for each in get_args(AnyConversion))} == {*FORMS, "by_value"}
    assert {case.kind for case in cases() if "by_value" in case.goal} == set(FORMS)


def server_cases():
    """Every form with the rules in turn, and each conversion by value."""
    by_value = itertools.cycle(name for name in GOALS if "by_value" in name)
    goals = itertools.cycle(name for name in GOALS if "by_value" not in name)
    for kind, forms in FORMS.items():
        usable = [
            (s, f) for s, f in enumerate(forms | PARQUET_FORMS.get(kind, {})) if f not in TEXT_LISTS
        ]
        for seed, form in usable:
            yield Case(
                seed, next(goals) if form in forms else "threshold", kind, "parquet", form, False
            )
        for seed, form in usable[:1]:
            yield Case(seed, next(by_value), kind, "parquet", form, False)


@pytest.mark.parametrize("ranking", ["by_score", "by_value"])
def test_servers_flag_the_same_rows(cutline, server, ranking):
    for case in (c for c in server_cases() if ("by_value" in c.goal) == (ranking == "by_value")):
        sample, goal = Sample(case), mc.Goal(**GOALS[case.goal])
        decision = mc.choose(mc.read(sample.file, **sample.options, amounts=goal.columns), goal)
        if server.dialect == "mysql" and case.kind in ("vector", "difference", "by_class"):
            with pytest.raises(mc.InputError, match="cannot take the score out"):
                reports.sql(decision, "mysql")
            continue
        reports.save(decision, "point.json")
        expected = sample.outputs(strict_json(Path("point.json").read_text())["rule"])
        assert server.run(reports.sql(decision, server.dialect), sample.table) == expected, case
