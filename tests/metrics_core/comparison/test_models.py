import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from metrics_core.comparison import compare_models
from metrics_core.comparison.paired import Decided, paired_difference
from tests import brute

COSTS = mc.Goal(cost_fp=1, cost_fn=10)


def models(seed, n=1500, skill=(1.6, 1.6), **columns):
    rng = np.random.default_rng(seed)
    y, common = rng.random(n) < 0.15, rng.normal(0, 0.7, n)
    a, b = (power * y + common + rng.normal(0, 0.7, n) for power in skill)
    amounts = {"amount": rng.lognormal(2, 0.5, n)}
    return mc.from_arrays(y, a, rivals={"rival": b}, amounts=amounts, **columns)


def test_the_paired_delong_tests_on_asah(public_data, reference):
    frame = pd.read_csv(public_data / "reference" / "asah.csv")
    rivals = {name: frame[name] for name in ("ndka", "s100b")}
    found = compare_models(
        mc.from_arrays(frame.outcome, frame.wfns, positive="Poor", rivals=rivals)
    )
    assert len(found.pairs) == 3
    for pair in found.pairs:
        wanted = reference["asah"]["expected"][f"delong_paired.{pair.a}_vs_{pair.b}"]["value"]
        assert (pair.z, pair.p_value, *pair.auc_interval) == pytest.approx(
            (wanted["statistic"], wanted["p"], *wanted["diff_ci95"]), abs=1e-9
        )
        assert pair.cost_difference is None
    assert found.verdict.startswith(
        'On all 113 rows, "wfns" ranks the cases best: its AUC is 0.824'
    )
    assert all(model.decision is None and model.reason for model in found.models)


@pytest.mark.parametrize("seed", range(40))
def test_winners_against_every_threshold_of_every_model(seed):
    case, rng = brute.problem(seed), np.random.default_rng(seed)
    rivals = {name: (case.s + rng.normal(size=len(case.s))).round(1) for name in "bc"}
    direction = {"lower_for" if case.lower else "higher_for": ["score", *rivals]}
    rows = mc.from_arrays(case.y, case.s, weights=case.w, rivals=rivals, **direction)
    prevalence, floor = [None, 0.05][seed % 2], [0, 0.5][seed % 3 == 0]
    winners = compare_models(
        rows, mc.Goal(prevalence=prevalence, require=f"recall>={floor}")
    ).winners
    assert (winners[0].low, winners[-1].high) == (0, math.inf)
    assert all(a.high == b.low and a.model != b.model for a, b in pairwise(winners))

    cells = {}
    for name, scores in {"score": case.s, **rivals}.items():
        own, mass = replace(case, s=scores), case.masses(prevalence)
        every = [brute.cells(case.y, own.flagged(t), mass) for t in own.candidates()]
        cells[name] = [c for c in every if brute.metric("recall", *c) >= floor - 1e-12]
    for low, high, model in winners:
        for ratio in low + (min(high, low + 1000) - low) * np.array([1e-5, 0.3719, 1 - 1e-5]):
            cost = {name: min(c[1] + ratio * c[2] for c in own) for name, own in cells.items()}
            best = [name for name in cost if cost[name] < min(cost.values()) + 1e-10]
            assert model == (best[0] if len(best) == 1 else None)


def test_the_cost_difference_is_paired_and_held_out():
    goal, held = mc.Goal(cost_fp=2, cost_fn="amount+1"), models(1, 6000)
    found = compare_models(models(0), goal, holdout=held)
    y, (pair,) = held.is_positive, found.pairs
    a, b = (
        np.where(scores >= model.decision.threshold, 2 * ~y, (held.amounts["amount"] + 1) * y)
        for model, scores in zip(
            found.models, (held.scores, held.rivals["rival"].scores), strict=True
        )
    )
    assert found.held_out and "On the 6,000 held-out rows" in found.verdict
    assert pair.cost_difference == pytest.approx((a - b).sum())
    reach = 1.96 * (a - b).std() * len(y) ** 0.5
    assert pair.cost_interval.high - pair.cost_difference == pytest.approx(reach, rel=0.01)
    assert found.winners == ()


def test_copies_within_a_group_add_no_certainty():
    rows, index = models(0, groups=np.arange(1500)), np.arange(1500).repeat(9)
    goal = mc.Goal(cost_fp=1, cost_fn=10, prevalence=0.1, volume="1000/day")
    copies = rows.take(index)
    once, grouped, loose, counted = (
        np.ptp(compare_models(data, goal).pairs[0].cost_interval)
        for data in (
            rows,
            copies,
            replace(copies, groups=None),
            replace(rows, groups=None, repeats=np.full(1500, 9)),
        )
    )
    assert grouped == pytest.approx(once, rel=0.03)
    assert loose == pytest.approx(once / 3, rel=0.03)
    assert counted == pytest.approx(loose)


@pytest.mark.parametrize("goal", [COSTS, mc.Goal(maximize="f1"), mc.Goal(require="recall>=0.9")])
def test_equal_models_are_seldom_told_apart_and_unequal_ones_are(goal):
    claims = sum("too large" in compare_models(models(seed), goal).verdict for seed in range(50))
    assert claims <= 6
    verdict = compare_models(models(0, skill=(1, 2.5)), goal).verdict
    assert '"rival" does best' in verdict and "too large to be chance" in verdict


