import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import precision_score

import metrics_core as mc
from metrics_core.rules.rule import Cut


def by_segment(*names):
    """Each named segment flags from 0.2, and any other from 0.8."""
    return mc.Rule("s", (Cut(0.8),), segment="part", segments=dict.fromkeys(names, (Cut(0.2),)))


def test_a_thresholds_verdicts_are_predicted_labels():
    y, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    decision = mc.choose(mc.sweep(y, scores), mc.Goal(cost_fp=1, cost_fn=100))
    verdicts = decision.rule.apply(scores)
    assert verdicts.mean() == 0.75
    assert precision_score(y, verdicts) == decision.counts.precision


@pytest.mark.parametrize(
    ("names", "cells", "matched"),
    [
        (["1", "2"], ["1.0", "2", "+1", "1e0", "3", "1.5", "one"], [1, 1, 1, 1, 0, 0, 0]),
        (["1.0"], np.array([1, 2]), [1, 0]),
        (["0.1"], np.array([0.1, 0.2], np.float32), [1, 0]),
        (["True"], ["true", "TRUE", "1", "false", "0"], [1, 1, 1, 0, 0]),
        (["false"], np.array([True, False]), [0, 1]),
        (["Yes", "No"], ["true", "0", "maybe"], [1, 1, 0]),
        (["F", "M"], ["false", "0", "F"], [0, 0, 1]),
        (["01", "1"], ["01", "1", "1.0"], [1, 1, 0]),
        (["north"], ["North", " north "], [0, 1]),
        (["é"], ["e\u0301"], [1]),
        (["9007199254740993"], ["9007199254740992", "9007199254740993"], [0, 1]),
        (["(blank)"], ["", None, math.nan, "NA"], [1, 1, 1, 0]),
        (["(blank)", "7"], pd.Series([7, None, 8], dtype="Int64"), [1, 1, 0]),
        (["(blank)", "a"], pd.Series(["a", None, "b"], dtype="string"), [1, 1, 0]),
        (["(blank)", "7"], pl.Series([7, None, 8]), [1, 1, 0]),
    ],
)
def test_a_segment_matches_by_text_and_then_by_an_unambiguous_value(names, cells, matched):
    assert by_segment(*names).apply([0.5] * len(cells), cells).tolist() == matched


def test_a_small_segment_is_not_taken_for_one_with_the_same_value():
    rng = np.random.default_rng(0)
    y, names = rng.random(1010) < 0.4, np.repeat(["01", "2", "1"], [100, 900, 10])
    scores = rng.normal(size=1010) + 2 * y + 5 * (names != "2")
    rows = mc.from_arrays(y, scores, segments=names)
    rule = mc.choose(rows, mc.Goal(cost_fp=1, cost_fn=1, per_segment=True)).rule
    assert (rule.apply(scores, names)[-10:] == (scores[-10:] >= rule.threshold)).all()
    assert rule.segment_thresholds["01"] != rule.threshold


def test_a_column_of_another_length_is_refused():
    with pytest.raises(mc.InputError, match="3 scores but 2 segments"):
        by_segment("a").apply([1, 2, 3], ["a", "b"])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_acting_threshold_pushes_the_review_threshold_along(sign):
    band = mc.Rule("s", (Cut(sign * 5), Cut(sign * 3, mc.Verdict.REVIEW)), sign < 0)
    assert band.moved_to(sign * 4).review_threshold == sign * 3
    assert band.moved_to(sign * 2).review_threshold == sign * 2
    assert not band.moved_to(sign * 2).can_give(mc.Verdict.REVIEW)
    assert all(band.can_give(verdict) for verdict in band.outputs)
