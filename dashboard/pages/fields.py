"""Controls that keep their values in a job's form.

The form holds the state, so a control keeps its value while hidden and can be filled from a file.
Labels are Markdown, so they never hold a user's text. Options are plain text, and may.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard.pages import component
from dashboard.state.job import Job
from metrics_core.language import Message, msg


def worded(label: str) -> str:
    """In the visitor's wording."""
    return component.voice()(label if isinstance(label, Message) else msg(label))


def _bound(job: Job, name: str, value: object, place: str) -> dict[str, Any]:
    key = f"{place}{job.number}-{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def keep() -> None:
        job.change({name: st.session_state[key]})

    return {"key": key, "on_change": keep}


def text(job: Job, name: str, label: str, placeholder: str = "", help: str | None = None) -> None:
    bound = _bound(job, name, str(job.form.get(name) or ""), "text")
    st.text_input(worded(label), placeholder=placeholder, help=help, autocomplete="off", **bound)


def paragraph(job: Job, name: str, label: str) -> None:
    st.text_area(worded(label), **_bound(job, name, job.form.get(name) or "", "text"))


def number(job: Job, name: str, label: str, default: float | None = None, **options: Any) -> None:
    bound = _bound(job, name, job.form.get(name, default), "number")
    st.number_input(worded(label), value=None, **options, **bound)


def tick(job: Job, name: str, label: str, help: str | None = None) -> None:
    st.checkbox(worded(label), help=help, **_bound(job, name, bool(job.form.get(name)), "tick"))


def choice(
    job: Job,
    name: str,
    label: str,
    options: Sequence[str],
    *,
    shown: str | None = None,
    names: Callable[[str], str] = str,
    placeholder: str = "None",
    place: str = "choice",
    clearable: bool = True,
    **more: Any,
) -> None:
    """`shown` is what is in use while the user has not chosen, such as a proposed column."""
    value = job.form.get(name) or shown
    listed = [*options, *([value] if value and value not in options else [])]
    bound = _bound(job, name, value, place)
    st.selectbox(
        worded(label),
        listed,
        index=None if clearable else 0,
        format_func=names,
        placeholder=placeholder,
        **more,
        **bound,
    )


def one_of(
    job: Job, name: str, label: str, names: Mapping[str, str], default: str | None = None
) -> None:
    """A few choices, all in sight. `names` holds each value's wording."""
    value = job.form.get(name) if job.form.get(name) in names else default
    bound = _bound(job, name, value, f"one-of-{len(names)}-")
    said = {key: worded(text) for key, text in names.items()}
    st.radio(worded(label), list(names), index=None, format_func=said.__getitem__, **bound)


def several(
    job: Job,
    name: str,
    label: str,
    options: Sequence[str],
    value: Sequence[str],
    names: Callable[[str], str] = str,
    **more: Any,
) -> None:
    listed = list(dict.fromkeys([*options, *value]))
    bound = _bound(job, name, list(value), "several")
    st.multiselect(worded(label), listed, format_func=names, select_all=False, **more, **bound)
