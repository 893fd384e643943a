"""What differs between databases."""

import re
from dataclasses import dataclass, replace

from dashboard.reports.production.quoting import Sqlglot, Standard, Type
from metrics_core import InputError

# What Python's `strip` removes, and so what the reader removes.
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]
_ESCAPED = "".join(f"\\u{code:04x}" for code in _SPACES)
_NUMERAL = "'^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?$'"


@dataclass(frozen=True)
class Arrays:
    length: str
    item: str
    first: int
    # Where the text {1} is in the array {0}, counted from 1.
    position: str | None = None


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """In a template, {0} is the operand and {double} is that operand cast to float64."""

    label: str
    quoting: Standard | Sqlglot
    # Any cell as text that compares exactly, whatever the column's collation.
    text: str
    trim: str
    is_numeral: str
    # Raises an error that shows the message {0} and the cell {1}, once cast to a number.
    stop: str
    # A score that is missing, though not NULL. Several databases rank NaN above every number.
    is_missing: str
    # Needed only where casting text such as "0,5" to a number raises no error.
    is_not_number: str | None = None
    log: str = "LN"
    # Ends a step that the planner must not copy into each use, where compiling that takes minutes.
    fence: str = ""
    arrays: Arrays | None = None
    lists_are_text: bool = False
    # SQLite takes a quoted name that it does not know for a string, unless it is qualified.
    qualifies_names: bool = False
    names_ignore_case: bool = True
    # What no quoting protects in a column's name.
    unquotable: str = r"\x00"
    string_prefix: str = ""
    string_escapes: tuple[tuple[str, str], ...] = ()

    def name(self, column: str) -> str:
        if found := re.search(self.unquotable, column):
            raise InputError(
                f'{self.label} cannot read the column "{column}", because its name holds '
                f"{found[0]!r}. Rename the column."
            )
        return self.quoting.name(column)

    def string(self, value: str) -> str:
        written = self.quoting.string(value)
        for old, new in self.string_escapes:
            written = written.replace(old, new)
        return written if value.isascii() else self.string_prefix + written

    def cast(self, value: str, to: Type = "double") -> str:
        return self.quoting.cast(value, to)


_PORTABLE = Syntax(
    label="DuckDB and SQLite",
    quoting=Standard(),
    text="CAST({0} AS TEXT)",
    # JSON is the one way to write these characters that both databases read.
    trim=f"TRIM({{0}}, '\"{_ESCAPED}\"' ->> '$')",
    # SQLite has no regular expressions.
    is_numeral=(
        "(LTRIM({0}, '+-.') GLOB '[0-9]*' AND {0} GLOB '*[0-9.]' AND {0} NOT LIKE '%.%.%'\n"
        "      AND LOWER(RTRIM(LTRIM(SUBSTR({0}, 2), '0123456789.'), '0123456789'))"
        " IN ('', 'e', 'e+', 'e-'))"
    ),
    # SQLite has no function that raises an error, but both databases stop at malformed JSON.
    stop="JSON({0} || {1})",
    is_missing="LOWER(CAST({0} AS TEXT)) IN ('', 'nan', '-nan')",
    is_not_number="{double} <> {0}",
    lists_are_text=True,
    # SQLite takes an OFFSET only after a LIMIT.
    fence="\n  LIMIT 4000000000000000000 OFFSET 0",
    qualifies_names=True,
)

