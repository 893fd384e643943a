"""Each run of the dashboard: bring the results up to date, then show the sidebar and one page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from dashboard.pages import classes, compare, component, data, decide, opening, sidebar, trust
from dashboard.pages.fields import escaped
from dashboard.pages.job import Job
from dashboard.pages.visit import Visit, current_visit
from dashboard.source import Opened
from metrics_core import CutlineError


def main(start: Opened | None = None, options: Mapping[str, Any] | None = None) -> None:
    st.set_page_config("Cutline", layout="wide")
    visit = current_visit()
    visit.is_current.clear()
    component.style()
    component.message("visit", on_event=visit.resume, token=visit.token)
    if start is not None and visit.job is None and visit.pending is None:
        visit.pending = Job(start)
        visit.pending.fill(options or {})
    with component.progress("Reading the file") as update:
        _refresh(visit, update)
    visit.is_current.set()

    page = st.navigation(_pages(visit), position="top" if visit.job else "hidden")
    if visit.job is not None:
        with st.sidebar:
            sidebar.show(visit, visit.job)
    opening.notices(visit)
    page.run()


def _refresh(visit: Visit, update: Callable[[float], None]) -> None:
    if (new := visit.pending) is not None:
        new.refresh(update)
        if new.problem is None:
            if visit.job is not None:
                visit.job.forget()
            visit.job, visit.pending = new, None
            return
    if visit.job is not None:
        visit.job.refresh(update)


def _pages(visit: Visit) -> list[Any]:
    """Those that the file allows. The first is where the work is."""
    if (job := visit.job) is None:
        return [
            st.Page(
                partial(opening.welcome, visit), title="Cutline", url_path="start", default=True
            )
        ]
    shown: dict[str, Callable[[], None]] = {}
    if (analysis := job.analysis) is not None:
        shown["Decide"] = partial(decide.show, visit, job, analysis)
    elif job.classes() is not None:
        shown["Classes"] = partial(classes.show, job)
    shown["Data"] = partial(data.show, job)
    if analysis is not None:
        shown["Trust"] = partial(trust.show, visit, job, analysis)
        if analysis.rows is not None and len(job.opened().table.columns) > 2:
            shown["Compare"] = partial(compare.show, job, analysis)
        if job.classes() is not None:
            shown["Classes"] = partial(classes.show, job)
    pages = [
        st.Page(show, title=title, url_path=title.lower() if index else "start", default=not index)
        for index, (title, show) in enumerate(shown.items())
    ]
    if st.session_state.pop("goes_to_start", False):
        st.navigation(pages, position="top")
        st.switch_page(pages[0])
    return pages


def show_failure(error: Exception) -> bool:
    """In place of a traceback, which could show the data and links to search engines."""
    if isinstance(error, CutlineError):
        st.error(escaped(str(error)))
    elif isinstance(error, MemoryError):
        st.error("There is not enough memory for this. Use Parquet, or a file of counts.")
    else:
        st.error(
            "Something went wrong in Cutline. Your data and settings are still here. "
            "The terminal that started it has the details."
        )
    return True
