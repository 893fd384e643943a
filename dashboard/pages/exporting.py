"""The export buttons, the report's wording, and the rule as code."""

import time
from functools import partial

import streamlit as st

from dashboard.analysis import Analysis
from dashboard.pages import component, fields
from dashboard.pages.component import say
from dashboard.pages.job import Job
from dashboard.pages.visit import Visit
from dashboard.reports.exports import export
from dashboard.reports.html_report import report, rule_code
from metrics_core import InputError
from metrics_core.quantities import parse_number
from metrics_core.table import stepped_thresholds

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
_ROUND, _STEP, _EVERY = _SHAPES = ("About 20 round thresholds", "A fixed step", "Every threshold")


def show(visit: Visit, job: Job, analysis: Analysis) -> None:
    st.subheader("Export")
    with st.container(horizontal=True):
        for label, name, mime in _DOWNLOADS:
            content = partial(_content, visit, name[name.index(".") :])
            st.download_button(label, content, name, mime, on_click="ignore")
        prints = st.button("Save as PDF", help="Opens the browser's print dialog on the report.")
    if prints:
        component.message("print", html=report(analysis, prints=True), number=time.time())
    with st.expander("Title, wording and rows"):
        fields.text(job, "title", "Title")
        fields.paragraph(job, "note", "A note for the reader")
        with st.container(horizontal=True):
            fields.text(job, "cases_noun", "The rows are", "such as transactions")
            fields.text(job, "positives_noun", "The positives are", "such as frauds")
            fields.choice(
                job, "shape", "The CSV table lists", _SHAPES, shown=_ROUND, clearable=False
            )
            if job.form.get("shape") == _STEP:
                fields.text(job, "step", "Step", "0.05")
        try:
            if (step := _step(job)) is not None:
                stepped_thresholds(analysis.sweep, step)
        except InputError as error:
            say(str(error), "warning")
    with (
        folded := st.expander("The rule as SQL, Python or a command", key="code", on_change="rerun")
    ):
        for code in rule_code(analysis) if folded.open else ():
            st.caption(code.caption)
            st.code(code.text, code.language, wrap_lines=True)


def _step(job: Job) -> float | None:
    return (
        parse_number(job.form.get("step") or 0.05, "The step")
        if job.form.get("shape") == _STEP
        else None
    )


def _content(visit: Visit, suffix: str) -> bytes:
    job = visit.settled_job()
    if job.analysis is None:
        raise InputError("There is nothing to export.")
    if suffix != ".csv":
        return export(job.analysis, suffix)
    return export(job.analysis, suffix, step=_step(job), every=job.form.get("shape") == _EVERY)
