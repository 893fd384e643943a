"""Controls for how a file is read. Each shows what is in use, whether proposed or chosen."""

import streamlit as st

from dashboard.analysis.source import NeedsSheet
from dashboard.pages import controls
from dashboard.state.job import Job
from dashboard.state.work import Form, file_names
from metrics_core import InputError, NeedsChoice
from metrics_core.options import NO_COLUMN, OPTIONS, READING_OPTIONS, Group
from metrics_core.reading import Table, label_values, sheet_of_each

# Each of these has a place of its own among the columns.
_MAIN = ("sheet", "id", "label", "positive", "negative", "score", "lower_is_positive", "decimal")


def table_of(job: Job) -> Table | None:
    try:
        return job.opened().table
    except InputError:
        return None


def main_columns(job: Job) -> None:
    table, in_use = table_of(job), job.results.columns if job.results else {}
    _sheets(job)
    if len(file_names(job.work.files)) > 1:
        controls.show(job, "id", table.columns if table else [], placeholder="The shared id")
    if table is None:
        return
    labels = list(dict.fromkeys([*table.columns, NO_COLUMN]))
    controls.show(job, "label", labels, shown=in_use.get("label"))
    label = job.form.get("label") or in_use.get("label")
    classes = _values(table, label)
    controls.show(job, "positive", classes, shown=in_use.get("positive"))
    if len(classes) > 2 or job.form.get("negative"):
        positive = job.form.get("positive") or in_use.get("positive")
        controls.show(job, "negative", [name for name in classes if name != positive])
    scores = [name for name in table.columns if name != label]
    controls.show(job, "score", scores, shown=in_use.get("score"))
    controls.show(job, "lower_is_positive")
    controls.show(job, "decimal", placeholder="As found")
    _other_answers(job, table)


def _other_answers(job: Job, table: Table) -> None:
    """Whatever the reader asked, or a saved point said, can be changed here."""
    for name, option in READING_OPTIONS.items():
        # Once the data are read, the roles and the groups have their controls on other pages.
        is_elsewhere = option.group is Group.ROWS or (job.results and (option.group or option.role))
        if name in job.form and option.control and name not in _MAIN and not is_elsewhere:
            choices = _values(table, job.form.get("split")) if name == "test_value" else None
            controls.show(job, name, choices, label=option.title)


def _values(table: Table, column: str | None) -> list[str]:
    try:
        return list(label_values(table, column)) if column else []
    except InputError:
        return []


def _sheets(job: Job) -> None:
    files = file_names(job.work.files)
    workbooks = job.opened().sheets if table_of(job) else {}
    chosen = sheet_of_each(job.form.get("sheet"), len(files))
    for place, (file, sheet) in enumerate(zip(files, chosen, strict=True)):
        if len(sheets := workbooks.get(file, ())) < 2 and not sheet:
            continue
        key = f"sheet-{job.number}-{place}"
        st.session_state[key] = sheet
        # A label is Markdown, so it numbers the file and does not name it.
        st.selectbox(
            OPTIONS["sheet"].label + f" of file {place + 1}" * (len(files) > 1),
            list(dict.fromkeys([*sheets, *filter(None, [sheet])])),
            index=None,
            placeholder="The one with data",
            key=key,
            on_change=lambda key, place: job.change(_sheet(job, place, st.session_state[key])),
            args=(key, place),
        )


def _sheet(job: Job, place: int, sheet: str | None) -> Form:
    chosen = sheet_of_each(job.form.get("sheet"), len(file_names(job.work.files)))
    chosen[place] = sheet
    return {"sheet": "/".join(name or "" for name in chosen) if any(chosen) else None}


def answer_to(job: Job, asked: NeedsChoice, answer: str | None) -> Form:
    files = file_names(job.work.files)
    if isinstance(asked, NeedsSheet) and asked.file in files:
        return _sheet(job, files.index(asked.file), answer)
    return {asked.option: answer}


def other_columns(job: Job) -> list[str]:
    """Those besides the label and the score."""
    assert job.source is not None
    about = job.source.data.about
    return [name for name in job.opened().table.columns if name not in (about.label, about.score)]


def choose_by_hand(job: Job) -> None:
    if table_of(job) is not None or job.form.get("sheet") or job.form.get("id"):
        with st.expander("Choose the columns yourself"):
            main_columns(job)
            if table_of(job) is not None:
                controls.group(job, Group.ROWS)
