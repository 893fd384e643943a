"""The Decide page: the answer, the slider, the table and the exports."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.case_rows import rows_behind
from dashboard.analysis.nearby import Nearby
from dashboard.content import decide, sensitivity
from dashboard.content.field import field_sections
from dashboard.content.memo import standing
from dashboard.content.outlook import trust_line
from dashboard.content.threshold_table import segment_sections
from dashboard.content.today import swaps_line
from dashboard.pages import by_value, component, exporting, fields, table_shape, today
from dashboard.pages.component import say
from dashboard.pages.notices import ABOVE_EVERY_PAGE
from dashboard.reports.csv_files import rows_csv
from dashboard.state.depending import Part
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from dashboard.web.decide import decide_html, segment_blocks
from dashboard.web.explorer import (
    Explorer,
    build_explorer,
    position,
    slider_review,
    slider_threshold,
)
from dashboard.web.near_rows import has_rows, near_rows
from metrics_core import InputError, text
from metrics_core.counting import Cell

_CELLS: dict[Cell, str] = {"fn": "Missed", "fp": "False alarms", "tp": "Caught", "tn": "Cleared"}
_ROWS_SHOWN = 200


def show(visit: Visit, job: Job, analysis: Analysis) -> None:
    if analysis.has_slider:
        explorer(visit, job, analysis)
    else:
        by_segment(job, analysis)
        by_value.offer_as_notice(job, analysis)
    table_shape.show(job, analysis)
    if sections := field_sections(analysis):
        component.blocks("field", sections)
    exporting.show(job, analysis)
    closer_looks(job, analysis)
    if analysis.has_slider:
        by_value.offer(analysis)
        rows_near_threshold(job, analysis)
        new_data_line(analysis)


def by_segment(job: Job, analysis: Analysis) -> None:
    shape = table_shape.shape_of(job, analysis)
    with st.spinner("Trying the thresholds on other rows"):
        lines = [standing(analysis), decide.change_from_today(analysis)]
        lines += [swaps_line(analysis), trust_line(analysis)]
        if analysis.status == "following" and not isinstance(tried := analysis.per_segment, str):
            lines.append(tried.verdict)
    sections = job.cache.get(
        "segment tables",
        (analysis.key, analysis.decision.rule, analysis.words, shape),
        lambda: segment_sections(analysis, **shape),
    )
    component.blocks("by-segment", segment_blocks(analysis, sections, lines))


def explorer(visit: Visit, job: Job, analysis: Analysis) -> None:
    looser = max if analysis.sweep.about.lower_is_positive else min

    def moved(event: dict[str, Any]) -> None:
        visit.answers, st.session_state["wants-rows"] = event["number"], event["near"]
        if event.get("by_value"):
            by_value.accept(job)
        if "threshold" not in event:
            return
        act, review = (
            None if event[k] is None else float(event[k]) for k in ("threshold", "review")
        )
        if act is not None and review is not None:
            review = looser(act, review)
        job.change({"threshold": act, "review_threshold": review})

    stops, html = _view(job, analysis)
    if stops.index(threshold := slider_threshold(analysis)) is None:
        job.typed = threshold
        stops, html = _view(job, analysis)
    component.message("position", value=position(analysis) | {"answers": visit.answers})
    component.view("explorer", html, moved)
    by_value.at_once(analysis)


def _view(job: Job, analysis: Analysis) -> tuple[Explorer, str]:
    shape = table_shape.shape_of(job, analysis)

    def build() -> tuple[Explorer, str]:
        stops = build_explorer(analysis, extra=[] if job.typed is None else [job.typed], **shape)
        asks = (
            "No goal yet. Say what mistakes cost, in the sidebar, to get a recommended threshold."
        )
        if not analysis.words.has_labels:
            asks = "No goal yet. Say how many alerts you can handle, in the sidebar."
        if job.problem(Part.GOAL):
            asks = "The goal cannot be used yet: the sidebar says why."
        html = decide_html(
            "decide.html", analysis, stops, asks, ABOVE_EVERY_PAGE, has_rows=has_rows(analysis)
        )
        return stops, html

    key = (
        analysis.key,
        analysis.words,
        analysis.decision.rule.review_threshold,
        job.typed,
        job.problem(Part.GOAL) is None,
        shape,
        analysis.settings.seed,
    )
    return job.cache.get("view", key, build)


def rows_near_threshold(job: Job, analysis: Analysis) -> None:
    """Late on the page, because the first look at them reads the file again."""
    found, rows = None, analysis.rows
    if st.session_state.get("wants-rows") and rows is not None and has_rows(analysis):
        nearby = job.cache.get("nearby", rows, lambda: Nearby(rows, job.opened().table))
        # The hull holds the recommended threshold for any other costs.
        on_hull = analysis.hull.thresholds if analysis.hull else np.zeros(0)
        found = near_rows(analysis, nearby, np.append(_view(job, analysis)[0].thresholds, on_hull))
    component.message("near", value=found)


def new_data_line(analysis: Analysis) -> None:
    """Last on the page, because it may take a second, and nothing else should wait for it."""
    if analysis.base.recommended and analysis.words.has_labels and not analysis.has_expectation:
        st.session_state["estimates"] = st.session_state.get("estimates", 0) + 1
        component.message("trust", "estimating", value="Estimating what to expect on new data…")
    component.message("trust", value=trust_line(analysis), after=st.session_state.get("estimates"))


def closer_looks(job: Job, analysis: Analysis) -> None:
    st.subheader("Look closer")
    parts: dict[str, Callable[[], None]] = {
        "A shortlist for the meeting": lambda: _shortlist(job, analysis),
        "How much do the costs matter?": lambda: component.blocks(
            "costs", sensitivity.sensitivity_section(analysis).blocks
        ),
        "The rows behind a cell": lambda: _rows(job, analysis),
        "Gains, lift and net benefit": lambda: component.blocks(
            "gains", [sensitivity.gains_charts(analysis)]
        ),
        "Every metric": lambda: component.blocks(
            "metrics", [decide.band_table(analysis), decide.metric_table(analysis)]
        ),
    }
    if analysis.swaps is not None:
        parts = {"Who changes sides": lambda: today.swaps(job, analysis)} | parts
    # Only the shortlist, which comes first, needs no labels.
    for title, part in list(parts.items())[: None if analysis.words.has_labels else 1]:
        with (folded := st.expander(title, key=f"closer-{title}", on_change="rerun")):
            if folded.open:
                part()


def _shortlist(job: Job, analysis: Analysis) -> None:
    pinned, threshold = dict(analysis.settings.pinned), slider_threshold(analysis)

    def pin() -> None:
        name = st.session_state["pin-name"].strip() or f"Option at {analysis.decision.rule.label}"
        while name in pinned:
            name += " (new)"
        review = slider_review(analysis)
        job.change(
            {"pinned": pinned | {name: threshold if review is None else (threshold, review)}}
        )

    component.blocks("shortlist", [decide.shortlist_table(analysis)])
    if not analysis.has_slider:
        return
    with (
        st.form("pin", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "Name for the threshold on the slider",
            key="pin-name",
            placeholder="such as Finance's pick",
            width=320,
        )
        st.form_submit_button("Pin it", on_click=pin)
        if pinned:
            st.form_submit_button("Remove the pins", on_click=job.change, args=({"pinned": None},))


def _rows(job: Job, analysis: Analysis) -> None:
    names = {cell: fields.worded(name) for cell, name in _CELLS.items()}
    cell = st.segmented_control(
        "Cell", list(_CELLS), default="fn", required=True, format_func=names.__getitem__
    )
    key = analysis.reported, analysis.decision.rule, cell
    table = (job.holdout() or job.opened()).table
    try:
        rows = job.cache.get("rows", key, lambda: rows_behind(analysis, cell))
    except InputError as error:
        say(str(error), "info")
        return
    st.caption(
        f"{text.plural(len(rows), 'row')}, the model's most confident first. At most "
        f"{_ROWS_SHOWN} are shown here."
    )
    st.dataframe(
        job.cache.get("first rows", key, lambda: table.take(rows[:_ROWS_SHOWN])), hide_index=True
    )
    name = f"{_CELLS[cell].lower().replace(' ', '-')}.csv"
    st.download_button(
        "Download all of them",
        lambda: rows_csv(table.take(rows)),
        name,
        "text/csv",
        on_click="ignore",
    )
