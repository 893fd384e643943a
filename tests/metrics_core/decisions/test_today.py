from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import metrics_core as mc
from metrics_core.saved import operating_point, to_json
from tests.retrained import retrained

ROWS = retrained()
Y, TODAY = ROWS.label.to_numpy(bool), (ROWS["old model"] >= 0.2).to_numpy()


def read(rows=ROWS, **more):
    given = {"weight": "none", "current": "old model>=0.2"} | more
    return mc.read(rows, label="label", score="score", **given)


@pytest.mark.parametrize("weight", ["none", "w"])
@pytest.mark.parametrize("production", [{}, {"prevalence": 0.01, "volume": "700/day"}])
def test_today_as_a_limit_agrees_with_trying_every_threshold(weight, production):
    mass = ROWS.w.to_numpy() if weight == "w" else np.ones(len(Y))
    if production:
        mass = 700 * mass * np.where(Y, 0.01 / mass[Y].sum(), 0.99 / mass[~Y].sum())
    flags = ROWS.score.to_numpy() >= np.unique(ROWS.score)[:, None]
    tp, fp = flags @ (mass * Y), flags @ (mass * ~Y)
    data = read(weight=weight)

    def reached(**goal):
        decision = mc.choose(data, mc.Goal(**goal, **production))
        return decision.outcome.planned.counts

    most = tp[tp + fp <= mass[TODAY].sum() + 1e-9].max()
    assert reached(require="flagged<=today").tp == pytest.approx(most)
    assert reached(capacity="Today").tp == pytest.approx(most)
    fewest = fp[tp >= mass[TODAY & Y].sum() - 1e-9].min()
    assert reached(require="recall>=today").fp == pytest.approx(fewest)


def test_on_held_out_rows_today_is_what_it_does_there():
    decision = mc.choose(read(split="part"), mc.Goal(require=["recall>=today", "flagged<=today"]))
    for goal, part in ((decision.goal, "validation"), (decision.holdout_goal, "test")):
        own = (ROWS.part == part).to_numpy()
        limits = [requirement.limit for requirement in goal.requirements]
        assert limits == pytest.approx([TODAY[own & Y].mean(), TODAY[own].sum()])


def test_a_threshold_set_by_hand_is_held_to_today():
    goal = mc.Goal(require="flagged<=today", current=0.3, threshold=0.2)
    decision = mc.choose(mc.sweep(Y, ROWS.score), goal)
    assert decision.unmet == (f"at most {(ROWS.score >= 0.3).sum():,} alerts",)


def test_a_point_saves_the_number_and_a_check_scales_it_without_the_column():
    saved = operating_point(mc.choose(read(), mc.Goal(require="flagged<=today")))
    assert saved["goal"]["require"] == (f"flagged<={TODAY.sum()}",)
    point = mc.load_point(to_json(saved).encode())
    assert point.goal_as_asked.require == ("flagged<=today",)
    later = mc.read(retrained(1000, 1)[["label", "score"]])
    (limit,) = mc.check_point(point, later).goal.requirements
    assert limit.limit == pytest.approx(TODAY.sum() / 3)
    with pytest.raises(mc.InputError, match="give a number"):
        mc.check_point(point, later, require=["recall>=today"])


def test_a_limit_with_no_value_is_refused():
    with pytest.raises(mc.InputError, match="needs today's rule"):
        mc.choose(read(current=None), mc.Goal(require="recall>=today"))
    with pytest.raises(mc.InputError, match="undefined"):
        mc.choose(read(current="old model>1"), mc.Goal(require="precision>=today"))
    with pytest.raises(mc.InputError, match="same current="):
        mc.choose(read(), mc.Goal(require="recall>=today", current="old model>=0.3"))


def test_a_guarantee_holds_against_the_true_recall_of_today():
    rng, y, broken = np.random.default_rng(0), np.arange(600) < 200, 0
    goal = mc.Goal(require="recall>=today", guarantee=0.9)
    for _ in range(200):
        today = rng.random(600) < np.where(y, 0.7, 0.2)
        decision = mc.choose(mc.from_arrays(y, rng.normal(2 * y), current=today), goal)
        broken += norm.sf(decision.threshold - 2) < 0.7
    assert broken <= 20
    assert decision.chosen_on.measure_baseline().unmet == ()


def test_models_are_compared_at_the_limit_of_today():
    data = read(rivals="old model", current=None)
    goal = mc.Goal(require="flagged<=today", current=0.3)
    for model in mc.compare_models(data, goal).models:
        assert 0.9 < model.decision.counts.flagged / (ROWS.score >= 0.3).sum() <= 1


@pytest.mark.parametrize("current", [0.1, 0.6, "old model>=0.2"])
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"review_cost": 3},
        {"per_segment": True},
        {"by_value": True},
        {"prevalence": 0.05, "volume": 900},
    ],
)
def test_swaps_agree_with_a_recount(current, more):
    is_read = isinstance(current, str)
    data = read(
        weight="w", amounts="amount", segment="region", current=current if is_read else None
    )
    decision = mc.choose(data, mc.Goal(cost_fp=20, cost_fn="amount", current=current, **more))
    verdicts = decision.rule.apply(ROWS.score, ROWS.region, amounts={"amount": ROWS.amount})
    new, old = verdicts > 0, TODAY if is_read else (ROWS.score >= current).to_numpy()
    mass = ROWS.w.to_numpy()
    if "volume" in more:
        mass = 900 * mass * np.where(Y, 0.05 / mass[Y].sum(), 0.95 / mass[~Y].sum())
    flagging = np.where(Y, ROWS.amount, -20)
    gains = np.where(verdicts == 2, Y * ROWS.amount - 3, flagging), -flagging
    for swap, rows, gain in zip(decision.swaps, (new & ~old, old & ~new), gains, strict=True):
        found = swap.planned.positives, swap.planned.negatives, swap.planned.saving
        recounted = mass[rows & Y].sum(), mass[rows & ~Y].sum(), (mass * gain)[rows].sum()
        assert found == pytest.approx(recounted, abs=1e-7)


def test_the_saving_over_a_band_in_use_has_a_range_around_it():
    verdicts = np.select([ROWS["old model"] >= 0.5, TODAY], [1, 2]).astype(np.int8)
    data = replace(mc.from_arrays(Y, ROWS.score), current=verdicts)
    decision = mc.choose(
        data, mc.Goal(cost_fp=5, cost_fn=9, review_cost=1, threshold=0.6, review_threshold=0.2)
    )

    def costs(of):
        return np.select([of == 2, of == 1], [1, 5 * ~Y], 9 * Y)

    gains = costs(verdicts) - costs(decision.rule.apply(ROWS.score))
    reach = 1.96 * gains.std() * len(Y) ** 0.5
    ends = mc.intervals(decision)["saving_over_today"]
    assert tuple(ends) == pytest.approx((gains.sum() - reach, gains.sum() + reach), abs=0.3 * reach)
