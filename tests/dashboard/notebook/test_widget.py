import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import explore
from tests.support import FRAUD, HOSTILE, Page, recount

COSTS = {"cost_fp": 1, "cost_fn": 10}
COLUMNS = {"label": "is_fraud", "score": "p_fraud"}


@pytest.fixture(scope="module")
def frame():
    return pd.read_csv(FRAUD)


def chosen(frame, **goal):
    return mc.choose(mc.sweep(frame.is_fraud, frame.p_fraud), mc.Goal(**goal))


def hear(view, **event):
    """As the script sends it."""
    view.set_state({"_event": event | {"number": view._position["answers"] + 1}})


def test_every_kind_of_input_gives_the_same_decision(frame):
    decision = chosen(frame, **COSTS)
    for view in (
        explore(frame.is_fraud, frame.p_fraud, **COSTS),
        explore(frame, **COLUMNS, **COSTS),
        explore(FRAUD, **COLUMNS, goal=mc.Goal(cost_fp=1, cost_fn=3), cost_fn=10),
        explore(decision.sweep, **COSTS),
        explore(chosen(frame, cost_fp=1, cost_fn=99), cost_fn=10),
    ):
        assert view.decision.rule == decision.rule
    assert explore(decision).decision is decision


def test_python_and_the_slider_move_one_decision(frame):
    view, heard = explore(frame, **COLUMNS, **COSTS), []
    view.observe(lambda change: heard.append(change.new.threshold), "decision")
    best, html = view.threshold, view._html
    hear(view, threshold=0.5, review=None)
    assert (view.decision.status, view._html) == ("by_hand", html)
    view.threshold = 0.31234
    assert vars(view.decision.counts) == recount(frame.is_fraud, frame.p_fraud >= 0.31234)
    assert view._position["threshold"] == 0.31234 and "0.31234" in view._html
    view.threshold = None
    assert (view.decision.status, heard) == ("following", [0.5, 0.31234, best])
    view.decision = other = chosen(frame[:3000], capacity=0)
    view.threshold = view.threshold
    assert view.decision.sweep is other.sweep and view.decision.counts.flagged == 0


def test_a_band_moves_at_both_ends(frame):
    view = explore(frame, **COLUMNS, cost_fp=30, cost_fn=150, review_cost=3)
    hear(view, threshold=0.8, review=0.2)
    view.review_threshold = 0.3
    assert (view.threshold, view._position["review"]) == (0.8, 0.3)
    view.threshold = 0.1
    assert view.review_threshold == 0.1
    hear(view, threshold=None, review=None, costs={"review_cost": "5"})
    assert view.decision.rule == chosen(frame, cost_fp=30, cost_fn=150, review_cost=5).rule


def test_edited_costs_choose_again_and_keep_a_threshold_set_by_hand(frame):
    view = explore(frame, **COLUMNS)
    assert view.decision.status == "no_goal"
    hear(view, costs={"cost_fp": "1", "cost_fn": "200"})
    assert view.decision.to_dict()["goal"] == {"cost_fp": 1, "cost_fn": 200}
    assert view.decision.rule == chosen(frame, cost_fp=1, cost_fn=200).rule
    view.threshold = 0.4
    hear(view, costs={"cost_fp": "1", "cost_fn": "10"})
    assert (view.threshold, view.decision.recommended) == (0.4, chosen(frame, **COSTS).rule)


def test_a_mistake_changes_nothing(frame):
    view = explore(frame, **COLUMNS, **COSTS)
    before = view.decision
    for text in ("1o", "", "2*nothing"):
        hear(view, costs={"cost_fn": text})
        assert view._position["problem"]
    for name, value in (("threshold", "0.3"), ("threshold", np.nan), ("goal", {}), ("decision", 1)):
        with pytest.raises(mc.InputError):
            setattr(view, name, value)
    assert view.decision is before


@pytest.mark.parametrize(
    "options",
    [
        {"segment": "region", "per_segment": True, **COSTS},
        {"action_cost": 2, "loss": "amount", "by_value": True},
        {"time": "date", "split_date": "2026-05-01", "current": "old_model>=0.5", **COSTS},
        {"require": ["recall>=0.99", "precision>=0.99"]},
        {"label": "none", "capacity": 50},
    ],
)
def test_other_goals_show_what_the_command_chooses(options, cutline):
    options = COLUMNS | options
    view = explore(FRAUD, **options)
    flags = [
        f"--{name.replace('_', '-')}" + f"={each}" * (each is not True)
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    done = cutline("choose", FRAUD, *flags, "--json", status=None)
    if view.decision.status == "unmet":
        assert view.decision.failure.reason in Page(view._html).text and done.exit_code
    else:
        assert view.decision.to_dict()["rule"] == json.loads(done.stdout)["rule"]


def test_the_state_holds_no_row_and_no_plotly_and_names_stay_text():
    sizes = []
    for size in (20_000, 200_000):
        scores = np.random.default_rng(0).random(size)
        labels = np.random.default_rng(1).random(size) < scores
        rows = pd.DataFrame({"y": labels, HOSTILE: scores, "note": "secret", "id": "case-7"})
        state = explore(rows, label="y", score=HOSTILE, positives_noun=HOSTILE, **COSTS).get_state()
        text = json.dumps(state)
        assert {type(note) for note in state["_position"]["notes"].values()} == {str}
        assert not any(word in text for word in ("secret", "case-7", "plotly.js v"))
        assert "img" not in Page(state["_html"]).tags
        sizes.append(len(text))
    assert sizes[1] < 1.3 * sizes[0]


@pytest.mark.parametrize(
    ("arguments", "options", "remedy"),
    [
        ([[1, 0], [0.9, 0.1]], {"cost_fm": 1}, "Did you mean cost_f"),
        ([[1, 0], [0.9, 0.1]], {"label": "y"}, "no option label="),
        ([[1, 0]], {}, "the labels and the scores"),
        ([mc.sweep([1, 0], [0.9, 0.1])], {"positive": 0}, "have been read"),
    ],
)
def test_a_wrong_call_gets_the_remedy(arguments, options, remedy):
    with pytest.raises(mc.InputError, match=remedy):
        explore(*arguments, **options)


def test_without_anywidget_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ModuleNotFoundError, match="pip install anywidget"):
        explore([1, 0], [0.9, 0.1])


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, dashboard; assert not {'numpy', 'anywidget'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_view_saves_with_the_settings_that_it_was_given(frame, tmp_path):
    view = explore(frame, **COLUMNS, **COSTS, wording="diagnosis", title="First")
    assert "A false negative costs" in view._html
    view.threshold = 0.25
    view.save(tmp_path / "point.json", title="Second")
    point = json.loads((tmp_path / "point.json").read_text())
    assert point["rule"]["threshold"] == 0.25
    assert (point["settings"]["wording"], point["settings"]["title"]) == ("diagnosis", "Second")


@pytest.mark.parametrize(("typed", "meant"), [("cost_pf", "cost_fp"), ("cost_nf", "cost_fn")])
def test_swapped_letters_are_recognised(frame, typed, meant):
    with pytest.raises(mc.InputError, match=f"Did you mean {meant}="):
        explore(frame, **COLUMNS, **{typed: 1})
