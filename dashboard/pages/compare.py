"""The Compare page: other models, segments and periods."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.content import compare
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Section, Text
from dashboard.content.models import models_section
from dashboard.pages import component, controls, fields
from dashboard.state.job import Job
from metrics_core import text
from metrics_core.data import main_name
from metrics_core.options import Group
from metrics_core.reading import score_candidates

if TYPE_CHECKING:
    from metrics_core.comparison import ModelComparison

_MODELS, _SEGMENTS, _TIME = _VIEWS = ("Models", "Segments", "Over time")


def show(job: Job, analysis: Analysis) -> None:
    table, about = job.opened().table, analysis.sweep.about.as_read
    others = [name for name in table.columns if name not in (about.label, about.score)]
    first = _MODELS if job.form.get("rivals") or not about.segment else _SEGMENTS
    has_models = about.has_labels and analysis.rows is not None
    views = _VIEWS if has_models else (_SEGMENTS, _TIME)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        view = st.segmented_control(
            "Compare",
            views,
            default=first if first in views else _SEGMENTS if about.has_labels else _TIME,
            required=True,
            key="compare-view" if has_models else "compare-view-of-scores",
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
            is_in_rule = analysis.goal.per_segment
            controls.show(job, "segment", others, width=300, disabled=is_in_rule)
            if is_in_rule:
                st.caption("These are the rule's own segments. Change them in the sidebar.")
        else:
            controls.show(
                job, "time", others, label="Date", placeholder="Choose a column", width=300
            )
            controls.show(job, "period")
    make: dict[str, Callable[[Analysis], Section | None]] = {
        _MODELS: partial(models_section, has_buttons=True),
        _SEGMENTS: compare.segments_section,
        _TIME: compare.periods_section,
    }
    with st.spinner("Comparing"):
        section = make[view](analysis)
    if view == _MODELS and (found := analysis.models) and not isinstance(found, str):
        component.blocks("verdict", [Text(found.verdict, "lead")])
        _model_buttons(job, analysis, found)
    shown = section.blocks if section else [Text("Choose a column above to compare by.")]
    component.blocks("compare", [*shown, Text(reading_line(analysis.sweep), "note")])
    if view == _SEGMENTS and section and about.has_labels:
        _own_thresholds(job, analysis)


def _model_buttons(job: Job, analysis: Analysis, found: "ModelComparison") -> None:
    """A button's label is Markdown, so each model's name stands beside its buttons."""
    names = [main_name(analysis.sweep.about), *(model.name for model in found.models[1:])]
    models = dict(zip(names, found.models, strict=True))
    lower = {name: model.sweep.about.as_read.lower_is_positive for name, model in models.items()}
    labels = text.clipped_apart(names, 40)
    with st.container(horizontal=True, gap="large"):
        for index, (name, model) in enumerate(models.items()):
            actions: dict[str, tuple[str, dict[str, bool]]] = {}
            if model.name in found.unclear_direction:
                actions["Lower means positive"] = names[0], {name: True}
                actions["Higher means positive"] = names[0], {name: False}
            elif index and not found.unclear_direction:
                actions["Make it the main model"] = name, {}
            if not actions:
                continue
            with st.container(horizontal=True, vertical_alignment="center", width="content"):
                st.text(f"{labels[name]}:")
                for label, (first, stated) in actions.items():
                    args = job, lower, first, stated
                    st.button(label, f"{label} {index}", on_click=_set_models, args=args)


def _set_models(job: Job, lower: dict[str, bool], first: str, stated: dict[str, bool]) -> None:
    """Put `first` in front, with the `stated` directions. Every other model keeps its own."""
    main = next(iter(lower))
    values: dict[str, object] = {}
    if first != main:
        values = {"score": first, "rivals": [name for name in lower if name != first]}
    known = {*stated, *(job.form.get("lower_for") or ()), *(job.form.get("higher_for") or ())}
    lower = lower | stated
    listed = [name for name in lower if name in known or lower[name] != lower[first]]
    values["lower_is_positive"] = lower[first]
    values["lower_for"] = [name for name in listed if lower[name]]
    values["higher_for"] = [name for name in listed if not lower[name]]
    job.change(values)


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
    job.change({Group.PER_SEGMENT.value: True})
    st.session_state["goes_to_start"] = True
