"""The export buttons, the report's wording, and the rule as code."""

import time
from functools import partial
from typing import get_args

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.pages import component, controls, fields
from dashboard.pages.table_shape import shape_of
from dashboard.pages.visit import settled_job
from dashboard.reports.exports import export
from dashboard.reports.html_report import report, rule_code
from dashboard.reports.production import dialect_label
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from metrics_core import CutlineError, InputError
from metrics_core.options import Dialect, Group

_DOWNLOADS = (
    ("Table (CSV)", "thresholds.csv", "text/csv"),
    ("Report (HTML)", "report.html", "text/html"),
    (
        "Workbook (Excel)",
        "thresholds.xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    ("Operating point (JSON)", "operating-point.json", "application/json"),
)


def show(visit: Visit, job: Job, analysis: Analysis) -> None:
    st.subheader("Export", anchor="export")
    asked = {}
    with st.container(horizontal=True):
        for label, name, mime in _DOWNLOADS:
            suffix = name[name.index(".") :]
            if st.download_button(label, partial(_content, visit, suffix), name, mime):
                asked[label] = suffix
        prints = st.button("Save as PDF", help="Opens the browser's print dialog on the report.")
    with st.container(key="export-notices"), component.contained():
        for label, suffix in asked.items():
            if isinstance(why := _made(job, suffix), str):
                component.say(f"{label} cannot be made. {why}", "error")
        if prints:
            html = report(analysis, prints=True, **shape_of(job, analysis))
            component.message("print", html=html, number=time.time())
    with st.expander("Title and wording"):
        controls.group(job, Group.REPORT)
    with (
        folded := st.expander("The rule as SQL, Python or a command", key="code", on_change="rerun")
    ):
        fields.choice(
            job,
            "dialect",
            "Database",
            get_args(Dialect),
            names=dialect_label,
            placeholder=dialect_label(None),
            width=280,
        )
        with component.contained():
            for code in rule_code(analysis) if folded.open else ():
                st.caption(code.caption)
                st.code(code.text, code.language, wrap_lines=True)


def _made(job: Job, suffix: str) -> bytes | str:
    """The file, or why it cannot be made. The download and the page share one attempt."""
    if (analysis := job.analysis) is None:
        return "There is nothing to export."
    shape = shape_of(job, analysis, suffix)

    def make() -> bytes | str:
        try:
            return export(analysis, suffix, **shape)
        except CutlineError as error:
            return str(error)

    return job.cache.get("export", (analysis, suffix, shape), make)


def _content(visit: Visit, suffix: str) -> bytes:
    if isinstance(made := _made(settled_job(visit), suffix), str):
        raise InputError(made)
    return made
