"""What a person in a notebook expects of any library."""

import inspect
import json
import math
import pickle
from typing import get_type_hints

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import precision_score, recall_score

import metrics_core as mc
from dashboard import reports
from metrics_core.decisions.sample_checks import MaybeAlertLog
from metrics_core.engines.keywords import ReadKeywords
from metrics_core.errors import LabelsInDoubt, Offer
from metrics_core.language import msg
from metrics_core.options import READING_OPTIONS
from metrics_core.options.declaring import declared
from metrics_core.reading import ReadOptions
from tests.support import FRAUD, HOSTILE, Page, strict_json

COSTS = {"cost_fp": 1, "cost_fn": 10}
Y, P = np.array([1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.7, 0.1, 0.2])


@pytest.fixture(scope="module")
def frame():
    return pd.read_csv(FRAUD)[::2]


def decide(frame, reading, goal):
    return mc.choose(mc.read(frame, label="is_fraud", score="p_fraud", **reading), mc.Goal(**goal))


KINDS = {
    "costs": ({}, COSTS | {"volume": "500/day", "current": 0.5}),
    "by hand": ({}, {"threshold": 0.3}),
    "nothing flagged": ({}, {"capacity": 0}),
    "band": ({}, {"cost_fp": 30, "cost_fn": 150, "review_cost": 3}),
    "breakdowns": ({"segment": "region", "time": "date"}, COSTS),
    "holdout": ({"time": "date", "split_date": "2026-05-01"}, COSTS),
    "per segment": ({"segment": "region"}, COSTS | {"per_segment": True, "capacity": 90}),
    "guarantee": ({}, {"require": ["recall>=0.5"], "guarantee": 0.9}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_to_dict_is_the_saved_point_and_loads_again(frame, kind, tmp_path):
    decision = decide(frame, *KINDS[kind])
    reports.save(decision, tmp_path / "point.json")
    saved, point = strict_json((tmp_path / "point.json").read_text()), decision.to_dict()
    assert saved.pop("settings") == {}
    assert point == saved
    assert b"metrics_core" not in pickle.dumps(point) and json.dumps(point, allow_nan=False)
    assert mc.load_point(point).rule == decision.rule
    assert all(type(v) is float and math.isfinite(v) for v in decision.metrics.values())
    assert decision.rule.describe() in Page(decision._repr_html_()).text


def test_metrics_are_flat_and_say_whose_they_are(frame):
    decision = decide(frame, *KINDS["holdout"])
    late, metrics = frame.date >= "2026-05-01", decision.metrics
    for prefix, rows in (("", frame[~late]), ("holdout_", frame[late])):
        flagged = rows.p_fraud >= metrics["threshold"]
        assert metrics[f"{prefix}recall"] == pytest.approx(recall_score(rows.is_fraud, flagged))
        assert metrics[f"{prefix}precision"] == precision_score(rows.is_fraud, flagged)
    assert not {"threshold", "precision"} & decide(frame, {}, {"capacity": 0}).metrics.keys()


def test_results_show_as_html_in_which_names_stay_text(frame):
    named = frame.assign(
        region=frame.region + HOSTILE, is_fraud=frame.is_fraud.map(["a", "<b>"].__getitem__)
    )
    named = named.rename(columns={"p_fraud": HOSTILE})
    rows = mc.read(
        named,
        label="is_fraud",
        positive="<b>",
        score=HOSTILE,
        rivals=["old_model"],
        segment="region",
    )
    decision = mc.choose(rows, mc.Goal(**COSTS))
    compared = mc.compare_models(rows, decision.goal)
    by_region = mc.by_segment(decision), mc.choose_per_segment(decision)
    for result in (decision, rows.sweep, compared, *by_region):
        page = Page(result._repr_html_())
        assert set(page.tags) <= {"div", "p", "small", "table", "thead", "tbody", "tr", "th", "td"}
        assert "<img src=x" in page.text
    c = decision.counts
    assert Page(decision._repr_html_()).rows[1][1:4] == [
        f"{n:,.0f}" for n in (c.flagged, c.fp, c.fn)
    ]


@pytest.mark.parametrize(
    ("yes", "no"),
    [("yes", "no"), ("Y", "N"), ("TRUE", "false"), ("1", "0"), ("是", "否"), ("spam", "not spam")],
)
@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_labels_in_words_are_read_as_in_a_file(yes, no, kind):
    labels = [yes, no, yes.upper(), no, no]
    in_file = mc.read(pd.DataFrame({"y": labels, "p": P}), label="y", score="p")
    assert mc.from_arrays(kind(labels), P).is_positive.tolist() == in_file.is_positive.tolist()
    assert in_file.is_positive.tolist() == (Y == 1).tolist()


@pytest.mark.parametrize("labels", [["cat", "dog"], ["yes", "no", "maybe"], ["yes", ""], [1, 2]])
def test_other_labels_still_need_the_positive_class(labels):
    with pytest.raises(mc.InputError, match="positive="):
        mc.sweep(labels, P[: len(labels)])


@pytest.mark.parametrize("kind", [np.array, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize("labels", [Y, Y == 1, 2 * Y - 1, Y.astype(float)])
def test_predict_proba_gives_the_positive_column(labels, kind):
    both = kind(np.column_stack([1 - P, P]))
    assert mc.from_arrays(labels, both).scores.tolist() == P.tolist()
    assert mc.from_arrays(labels, both, positive=labels[1]).scores.tolist() == (1 - P).tolist()


@pytest.mark.parametrize(
    ("labels", "scores", "options"),
    [
        (Y, np.column_stack([P, P]), {}),
        (Y, pd.DataFrame({1: P, 0: 1 - P}), {}),
        (Y, np.column_stack([1 - P, P]), {"lower_is_positive": True}),
        (np.where(Y, "a", "b"), np.column_stack([P, 1 - P]), {"positive": "a"}),
    ],
)
def test_two_columns_in_doubt_are_refused(labels, scores, options):
    with pytest.raises(mc.InputError, match="positive class"):
        mc.sweep(labels, scores, **options)


def test_data_that_have_not_been_read_get_the_remedy(frame):
    goal, sweep = mc.Goal(**COSTS), mc.sweep(Y, P)
    for call in (
        lambda: mc.choose(frame, goal),
        lambda: mc.choose(str(FRAUD), goal),
        lambda: mc.choose(Y, P),
        lambda: mc.choose(sweep, goal, holdout=frame),
        lambda: mc.compare_models(frame, goal),
        lambda: mc.calibration(frame),
        lambda: mc.check_point(mc.load_point(mc.choose(sweep, goal).to_dict()), frame),
    ):
        with pytest.raises(mc.InputError, match=r"mc\.read"):
            call()


def test_the_keywords_of_read_are_the_declared_options():
    options = READING_OPTIONS | declared(ReadOptions)
    assert set(get_type_hints(ReadKeywords)) == set(options), "update engines/keywords.py"
    assert list(inspect.signature(mc.read).parameters) == ["source", *options]


def test_dir_lists_every_public_name():
    assert [name for name in dir(mc) if not name.startswith("_")] == sorted(mc.__all__)
    assert all(getattr(mc, name) is not None for name in mc.__all__)


@pytest.mark.parametrize(
    "error",
    [
        mc.InputError(msg("{n} rows", n=2)),
        mc.NeedsChoice("Which?", "label", ["a", "b"]),
        LabelsInDoubt("Which?", "label", ["a"]),
        MaybeAlertLog(0.5),
        mc.GoalNotMet("No.", 0.4, [Offer(0.4, "Catch fewer")]),
    ],
)
def test_errors_survive_pickling(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))


@pytest.mark.parametrize("kind", KINDS)
def test_decisions_survive_pickling(frame, kind):
    decision = decide(frame, *KINDS[kind])
    assert pickle.loads(pickle.dumps(decision)).to_dict() == decision.to_dict()


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda: mc.choose(mc.sweep(Y, P), {"cost_fp": 1}), "mc.Goal"),
        (lambda: mc.check_point("point.json", mc.sweep(Y, P)), "mc.load_point"),
        (lambda: mc.Goal(cost_fp=1, cost_fn=pd.Series(P)), "amounts="),
        (lambda: mc.from_arrays(Y, P, current=P), "current= takes"),
        (
            lambda: mc.choose(mc.sweep(Y, P), mc.Goal(threshold=0.5)).rule.apply(np.c_[P, P]),
            "positive class's column",
        ),
    ],
)
def test_a_natural_slip_says_what_to_pass(slip, said):
    with pytest.raises(mc.InputError, match=said):
        slip()
