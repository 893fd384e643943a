"""Exported code gives the flags that `apply` gives, or stops."""

import itertools
import math
import re
from datetime import date
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa
import pytest
import sqlglot
from scipy.special import expit, logit
from sqlglot import exp

import metrics_core as mc
from dashboard import reports
from dashboard.reports.production.dialects import syntax_of
from dashboard.reports.production.function import function
from dashboard.reports.production.header import Header
from dashboard.reports.production.query import query
from metrics_core import InputError, Rule, Verdict
from metrics_core.options import Dialect
from metrics_core.reading import open_table, read_categories, read_scores
from metrics_core.rules import Cut
from metrics_core.scoring import (
    ByClass,
    Complement,
    Confidence,
    Difference,
    ExpectedGain,
    Item,
    Percent,
    Sum,
)
from tests.support import COSTS, HOSTILE, Page, run_python, write_table

NO_HEADER = Header({})
HALF = (Cut(0.5),)
NAMES = ["a'b", 'a"b', "a`b", "a]b", "a\\", "a\\'; --", "a\nb", "%s {0} ?", "分数", HOSTILE[:60]]


def in_sql(database, rule, table):
    return database.run(query(rule, NO_HEADER, database.dialect), table)


def in_python(rule, table):
    return run_python(function(rule, NO_HEADER), table.to_pylist())


def applied(rule, cells):
    table = open_table(cells)
    segments = rule.segment and read_categories(table, rule.segment)
    amounts = {name: read_scores(table, name) for name in rule.amounts}
    scores = read_scores(table, rule.score, rule.own_score[0])
    verdicts = rule.apply(scores, segments, amounts=amounts)
    return [rule.outputs.get(verdict) for verdict in verdicts]


def by_segment(names, cells):
    """Every cell with every score, so that the flags show which threshold each cell got."""
    own = {name: (Cut(place + 1.0),) for place, name in enumerate(names)}
    scores = np.arange(len(names) + 1.0)
    rows = np.repeat(range(len(cells)), len(scores))
    table = pa.table({"s": np.tile(scores, len(cells)), "g": pa.array(cells).take(rows)})
    return Rule("s", (Cut(0.0),), segment="g", segments=own), table


NUMERALS = [
    "1",
    "1.0",
    "01",
    "+1",
    "1.",
    "1e0",
    "10E-1",
    "1e000",
    "1x",
    "1,0",
    "1.0.0",
    "1e",
    "--1",
]
SEGMENTS = {
    "case and spaces": (
        ["north", "North", "é", "(blank)"],
        ["north", "North", "NORTH", " north\t", "\xa0North", "e", "é", "e\u0301", "", " ", None],
    ),
    "numerals": (
        ["1", "0", "0.5", "x"],
        [*NUMERALS, "TRUE", "false", ".5", "-0", ".", "-", "e1", "", "nan", "inf", "1e999", "x"],
    ),
    "one value twice": (["1", "01", "2"], ["1", "01", "1.0", "true", "2.0"]),
    "long ids": (["9007199254740993"], ["9007199254740993", "9007199254740992"]),
    "floats": (["1", "2", "2.5", "(blank)"], [1.0, 2.0, 2.5, 3.0, None]),
    "integers": (["1.0", "2.0"], [1, 2, 3, None]),
    "dates": (["2026-01-01"], [date(2026, 1, 1), date(2026, 1, 2)]),
    "booleans": (["True", "False"], [True, False, None]),
    "booleans as numbers": (["1", "0"], [True, False, None]),
    "hostile": ([*NAMES, "${env:HOME}"], [*NAMES, "${env:HOME}", "a", "ab"]),
}


@pytest.mark.parametrize("case", SEGMENTS)
def test_segments_match_as_in_apply(database, case):
    rule, table = by_segment(*SEGMENTS[case])
    expected = applied(rule, table)
    assert 0 < sum(expected) < len(expected)
    assert in_sql(database, rule, table) == in_python(rule, table) == expected


def test_every_short_text_has_the_same_value_without_regular_expressions(embedded):
    cells = ["".join(c) for n in range(5) for c in itertools.product("01.e-+", repeat=n)]
    rule, table = by_segment(["0", "1", "-1", "10", "0.1"], cells)
    assert in_sql(embedded["sqlite"], rule, table) == applied(rule, table)


def test_any_column_name_stays_a_name(database):
    for name in NAMES:
        table = pa.table({name: [0.2, 0.7]})
        assert in_sql(database, Rule(name, HALF), table) == in_python(Rule(name, HALF), table)


def test_a_missing_score_gets_no_verdict(database):
    rule = Rule("s", (Cut(0.7), Cut(-math.inf, Verdict.REVIEW)))
    # As a float32, 0.7 is just below 0.7.
    table = pa.table({"s": pa.array([None, math.nan, 0.7, 0.75], pa.float32())})
    expected = [None, None, "review", "act"]
    assert in_sql(database, rule, table) == in_python(rule, table) == expected


