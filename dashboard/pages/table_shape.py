"""Which thresholds the table lists, on the page and in its exports."""

from typing import Any

import streamlit as st

from dashboard.analysis.analysis import Analysis
from dashboard.content.threshold_table import MOST_ROWS
from dashboard.pages import fields
from dashboard.pages.component import say
from dashboard.state.job import Job
from dashboard.web.explorer import lists_every_threshold
from metrics_core import InputError
from metrics_core.decisions import stepped_thresholds
from metrics_core.goals import parse_number

_ROUND, _STEP, _EVERY = _SHAPES = ("About 20 round thresholds", "A fixed step", "Every threshold")
# Room for the chosen rows.
_SPARE_ROWS = 5


def _asked(job: Job, analysis: Analysis) -> tuple[dict[str, Any], str]:
    """The shape for a CSV file, and why a page cannot have it, if it cannot."""
    too_long = f"That is more than {MOST_ROWS:,} rows, so only the CSV table lists them."
    sweep, shape = analysis.sweep, job.form.get("shape")
    if shape == _EVERY and sweep.bounds:
        return {}, "These data have too many distinct scores to list every threshold."
    if shape == _EVERY:
        return {"every": True}, "" if lists_every_threshold(sweep) else too_long
    if shape != _STEP or not job.form.get("step"):
        return {}, ""
    try:
        step = parse_number(job.form["step"], "The step")
        fits = len(stepped_thresholds(sweep, step)) <= MOST_ROWS - _SPARE_ROWS
    except InputError as error:
        return {}, str(error)
    return {"step": step}, "" if fits else too_long


def shape_of(job: Job, analysis: Analysis, suffix: str = ".html") -> dict[str, Any]:
    shape, problem = _asked(job, analysis)
    return shape if suffix == ".csv" or not problem else {}


def show(job: Job, analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice(
            job, "shape", "The table lists", _SHAPES, shown=_ROUND, clearable=False, width=250
        )
        if job.form.get("shape") == _STEP:
            with st.container(width=140):
                fields.text(job, "step", "Step", "such as 0.05")
        if problem := _asked(job, analysis)[1]:
            say(problem, "info")
