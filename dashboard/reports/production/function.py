"""The rule as a Python function that needs only the standard library."""

import ast
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

from dashboard.reports.production import cell_readers as readers
from dashboard.reports.production.classes import class_match
from dashboard.reports.production.header import Header, refuse_timestamps
from metrics_core import Rule, Verdict
from metrics_core.reading import BLANK
from metrics_core.rules import Cut, names_by_value, segment_value
from metrics_core.scoring import PLAIN


class PythonWriter:
    """A conversion's readings as Python, and the definitions that they need."""

    def __init__(self, header: Header) -> None:
        self.header = header
        # Assignments that must come before the expression.
        self.lines: list[str] = []
        self._imports = {"math"}
        self._constants: dict[str, object] = {}
        self._functions: dict[str, str] = {}

    def number(self, column: str) -> str:
        has_points = self.header.has_thousands_points(column)
        read = readers.read_ungrouped if has_points else readers.read_number
        return self.use(read, self.cell(column))

    def percentage(self, column: str) -> str:
        return self.use(readers.read_percentage, self.cell(column))

    def share(self, column: str, whole: int) -> str:
        return self.use(readers.read_share, self.cell(column), whole)

    def item(self, column: str, index: int, length: int | None = None) -> str:
        return self.use(readers.read_item, self.cell(column), index, length)

    def class_score(self, column: str, name: str, classes: str | None) -> str:
        if classes is None:
            return self.use(readers.read_keyed, self.cell(column), repr(name))
        return self.use(readers.read_listed, self.cell(column), self.cell(classes), repr(name))

    def if_class(self, column: str, name: str, then: str, otherwise: str, other: str | None) -> str:
        cell, match = self.cell(column), class_match(name)
        if match.value is None:
            return self.use(readers.if_class, cell, repr(name), then, otherwise, repr(other or ""))
        by_value = (match.value, match.needs_value)
        return self.use(readers.if_class_or_value, cell, repr(name), *by_value, then, otherwise)

    def constant(self, value: float) -> str:
        return f"({_literal(value)})" if value < 0 else _literal(value)

    def call(self, function: Literal["exp", "log"], argument: str) -> str:
        return f"math.{function}({argument})"

    def clipped(self, value: str, low: float, high: float) -> str:
        # Both keep their first argument when it is NaN.
        return f"min(max({value}, {_literal(low)}), {_literal(high)})"

    def named(self, name: str, value: str) -> str:
        self.lines.append(f"{name} = {value}")
        return name

    def cell(self, name: str) -> str:
        """The reader joins the keys of nested JSON with dots."""
        column = self.header.column(name)
        if "." not in column or "" in column.split("."):
            return f"row[{column!r}]"
        nested = "".join(f"[{key!r}]" for key in column.split("."))
        return f"(row[{column!r}] if {column!r} in row else row{nested})"

    def use(self, helper: Callable[..., Any], *arguments: object) -> str:
        """A call to one of Cutline's functions, whose source is then part of the export."""
        self._copy(helper)
        return f"{helper.__name__}({', '.join(map(str, arguments))})"

    def definitions(self) -> str:
        imports = "\n".join(f"import {name}" for name in sorted(self._imports))
        constants = "\n".join(f"{name} = {value!r}" for name, value in self._constants.items())
        return "\n\n\n".join([f"{imports}\n\n{constants}".strip(), *self._functions.values()])

    def _copy(self, helper: Callable[..., Any]) -> None:
        """With all that it refers to. Annotations are dropped, since they would need imports."""
        if helper.__name__ in self._functions:
            return
        (tree,) = ast.parse(inspect.getsource(helper)).body
        assert isinstance(tree, ast.FunctionDef)
        tree.returns, tree.body = None, tree.body[ast.get_docstring(tree) is not None :]
        for argument in tree.args.args:
            argument.annotation = None
        self._functions[helper.__name__] = ast.unparse(tree)
        names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
        for name in filter(helper.__globals__.__contains__, names):
            value = helper.__globals__[name]
            if inspect.ismodule(value):
                self._imports.add(name)
            elif inspect.isfunction(value):
                self._copy(value)
            else:
                self._constants[name] = value


def _literal(number: float) -> str:
    return repr(float(number)) if math.isfinite(number) else f"float('{number}')"


def _thresholds(cuts: Sequence[Cut]) -> str:
    return ", ".join(_literal(cut.threshold) for cut in cuts)


def _segment_lines(rule: Rule, writer: PythonWriter, names: str) -> list[str]:
    """Lines that set `names` to the thresholds of the row's segment."""

    def entry(cuts: Sequence[Cut]) -> str:
        return _thresholds(cuts) if len(cuts) == 1 else f"({_thresholds(cuts)})"

    text = writer.use(readers.read_text, writer.cell(rule.segment or ""))
    lines = [
        "thresholds = {",
        *(f"    {name!r}: {entry(cuts)}," for name, cuts in rule.segments.items()),
        "}",
        f"segment = {text} or {BLANK!r}",
    ]
    if by_value := names_by_value(rule.segments):
        lines += [
            "if segment not in thresholds:",
            f"    segment = {by_value!r}.get({writer.use(segment_value, 'segment')})",
        ]
    return [*lines, f"{names} = thresholds.get(segment, {entry(rule.cuts)})"]


def function(rule: Rule, header: Header) -> str:
    """A function of one row, as a mapping. No score gives None."""
    refuse_timestamps(rule)
    writer, conversion = PythonWriter(header), rule.conversion or PLAIN
    score = conversion.code(writer, rule.score)
    lines = [
        f"# Each score cell must hold {conversion.cell_form}.",
        *writer.lines,
        f"score = {score}",
        "if math.isnan(score):",
        "    return None",
    ]
    thresholds = [_literal(cut.threshold) for cut in rule.cuts]
    if rule.segments:
        thresholds = [f"{cut.verdict.name.lower()}_at" for cut in rule.cuts]
        lines += _segment_lines(rule, writer, ", ".join(thresholds))
    if len(rule.cuts) == 1:
        lines.append(f"return score {rule.operator} {thresholds[0]}")
    else:
        for cut, threshold in zip(rule.cuts, thresholds, strict=True):
            lines.append(f"if score {rule.operator} {threshold}:")
            lines.append(f"    return {rule.outputs[cut.verdict]!r}")
        lines.append(f"return {rule.outputs[Verdict.PASS]!r}")
    body = "".join(f"    {line}\n" for line in lines)
    return f"{writer.definitions()}\n\n\ndef {rule.output_column}(row):\n{body}"
