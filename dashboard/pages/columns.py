"""Controls for how a file is read. Each shows what is in use, whether proposed or chosen."""

import streamlit as st

from dashboard.pages import controls
from dashboard.state.job import Job
from metrics_core import ClassPredictions, InputError
from metrics_core.options import Group
from metrics_core.reading import Table, label_values


def table_of(job: Job) -> Table | None:
    try:
        return job.opened().table
    except InputError:
        return None


def main_columns(job: Job, table: Table) -> None:
    data = job.source.data if job.source and job.problem is None else None
    about = data.about if data else None
    if len(table.sheets) > 1:
        controls.show(job, "sheet", table.sheets)
    controls.show(job, "label", table.columns, shown=about.label if about else None)
    label = job.form.get("label") or (about and about.label)
    try:
        classes = label_values(table, label) if label else []
    except InputError:
        classes = []
    controls.show(job, "positive", classes, shown=(about and about.positive) or None)
    score = None if about is None or isinstance(data, ClassPredictions) else about.score
    controls.show(job, "score", [name for name in table.columns if name != label], shown=score)
    controls.show(job, "lower_is_positive")


def other_columns(job: Job) -> list[str]:
    """Those besides the label and the score."""
    assert job.source is not None
    about = job.source.data.about
    return [name for name in job.opened().table.columns if name not in (about.label, about.score)]


def choose_by_hand(job: Job) -> None:
    if (table := table_of(job)) is not None:
        with st.expander("Choose the columns yourself"):
            main_columns(job, table)
            controls.group(job, Group.ROWS)
