"""Today's rule: its controls in the sidebar, and the rows that change sides."""

from functools import partial

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.case_rows import rows_behind
from dashboard.content.today import SIDES, point_line, swaps_table
from dashboard.pages import component, controls, fields, opening
from dashboard.pages.component import say
from dashboard.reports.csv_files import rows_csv
from dashboard.state import goal_form
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from metrics_core import InputError, Predictions, load_point
from metrics_core.decisions import Side

_KEEPS = {
    goal_form.KEEP_NOTHING: "Only compare with it",
    goal_form.KEEP_WORKLOAD: "Keep today's workload",
    goal_form.KEEP_CATCHES: "Keep today's share caught",
}
_THEN = {
    goal_form.KEEP_WORKLOAD: "with the highest share caught",
    goal_form.KEEP_CATCHES: "with the fewest false alarms",
}


def rule_controls(visit: Visit, job: Job) -> None:
    def use(files: list[tuple[str, bytes]]) -> None:
        try:
            job.change({"current": load_point(files[0][1]).as_current()})
        except InputError as error:
            visit.workspace.error = str(error)

    try:
        described = point_line(job.form.get("current"))
    except InputError:
        # The box shows what was typed, and the goal's refusal says what is wrong with it.
        described = ""
    if described:
        say(f"Today's operating point\n{described}", "plain")
        st.button("Remove it", on_click=job.change, args=({"current": None},))
    else:
        controls.show(job, "current")
        with st.popover("Or its operating point", width="stretch"):
            opening.uploader(visit, "Today's operating point (.json)", use)
    _keep(job)


def _keep(job: Job) -> None:
    has_labels = job.source is None or job.source.data.about.has_labels
    names = {k: n for k, n in _KEEPS.items() if has_labels or k != goal_form.KEEP_CATCHES}
    if goal_form.question_of(job.form) != goal_form.AGAINST_TODAY:
        if job.form.get("current"):
            fields.one_of(job, "keep", "Against today's rule", names, goal_form.KEEP_NOTHING)
        return
    del names[goal_form.KEEP_NOTHING]
    if has_labels:
        names = {keep: f"{name}, {_THEN[keep]}" for keep, name in names.items()}
    fields.one_of(job, "keep", "The new rule should", names)


def swaps(job: Job, analysis: Analysis) -> None:
    component.blocks("swaps", [swaps_table(analysis)])
    rows, table = analysis.reported, (job.holdout() or job.opened()).table
    if not isinstance(rows, Predictions) or rows.repeats is not None:
        return

    def content(side: Side) -> bytes:
        return rows_csv(table.take(rows_behind(analysis, side)))

    with st.container(horizontal=True):
        for side, name in SIDES.items():
            st.download_button(
                f"Download the rows {fields.worded(name).lower()}",
                partial(content, side),
                f"{name.lower().replace(' ', '-')}.csv",
                "text/csv",
                on_click="ignore",
            )
