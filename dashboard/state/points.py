"""A saved operating point as settings, on the data that it was saved with or on later data."""

import re
from dataclasses import replace
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.source import read_options, with_scores
from dashboard.state.goal_form import to_form
from dashboard.state.job import Job
from dashboard.state.work import Form
from metrics_core import Goal, InputError, NoLabels, check_point
from metrics_core.data import size_of
from metrics_core.decisions import rescaled, with_file_caps, workload_only
from metrics_core.goals import today_columns
from metrics_core.options import READING_OPTIONS, ROLES, Group
from metrics_core.reading import Table
from metrics_core.saved import Checked, Reply, SavedPoint

_POINT_BYTES = 1 << 20
# What a check takes from the page, besides the options that carry over from file to file.
_ANSWERS = ("known_misses", "time", "date_order")


def is_point(content: bytes) -> bool:
    """One JSON object with a format and a rule, in UTF-8 or UTF-16."""
    start = content[:_POINT_BYTES].replace(b"\0", b"")
    keys = (rb"\A[^\w\[]*\{", rb'"format"\s*:\s*\d', rb'"rule"\s*:\s*\{')
    return all(re.search(key, start) for key in keys)


def is_own_data(point: SavedPoint, table: Table) -> bool:
    return table.sha256 is not None and table.sha256 == point.content.data.sha256


def form_of(point: SavedPoint, table: Table, *, has_labels: bool = True) -> Form:
    """Later data are read as `cutline check` reads them, with only what the rule needs."""
    settings: dict[str, Any] = point.content.settings.model_dump(exclude_defaults=True)
    if is_own_data(point, table):
        options = point.reading | point.goal_as_asked.given | settings
    else:
        # Whether the earlier rows trained the model says nothing about these.
        settings.pop("trained_on", None)
        goal = point.goal_for_check if has_labels else workload_only(point.goal_for_check)
        # `adapt` names the group in the form, where the visitor can change it.
        options = point.reading_for_check | {"saved_group": None} | goal.given | settings
    return to_form(options) | {"point": point, "saved_rule": point.rule, "choice": point.choice}


def form_of_reply(reply: Reply) -> Form:
    options = reply.reading | reply.goal.given | reply.settings
    return to_form(options) | {"saved_rule": reply.choice.rule, "choice": reply.choice}


def other_columns(point: SavedPoint) -> dict[str, tuple[str, ...]]:
    """By option, the columns that the point was saved with and that its rule does not need."""
    given = point.reading | {"current": today_columns(point.goal.current_column)}
    names = (name for name in (*ROLES, "rivals") if name not in point.reading_for_check)
    return {
        name: (value,) if isinstance(value, str) else value
        for name in names
        if (value := given.get(name))
    }


def goal_on(analysis: Analysis, point: SavedPoint) -> Goal:
    """The saved goal as far as later data can serve it, with its limits scaled to their size."""
    goal = rescaled(point.goal_for_check, point.size, size_of(analysis.sweep))
    goal = with_file_caps(analysis.data, goal, of_labelled=True)
    return goal if analysis.sweep.about.has_labels else workload_only(goal)


def fall_back(job: Job, point: SavedPoint) -> None:
    """Where the saved goal was refused for want of labels, ask for only its limits on alerts."""
    if any(type(refused.error) is NoLabels for refused in job.refused.values()):
        answers = {name: value for name, value in job.form.items() if name in READING_OPTIONS}
        job.refused = {}
        job.change({**form_of(point, job.opened().table, has_labels=False), **answers})


def adapt(job: Job, point: SavedPoint) -> None:
    """On later data, scale the limits as the check does, and use the other columns that are there.

    Each is a change of its own, so that none can hold up the rule. No row is held out: all are new.
    """
    table = job.opened().table
    if job.analysis is None or is_own_data(point, table):
        return
    goal = goal_on(job.analysis, point)
    if {*today_columns(point.goal.current_column)} <= {*table.columns}:
        goal = replace(goal, current=point.goal.current)
    form = to_form(goal.following().given)
    # A capacity that is scaled becomes a requirement.
    job.change({"capacity": None, Group.CAPACITY.value: None, "saved_rule": point.rule} | form)
    found = [name for name, used in other_columns(point).items() if {*used} <= {*table.columns}]
    for name in (name for name in found if name not in ("split", "current")):
        theirs = [key for key, option in READING_OPTIONS.items() if name in option.depends_on]
        job.change({k: point.reading.get(k) for k in (name, *theirs) if k != "split_date"})


def check(job: Job, point: SavedPoint, *, force: bool = False) -> Checked | InputError:
    """The verdict of `cutline check`, or its refusal. The page's answers serve as its options."""
    form, opened = job.work.form, job.opened()
    answers = {
        name: form[name]
        for name, option in READING_OPTIONS.items()
        if name in form and (option.carries_over or name in _ANSWERS)
    }
    options = read_options(point.reading_for_check | answers, point.goal_for_check)

    def judge() -> Checked | InputError:
        try:
            return check_point(point, with_scores(opened.read(options)), force=force)
        except InputError as error:
            return error.with_traceback(None)

    return job.cache.get(f"check {force}", (opened, options, point.rule, point.goal), judge)
