import math

import numpy as np
import pytest

import metrics_core as mc
from tests import brute
from tests.brute import four

NAMES = [name for name in mc.METRICS if name != "cost"]
UNIT = {"cost_fp": 1, "cost_fn": 1}
REQUIREMENTS = [
    ("recall", ">=", 0.6),
    ("precision", ">=", 0.6),
    ("flagged", "<=", 6),
    ("fpr", "<=", 0.3),
    ("flag_rate", ">=", 0.3),
    ("npv", ">=", 0.7),
    ("cost", "<=", 60),
]


def random_goal(rng, amount):
    """Goal options, and each cell's cost per row."""
    options, per_row = {}, []
    for cell in ("tp", "fp", "fn", "tn"):
        fixed = int(rng.integers(-1, 8)) if cell in ("fp", "fn") or rng.random() < 0.3 else 0
        times = 0.5 if rng.random() < 0.2 else 0
        options[f"cost_{cell}"] = f"{times}*amount + {fixed}" if times else fixed
        per_row.append(fixed + times * amount)
    if rng.random() < 0.6:
        options[rng.choice(["maximize", "minimize"])] = str(rng.choice(NAMES))
    if rng.random() < 0.3:
        options["prevalence"] = 0.125
    if rng.random() < 0.2:
        options["volume"] = 16
    return options, per_row


@pytest.mark.parametrize("block", range(10))
def test_every_optimum_equals_brute_force(block):
    for seed in range(100 * block, 100 * block + 100):
        p, rng = brute.problem(seed), np.random.default_rng(seed + 10_000)
        options, per_row = random_goal(rng, p.amount)
        wanted = [REQUIREMENTS[i] for i in rng.permutation(7)[: rng.choice([0, 0, 1, 2])]]
        goal = mc.Goal(**options, require=["".join(map(str, r)) for r in wanted])
        mass = p.masses(options.get("prevalence"), options.get("volume"))

        def value(name, flagged, p=p, mass=mass, per_row=per_row):
            if name != "cost":
                return brute.metric(name, *brute.cells(p.y, flagged, mass))
            return sum(brute.cells(p.y, flagged, mass * row)[i] for i, row in enumerate(per_row))

        objective = options.get("maximize") or options.get("minimize") or "cost"
        sign = -1 if "maximize" in options else 1
        allowed = [
            flagged
            for flagged in map(p.flagged, p.candidates())
            if all(
                (value(m, flagged) - x) * (1 if op == ">=" else -1) > -1e-11 for m, op, x in wanted
            )
        ]
        expected = brute.best(
            [(sign * value(objective, f), brute.cells(p.y, f, p.mass)) for f in allowed]
        )
        if expected is None:
            with pytest.raises(mc.GoalNotMet):
                mc.choose(p.sweep, goal)
            continue
        decision = mc.choose(p.sweep, goal)
        assert four(decision.counts) == expected, (seed, goal)
        flagged = p.flagged(decision.threshold)
        assert brute.cells(p.y, flagged, p.mass) == expected
        assert decision.outcome.planned.cost == pytest.approx(value("cost", flagged))


@pytest.mark.parametrize(
    ("y", "s", "goal", "counts"),
    [
        ([0, 1, 1], [0.2, 0.5, 0.9], {"threshold": 0.5}, (2, 0, 0, 1)),
        ([0, 0, 1, 1], [0.1, 0.4121, 0.4126, 0.9], UNIT, (2, 0, 0, 2)),
        ([0, 1], [0.5, 0.5000000000000001], UNIT, (1, 0, 0, 1)),
        ([0, 0, 1, 0], [0.9, 0.7, 0.5, 0.3], {"cost_fp": 5, "cost_fn": 2}, (0, 0, 1, 3)),
        ([1, 0, 1, 0], [0.8, 0.6, 0.4, 0.2], UNIT, (1, 0, 1, 2)),
        ([0, 1, 1, 0], [0.9, 0.8, 0.6, 0.1], {"maximize": "f1"}, (2, 1, 0, 1)),
        (
            [1, 0, 1, 1, 0, 0],
            [0.9, 0.8, 0.7, 0.6, 0.4, 0.2],
            {"maximize": "precision", "require": "recall>=.6"},
            (3, 1, 0, 2),
        ),
        ([1, 1, 1, 0], [0.9, 0.8, 0.7, 0.1], {"maximize": "precision"}, (3, 0, 0, 1)),
        ([1, 1, 0, 0, 0, 1], [0.9, 0.5, 0.5, 0.5, 0.5, 0.1], {"capacity": 2}, (1, 0, 2, 3)),
        (
            [1, 0, 1, 0],
            [0.9, 0.6, 0.5, 0.1],
            {"cost_fp": 1, "cost_fn": 3, "prevalence": 1 / 11},
            (1, 0, 1, 2),
        ),
    ],
)
def test_choices_that_other_tools_got_wrong(y, s, goal, counts):
    decision = mc.choose(mc.sweep(y, s), mc.Goal(**goal))
    assert four(decision.counts) == counts
    assert (
        brute.cells(np.array(y) == 1, np.array(s) >= decision.threshold, np.ones(len(y))) == counts
    )


