"""The rule as SQL and as Python. Either gives the flags that `apply` gives, or stops."""

from functools import partial

from dashboard.content.blocks import Code
from dashboard.reports.production.dialects import syntax_of
from dashboard.reports.production.function import function
from dashboard.reports.production.header import Header
from dashboard.reports.production.query import query
from metrics_core import Decision, InputError

__all__ = ["blocks", "dialect_label", "python", "sql"]


def sql(decision: Decision, dialect: str | None = None) -> str:
    """Raises `InputError` where the dialect cannot make the score."""
    return query(decision.rule, Header.of(decision.about), dialect)


def python(decision: Decision) -> str:
    return function(decision.rule, Header.of(decision.about))


def dialect_label(dialect: str | None) -> str:
    return syntax_of(dialect).label


def blocks(decision: Decision, dialect: str | None = None) -> list[Code]:
    """For a page, which gives the reason in place of code that cannot be written."""
    database = dialect_label(dialect)
    writers = (
        (f"The rule in SQL, for {database}", "sql", partial(sql, decision, dialect)),
        ("The rule in Python", "python", partial(python, decision)),
    )
    found = []
    for caption, language, write in writers:
        try:
            found.append(Code(caption, write(), language))
        except InputError as error:
            found.append(Code(caption, str(error)))
    return found
