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
from dashboard.analysis.settings import Settings
from dashboard.analysis.source import Source
from dashboard.reports import snippets
from dashboard.reports.exports import check_suffix, export
from dashboard.reports.files import written_whole
from metrics_core import ClassPredictions, Decision

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["figures", "html", "python", "save", "sql"]


def _analysis(decision: Decision, settings: dict[str, Any]) -> Analysis:
    about = decision.about
    names = ("weight", "count", "segment", "time", "group", "alert_log", "known_misses")
    reading = {
        name: value for name in names if (value := getattr(about, name)) not in (None, False)
    }
    source = Source(
        decision.data, decision.holdout_data, reading, (about.file,) if about.file else ()
    )
    per_segment = decision if decision.rule.segment is not None else None
    return Analysis(source, decision.goal, Settings(**settings), per_segment=per_segment)


def _content(subject: Decision | ClassPredictions, suffix: str, settings: dict[str, Any]) -> bytes:
    if isinstance(subject, Decision):
        return export(_analysis(subject, settings), suffix)
    from dashboard.reports.html_report import class_report

    check_suffix(suffix, (".html",))
    return class_report(subject, title=Settings(**settings).title).encode()


def save(decision: Decision | ClassPredictions, path: str | PathLike[str], **settings: Any) -> None:
    """Write the report (.html), workbook (.xlsx), table (.csv) or operating point (.json).

    The settings are `title`, `note`, `cases_noun`, `positives_noun`, `pinned`, `trained_on`,
    `warn_and_block`, `seed`, `period`, `min_fpr` and `max_fpr`.
    Several classes have only the report, with a `title`.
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

    return notebook_figures(_analysis(decision, settings))


def sql(decision: Decision) -> str:
    return snippets.sql(decision.rule)


def python(decision: Decision) -> str:
    return snippets.python(decision.rule)
