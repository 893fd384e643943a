"""The export buttons, the report's wording, and the rule as code."""

import time
from typing import get_args

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.pages import component, controls, fields
from dashboard.pages.table_shape import shape_of
from dashboard.reports.exports import export
from dashboard.reports.html_report import report, rule_code
from dashboard.reports.production import dialect_label
from dashboard.state.job import Job
from metrics_core import CutlineError
from metrics_core.options import Dialect, Group

# Later runs offer the file again, because a browser may never show the run that made it.
_OFFERED_SECONDS = 20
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


def show(job: Job, analysis: Analysis) -> None:
    st.subheader("Export", anchor="export")
    with st.container(horizontal=True):
        for download in _DOWNLOADS:
            st.button(download[0], on_click=st.session_state.update, args=({"export": download},))
        prints = st.button("Save as PDF", help="Opens the browser's print dialog on the report.")
    with st.container(key="export-notices"), component.contained():
        _deliver(job, analysis)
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


def _deliver(job: Job, analysis: Analysis) -> None:
    """The file is made in the run of its click, so it holds all that was typed before it.

    Streamlit's own deferred download fails when a run ends between the click and its request.
    """
    if (asked := st.session_state.get("export")) is not None:
        label, name, mime = asked
        suffix = name[name.index(".") :]
        try:
            with st.spinner("Making the file"):
                content = export(analysis, suffix, **shape_of(job, analysis, suffix))
                st.session_state["exported"] = content, name, mime, time.time()
                st.session_state["export"] = None
        except Exception as error:
            # It would fail again on every run. An interruption is no `Exception`.
            st.session_state["export"] = None
            if not isinstance(error, CutlineError):
                raise
            component.say(f"{label} cannot be made. {error}", "error")
    if (made := st.session_state.get("exported")) is not None:
        content, name, mime, number = made
        component.download(content, name, mime, number)
        if time.time() > number + _OFFERED_SECONDS:
            del st.session_state["exported"]
