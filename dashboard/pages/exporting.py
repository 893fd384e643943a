"""The export buttons, the report's wording, and the rule as code."""

import time
from functools import partial
from typing import get_args

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.pages import component, controls, fields
from dashboard.pages.table_shape import shape_of
from dashboard.pages.visit import Visit
from dashboard.reports.exports import export
from dashboard.reports.html_report import report, rule_code
from dashboard.reports.production import dialect_label
from dashboard.state.job import Job
from metrics_core import InputError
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
    with st.container(horizontal=True):
        for label, name, mime in _DOWNLOADS:
            content = partial(_content, visit, name[name.index(".") :])
            st.download_button(label, content, name, mime, on_click="ignore")
        prints = st.button("Save as PDF", help="Opens the browser's print dialog on the report.")
    if prints:
        component.message(
            "print",
            html=report(analysis, prints=True, **shape_of(job, analysis)),
            number=time.time(),
        )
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
        for code in rule_code(analysis) if folded.open else ():
            st.caption(code.caption)
            st.code(code.text, code.language, wrap_lines=True)


def _content(visit: Visit, suffix: str) -> bytes:
    job = visit.settled_job()
    if job.analysis is None:
        raise InputError("There is nothing to export.")
    return export(job.analysis, suffix, **shape_of(job, job.analysis, suffix))
