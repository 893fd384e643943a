"""The offer of ranking by value is made only on evidence."""

from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from benchmarks.by_value import FRAUD, SAVINGS, offer_rate, saving_ratio
from benchmarks.measuring import Shape

GOAL = mc.Goal(action_cost=40, loss="amount")


def synthetic(rows, seed=0, spread=1.0):
    y, scores, _ = Shape("", 0.1).make(rows, seed)
    amounts = np.random.default_rng([seed, 1]).lognormal(np.log(100), spread, rows)
    return mc.from_arrays(y, scores, amounts={"amount": amounts})


@pytest.mark.parametrize(("given", "held_out"), [({}, False), ({"capacity": "5%"}, True)])
def test_it_is_offered_in_at_most_5_percent_where_amounts_barely_vary(given, held_out):
    """They vary just enough for both rules to be tried."""
    assert offer_rate(1000, 0.1, 0.06, given, 60, held_out) <= 0.05


def test_the_fraud_sample_saves_its_target():
    assert SAVINGS[0][0] == FRAUD and saving_ratio(*SAVINGS[0][:3], splits=100) >= SAVINGS[0][3]


@pytest.mark.parametrize("rows", [6000, 200_000])
def test_its_range_holds_the_gain_on_new_rows(rows):
    data, new = synthetic(rows), synthetic(400_000, 1)
    plain, valued = (mc.choose(data, replace(GOAL, by_value=v), holdout=new) for v in (False, True))
    low, high = mc.value_offer(mc.choose(data, GOAL)).interval
    assert (
        0
        < low
        < (plain.holdout.measured.cost - valued.holdout.measured.cost) * rows / 400_000
        < high
    )


def test_with_a_holdout_it_is_the_gain_on_those_rows():
    data, held = synthetic(3000), synthetic(5000, 1)
    goal = replace(GOAL, current=0.3, require=["flagged<=today"])
    plain, valued = (
        mc.choose(data, replace(goal, by_value=v), holdout=held) for v in (False, True)
    )
    offer = mc.value_offer(plain)
    assert offer.held_out and mc.value_offer(valued) is None
    assert offer.gain == pytest.approx(plain.holdout.measured.cost - valued.holdout.measured.cost)
    assert mc.value_offer(mc.choose(synthetic(8000), goal)).gain > 0


def test_no_gain_is_claimed_from_blanks_or_from_scores_read_backwards():
    rows = synthetic(6000, spread=0.06)
    blank = ~rows.is_positive & (np.arange(6000) % 5 < 2)
    lacking = replace(rows, amounts={"amount": np.where(blank, np.nan, rows.amounts["amount"])})
    for data in (lacking, replace(rows, scores=-rows.scores)):
        assert mc.value_offer(mc.choose(data, GOAL)) is None


@pytest.mark.parametrize("given", [{"review_cost": 3}, {"maximize": "f1"}, {"loss": 100}])
def test_it_is_not_offered_where_it_would_be_refused_or_money_is_not_the_goal(given):
    assert mc.value_offer(mc.choose(synthetic(3000), replace(GOAL, **given))) is None
