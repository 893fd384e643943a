"""Controls for how a file is read. Each shows what is in use, whether proposed or chosen."""

import streamlit as st

from dashboard.pages import fields
from dashboard.pages.job import Job
from metrics_core import ClassPredictions, InputError
from metrics_core.reading import Table, label_values

QUESTIONS = {
    "label": "True label",
    "score": "Score",
    "positive": "Positive class",
    "predicted": "Predicted class",
    "sheet": "Sheet",
    "id": "Join on",
    "date_order": "Order of day, month and year",
    "decimal": "Decimal mark",
    "test_value": "Rows to report on",
}
# A threshold means nothing once the score is another.
OF_THE_SCORE = ("conversion", "predicted", "threshold", "review_threshold", "pinned")


def table_of(job: Job) -> Table | None:
    try:
        return job.opened().table
    except InputError:
        return None


def main_columns(job: Job, table: Table) -> None:
    data = job.source.data if job.source and job.problem is None else None
    about = data.about if data else None
    if len(table.sheets) > 1:
        fields.choice(
            job,
            "sheet",
            "Sheet",
            table.sheets,
            clears=("label", "score", "positive", *OF_THE_SCORE),
            placeholder="The one with data",
        )
    fields.choice(
        job,
        "label",
        QUESTIONS["label"],
        table.columns,
        shown=about.label if about else None,
        clears=("positive", "conversion"),
        placeholder="Choose",
    )
    label = job.form.get("label") or (about and about.label)
    try:
        classes = label_values(table, label) if label else []
    except InputError:
        classes = []
    fields.choice(
        job,
        "positive",
        QUESTIONS["positive"],
        classes,
        shown=(about and about.positive) or None,
        clears=OF_THE_SCORE,
        placeholder="Choose",
        help="The class that you want to catch.",
    )
    score = None if about is None or isinstance(data, ClassPredictions) else about.score
    others = [name for name in table.columns if name != label]
    fields.choice(
        job,
        "score",
        QUESTIONS["score"],
        others,
        shown=score,
        clears=(*OF_THE_SCORE, "rivals"),
        placeholder="Choose",
    )
    fields.tick(job, "lower_is_positive", "A lower score means positive", clears=OF_THE_SCORE)


def rare_columns(job: Job, table: Table) -> None:
    numbers = table.number_columns()
    with st.container(horizontal=True):
        fields.choice(
            job, "weight", "Weight", numbers, help="Sampling weights. They give no intervals."
        )
        fields.choice(
            job,
            "count",
            "Count of identical rows",
            numbers,
            help="For a file in which one row stands for several cases.",
        )
    fields.tick(
        job,
        "alert_log",
        "This file holds only flagged cases (an alert log)",
        help="Recall, and whatever else needs the unflagged cases, is then unknown.",
        clears=("known_misses",),
    )
    if job.form.get("alert_log"):
        fields.number(
            job,
            "known_misses",
            "Known misses",
            min_value=0,
            step=1,
            width=260,
            placeholder="Unknown",
            help="Positives that were found some other way. With this, recall is known again.",
        )


def choose_by_hand(job: Job) -> None:
    if (table := table_of(job)) is not None:
        with st.expander("Choose the columns yourself"):
            main_columns(job, table)
            rare_columns(job, table)
