"""Above every page: questions, refusals, and what the last change cleared."""

from functools import partial

import streamlit as st

from dashboard.analysis.source import Opened
from dashboard.pages import columns, component, opening, replying, restoring
from dashboard.pages.component import notice, say
from dashboard.state.depending import Part
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from dashboard.state.work import file_names
from metrics_core import Decision, InputError, NeedsChoice, text
from metrics_core.decisions import MaybeAlertLog
from metrics_core.options import OPTIONS
from metrics_core.scoring import Complement

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 200
# The warnings that a page need not repeat.
ABOVE_EVERY_PAGE = ("low_auc",)


def show(visit: Visit) -> None:
    workspace = visit.workspace
    # One container, so that the page below keeps its place as notices come and go.
    with st.container(key="notices"):
        if workspace.error:
            notice(workspace.error, "error", {"Dismiss": partial(setattr, workspace, "error", "")})
        if workspace.news:
            notice(workspace.news, "success", {"Dismiss": partial(setattr, workspace, "news", "")})
        if (was := workspace.remembered) and not workspace.pending:
            notice(
                "Your visit ended, and its data were let go. "
                f'Open "{text.clipped(was.file)}" again to get back your goal, threshold and pins.',
                "warning",
                {"Dismiss": partial(setattr, workspace, "remembered", None)},
            )
        if workspace.pending is not None:
            _pending(visit, workspace.pending)
        elif workspace.job is not None:
            _current(workspace.job)
        restoring.show(workspace)
        replying.show(workspace)
        _reveal(visit)


def _current(job: Job) -> None:
    for part, refused in list(job.refused.items()):
        back = {"Leave it as it was": partial(job.withdraw, part)}
        if isinstance(refused.error, NeedsChoice):
            notice(f"{refused.error.question} Nothing has changed yet.", "info", back, part.name)
            _answers(job, refused.error, part.name)
        elif part is not Part.GOAL:
            notice(f"{refused.error} Nothing has changed.", "error", back, part.name)
    if job.last is not None:
        dismiss = partial(setattr, job, "last", None)
        notice(job.last.text, "info", {"Undo": job.undo, "Dismiss": dismiss}, "undo")
    if job.analysis is not None:
        _direction(job, job.analysis.base)


def _direction(job: Job, decision: Decision) -> None:
    about = decision.about
    flip = partial(job.change, {"lower_is_positive": not about.lower_is_positive})
    # The reader would drop a complement, and so rank the rows as before.
    buttons = {} if isinstance(about.conversion, Complement) else {"Flip the scores": flip}
    for warning in decision.warnings:
        if warning.code in ABOVE_EVERY_PAGE:
            notice(warning.message, "warning", buttons, "flip")


def _pending(visit: Visit, job: Job) -> None:
    table, problem, files = columns.table_of(job), job.problem(Part.READING), job.work.files
    names = file_names(files)
    say(f"Reading {', '.join(map(text.clipped, names))}", "plain")
    if isinstance(problem, NeedsChoice):
        say(problem.question, "info")
        _answers(job, problem, "pending")
    elif isinstance(problem, InputError):
        say(str(problem), "error")
    if names == [opening.PASTED]:
        opening.paste_box(visit, "paste again")
    columns.choose_by_hand(job)
    with st.container(horizontal=True):
        label = "Keep the previous data" if visit.workspace.job else "Choose another file"
        st.button(label, on_click=visit.workspace.cancel)
        if not isinstance(files, Opened):
            with st.popover("Add a file, such as the labels"):
                opening.uploader(visit, "A file with the same ids", visit.workspace.add)
    if table is not None:
        first = table.head(_PREVIEW_ROWS)
        st.dataframe(first.select(first.column_names[:_PREVIEW_COLUMNS]), hide_index=True)


def _answers(job: Job, asked: NeedsChoice, place: str) -> None:
    if isinstance(asked, MaybeAlertLog):
        with st.container(horizontal=True):
            for label, values in asked.answers.items():
                st.button(label, key=f"{place}-{label}", on_click=job.change, args=(values,))
        return
    key = f"answer-{place}-{job.number}-{hash(asked.question)}"

    def answer() -> None:
        value, st.session_state[key] = st.session_state[key], None
        job.change(columns.answer_to(job, asked, value))

    option = OPTIONS[asked.option]
    names = option.control.names if option.control else {}
    st.selectbox(
        option.title,
        asked.candidates,
        index=None,
        format_func=lambda value: names.get(value, value),
        key=key,
        on_change=answer,
        placeholder="Choose",
        width=420,
    )


def _reveal(visit: Visit) -> None:
    """The control that raised a question may be far down the page, or in the sidebar."""
    job = visit.workspace.pending or visit.workspace.job
    errors = [
        refused.error
        for part, refused in (job.refused.items() if job else ())
        if part is not Part.GOAL or isinstance(refused.error, NeedsChoice)
    ]
    said = [visit.workspace.error, *map(str, errors), job.last.text if job and job.last else ""]
    if any(said):
        component.message("reveal", about=str(hash((job and job.number, *said))))
