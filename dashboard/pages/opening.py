"""Getting data in: the first screen, uploads, pasted cells and samples."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.pages import component
from dashboard.samples import Sample, samples
from dashboard.state.points import is_point
from dashboard.state.visits import Visit
from dashboard.web.render import render
from metrics_core.saved import is_reply

PASTED = "pasted cells"
_KINDS = (
    "CSV, TSV, Parquet, Excel or JSON, also zipped. Labels and scores may be in two files with "
    "an id column."
)


def welcome(visit: Visit) -> None:
    if visit.workspace.pending is not None:
        return
    with st.container(key="start"):
        left, right = st.columns(2, gap="large", vertical_alignment="center")
        with left:
            _invitation(visit)
        with right:
            _example("example_answer.html")
        _samples(visit)


def _invitation(visit: Visit) -> None:
    st.title("Cutline", anchor=False)
    st.markdown(
        "Choose your classifier's threshold: see what each one catches and costs, then export the "
        "table and the rule. Your file stays on this machine."
    )
    _example("example_file.html")
    data_uploader(visit)
    with st.container(horizontal=True, vertical_alignment="center"):
        paste(visit)
        st.caption(_KINDS, width=290)


def _example(template: str) -> None:
    component.view(template, render(template))


def _samples(visit: Visit) -> None:
    st.subheader("Or try a sample", anchor=False)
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
        replies = [content for _, content in files if is_reply(content)]
        files = [file for file in files if not is_reply(file[1])]
        points = [content for _, content in files if is_point(content)]
        if data := [file for file in files if not is_point(file[1])]:
            visit.workspace.open(data)
            _leave_page(visit)
        if points:
            visit.workspace.load_point(points[0])
        if replies:
            visit.workspace.load_reply(replies[0])

    uploader(visit, "Labels and scores, or a saved operating point or reply", use)


def paste(visit: Visit) -> None:
    with st.popover("Paste cells from a spreadsheet"):
        paste_box(visit, "paste")


def paste_box(visit: Visit, place: str) -> None:
    workspace = visit.workspace
    # A new key shows the text that is kept, in each place where the box appears.
    key = f"{place}-{hash(workspace.pasted)}"

    def use() -> None:
        workspace.pasted = st.session_state[key]
        workspace.open([(PASTED, workspace.pasted.encode())])
        _leave_page(visit)

    with st.form(place, clear_on_submit=True, border=False):
        st.text_area("Cells, with their headings", workspace.pasted, key=key, height=160)
        st.form_submit_button("Read the cells", on_click=use)


def sample_button(visit: Visit, sample: Sample) -> None:
    def use() -> None:
        visit.workspace.open([str(sample.path)], sample.options, sample.origin)
        _leave_page(visit)

    st.button(sample.title, on_click=use, width="stretch")


def _leave_page(visit: Visit) -> None:
    st.session_state["goes_to_start"] = visit.workspace.job is not None
