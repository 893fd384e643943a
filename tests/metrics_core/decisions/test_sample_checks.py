"""Alert logs and repeated rows must not buy a guarantee."""

import pickle

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decisions import MaybeAlertLog
from metrics_core.decisions.sample_checks import cut_off_at
from metrics_core.engines import open_parquet, parquet
from metrics_core.reading import ReadOptions
from metrics_core.reading.roles import identifiers
from tests.support import FRAUD, SAMPLES

RECALL = mc.Goal(require=["recall>=0.8"])
GUARANTEE = mc.Goal(require=["recall>=0.8"], guarantee="95%")
ALL = pd.read_csv(FRAUD)[["is_fraud", "p_fraud"]]
LOG = ALL[ALL.p_fraud >= 0.05]


@pytest.mark.parametrize(
    "goal",
    [RECALL, mc.Goal(require=["missed<=9"]), mc.Goal(require=["precision>=0.2"], guarantee=0.9)],
)
@pytest.mark.parametrize("digits", [2, 5])
@pytest.mark.parametrize("lower", [False, True])
def test_a_log_is_a_question_until_it_is_answered(goal, digits, lower):
    y, p = LOG.is_fraud, (1 - LOG.p_fraud if lower else LOG.p_fraud).round(digits)
    with pytest.raises(MaybeAlertLog, match="--no-alert-log"):
        mc.choose(mc.sweep(y, p, lower_is_positive=lower), goal)
    assert not mc.choose(mc.sweep(y, p, lower_is_positive=lower, alert_log=False), goal).unmet


def test_each_answer_is_a_reading_and_other_goals_ask_nothing():
    yes, no = (mc.read(LOG, **answer).about for answer in MaybeAlertLog.answers.values())
    assert (yes.alert_log, no.alert_log) == (True, False)
    assert not mc.choose(mc.read(LOG, alert_log=False), RECALL).unmet
    decision = mc.choose(mc.read(LOG), mc.Goal(capacity=50))
    assert "maybe_alert_log" in [warning.code for warning in decision.warnings]


def test_check_asks_unless_the_point_has_the_answer(cutline):
    LOG.to_csv("log.csv", index=False)
    cutline("choose", FRAUD, "--score=p_fraud", "--require=recall>=0.3", "--out=all.json")
    assert "only flagged cases?" in cutline("check", "all.json", "log.csv", status=2).stderr
    cutline("choose", "log.csv", "--require=recall>=0.3", "--out=log.json", status=2)
    cutline("choose", "log.csv", "--require=recall>=0.3", "--out=log.json", "--no-alert-log")
    cutline("check", "log.json", "log.csv")
    assert not mc.check_point(mc.load_point("log.json"), mc.read(LOG)).unmet


def assert_never_asked(frame):
    rng = np.random.default_rng(0)
    for name, column in frame.select_dtypes(float).items():
        for size in (len(frame), *[50, 100, 300, 1000] * 10):
            scores = rng.permutation(column.to_numpy())[:size]
            assert cut_off_at(mc.sweep(np.arange(len(scores)) % 2, scores)) is None, (name, size)


@pytest.mark.parametrize("name", ["fraud", "apples", "breast_cancer", "digits"])
def test_no_sample_raises_the_question(name):
    assert_never_asked(pd.read_csv(SAMPLES / f"{name}.csv"))


def test_no_real_model_raises_the_question(public_data):
    assert_never_asked(pd.read_csv(public_data / "scores" / "bank.csv.gz"))


def test_a_tree_whose_lowest_leaf_is_its_largest_raises_no_question():
    scores = np.repeat(np.linspace(0.06, 0.9, 30), [600, *[15] * 29])
    assert cut_off_at(mc.sweep(np.arange(len(scores)) % 2, scores)) is None


@pytest.fixture(params=["small", "large", "on disk"])
def load(request, monkeypatch, tmp_path):
    if request.param == "large":
        monkeypatch.setattr(identifiers, "_MOST_BYTES", 0)
    if request.param == "on disk":
        monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", 10)

    def read(frame):
        frame.to_parquet(tmp_path / "rows.parquet", index=False)
        return open_parquet(str(tmp_path / "rows.parquet"), ReadOptions())

    return read


def test_repeated_rows_get_no_guarantee(load):
    once = ALL.assign(id=np.arange(len(ALL))).head(5000)
    assert mc.choose(load(once), GUARANTEE).is_chosen
    positives = once[once.is_fraud == 1]
    for copies in (once, positives):
        rows = load(pd.concat([once, copies]))
        assert mc.choose(rows, RECALL).is_chosen
        with pytest.raises(mc.InputError, match=f"{len(copies):,} rows repeat"):
            mc.choose(rows, GUARANTEE)


def test_an_id_that_names_a_shop_makes_no_copies(load):
    shops = ALL.assign(shop_id=np.arange(len(ALL)) % 7, p_fraud=ALL.p_fraud.round(2))
    assert mc.choose(load(shops), GUARANTEE).is_chosen


def test_pickled_rows_still_know_their_copies():
    twice = pd.concat([ALL.assign(id=np.arange(len(ALL)))] * 2).to_csv(index=False).encode()
    with pytest.raises(mc.InputError, match="10,000 rows repeat"):
        mc.choose(pickle.loads(pickle.dumps(mc.read(twice))), GUARANTEE)


@pytest.mark.parametrize(("size", "power"), [(12, 0.5), (20, 0.6), (35, 0.8), (49, 0.9)])
def test_a_small_log_is_told_from_a_small_sample(size, power):
    rng = np.random.default_rng(0)

    def share_asked(scores):
        draws = (mc.sweep(np.arange(size) % 2, rng.choice(scores, size)) for _ in range(50))
        return np.mean([cut_off_at(draw) is not None for draw in draws])

    assert share_asked(ALL.p_fraud[ALL.p_fraud >= 0.3]) >= power
    assert share_asked(pd.read_csv(SAMPLES / "apples.csv").p_apple) <= 0.04
