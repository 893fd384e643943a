"""The Trust page: will the result hold on new data?"""

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Text
from dashboard.content.outlook import verdict
from dashboard.content.trust import trust_sections
from dashboard.pages import component, controls, opening
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from dashboard.state.wording import HOLDOUT
from metrics_core.language import joined
from metrics_core.options import Group


def show(visit: Visit, job: Job, analysis: Analysis) -> None:
    lead = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.show(job, "trained_on")
        with st.popover(Group.HOLDOUT.value):
            _holdout(visit, job)
        with st.popover(Group.METHODS.value):
            controls.group(job, Group.METHODS)
    with lead, component.contained():
        with component.progress("Repeating the choice on resamples") as update:
            analysis.expectation(update)
        rule = joined(
            [analysis.words.rule(analysis.decision.rule), reading_line(analysis.sweep)], ". "
        )
        component.blocks("verdict", [Text(verdict(analysis), "lead"), Text(rule, "note")])
    with component.contained():
        component.blocks("trust", trust_sections(analysis))


def _holdout(visit: Visit, job: Job) -> None:
    st.caption(
        "The threshold is chosen without these rows, and the headline figures come from them."
    )
    if job.form.get("holdout_files"):
        st.button("Remove the holdout file", on_click=job.change, args=({"holdout_files": None},))
    else:
        opening.uploader(visit, HOLDOUT, lambda files: job.change({"holdout_files": files}))
    controls.group(job, Group.HOLDOUT)
