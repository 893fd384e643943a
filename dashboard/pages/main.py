"""Each run of the dashboard: bring the results up to date, then show the sidebar and one page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.source import Opened
from dashboard.pages import (
    classes,
    compare,
    component,
    data,
    decide,
    notices,
    opening,
    sidebar,
    trust,
)
from dashboard.pages.component import say
from dashboard.pages.visit import current_visit, resume
from dashboard.state import remembering
from dashboard.state.visits import Visit
from metrics_core import CutlineError
from metrics_core.language import Voice


def main(start: Opened | None = None, options: Mapping[str, Any] | None = None) -> None:
    st.set_page_config("Cutline", layout="wide")
    visit = current_visit()
    component.style()
    workspace = visit.workspace
    if start is not None and not st.session_state.get("has_started"):
        st.session_state["has_started"] = True
        workspace.open(start, options)
    is_first_answer = workspace.job is None
    with component.progress("Reading the file") as update:
        workspace.refresh(update)
    analysis = workspace.job.analysis if workspace.job else None
    component.speak(analysis.settings.voice if analysis else Voice())
    settings = remembering.to_text(workspace.job)
    component.message("visit", on_event=partial(resume, visit), token=visit.token, kept=settings)

    page = st.navigation(_pages(visit), position="top" if workspace.job else "hidden")
    # The browser takes a while to load the sidebar's controls, so the first answer goes ahead.
    # Later the sidebar goes first, to be there whatever the page does.
    if not is_first_answer:
        sidebar.show(visit)
    notices.show(visit)
    page.run()
    if is_first_answer:
        sidebar.show(visit)


def _available(visit: Visit) -> dict[str, Callable[[], None]]:
    """The pages that the file allows. The first is the default."""
    if (job := visit.workspace.job) is None:
        return {"Cutline": partial(opening.welcome, visit)}
    of_classes = {"Classes": partial(classes.show, job)} if job.classes() is not None else {}
    if job.analysis is None:
        return {**of_classes, "Data": partial(data.show, job)}

    def of_analysis(show: Callable[[Analysis], None]) -> Callable[[], None]:
        # Streamlit keeps its last pages, so they refer to the job, which can let its data go.
        return lambda: show(job.analysis) if job.analysis else None

    shown: dict[str, Callable[[], None]] = {
        "Decide": of_analysis(partial(decide.show, visit, job)),
        "Data": partial(data.show, job),
        "Trust": of_analysis(partial(trust.show, visit, job)),
    }
    has_labels = job.analysis.words.has_labels
    if not has_labels:
        del shown["Trust"]
    has_rows = job.analysis.rows is not None or job.analysis.data.stored is not None
    if has_rows and len(job.opened().table.columns) > 1 + has_labels:
        shown["Compare"] = of_analysis(partial(compare.show, job))
    return {**shown, **of_classes}


def _pages(visit: Visit) -> list[Any]:
    (title, first), *others = _available(visit).items()
    pages = [st.Page(first, title=title, url_path="start", default=True)]
    pages += [st.Page(show, title=title, url_path=title.lower()) for title, show in others]
    # A reload asks for its page before the data is back, so every page's URL must exist.
    pages += [
        st.Page(first, title=title, url_path=title.lower(), visibility="hidden")
        for title in ("Data", "Trust", "Compare", "Classes")
        if title not in dict(others)
    ]
    if st.session_state.pop("goes_to_start", False):
        st.navigation(pages, position="top")
        st.switch_page(pages[0])
    return pages


def show_failure(error: Exception) -> bool:
    """In place of a traceback, which could show the data and links to search engines."""
    if isinstance(error, CutlineError):
        say(str(error), "error")
    elif isinstance(error, MemoryError):
        st.error("There is not enough memory for this. Use Parquet, or a file of counts.")
    else:
        st.error(
            "Something went wrong in Cutline. Your data and settings are still here. "
            "The terminal that started it has the details."
        )
    return True
