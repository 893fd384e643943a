"""A query under construction: its working columns, and the expressions that fill them."""

from collections.abc import Iterable, Mapping

from dashboard.reports.production.dialects import Syntax
from dashboard.reports.production.header import Header
from dashboard.reports.production.quoting import Type
from metrics_core.reading import MISSING_WORDS
from metrics_core.rules import BOOLEANS

TABLE = "predictions"
Branch = tuple[str, str]


def case(branches: Iterable[Branch], otherwise: str) -> str:
    lines = "".join(f"\n    WHEN {condition} THEN {value}" for condition, value in branches)
    return f"CASE{lines}\n    ELSE {otherwise}\n  END"


def double(value: float) -> str:
    """With an exponent, which makes a database read a double and not a decimal."""
    written = repr(float(value))
    return written if "e" in written else f"{written}e0"


class Steps:
    """Each working column is a common table expression, so that later ones can use it."""

    def __init__(self, syntax: Syntax, header: Header) -> None:
        self.syntax, self.header = syntax, header
        self._names: dict[str, str] = {}
        self._once: set[str] = set()

    def add(self, name: str, expression: str, *, once: bool = False) -> str:
        """The name of a working column that holds the expression, computed `once` if need be."""
        if once:
            self._once.add(expression)
        if expression not in self._names:
            self._names[expression] = self.header.unused(f"cutline_{name}", self._names.values())
        return self._names[expression]

    def select(self, expression: str, name: str) -> str:
        """The whole query, with one more column at the end."""
        parts, source = [], TABLE
        for number, (value, step) in enumerate(self._names.items(), start=1):
            source += self.syntax.fence * (value in self._once)
            parts.append(f"step{number} AS (\n  SELECT *, {value} AS {step}\n  FROM {source}\n)")
            source = f"step{number} AS {TABLE}"
        before = f"WITH {', '.join(parts)}\n" if parts else ""
        return f"{before}SELECT *,\n  {expression} AS {name}\nFROM {source}"

    def column(self, name: str) -> str:
        written = self.header.column(name, ignores_case=self.syntax.names_ignore_case)
        return f"{TABLE}." * self.syntax.qualifies_names + self.syntax.name(written)

    def text(self, column: str) -> str:
        return self.syntax.text.format(self.column(column))

    def trimmed(self, name: str, column: str) -> str:
        """A working column with the cell's text, without spaces around it, and empty for NULL."""
        return self.add(name, f"COALESCE({self.syntax.trim.format(self.text(column))}, '')")

    def value(self, name: str, text: str) -> str:
        """A working column with the number that the text stands for, as `segment_value` has it."""
        words = [(f"LOWER({text}) = '{word}'", double(value)) for word, value in BOOLEANS.items()]
        long_exponent = f"{self.replaced(f'LOWER({text})', {'+': '', '-': ''})} LIKE '%e___%'"
        number = (self.syntax.is_numeral.format(text), self.syntax.cast(text))
        return self.add(name, case([*words, (long_exponent, "NULL"), number], "NULL"))

    def strings(self, values: Iterable[str]) -> str:
        return ", ".join(map(self.syntax.string, dict.fromkeys(values)))

    def replaced(self, text: str, replacements: Mapping[str, str]) -> str:
        for old, new in replacements.items():
            text = f"REPLACE({text}, {self.syntax.string(old)}, {self.syntax.string(new)})"
        return text

    def if_missing(self, text: str) -> Branch:
        return f"COALESCE({text}, '') IN ({self.strings(MISSING_WORDS)})", "NULL"

    def stop(self, cell: str, to: Type = "double") -> str:
        """The end of a line that raises an error. It uses the cell, so it is not run early."""
        error = self.syntax.stop.format("'Unexpected cell: '", cell)
        return f"{self.syntax.cast(error, to)} -- stops with an error"