_SYNTAXES: dict[str | None, Syntax] = {
    None: _PORTABLE,
    "postgres": Syntax(
        label="PostgreSQL",
        fence="\n  OFFSET 0",
        quoting=Sqlglot("postgres"),
        text="CAST({0} AS TEXT)",
        trim=f"BTRIM({{0}}, E'{_ESCAPED}')",
        is_numeral=f"{{0}} ~ {_NUMERAL}",
        stop="CONCAT({0}, {1})",
        is_missing="{double} = 'NaN'",
        arrays=Arrays(
            "CARDINALITY({0})", "{0}[{1}]", 1, "ARRAY_POSITION(CAST({0} AS TEXT[]), {1})"
        ),
        names_ignore_case=False,
    ),
    "mysql": Syntax(
        label="MySQL and MariaDB",
        quoting=Sqlglot("mysql"),
        text="CAST({0} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin",
        trim="REGEXP_REPLACE({0}, '^[[:space:]]+|[[:space:]]+$', '')",
        is_numeral=f"{{0}} REGEXP {_NUMERAL}",
        # A query cannot raise an error, but an overflow is one, and it quotes this expression.
        stop="EXP(1000 + LENGTH(CONCAT({0}, {1})))",
        is_missing="CAST({0} AS CHAR) = ''",
        is_not_number=f"TRIM({{0}}) NOT REGEXP {_NUMERAL}",
    ),
    "sqlserver": Syntax(
        label="SQL Server",
        quoting=Sqlglot("tsql"),
        # Style 126 gives a date in ISO form, and a float with 16 digits in place of 6.
        text="CONVERT(NVARCHAR(4000), {0}, 126) COLLATE Latin1_General_100_BIN2",
        trim=f"TRIM({' + '.join(f'NCHAR({code})' for code in _SPACES)} FROM {{0}})",
        is_numeral=(
            "(TRY_CAST({0} AS FLOAT) IS NOT NULL AND {0} LIKE '%[0-9]%'"
            " AND {0} NOT LIKE '%[^-+.0-9eE]%')"
        ),
        stop="CONCAT({0}, {1})",
        is_missing="CAST({0} AS NVARCHAR(4000)) = ''",
        log="LOG",
        string_prefix="N",
    ),
    "bigquery": Syntax(
        label="BigQuery",
        quoting=Sqlglot("bigquery"),
        text="CAST({0} AS STRING)",
        trim="TRIM({0})",
        is_numeral=f"REGEXP_CONTAINS({{0}}, {_NUMERAL})",
        stop="ERROR(CONCAT({0}, {1}))",
        is_missing="IS_NAN({double})",
        arrays=Arrays("ARRAY_LENGTH({0})", "{0}[OFFSET({1})]", 0),
        unquotable=r"[\x00\n\r`\\]",
    ),
    "snowflake": Syntax(
        label="Snowflake",
        quoting=Sqlglot("snowflake"),
        text="COLLATE(CAST({0} AS VARCHAR), '')",
        trim=f"TRIM({{0}}, '{_ESCAPED}')",
        is_numeral=f"REGEXP_LIKE({{0}}, {_NUMERAL})",
        stop="CONCAT({0}, {1})",
        is_missing="{double} = 'NaN'",
        arrays=Arrays("ARRAY_SIZE({0})", "{0}[{1}]", 0),
        names_ignore_case=False,
    ),
    "spark": Syntax(
        label="Spark",
        quoting=Sqlglot("spark"),
        text="CAST({0} AS STRING)",
        trim=f"BTRIM({{0}}, '{_ESCAPED}')",
        is_numeral=f"{{0}} RLIKE {_NUMERAL}",
        stop="RAISE_ERROR(CONCAT({0}, {1}))",
        is_missing="ISNAN({double})",
        # Outside ANSI mode, a failed cast is NULL.
        is_not_number="{double} IS NULL",
        arrays=Arrays(
            "SIZE({0})", "{0}[{1}]", 0, "ARRAY_POSITION(CAST({0} AS ARRAY<STRING>), {1})"
        ),
        # Spark substitutes ${variables} before it parses, even inside quotes.
        unquotable=r"\x00|\$\{",
        string_escapes=(("${", r"$\{"),),
    ),
    "duckdb": replace(
        _PORTABLE,
        label="DuckDB",
        quoting=Sqlglot("duckdb"),
        is_numeral=f"REGEXP_FULL_MATCH({{0}}, {_NUMERAL})",
        stop="ERROR({0} || {1})",
        is_missing="ISNAN({double})",
        is_not_number=None,
        qualifies_names=False,
        fence="",
    ),
    "sqlite": replace(_PORTABLE, label="SQLite", quoting=Sqlglot("sqlite"), is_missing="{0} = ''"),
}


def syntax_of(dialect: str | None) -> Syntax:
    if dialect not in _SYNTAXES:
        known = ", ".join(filter(None, _SYNTAXES))
        raise InputError(f'There is no SQL dialect "{dialect}". Use one of {known}.')
    return _SYNTAXES[dialect]
