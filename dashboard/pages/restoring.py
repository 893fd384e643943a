"""A saved operating point in the dashboard. It applies to each file until it is put away."""

import re

import streamlit as st

from dashboard.analysis.source import with_scores
from dashboard.content.check import check_blocks
from dashboard.pages import component
from dashboard.pages.component import say
from dashboard.pages.visit import Visit
from dashboard.state.job import Job
from metrics_core import InputError, check_point, load_point
from metrics_core.saved import SavedPoint

_POINT_BYTES = 1 << 20


def is_point(content: bytes) -> bool:
    """One JSON object with a format and a rule, in UTF-8 or UTF-16."""
    start = content[:_POINT_BYTES].replace(b"\0", b"")
    keys = (rb"\A[^\w\[]*\{", rb'"format"\s*:\s*\d', rb'"rule"\s*:\s*\{')
    return all(re.search(key, start) for key in keys)


def load(visit: Visit, content: bytes) -> None:
    try:
        visit.point, visit.message = load_point(content), ""
    except InputError as error:
        visit.message = str(error)
        return
    if visit.pending is None and (job := visit.job) is not None:
        visit.pending = Job(job.files, holdout_files=job.holdout_files, cache=job.cache)
    if visit.pending is not None:
        fill(visit.pending, visit.point)


def fill(job: Job, point: SavedPoint) -> None:
    settings = point.content.settings.model_dump(exclude_defaults=True)
    job.fill(point.reading | point.goal.given | settings)
    job.saved_rule, job.restores_rule = point.rule, True


def show(visit: Visit) -> None:
    if (point := visit.point) is None:
        return
    saved, job = point.content.data, visit.job
    named = f'"{saved.file}"' if saved.file else "its data"
    source = job.source if job and job.saved_rule is point.rule and not visit.pending else None
    is_same = bool(source and saved.sha256 and saved.sha256 == source.data.about.sha256)
    if source is None:
        text = f"The operating point is loaded. Now open {named}, or newer data to check it on."
    elif is_same:
        text = (
            "The operating point is restored, on the same data that it was saved with. Open "
            "newer data to check it."
        )
    else:
        text = (
            f"The operating point is restored, but these data differ from {named}, which had "
            f"{saved.rows:,} rows and {saved.positives:,} positives. The saved threshold is kept."
        )
    if source and point.content.holdout and job and job.analysis and job.analysis.holdout is None:
        text += " Its holdout was a second file: add that on the Trust page."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(text, "info" if source is None else "success" if is_same else "warning")
        st.button("Put it away", on_click=_put_away, args=(visit,))
    if job and source and not is_same:
        _check(job, point)


def _put_away(visit: Visit) -> None:
    visit.point = None
    if visit.pending is not None:
        visit.pending = Job(visit.pending.files)


def _check(job: Job, point: SavedPoint) -> None:
    assert job.source is not None
    try:
        data = with_scores(job.source.data)
        now = job.cache.get("check", (data, point.rule), lambda: check_point(point, data))
        blocks = check_blocks(point, now)
    except InputError as error:
        say(f"The saved rule cannot be checked on these data. {error}", "error")
        return
    result = "a requirement fails" if now.unmet else "what moved"
    with st.expander(f"The saved rule on these data: {result}", expanded=bool(now.unmet)):
        component.blocks("check", blocks)
