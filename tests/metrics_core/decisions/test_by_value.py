"""Choosing by value: against brute force, and with every other part of a goal."""

from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.decisions import by_value
from tests.support import expected_gains, recount

GOAL = mc.Goal(action_cost=10, loss="amount", effectiveness="80%", by_value=True)
ROWS = 1200


@pytest.fixture
def arrays():
    rng = np.random.default_rng(0)
    y = rng.random(ROWS) < 0.15
    return y, 1 / (1 + np.exp(2 - 1.5 * y - rng.normal(size=ROWS))), rng.lognormal(4, 1, ROWS)


def rows_of(y, scores, amounts, **more):
    return mc.from_arrays(y, scores, amounts={"amount": amounts}, **more)


@pytest.mark.parametrize("capacity", [None, 40])
def test_it_is_the_best_cut_of_the_expected_gains(arrays, capacity):
    y, scores, amounts = arrays
    decision = mc.choose(rows_of(*arrays), replace(GOAL, capacity=capacity))
    order = np.argsort(-expected_gains(decision.rule.conversion.saved(), scores, amounts))
    savings = np.cumsum(np.where(y, 0.8 * amounts - 10, -10)[order])
    assert decision.outcome.measured.saving == pytest.approx(savings[:capacity].max())


def test_the_direction_and_the_scale_of_the_scores_do_not_matter(arrays):
    y, scores, amounts = arrays
    forms = (scores, 1 - scores, 700 - 50 * np.log(scores / (1 - scores)))
    decisions = [mc.choose(rows_of(y, each, amounts), GOAL) for each in forms]
    assert decisions[0].counts == decisions[1].counts == decisions[2].counts
    assert not any(decision.warnings for decision in decisions)


def test_held_out_rows_take_no_part_in_the_fit(arrays):
    y, scores, amounts = arrays
    rows, held = rows_of(*arrays), np.arange(ROWS) >= 800
    decision = mc.choose(replace(rows, held_out=held), GOAL)
    assert decision.rule == mc.choose(rows.take(~held), GOAL).rule
    flagged = decision.rule.apply(scores, amounts={"amount": amounts}) == 1
    assert vars(decision.holdout.measured.counts) == recount(y[held], flagged[held])


def test_todays_threshold_and_another_goal_are_on_the_models_own_score(arrays):
    y, scores, amounts = arrays
    rows = rows_of(y, -scores, amounts, lower_is_positive=True)
    decision = mc.choose(rows, replace(GOAL, current=-0.3, require=["flagged<=today"]))
    assert vars(decision.current.measured.counts) == recount(y, scores >= 0.3)
    assert decision.counts.flagged <= np.sum(scores >= 0.3)
    low, high = mc.intervals(decision)["saving_over_today"]
    assert low < decision.outcome.measured.saving - decision.current.measured.saving < high
    plain = replace(GOAL, by_value=False)
    assert mc.choose(decision.data, plain).rule == mc.choose(rows, plain).rule


def test_a_row_with_no_amount_is_left_out_and_gets_no_decision(arrays):
    y, scores, amounts = arrays
    amounts[::10] = np.nan
    decision = mc.choose(rows_of(y, scores, amounts), GOAL)
    assert decision.counts.total == ROWS - decision.about.account.rows_left_out == 0.9 * ROWS
    verdicts = decision.rule.apply(scores, amounts={"amount": amounts})
    assert np.array_equal(verdicts == mc.Verdict.NO_SCORE, np.isnan(amounts))
    with pytest.raises(mc.InputError, match='weighs "amount" too'):
        decision.rule.apply(scores)


@pytest.mark.parametrize("empty", [0, np.nan])
@pytest.mark.parametrize("share", [1, 0.7])
def test_a_loss_known_only_afterwards_is_refused_and_never_offered(arrays, empty, share):
    y, scores, amounts = arrays
    amounts[~y & (np.arange(ROWS) < share * ROWS)] = empty
    rows = rows_of(y, scores, amounts)
    with pytest.raises(mc.InputError, match=r'afterwards \("amount"\).*gives the label away'):
        mc.choose(rows, GOAL)
    assert mc.value_offer(mc.choose(rows, replace(GOAL, by_value=False))) is None


@pytest.mark.parametrize(
    ("given", "refused"),
    [
        ({"loss": 50}, "no cost from a column"),
        ({"require": ["recall>=0.5"], "guarantee": 0.9}, "a guarantee"),
        ({"review_cost": 1}, "a review band"),
        ({"threshold": 5, "review_threshold": 1}, "a review band"),
    ],
)
def test_refusals(arrays, given, refused):
    with pytest.raises(mc.InputError, match=f"Ranking by value cannot be combined.*{refused}"):
        mc.choose(rows_of(*arrays), replace(GOAL, **given))


def test_it_needs_all_the_rows_themselves(arrays):
    with pytest.raises(mc.InputError, match="an alert log"):
        mc.choose(rows_of(*arrays, alert_log=True), GOAL)
    for data, holdout in (
        (rows_of(*arrays).sweep, None),
        (rows_of(*arrays), rows_of(*arrays).sweep),
    ):
        with pytest.raises(mc.InputError, match="a sweep without its rows"):
            mc.choose(data, GOAL, holdout=holdout)


def test_no_threshold_parts_rows_that_rounding_could_swap():
    """The best cut lies between two amounts that differ in their last digits."""
    amounts = np.array([900, 800, 100 * (1 + 1e-14), 100, 20, 10, 5, 5])
    rows = rows_of([1, 1, 1, 0, 0, 0, 0, 0], np.full(8, 0.5), amounts)
    for given, flagged in (
        ({}, (2, 4)),
        ({"capacity": 3}, (2,)),
        ({"require": ["recall>=1"]}, (4,)),
    ):
        decision = mc.choose(rows, replace(GOAL, **given))
        assert np.abs(decision.data.scores - decision.threshold).min() > 1e-11
        assert decision.counts.flagged in flagged


def test_trust_fits_the_chance_again_on_each_half(arrays, monkeypatch):
    decision, sizes = mc.choose(rows_of(*arrays), GOAL), []
    fit = by_value.fit_chance
    monkeypatch.setattr(
        by_value, "fit_chance", lambda s, goal: sizes.append(s.rows) or fit(s, goal)
    )
    found = mc.expect(decision, resamples=40)
    assert sizes == [ROWS // 2] * 40
    assert found.corrected["saving"] < found.apparent["saving"]


def test_each_model_gets_a_fit_of_its_own(arrays):
    y, scores, amounts = arrays
    rival = scores + np.random.default_rng(1).normal(0, 0.3, ROWS)
    decision = mc.choose(rows_of(*arrays, rivals={"old": rival}), GOAL)
    found, alone = (
        mc.compare_models(decision.data, GOAL),
        mc.choose(rows_of(y, rival, amounts), GOAL),
    )
    assert [model.decision.cost for model in found.models] == [decision.cost, alone.cost]
    assert found.pairs[0].cost_difference == pytest.approx(decision.cost - alone.cost)