@pytest.mark.parametrize(
    ("positive", "cells", "flags"),
    [
        ("1", ["1", "1.00", "TRUE", "0", "NA", None], [1, 1, 1, 0, None, None]),
        ("-1", [-1, 0], [1, 0]),
        ("yes", [True, False], [1, 0]),
        ("Ärger", ["Ärger", " ärger", "NA", ""], [1, 1, 0, None]),
    ],
)
def test_a_predicted_class_is_known_in_any_spelling(database, positive, cells, flags):
    rule = Rule("s", HALF, conversion=Confidence(predicted="c", positive=positive))
    table = pa.table({"s": [0.9] * len(cells), "c": cells})
    assert in_sql(database, rule, table) == in_python(rule, table) == flags


@pytest.mark.parametrize(
    ("how", "columns"),
    [
        (None, {"other": [0.7]}),
        (None, {"s": ["0.2", "0,7"]}),
        (None, {"s": ["high"]}),
        (None, {"s": ["70%"]}),
        (Complement(), {"s": ["30"]}),
        (Complement(out_of=100), {"s": ["30%"]}),
        (Percent(), {"s": ["high"]}),
        (Percent(), {"s": ["85"]}),
        (Confidence(predicted="c", positive="1"), {"s": [0.9]}),
        (Confidence(predicted="c", positive="1"), {"s": [0.9], "c": ["fraud"]}),
        (Confidence(predicted="c", positive="spam", other="ham"), {"s": [0.9], "c": ["LABEL_1"]}),
        (Item(index=1), {"s": ["0.3"]}),
        (Item(index=1), {"s": [[0.3]]}),
        (Item(index=1), {"s": ["[0.3, high]"]}),
        (Difference(index=1), {"s": [[1.0, 2.0, 3.0]]}),
        (ByClass(positive="1"), {"s": ['{"a": 0.3, "b": 0.7}']}),
        (ByClass(positive="1", classes="c"), {"s": [[0.3, 0.7]], "c": [["a", "b"]]}),
    ],
)
def test_what_cannot_be_read_stops_the_code(database, how, columns):
    rule, table = Rule("s", HALF, conversion=how), pa.table(columns)
    with pytest.raises((database.error, InputError)) as stopped:
        in_sql(database, rule, table)
    assert not re.search("(?i)syntax[ _]error|SQL syntax", str(stopped.value))
    with pytest.raises((ValueError, LookupError)):
        in_python(rule, table)


def gain(**given):
    money = {"stake": Sum(2, {"amount": 0.8}), "false_alarm": Sum(10, {"fee": -0.5})}
    return ExpectedGain(**{"intercept": -0.3, "slope": 0.9, **money, **given})


@pytest.mark.parametrize(
    ("how", "scores"),
    [
        (gain(edge=1e-12), [0.0, 1e-300, 0.02, 0.5, 1.0, 1.5, -1.0]),
        (gain(edge=0.005, inner=Complement()), [0.0, 0.5, 0.98, 1.0]),
        (gain(slope=-40.0), [-1e300, -900.0, -0.1, 0.0, 0.1, 900.0, 1e300]),
    ],
)
def test_a_rule_by_value_flags_alike_at_the_extremes_and_with_blanks(database, how, scores):
    cells = itertools.product([*scores, None], [-50.0, 0.0, 30.0, 1e9, None], [0, 30, None])
    rows = [dict(zip(("s", "amount", "fee"), row, strict=True)) for row in cells]

    def recounted(s, amount, fee):
        if None in (s, amount, fee):
            return None
        x = 1 - s if how.inner else s
        x = logit(np.clip(x, how.edge, 1 - how.edge)) if how.edge else x
        chance = expit(np.clip(-0.3 + how.slope * x, -30, 30))
        return int(chance * (2 + 0.8 * amount) - (10 - fee / 2) >= 1.25)

    rule, table = Rule("s", (Cut(1.25),), conversion=how), pa.Table.from_pylist(rows)
    expected = [recounted(**row) for row in rows]
    assert {*expected} == {0, 1, None}
    assert (
        in_sql(database, rule, table) == in_python(rule, table) == applied(rule, table) == expected
    )


def test_an_amount_that_is_not_a_number_stops_the_query(database):
    rule = Rule("s", HALF, conversion=gain(edge=0.01))
    with pytest.raises(database.error):
        in_sql(database, rule, pa.table({"s": [0.5], "amount": ["12,5"], "fee": [1.0]}))


