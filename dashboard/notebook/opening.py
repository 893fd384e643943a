"""From whatever a notebook holds to a live explorer."""

from dataclasses import replace
from difflib import get_close_matches
from importlib.util import find_spec
from inspect import signature
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.choosing import analyse
from dashboard.analysis.source import Loaded, Source
from metrics_core import Decision, Goal, InputError, Predictions, Sweep, from_arrays, read
from metrics_core.options import GOAL_OPTIONS, SETTINGS, Settings

if TYPE_CHECKING:
    from dashboard.notebook.widget import View


def explore(
    data: object,
    y_score: ArrayLike | None = None,
    *,
    goal: Goal | None = None,
    holdout: Predictions | Sweep | None = None,
    **options: Any,
) -> "View":
    """The live explorer. Show it in a cell, move the slider, then read its `decision`.

    `data` is the labels beside `y_score`, or a frame, a path, a sweep, predictions or a decision.
    The options are those of `Goal`, of `from_arrays` or `read`, and of `reports.save`.
    """
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            "The notebook's explorer needs anywidget. Run `pip install anywidget`, which is "
            "Cutline's `notebook` extra, and then reload the notebook's page.",
            name="anywidget",
        )
    from dashboard.notebook.widget import View

    # A column of today's decisions belongs with the other arrays.
    for_goal = set(GOAL_OPTIONS) - ({"current"} if np.ndim(options.get("current", 0)) else set())
    aims = {name: options.pop(name) for name in for_goal & options.keys()}
    settings = Settings(**{name: options.pop(name) for name in SETTINGS.keys() & options.keys()})
    if isinstance(data, Decision):
        if goal is None and holdout is None and not aims:
            _loaded(data.data, y_score, data.goal, options)
            return View(Source(data.data, data.holdout_data), Analysis(data, settings))
        goal, holdout = goal or data.goal, data.holdout_data if holdout is None else holdout
        data = data.data
    goal = replace(goal or Goal(), **aims)
    source = Source(_loaded(data, y_score, goal, options), holdout)
    return View(source, analyse(source, goal, settings))


def _loaded(data: Any, y_score: ArrayLike | None, goal: Goal, options: dict[str, Any]) -> Loaded:
    if isinstance(data, Loaded):
        given = options if y_score is None else {"y_score": y_score}
        _refuse_others(given, [], "data that have been read")
        return data
    if y_score is not None:
        _refuse_others(options, list(signature(from_arrays).parameters)[2:], "arrays")
        return from_arrays(data, y_score, **options)
    if _is_one_column(data):
        raise InputError(
            "Give the labels and the scores, as explore(y_true, y_score), or a frame that has both."
        )
    _refuse_others(options, list(signature(read).parameters)[1:], "a frame or a file")
    named: dict[str, Any] = {"amounts": goal.columns, "current": goal.current_column}
    return read(data, **named | options)


def _is_one_column(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return not all(isinstance(each, str | PathLike) or np.ndim(each) == 2 for each in data)
    return len(getattr(data, "shape", ())) == 1


def _refuse_others(options: dict[str, Any], known: list[str], what: str) -> None:
    for name in options:
        if name not in known:
            close = get_close_matches(name, [*known, *GOAL_OPTIONS, *SETTINGS])
            # Swapped letters are the likeliest slip, and difflib scores them like any other.
            close.sort(key=lambda option: sorted(option) != sorted(name))
            hint = f"Did you mean {close[0]}=?" if close else "Leave it out."
            raise InputError(f"With {what}, explore has no option {name}=. {hint}")
