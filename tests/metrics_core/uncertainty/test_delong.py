import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import metrics_core as mc
from metrics_core import parallel
from metrics_core.uncertainty.delong import auc_interval, auc_variance, paired_test
from tests.brute import problem


def placements(y, s):
    """From the table of every pair."""
    wins = (s[y][:, None] > s[~y]) + 0.5 * (s[y][:, None] == s[~y])
    return wins.mean(axis=1), wins.mean(axis=0)


def variance(parts):
    return sum(part.var(ddof=1) / len(part) for part in parts)


@pytest.mark.parametrize("seed", range(30))
def test_against_every_pair_with_ties_and_repeats(seed, monkeypatch):
    monkeypatch.setattr(parallel, "PIECE", 7)
    p, rng = problem(seed), np.random.default_rng(seed)
    repeats = rng.integers(0, 4, len(p.y))
    repeats[:2] = 2
    other = rng.normal(size=len(p.y)).round(1)
    a = replace(mc.from_arrays(p.y, p.s, lower_is_positive=p.lower), repeats=repeats)
    b = replace(mc.from_arrays(p.y, other), repeats=repeats)
    y = np.repeat(p.y, repeats)
    first = placements(y, np.repeat(-p.s if p.lower else p.s, repeats))
    second = placements(y, np.repeat(other, repeats))
    assert auc_variance(a.sweep) == pytest.approx(variance(first))
    test = paired_test(a, b)
    spread = math.sqrt(variance([u - v for u, v in zip(first, second, strict=True)]))
    assert test.difference == pytest.approx(first[0].mean() - second[0].mean())
    if spread:
        assert test.z == pytest.approx(test.difference / spread)


def test_published_values(public_data, reference):
    checked = 0
    for data in reference.values():
        frame = pd.read_csv(public_data / "reference" / data["file"], dtype=str)

        def model(score, data=data, frame=frame):
            scores = [float(text) for text in frame[score]]
            return mc.from_arrays(frame[data["label_column"]], scores, positive=data["positive"])

        for key, item in data["expected"].items():
            if key.endswith(".auc_ci95_delong"):
                sweep = model(key.removesuffix(".auc_ci95_delong")).sweep
                reach = stats.norm.ppf(0.975) * math.sqrt(auc_variance(sweep))
                delong = np.clip([sweep.roc_auc - reach, sweep.roc_auc + reach], 0, 1)
                assert delong == pytest.approx(item["value"], abs=1e-12)
                low, high = auc_interval(sweep)
                assert low <= delong[0] + 1e-12 and high >= delong[1] - 1e-12
                if min(sweep.positive_rows, sweep.negative_rows) * (1 - sweep.roc_auc) >= 10:
                    assert [low, high] == pytest.approx(item["value"], abs=1e-12)
                checked += 1
            elif key.startswith("delong_paired."):
                test = paired_test(*map(model, key.removeprefix("delong_paired.").split("_vs_")))
                value = item["value"]
                assert (test.z, test.p_value) == pytest.approx((value["statistic"], value["p"]))
                assert test.interval == pytest.approx(value["diff_ci95"])
                checked += 1
    assert checked >= 11


def test_a_model_does_not_differ_from_itself():
    p = problem(3)
    test = paired_test(mc.from_arrays(p.y, p.s), mc.from_arrays(p.y, p.s * 2))
    assert (test.difference, test.interval, test.p_value) == (0, (0, 0), 1)


def test_copies_within_a_group_add_no_certainty():
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.4
    scores = rng.normal(size=(2, 400)) + y * [[1.0], [0.6]]
    rows = np.repeat(np.arange(400), 5)
    once = paired_test(*(mc.from_arrays(y, s) for s in scores))
    copied = paired_test(*(mc.from_arrays(y[rows], s[rows], groups=rows) for s in scores))
    assert copied.z == pytest.approx(once.z, rel=0.01)


def test_no_answer_where_there_can_be_none():
    weighted = mc.from_arrays([1, 1, 0, 0], [4, 2, 3, 1], weights=[1, 2, 1, 1])
    for data in (mc.from_arrays([1, 0, 0], [3, 2, 1]), mc.from_arrays([0, 0], [1, 2])):
        assert np.isnan(auc_interval(data.sweep)).all()
        assert math.isnan(paired_test(data, data).p_value)
    with pytest.raises(mc.InputError, match="same rows"):
        paired_test(weighted, mc.from_arrays([1, 0, 1, 0], [4, 2, 3, 1]))


def test_weighted_variance_against_every_pair():
    rng = np.random.default_rng(0)
    y, w = rng.random(200) < 0.4, rng.lognormal(size=200)
    s = (rng.normal(size=200) + y).round(1)
    wins = (s[y][:, None] > s[~y]) + 0.5 * (s[y][:, None] == s[~y])
    u, v = w[y] / w[y].sum(), w[~y] / w[~y].sum()
    auc = u @ wins @ v
    expected = sum(
        np.sum((share * (placed - auc)) ** 2) / (1 - share @ share)
        for share, placed in ((u, wins @ v), (v, u @ wins))
    )
    data = mc.from_arrays(y, s, weights=w)
    assert auc_variance(data.sweep) == pytest.approx(expected)
    constant = mc.from_arrays(y, np.zeros(200), weights=w)
    assert paired_test(data, constant).z == pytest.approx((auc - 0.5) / math.sqrt(expected))
