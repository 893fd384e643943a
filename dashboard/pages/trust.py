"""The Trust page: will the result hold on new data?"""

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Text
from dashboard.content.outlook import verdict
from dashboard.content.trust import trust_sections
from dashboard.pages import component, fields, opening
from dashboard.pages.job import Job
from dashboard.pages.visit import Visit

_ANSWERS = {"no": "No, the model never saw them", "yes": "Yes, some or all of them"}


def show(visit: Visit, job: Job, analysis: Analysis) -> None:
    lead = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice(
            job,
            "trained_on",
            "Were these rows used to train the model?",
            list(_ANSWERS),
            names=_ANSWERS.__getitem__,
            placeholder="Not answered",
            help="No statistical method can see this, and it makes every figure look too good.",
            width=330,
        )
        with st.popover("Hold out test rows"):
            _holdout(visit, job)
        with st.popover("Resampling and partial AUC"):
            _methods(job)
    with lead:
        with component.progress("Repeating the choice on resamples") as update:
            analysis.expectation(update)
        rule = f"{analysis.words.rule(analysis.decision.rule)}. {reading_line(analysis.sweep)}"
        component.blocks("verdict", [Text(verdict(analysis), "lead"), Text(rule, "note")])
    component.blocks("trust", trust_sections(analysis))


def _holdout(visit: Visit, job: Job) -> None:
    names = job.opened().table.columns
    st.caption(
        "The threshold is chosen without these rows, and the headline figures come from them."
    )
    if job.holdout_files:
        st.button("Remove the holdout file", on_click=lambda: setattr(job, "holdout_files", ()))
    else:
        opening.uploader(visit, "A second file", lambda files: setattr(job, "holdout_files", files))
    fields.choice(
        job,
        "split",
        "Or a column that marks the test rows",
        names,
        clears=("test_value", "split_date"),
    )
    fields.choice(job, "time", "Or a date column", names, clears=("date_order", "split_date"))
    if job.form.get("time"):
        fields.text(job, "split_date", "Hold out from this date on", "such as 2026-05-01")


def _methods(job: Job) -> None:
    fields.choice(
        job,
        "group",
        "Keep rows together by",
        job.opened().table.columns,
        help="A customer or a patient with several rows.",
    )
    fields.number(job, "seed", "Random seed", 0, min_value=0, step=1)
    share = {"min_value": 0.0, "max_value": 1.0, "step": 0.05}
    with st.container(horizontal=True):
        fields.number(job, "min_fpr", "Partial AUC: false positive rate from", 0.0, **share)
        fields.number(job, "max_fpr", "up to", 0.1, **share)