@pytest.mark.parametrize("dialect", get_args(Dialect))
def test_every_dialect_parses_and_keeps_the_users_text(dialect):
    written = []
    hows = (None, Percent(), Confidence(predicted="c", positive="1"), Difference(index=1))
    for how in (*hows, gain(), gain(edge=1e-12, inner=Percent())):
        segments = dict.fromkeys([*NAMES, "7"], HALF)
        rule = Rule("a\"]'b", HALF, conversion=how, segment="g", segments=segments)
        if how == Difference(index=1) and dialect in ("mysql", "sqlserver"):
            with pytest.raises(InputError, match="cannot take the score out"):
                query(rule, NO_HEADER, dialect)
        else:
            written += sqlglot.parse(
                query(rule, NO_HEADER, dialect), read=syntax_of(dialect).quoting.dialect
            )
    for tree in written:
        assert "a\"]'b" in {column.name for column in tree.find_all(exp.Column)}
        assert set(NAMES) <= {text.name for text in tree.find_all(exp.Literal, exp.National)}


@pytest.mark.parametrize(("dialect", "name"), [("spark", "${a}"), ("bigquery", "a`b")])
def test_a_name_that_cannot_be_quoted_is_refused(dialect, name):
    with pytest.raises(InputError, match="Rename the column"):
        query(Rule(name, HALF), NO_HEADER, dialect)


def test_timestamps_as_segments_are_refused():
    rule = Rule("s", HALF, segment="g", segments={"2026-01-01 00:00:00.000000": HALF})
    for write in (query, function):
        with pytest.raises(InputError, match="are timestamps"):
            write(rule, NO_HEADER)


ROWS = {"label": [0, 0, 1, 0, 1, 1], " score ": [0.1, 0.2, 0.3, 0.4, 0.8, 0.9]}


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl", "xlsx"])
def test_columns_are_named_as_the_file_wrote_them(cutline, embedded, suffix):
    table = pa.table(ROWS | {"Flagged": ["a"] * 6, "cutline_text": ["b"] * 6})
    write_table(table, f"data.{suffix}")
    args = ("choose", f"data.{suffix}", "--label", "label", *COSTS, "--show")
    sql, flags = cutline(*args, "sql").stdout, [0, 0, 1, 1, 1, 1]
    assert embedded["sqlite"].run(sql, table) == flags
    assert " AS flagged_2\n" in sql
    assert run_python(cutline(*args, "python").stdout, table.to_pylist()) == flags


def test_a_repeated_header_is_refused(cutline):
    Path("data.csv").write_text("label,score,score\n0,0.1,0.9\n1,0.8,0.2\n")
    args = ("choose", "data.csv", "--label", "label", "--score", "score", *COSTS, "--show")
    for language in ("sql", "python"):
        assert "more than one column" in cutline(*args, language, status=2).stderr


def test_the_dialect_shapes_the_command_the_report_and_python(cutline):
    write_table(pa.table({"label": ROWS["label"], "p": ROWS[" score "]}), "data.csv")
    args = ("choose", "data.csv", "--label", "label", *COSTS, "--dialect", "mysql")
    sql = cutline(*args, "--show", "sql", "--out", "report.html").stdout
    assert "CAST(`p` AS DOUBLE) >= " in sql
    report = Page(Path("report.html").read_text()).text
    assert " ".join(sql.split()) in report
    assert "--dialect=mysql" in report
    decision = mc.choose(mc.read("data.csv", label="label"), mc.Goal(cost_fp=1, cost_fn=10))
    assert reports.sql(decision, dialect="mysql") == sql.rstrip()
    with pytest.raises(InputError, match="Use one of postgres"):
        reports.sql(decision, dialect="oracle")


def test_a_report_says_why_it_has_no_sql(cutline):
    lists = [[1 - p, p] for p in ROWS[" score "]]
    write_table(pa.table({"label": ROWS["label"], "p": lists}), "data.parquet")
    args = ("choose", "data.parquet", "--label=label", "--score=p[1]", *COSTS, "--dialect=mysql")
    cutline(*args, "--out", "report.html")
    assert "cannot take the score out" in Page(Path("report.html").read_text()).text
    assert "cannot take the score out" in cutline(*args, "--show", "sql", status=2).stderr


@pytest.mark.parametrize(
    ("text", "options"),
    [("y;score\n1;1.234\n0;980", {"decimal": ","}), ("y;score\n1;1.234\n0;980,5", {})],
)
def test_a_thousand_with_a_point_is_not_taken_for_a_fraction(database, text, options):
    header = Header.of(mc.read(text.encode(), **options).about)
    rule = Rule("score", (Cut(990.0),))
    sql, python = query(rule, header, database.dialect), function(rule, header)
    loaded = pa.table({"score": [1234.0, 980.55, 0.125, 1234.567, None]})
    assert database.run(sql, loaded) == run_python(python, loaded.to_pylist()) == [1, 0, 0, 1, None]
    for cell in ("1.234", 1.234):
        with pytest.raises(database.error):
            database.run(sql, pa.table({"score": [cell]}))
        with pytest.raises(ValueError, match="thousands"):
            run_python(python, [{"score": cell}])
