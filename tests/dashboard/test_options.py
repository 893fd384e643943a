"""Every declared option goes from the command line to the saved file, and back to the page."""

import inspect
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard.analysis.given import goal_from, reading_from, settings_from
from dashboard.cli import main
from dashboard.state import goal_form
from dashboard.state.workspace import Workspace
from metrics_core.options import (
    GOAL_OPTIONS,
    OPTIONS,
    READING_OPTIONS,
    ROLES,
    SETTINGS,
    Kind,
    Settings,
)

COSTS = {"cost_fp": 1, "cost_fn": "2*amount"}
# Several runs, because not every pair of options can be combined.
RUNS = [
    COSTS
    | {"cost_tp": 0.5, "cost_tn": 0.25, "currency": "EUR", "current": "today", "weight": "w"}
    | {
        "prevalence": "20%",
        "volume": "900/day",
        "capacity": "90%",
        "decimal": ".",
        "by_value": True,
    }
    | {"title": "T", "note": "N", "cases_noun": "orders", "positives_noun": "frauds"}
    | {"pinned": {"Finance": 0.4}, "trained_on": "no", "seed": 3, "min_fpr": 0.05, "max_fpr": 0.3}
    | {"dialect": "mysql", "split": "part", "test_value": "b", "group": "shop"},
    {"action_cost": 1, "loss": 9, "effectiveness": "80%", "review_cost": 0.5}
    | {"review_capacity": 40, "warn_and_block": True, "count": "n", "rivals": ("other",)}
    | {"lower_for": ("other",), "higher_for": ("p",)},
    {"threshold": 0.6, "review_threshold": 0.4, "alert_log": True, "known_misses": 0},
    {"maximize": "youden", "per_segment": True, "segment": "shop", "predicted": "none"},
    {"minimize": "flagged", "require": ("recall>=0.5",), "guarantee": "90%", "no_alert_log": True}
    | {"time": "day", "date_order": "dmy", "split_date": "2026-06-01", "period": "month"},
    {"maximize": "f1", "lower_is_positive": True, "positive": "0", "sheet": "May", "id": "key"}
    | {"negative": "1", "weight": "none", "wording": "diagnosis", "language": "zh"},
]
ALWAYS = {"label": "label", "score": "p"}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 240)
    return pd.DataFrame(
        {
            "key": [f"k{i}" for i in range(240)],
            "label": y,
            "p": (y + rng.random(240) * 2) / 3,
            "other": (y + rng.random(240) * 3) / 4,
            "amount": rng.integers(1, 5, 240),
            "w": rng.random(240) + 0.5,
            "n": rng.integers(1, 4, 240),
            "today": rng.integers(0, 2, 240),
            "part": rng.choice(["a", "b"], 240),
            "shop": rng.choice(["north", "south"], 240),
            "day": pd.date_range("2026-01-01", periods=240).strftime("%d/%m/%Y"),
        }
    )


def arguments(given):
    for name, value in given.items():
        flag = OPTIONS["score" if name == "rivals" else name].flag
        if isinstance(value, dict):
            value = tuple(f"{key}={number}" for key, number in value.items())
        for each in value if isinstance(value, tuple) else [value]:
            yield flag if each is True else f"{flag}={each}"


def test_the_runs_cover_every_option():
    assert {name for run in RUNS for name in ALWAYS | run} == set(OPTIONS)
    assert len(OPTIONS) == len(GOAL_OPTIONS) + len(READING_OPTIONS) + len(SETTINGS)


@pytest.mark.parametrize("run", RUNS)
def test_options_are_saved_and_restored(run, frame, cutline):
    given, files = ALWAYS | run, ["rows.csv"]
    frame.to_csv("rows.csv", index=False)
    if "id" in run:
        files = ["labels.xlsx", "scores.xlsx"]
        for file, column in zip(files, ("label", "p"), strict=True):
            frame[["key", column]].to_excel(file, sheet_name="May", index=False)
    cutline("choose", *files, *arguments(given), "--out", "point.json")

    workspace = Workspace(next_point=mc.load_point("point.json"))
    workspace.open(files)
    workspace.refresh()
    job = workspace.job
    assert not job.refused
    restored = (
        goal_from(goal_form.goal_options(job.form)).given
        | reading_from(job.form)
        | settings_from(job.form).given
    )
    assert restored == {"positive": "1"} | given


def test_each_option_is_on_the_command_line_with_help():
    helps = {flag: p.help for p in main.commands["choose"].params[1:] for flag in p.opts}
    assert {name for name, each in OPTIONS.items() if not helps.get(each.flag)} == {"rivals"}
    assert Kind.OBJECT not in {each.kind for each in OPTIONS.values()}


def test_each_goal_option_can_be_reached_on_the_page():
    everything = dict.fromkeys(goal_form.EXTRAS, True)
    forms = [everything | {"question": question} for question in goal_form.QUESTIONS]
    assert {name for form in forms for name in goal_form.goal_options(form)} == set(GOAL_OPTIONS)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_is_read_and_named(role, frame):
    columns = {"weight": "w", "count": "n", "segment": "shop", "group": "shop", "time": "day"}
    column = (columns | {"split": "part", "current": "today"})[role]
    more = {"test_value": "b"} if role == "split" else {}
    rows = mc.read(frame, **ALWAYS, **{role: column.upper()}, **more)
    assert rows.about.role_columns == {role: column}
    held = {each.name for each in fields(rows) if getattr(rows, each.name) is not None}
    assert held & {each.attribute for each in ROLES.values()} == {ROLES[role].attribute}

    if (keyword := ROLES[role].attribute) in inspect.signature(mc.from_arrays).parameters:
        values = pd.to_datetime(frame.day, dayfirst=True) if role == "time" else frame[column]
        arrays = mc.from_arrays(frame.label, frame.p, **{keyword: values})
        assert arrays.about.role_columns == {role: column}
        found, wanted = (getattr(each, keyword) for each in (arrays, rows))
        if hasattr(found, "codes"):
            found, wanted = (np.array(each.names)[each.codes] for each in (found, wanted))
        np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize("wrong", [{"trained_on": "maybe"}, {"seed": -1}, {"dialect": "oracle"}])
def test_python_cannot_give_a_setting_that_a_saved_file_would_refuse(wrong):
    with pytest.raises(mc.InputError, match=OPTIONS[next(iter(wrong))].flag):
        Settings(**wrong)


def test_listing_the_commands_does_not_load_the_library():
    code = (
        "import sys; from dashboard.cli import main; main(['--help'], standalone_mode=False); "
        "assert 'metrics_core' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
