"""The page's controls for declared options. An option's kind picks its widget."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from dashboard.pages import fields
from dashboard.state.job import Job
from metrics_core.options import COLUMN, NO_COLUMN, OPTIONS, Group, Kind, Option


def show(
    job: Job,
    name: str,
    choices: Sequence[str] | None = None,
    *,
    label: str | None = None,
    **widget: Any,
) -> None:
    """With `choices` it is a menu of them. The other keywords go to the menu or number box."""
    option = OPTIONS[name]
    control = option.control
    assert control is not None
    label, help = label or control.label, control.help
    widget = {**control.widget, **widget}
    if control.example:
        widget.setdefault("placeholder", control.example)
    if choices is None:
        choices = _choices(job, option)
    if choices is not None:
        names = control.names
        fields.choice(
            job,
            name,
            label,
            choices,
            names=lambda value: names.get(value, value),
            help=help,
            **widget,
        )
    elif option.kind is Kind.SWITCH:
        fields.tick(job, name, label, help)
    elif option.kind in (Kind.INTEGER, Kind.NUMBER):
        whole = {"min_value": option.least, "step": 1} if option.kind is Kind.INTEGER else {}
        fields.number(job, name, label, option.default, help=help, **(whole | widget))
    elif control.is_paragraph:
        fields.paragraph(job, name, label)
    else:
        fields.text(job, name, label, control.example, help)


def _choices(job: Job, option: Option) -> Sequence[str] | None:
    if option.metavar == COLUMN:
        table = job.opened().table
        columns = (
            table.number_columns() if option.role and option.role.is_numeric else table.columns
        )
        # The reader asks about these two, and the answer may be that no column is the one.
        return [*columns, NO_COLUMN] if option.name in ("weight", "predicted") else columns
    if option.kind is Kind.CHOICE:
        return list((option.control.names if option.control else None) or option.choices)
    return None


def group(job: Job, wanted: Group, custom: Mapping[str, Callable[[], None]] | None = None) -> None:
    """A group's controls. `custom` draws those that need more than their declaration."""
    custom = custom or {}
    members = [
        (name, control)
        for name, option in OPTIONS.items()
        if (control := option.control) and control.group is wanted
    ]
    lines: list[list[str]] = []
    for name, control in sorted(members, key=lambda member: not member[1].first):
        if control.needs is None or job.form.get(control.needs):
            if not (control.beside and lines):
                lines.append([])
            lines[-1].append(name)
    for line in lines:
        with st.container(horizontal=True) if len(line) > 1 else nullcontext():
            for name in line:
                custom.get(name, partial(show, job, name))()
