"""The Classes page: the matrix and each class, for more than two classes or hard predictions."""

import streamlit as st

from dashboard.content import classes
from dashboard.content.blocks import Text
from dashboard.pages import component, controls, fields
from dashboard.reports.html_report import class_report
from dashboard.state.job import Job
from metrics_core import automation, evaluate_classes
from metrics_core.options import Settings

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
    if data.has_confidence:
        with st.expander(classes.AUTOMATION):
            fields.text(job, "accuracy", "Automatic answers must be right at least", "such as 99%")
            automatic = job.cache.get("automation", data, lambda: automation(data))
            with component.contained():
                target = job.work.form.get("accuracy")
                component.blocks("automation", classes.automation_blocks(automatic, target))
    controls.show(job, "language", label="Language of the report", width=260)
    with st.container(horizontal=True):
        st.download_button(
            "Report (HTML)",
            lambda: class_report(
                data,
                job.work.form.get("accuracy"),
                Settings(language=job.work.form.get("language")),
            ),
            "report.html",
            "text/html",
            on_click="ignore",
        )
        st.download_button(
            "Summary (text)", report.summary, "summary.txt", "text/plain", on_click="ignore"
        )


def _open(job: Job) -> None:
    # With no score named, the class's own probability is proposed.
    job.change({"positive": st.session_state["one-class"], "score": None})
    st.session_state["one-class"], st.session_state["goes_to_start"] = None, True
