"""The Compare page: other models, segments and periods."""

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.content import compare
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Text
from dashboard.pages import component, controls, fields
from dashboard.pages.job import Job
from metrics_core.options import Group
from metrics_core.reading import score_candidates

_MODELS, _SEGMENTS, _TIME = _VIEWS = ("Models", "Segments", "Over time")


def show(job: Job, analysis: Analysis) -> None:
    table, about = job.opened().table, analysis.sweep.about
    others = [name for name in table.columns if name not in (about.label, about.score)]
    first = _MODELS if job.form.get("rivals") or not about.segment else _SEGMENTS
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        view = st.segmented_control(
            "Compare",
            _VIEWS,
            default=first,
            required=True,
            key="compare-view",
            persist_state="session",
        )
        if view == _MODELS:
            models = [
                name
                for name in [*score_candidates(table, about.label), *table.number_columns()]
                if name in others
            ]
            fields.several(
                job,
                "rivals",
                "Other models' scores",
                list(dict.fromkeys(models)),
                job.form.get("rivals") or (),
                placeholder="Choose columns",
                width=420,
            )
        elif view == _SEGMENTS:
            controls.show(job, "segment", others, width=300)
        else:
            controls.show(
                job, "time", others, label="Date", placeholder="Choose a column", width=300
            )
            controls.show(job, "period")
    make = {
        _MODELS: compare.models_section,
        _SEGMENTS: compare.segments_section,
        _TIME: compare.periods_section,
    }
    with st.spinner("Comparing"):
        section = make[view](analysis)
    shown = section.blocks if section else [Text("Choose a column above to compare by.")]
    component.blocks("compare", [*shown, Text(reading_line(analysis.sweep), "note")])
    if view == _SEGMENTS and section:
        _own_thresholds(job, analysis)


def _own_thresholds(job: Job, analysis: Analysis) -> None:
    """After the rest of the page, because it repeats the choice five times."""
    with st.spinner("Trying a threshold per segment"):
        section = compare.own_thresholds_section(analysis)
    component.blocks("own-thresholds", [section])
    found = analysis.per_segment
    if (
        not isinstance(found, str)
        and found.decision.rule.segments
        and not analysis.goal.per_segment
    ):
        st.button("Use a threshold per segment", on_click=_use_own_thresholds, args=(job,))


def _use_own_thresholds(job: Job) -> None:
    job.form |= {Group.PER_SEGMENT.value: True}
    st.session_state["goes_to_start"] = True
