"""How names, strings and casts are written."""

from dataclasses import dataclass
from typing import Literal

Type = Literal["double", "int", "text"]


class Standard:
    """For the default SQL, which is in every report. Loading sqlglot would slow each by 0.2 s."""

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def string(self, value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def cast(self, value: str, to: Type) -> str:
        return f"CAST({value} AS {to.upper()})"


@dataclass(frozen=True)
class Sqlglot:
    dialect: str

    def name(self, name: str) -> str:
        from sqlglot import exp

        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def string(self, value: str) -> str:
        from sqlglot import exp

        return exp.Literal.string(value).sql(self.dialect)

    def cast(self, value: str, to: Type) -> str:
        from sqlglot import exp

        return exp.cast(exp.var(value), to).sql(self.dialect)
