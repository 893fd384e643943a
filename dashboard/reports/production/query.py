"""The rule as a query."""

import unicodedata
from typing import Literal

from dashboard.reports.production.classes import class_match
from dashboard.reports.production.dialects import syntax_of
from dashboard.reports.production.header import Header, refuse_timestamps
from dashboard.reports.production.quoting import Type
from dashboard.reports.production.sql_lists import ArrayLists, TextLists
from dashboard.reports.production.steps import Branch, Steps, case, double
from metrics_core import Rule, Verdict
from metrics_core.reading import BLANK
from metrics_core.rules import Cut, names_by_value
from metrics_core.scoring import PLAIN

_SEPARATORS = {",": ".", " ": "", "\xa0": "", "\u202f": ""}


def _encodings(name: str) -> list[str]:
    """An accent may be part of its letter or follow it, and the reader takes both as the same."""
    return [name, unicodedata.normalize("NFD", name)]


class SqlWriter:
    """A conversion's readings as SQL. `checks` are branches that must come before their use."""

    def __init__(self, steps: Steps, output: Type) -> None:
        self.steps, self.syntax, self.output = steps, steps.syntax, output
        self.lists = (TextLists if self.syntax.lists_are_text else ArrayLists)(steps)
        self.checks: dict[str, str] = {}
        self._last_named = ""

    def number(self, column: str) -> str:
        syntax, cell = self.syntax, self.steps.column(column)
        number = syntax.cast(cell)
        self.checks[f"{cell} IS NULL OR {syntax.is_missing.format(cell, double=number)}"] = "NULL"
        if syntax.is_not_number is not None:
            wrong = syntax.is_not_number.format(cell, double=number)
            self.checks[wrong] = self.steps.stop(cell, self.output)
        if self.steps.header.has_thousands_points(column):
            # Loaded as text or as a fraction, 1.234 would be a thousand times too small.
            text, size = self.steps.text(column), f"ABS({number})"
            is_grouped = f"{size} >= 1 AND {size} < 1000 AND TRIM({text}) LIKE '%.___'"
            self.checks[is_grouped] = self.steps.stop(cell, self.output)
        return number

    def percentage(self, column: str) -> str:
        return self._written(column, {"%": "e-2"}, "{text} NOT LIKE '%e-2' AND {number} > 1")

    def share(self, column: str, whole: int) -> str:
        percent = {"%": "e-2"} if whole == 1 else {}
        return self._written(column, percent, f"{{number}} NOT BETWEEN 0 AND {whole}")

    def item(self, column: str, index: int, length: int | None = None) -> str:
        return self._nullable(self.lists.item(column, index, length))

    def class_score(self, column: str, name: str, classes: str | None) -> str:
        return self._nullable(self.lists.class_score(column, name, classes))

    def if_class(self, column: str, name: str, then: str, otherwise: str, other: str | None) -> str:
        steps, match = self.steps, class_match(name)
        text = steps.trimmed("class", column)

        def holds(name: str) -> str:
            # SQLite's LOWER changes only ASCII letters.
            cases = [name] if name.isascii() else [name, name.lower(), name.upper(), name.title()]
            spellings = dict.fromkeys(each for cased in cases for each in _encodings(cased))
            names = ", ".join(f"LOWER({self.syntax.string(each)})" for each in spellings)
            return f"LOWER({text}) IN ({names})"

        branches = [
            (holds(name), then),
            (f"LOWER({text}) IN ({steps.strings(match.missing)})", "NULL"),
        ]
        if match.value is not None:
            value = steps.value("class_value", text)
            branches.append((f"{value} = {double(match.value)}", then))
            if match.needs_value:
                branches.append((f"{value} IS NULL", steps.stop(text)))
        elif other is not None:
            branches.append((f"NOT ({holds(other)})", steps.stop(text)))
        return self._nullable(steps.add("score", case(branches, otherwise)))

    def constant(self, value: float) -> str:
        return f"({double(value)})" if value < 0 else double(value)

    def call(self, function: Literal["exp", "log"], argument: str) -> str:
        return f"{self.syntax.log if function == 'log' else 'EXP'}({argument})"

    def clipped(self, value: str, low: float, high: float) -> str:
        # SQLite has no LEAST, and elsewhere it may skip a NULL.
        ends = (
            f"WHEN {value} {sign} {double(end)} THEN {double(end)}"
            for sign, end in (("<", low), (">", high))
        )
        return f"(CASE {' '.join(ends)} ELSE {value} END)"

    def named(self, name: str, value: str) -> str:
        """The checks so far guard the working column, and then its NULL stands for them.

        A planner copies a column's expression to each use. A NULL passes through arithmetic, so
        only the last of a chain is tested for one.
        """
        self.checks.pop(f"{self._last_named} IS NULL", None)
        guards, self.checks = list(self.checks.items()), {}
        self._last_named = self.steps.add(name, case(guards, value) if guards else value, once=True)
        return self._nullable(self._last_named)

    def _nullable(self, step: str) -> str:
        self.checks[f"{step} IS NULL"] = "NULL"
        return step

    def _written(self, column: str, replacements: dict[str, str], out_of_range: str) -> str:
        """A number that may be text with a decimal comma or a percent sign."""
        steps, syntax, written = self.steps, self.syntax, self.steps.text(column)
        text = steps.add("text", f"LOWER({steps.replaced(written, _SEPARATORS | replacements)})")
        number = syntax.cast(text)
        branches = [
            steps.if_missing(text),
            (f"NOT ({syntax.is_numeral.format(text)})", steps.stop(written)),
            (out_of_range.format(text=text, number=number), steps.stop(written)),
            (f"{text} <> LOWER({written})", number),
        ]
        # From the column itself where possible, because a number's text may lack digits.
        return self._nullable(
            steps.add("number", case(branches, syntax.cast(steps.column(column))))
        )


