"""Reports and figures from Python.

>>> import metrics_core as mc
>>> from dashboard import reports
>>> decision = mc.choose(mc.sweep([1, 0, 1, 0], [9, 8, 7, 1]), mc.Goal(cost_fp=1, cost_fn=5))
>>> reports.html(decision, title="Fraud alerts").startswith("<!doctype html>")
True
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dashboard.analysis.analysis import Analysis
from dashboard.reports.exports import check_suffix, export
from dashboard.reports.files import written_whole
from metrics_core import ClassPredictions, Decision
from metrics_core.options import Settings

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["figures", "html", "python", "save", "sql"]


def _content(subject: Decision | ClassPredictions, suffix: str, settings: dict[str, Any]) -> bytes:
    if isinstance(subject, Decision):
        return export(Analysis(subject, Settings(**settings)), suffix)
    from dashboard.reports.html_report import class_report

    check_suffix(suffix, (".html",))
    return class_report(subject, settings=Settings(**settings)).encode()


def save(decision: Decision | ClassPredictions, path: str | PathLike[str], **settings: Any) -> None:
    """Write the report (.html), workbook (.xlsx), table (.csv) or operating point (.json).

    The settings are `title`, `note`, `cases_noun`, `positives_noun`, `pinned`, `trained_on`,
    `wording`, `language`, `warn_and_block`, `seed`, `period`, `min_fpr` and `max_fpr`.
    Several classes have only the report, with a `title`, a `language` and a `seed`.
    """
    content = _content(decision, Path(path).suffix, settings)
    with written_whole(Path(path)) as file:
        file.write(content)


def html(decision: Decision | ClassPredictions, **settings: Any) -> str:
    """The self-contained report."""
    return _content(decision, ".html", settings).decode()


def figures(decision: Decision, **settings: Any) -> dict[str, "Figure"]:
    """Plotly figures for a notebook, by title, each with the decision marked."""
    from dashboard.reports.notebook import notebook_figures

    return notebook_figures(Analysis(decision, Settings(**settings)))


def sql(decision: Decision, dialect: str | None = None) -> str:
    """A query for one kind of database, as `--dialect` names it, or else for DuckDB and SQLite."""
    from dashboard.reports import production

    return production.sql(decision, dialect)


def python(decision: Decision) -> str:
    from dashboard.reports import production

    return production.python(decision)
