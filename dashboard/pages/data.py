"""The Data page: the parsed rows, the reading, the class balance and the checks."""

import numpy as np
import pyarrow as pa
import streamlit as st

from dashboard.analysis.source import Loaded
from dashboard.content.data import balance_section, checks_section, reading_section
from dashboard.pages import columns, component, controls
from dashboard.state.job import Job
from metrics_core import ClassPredictions, Predictions
from metrics_core.data import sweep_of
from metrics_core.decisions import data_warnings
from metrics_core.options import Group

_ROWS_SHOWN, _COLUMNS_SHOWN = 100, 200


def show(job: Job) -> None:
    assert job.source is not None
    data, table = job.source.data, columns.table_of(job)
    has_score = not isinstance(data, ClassPredictions)
    warnings = (
        data.about.warnings if isinstance(data, ClassPredictions) else data_warnings(sweep_of(data))
    )
    left, right = st.columns(2, gap="large")
    with left:
        held = None if job.source.holdout is None else job.source.holdout.about
        reading = reading_section(data.about, has_direction=has_score, holdout=held)
        component.blocks("reading", [reading])
    with right:
        component.blocks("balance", [balance_section(data), checks_section(warnings)])
    if job.work.origin:
        st.caption(job.work.origin)
    if table is None:
        return
    with st.expander(Group.ROWS.value):
        controls.group(job, Group.ROWS)
    st.subheader("The first rows")
    st.dataframe(_as_read(data, table.head(_ROWS_SHOWN)), hide_index=True)


def _as_read(data: Loaded, rows: pa.Table) -> pa.Table:
    """The rows as written, led by the class and the score that were made of each."""
    rows = rows.select(rows.column_names[:_COLUMNS_SHOWN])
    if not isinstance(data, Predictions) or data.repeats is not None:
        return rows
    first = slice(len(rows))
    places = np.arange(len(data))[first] if data.source_rows is None else data.source_rows[first]
    read = dict(
        zip(
            places.tolist(),
            zip(data.is_positive[first], data.scores[first], strict=True),
            strict=True,
        )
    )
    found = [read.get(row) for row in range(len(rows))]
    classes = ["left out" if f is None else "positive" if f[0] else "negative" for f in found]
    if not data.about.has_labels:
        classes = ["left out" if f is None else "no label" for f in found]
    scores = ["" if f is None else str(f[1]) for f in found]
    return rows.add_column(0, "▸ Read as", [classes]).add_column(1, "▸ Score", [scores])
