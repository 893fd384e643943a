"""Getting data in: the first screen, uploads, samples, and the questions that a file raises."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.analysis.source import File
from dashboard.pages import columns, fields, restoring
from dashboard.pages.component import say
from dashboard.pages.visit import Visit
from dashboard.samples import Sample, samples
from dashboard.state.goal_form import goal_options
from dashboard.state.job import Job
from metrics_core import NeedsChoice
from metrics_core.options import GOAL_OPTIONS, OPTIONS

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 200
_KINDS = (
    "CSV, TSV, Parquet, Excel or JSON, also zipped. Labels and scores may be in two files with "
    "an id column."
)


def welcome(visit: Visit) -> None:
    if visit.pending is not None:
        return
    st.title("Cutline")
    st.markdown(
        "Choose your classifier's threshold: see what each one catches and costs, then export the "
        "table and the rule.  \nBring a file with true labels and scores. It stays on this machine."
    )
    data_uploader(visit)
    st.caption(_KINDS)
    paste(visit)
    st.subheader("Or try a sample")
    for sample, place in zip(samples(), st.columns(len(samples())), strict=True):
        with place:
            sample_button(visit, sample)
            st.caption(sample.origin)


def uploader(visit: Visit, label: str, use: Callable[[list[tuple[str, bytes]]], None]) -> None:
    key = f"upload-{label}-{visit.uploads}"

    def take() -> None:
        uploads, context = st.session_state[key], get_script_run_ctx()
        if not uploads:
            return
        use([(upload.name, upload.getvalue()) for upload in uploads])
        visit.uploads += 1
        # Streamlit would keep every upload until the session ends.
        if context and isinstance(kept := context.uploaded_file_mgr, MemoryUploadedFileManager):
            for upload in uploads:
                kept.remove_file(context.session_id, upload.file_id)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take)


def data_uploader(visit: Visit) -> None:
    def use(files: list[tuple[str, bytes]]) -> None:
        points = [content for _, content in files if restoring.is_point(content)]
        if data := [file for file in files if not restoring.is_point(file[1])]:
            _start(visit, data)
        if points:
            restoring.load(visit, points[0])

    uploader(visit, "Labels and scores, or a saved operating point", use)


def paste(visit: Visit) -> None:
    with (
        st.popover("Paste cells from a spreadsheet"),
        st.form("paste", clear_on_submit=True, border=False),
    ):
        st.text_area("Cells, with their headings", key="pasted", height=160)
        st.form_submit_button(
            "Read the cells",
            on_click=lambda: _start(visit, [("pasted cells", st.session_state["pasted"].encode())]),
        )


def sample_button(visit: Visit, sample: Sample) -> None:
    def use() -> None:
        visit.pending = Job([str(sample.path)], origin=sample.origin)
        visit.pending.fill(sample.options)
        visit.point, visit.message = None, ""
        st.session_state["goes_to_start"] = visit.job is not None

    st.button(sample.title, on_click=use, width="stretch")


def _start(visit: Visit, files: Sequence[File]) -> None:
    """A goal that the user set carries over to the next file. A sample's does not."""
    old, visit.pending, visit.message = visit.job, Job(files), ""
    st.session_state["goes_to_start"] = old is not None
    if visit.point is not None:
        restoring.fill(visit.pending, visit.point)
    elif old is not None and not old.origin and old.goal_problem is None:
        goal = goal_options(old.form)
        visit.pending.fill(
            {
                name: goal[name]
                for name in GOAL_OPTIONS
                if goal.get(name) and "threshold" not in name
            }
        )


def notices(visit: Visit) -> None:
    """Errors, and questions that the user must answer before there is a result."""
    with st.container():
        if visit.message:
            say(visit.message, "error")
        restoring.show(visit)
        if (job := visit.pending) is not None:
            table = columns.table_of(job)
            say(f"Reading {table.name}" if table else "The file could not be opened", "plain")
            _problem(job, "pending")
            if not isinstance(job.problem, NeedsChoice):
                columns.choose_by_hand(job)
            label = "Keep the previous data" if visit.job else "Choose another file"
            st.button(label, on_click=lambda: setattr(visit, "pending", None))
            if table is not None:
                first = table.head(_PREVIEW_ROWS)
                st.dataframe(first.select(first.column_names[:_PREVIEW_COLUMNS]), hide_index=True)
        elif visit.job is not None:
            _problem(visit.job, "current")
            if visit.job.problem is not None and visit.job.analysis is not None:
                st.caption("Until this is settled, the previous reading stays in place below.")


def _problem(job: Job, place: str) -> None:
    if isinstance(asked := job.problem, NeedsChoice):
        say(asked.question, "info")
        job.form.pop(asked.option, None)
        label = OPTIONS[asked.option].label
        fields.choice(
            job, asked.option, label, asked.candidates, placeholder="Choose", place=place, width=420
        )
    elif job.problem is not None:
        say(str(job.problem), "error")