def test_a_review_band_and_a_threshold_set_by_hand():
    found = compare_models(models(0), replace(COSTS, review_cost=0.3, threshold=9.0))
    a, b = (model.decision for model in found.models)
    assert a.rule.review_threshold is not None and a.status == "following"
    assert found.pairs[0].cost_difference == pytest.approx(a.cost - b.cost)
    assert "threshold" in repr(found)


def test_a_model_that_cannot_meet_the_goal():
    goal = mc.Goal(require=["recall>=0.8", "precision>=0.8"])
    found = compare_models(models(0, skill=(0.5, 4)), goal)
    assert "cannot be met" in found.models[0].reason
    assert found.verdict.startswith('Only "rival" can meet the goal.')
    assert found.winners == ((0, math.inf, "rival"),)


def test_held_out_rows_on_which_the_objective_is_undefined():
    held = models(1)
    found = compare_models(
        models(0), mc.Goal(maximize="youden"), holdout=held.take(~held.is_positive)
    )
    assert "because one class is absent" in found.verdict
    assert found.pairs[0].objective_interval is None


def test_identical_models_tie():
    rows = mc.from_arrays([0, 1, 0, 1], [1, 2, 3, 4], rivals={"score": [1, 2, 3, 4]})
    found = compare_models(rows, COSTS)
    assert found.winners == ((0, math.inf, None),)
    assert "equally well" in found.verdict


def test_weighted_cost_differences_cover_the_truth():
    def covers(seed):
        rows, uneven = models(seed), np.random.default_rng([seed, 1]).lognormal(0, 0.5, 1500)
        a = replace(rows, weights=uneven * np.where(rows.is_positive, 0.1, 0.3))
        b = a.with_model("rival")
        rule = mc.Rule.on(a.about, 1.0)
        sides = Decided.by(rule, a), Decided.by(rule, b)
        low, high = paired_difference(COSTS, mc.METRICS["cost"], *sides).interval
        return low <= 0 <= high

    assert 0.92 <= np.mean([covers(seed) for seed in range(800)]) <= 0.99


def test_what_cannot_be_compared():
    rows = models(0, 100)
    with pytest.raises(mc.InputError, match="at least two models"):
        compare_models(replace(rows, rivals={}))
    with pytest.raises(mc.InputError, match='no scores for the model "rival"'):
        compare_models(rows, COSTS, holdout=replace(rows, rivals={}))
    with pytest.raises(mc.InputError, match="alert log"):
        compare_models(replace(rows, about=replace(rows.about, alert_log=True)))


def opposite(**directions):
    rows = models(0, skill=(1, 3))
    rivals = {"p": -rows.rivals["rival"].scores}
    return mc.from_arrays(rows.is_positive, rows.scores, rivals=rivals, **directions)


@pytest.mark.parametrize("goal", [None, COSTS])
def test_a_model_below_chance_is_asked_about_before_any_wins(goal):
    asked = compare_models(opposite(), goal)
    assert (asked.unclear_direction, asked.pairs, asked.winners) == (("p",), (), ())
    assert asked.verdict.startswith('Does a lower "p" mean positive?')
    for key, best in (("lower_for", "p"), ("higher_for", "score")):
        found = compare_models(opposite(**{key: "p"}), goal)
        assert found.verdict.startswith(f'On all 1,500 rows, "{best}"')
    assert compare_models(opposite(lower_is_positive=True), goal).unclear_direction == ("score",)


def test_a_useless_model_just_below_chance_simply_loses():
    found = [compare_models(models(seed, skill=(2, 0))) for seed in range(6)]
    assert any(each.models[1].sweep.roc_auc < 0.5 for each in found)
    assert not any(each.unclear_direction for each in found)


def test_models_are_compared_on_the_rows_that_all_scored():
    rows = models(0)
    y, rival = (
        rows.is_positive,
        np.where(np.arange(1500) < 500, np.nan, -rows.rivals["rival"].scores),
    )
    found = compare_models(
        mc.from_arrays(y, rows.scores, rivals={"b": rival}, lower_for="b"), COSTS
    )
    assert [model.sweep.roc_auc for model in found.models] == pytest.approx(
        [roc_auc_score(y[500:], scores[500:]) for scores in (rows.scores, -rival)]
    )
    assert found.left_out == 500 and "the 1,000 rows that every model scored" in found.verdict
    with pytest.raises(mc.InputError, match='"b" lacks 1,500 of 1,500'):
        compare_models(mc.from_arrays(y, rows.scores, rivals={"b": rival * np.nan}))


def test_with_a_holdout_every_judgement_is_on_its_rows():
    held = models(1, skill=(0.5, 2.5))
    found = compare_models(models(0, skill=(2.5, 0.5)), holdout=held)
    a, b = (roc_auc_score(held.is_positive, s) for s in (held.scores, held.rivals["rival"].scores))
    assert found.pairs[0].auc_difference == pytest.approx(a - b)
    assert f'held-out rows, "rival" ranks the cases best: its AUC is {b:.3f}' in found.verdict
    low, high = found.models[0].reported_auc_interval
    assert low < a < high < found.models[0].auc_interval.low


def test_a_cost_below_zero_is_told_as_a_profit():
    found = compare_models(models(0, skill=(1, 3)), mc.Goal(cost_fp=1, cost_tp=-20))
    assert f"does best: profit {-found.models[1].decision.cost:,.0f}, against" in found.verdict


def test_todays_threshold_is_not_applied_to_a_rival():
    main, rival = compare_models(models(0), replace(COSTS, current=1.0)).models
    assert main.decision.current is not None and rival.decision.current is None
