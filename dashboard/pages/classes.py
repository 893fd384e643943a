"""The Classes page: the matrix and each class, for more than two classes or hard predictions."""

import streamlit as st

from dashboard.content import classes
from dashboard.content.blocks import Block, Text
from dashboard.pages import component, fields
from dashboard.reports.html_report import class_report
from dashboard.state.job import Job
from metrics_core import InputError, automation, evaluate_classes
from metrics_core.options import OF_THE_SCORE

_SHARES: dict[str, classes.Shares] = {
    "Counts": None,
    "Share of the true class": "true",
    "Share of the predicted class": "predicted",
}


def show(job: Job) -> None:
    data = job.classes()
    assert data is not None
    report = job.cache.get("class report", data, lambda: evaluate_classes(data))
    headline = [
        *classes.class_headline(report),
        *(Text(w.message, "warning") for w in report.warnings),
    ]
    component.blocks("class-headline", headline)
    with st.container(
        horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"
    ):
        shares = st.segmented_control("Show", list(_SHARES), default="Counts", required=True)
        if data.probabilities is not None:
            st.selectbox(
                "Choose a threshold for one class",
                data.classes,
                index=None,
                key="one-class",
                on_change=lambda: _open(job),
                placeholder="Open it in Decide",
                width=260,
            )
    component.blocks("classes", classes.class_sections(report, _SHARES[shares]))
    if data.probabilities is not None:
        with st.expander(classes.AUTOMATION):
            fields.text(job, "accuracy", "Automatic answers must be right at least", "such as 99%")
            automatic = job.cache.get("automation", data, lambda: automation(data))
            try:
                shown: list[Block] = classes.automation_blocks(automatic, job.form.get("accuracy"))
            except InputError as error:
                shown = [Text(str(error), "warning")]
            component.blocks("automation", shown)
    with st.container(horizontal=True):
        st.download_button(
            "Report (HTML)",
            lambda: class_report(data, job.form.get("accuracy")),
            "report.html",
            "text/html",
            on_click="ignore",
        )
        st.download_button(
            "Summary (text)", report.summary, "summary.txt", "text/plain", on_click="ignore"
        )


def _open(job: Job) -> None:
    for stale in ("score", *OF_THE_SCORE):
        job.form.pop(stale, None)
    job.form["positive"], st.session_state["one-class"] = st.session_state["one-class"], None
    st.session_state["goes_to_start"] = True