def codes(decision):
    return {warning.code for warning in decision.warnings}


def test_a_tie_is_mentioned_and_never_split():
    assert "tie" in codes(mc.choose(mc.sweep([1, 0, 1, 0], [8, 6, 4, 2]), mc.Goal(**UNIT)))
    assert "tie" not in codes(mc.choose(mc.sweep([1, 1, 0], [8, 6, 4]), mc.Goal(**UNIT)))
    assert mc.choose(mc.sweep([1, 1, 0, 0], [0.8, 0.6, 0.6, 0.2]), mc.Goal(**UNIT)).cost == 1


def test_the_direction_is_never_flipped():
    assert "low_auc" in codes(mc.choose(mc.sweep([1, 1, 0, 0], [1, 3, 2, 4]), mc.Goal(**UNIT)))


def test_flagging_nothing_or_everything_is_an_infinity():
    sweep = mc.sweep([0, 1], [0.9, 0.1])
    assert mc.choose(sweep, mc.Goal(cost_fp=5, cost_fn=1)).threshold == math.inf
    assert mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=5)).threshold == -math.inf


def test_an_impossible_goal_gives_the_nearest():
    sweep = mc.sweep([0, 1, 0, 1], [0.9, 0.7, 0.5, 0.3])
    with pytest.raises(mc.GoalNotMet, match=r"best precision that can be had is 0\.5") as unmet:
        mc.choose(sweep, mc.Goal(maximize="recall", require="precision>=.8"))
    assert sweep.at(unmet.value.nearest).precision == 0.5


@pytest.mark.parametrize(("prevalence", "precision"), [(0.5, 0.9), (0.01, 0.0833)])
def test_precision_follows_the_true_prevalence(prevalence, precision):
    sweep = mc.sweep([1] * 10 + [0] * 10, [1] * 9 + [0] + [1] + [0] * 9)
    outcome = mc.choose(sweep, mc.Goal(threshold=0.5, prevalence=prevalence)).outcome
    assert outcome.projected.counts.precision == pytest.approx(precision, abs=5e-5)
    assert four(outcome.measured.counts) == (9, 1, 1, 9)


def test_acting_costs_something_and_does_not_always_work():
    sweep = mc.sweep([1, 1, 0, 1, 0], [5, 4, 3, 2, 1], amounts={"bill": [100, 50, 70, 10, 20]})
    goal = mc.Goal(action_cost=50, loss="12*bill", effectiveness="30%")
    figures = mc.choose(sweep, goal).outcome.measured
    assert four(figures.counts) == (2, 0, 1, 2)
    assert (figures.spent, figures.prevented) == pytest.approx((100, 0.3 * 12 * 150))
    assert figures.saving == pytest.approx(440)
    assert figures.cost == pytest.approx(12 * 160 - 440)


@pytest.mark.parametrize("seed", range(5))
def test_an_impossible_goal_offers_the_best_threshold_for_each_side(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(1000) < 100
    s = (rng.normal(size=1000) + y).round(2)
    with pytest.raises(mc.GoalNotMet) as unmet:
        mc.choose(mc.sweep(y, s), mc.Goal(require="recall>=80%", capacity=300, volume="5000/day"))
    within, to_catch = unmet.value.offers
    options = [((y & (s >= t)).sum(), 5 * (s >= t).sum()) for t in s]
    caught = max(tp for tp, alerts in options if alerts <= 300)
    needed = min(alerts for tp, alerts in options if tp >= 80)
    assert (y & (s >= within.threshold)).sum() == caught
    assert 5 * (s >= within.threshold).sum() <= 300
    assert 5 * (s >= to_catch.threshold).sum() == needed
    assert str(unmet.value).endswith(
        f"Within 300 alerts a day you catch {caught}%. "
        f"To catch 80% you need {needed:,} alerts a day."
    )


def test_an_offer_that_just_misses_does_not_round_to_the_limit():
    y = np.ones(1001, bool)
    y[-1] = False
    with pytest.raises(mc.GoalNotMet, match=r"Within 799 alerts you catch 79\.9%"):
        mc.choose(mc.sweep(y, -np.arange(1001)), mc.Goal(require="recall>=80%", capacity=799))