def _segment_conditions(rule: Rule, steps: Steps) -> dict[str, str]:
    """A value that two names share matches neither, so one condition can test text and value."""
    if rule.segment is None or not rule.segments:
        return {}
    text, conditions = steps.trimmed("segment", rule.segment), {}
    for name in rule.segments:
        spellings = ["", BLANK] if name == BLANK else _encodings(name)
        conditions[name] = f"{text} IN ({steps.strings(spellings)})"
    for value, name in names_by_value(rule.segments).items():
        conditions[name] += f" OR {steps.value('segment_value', text)} = {double(value)}"
    return conditions


def query(rule: Rule, header: Header, dialect: str | None = None) -> str:
    """A query that adds `flagged` (1 or 0), or for a band `decision`. No score gives NULL."""
    refuse_timestamps(rule)
    steps, conversion = Steps(syntax_of(dialect), header), rule.conversion or PLAIN
    outputs = {verdict: repr(output) for verdict, output in rule.outputs.items()}
    passes = outputs[Verdict.PASS]
    writer = SqlWriter(steps, "int" if passes.isdigit() else "text")
    score = conversion.code(writer, rule.score)

    def branch(cut: Cut) -> Branch:
        some = f"{score} {rule.operator} {double(cut.threshold)}"
        reaches = {"some": some, "all": "1 = 1", "none": "1 = 0"}[rule.flags(cut.threshold)]
        return reaches, outputs[cut.verdict]

    branches = list(writer.checks.items())
    for name, condition in _segment_conditions(rule, steps).items():
        own = " ".join("WHEN {} THEN {}".format(*branch(cut)) for cut in rule.segments[name])
        branches.append((condition, f"CASE {own} ELSE {passes} END"))
    verdict = case([*branches, *map(branch, rule.cuts)], passes)
    comment = f"-- Each score cell must hold {conversion.cell_form}.\n" if rule.conversion else ""
    return comment + steps.select(verdict, header.unused(rule.output_column))
