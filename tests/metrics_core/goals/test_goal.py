import random

import pytest

import metrics_core as mc
from metrics_core.goals.costs import Cost, parse_cost


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("1e3", Cost(1000)),
        (-2, Cost(-2)),
        ("amount", Cost(0, (("amount", 1),))),
        ("0.8*amount+15", Cost(15, (("amount", 0.8),))),
        ("15 + 80% of 金额", Cost(15, (("金额", 0.8),))),
        ("Monthly Charges * 12 - 5", Cost(-5, (("Monthly Charges", 12),))),
        ("amount-2024", Cost(0, (("amount-2024", 1),))),
        ('2*"a+1"', Cost(0, (("a+1", 2),))),
    ],
)
def test_costs_as_people_write_them(text, cost):
    assert parse_cost(text, "A miss") == cost


@pytest.mark.parametrize(
    ("options", "limits"),
    [
        ({"require": "Sensitivity ≥ 90%"}, ["recall>=0.9"]),
        ({"capacity": "5%"}, ["flag_rate<=0.05"]),
        ({"capacity": "200/day", "volume": "70000 per week"}, ["flagged<=1400"]),
    ],
)
def test_requirements_as_people_write_them(options, limits):
    assert [str(requirement) for requirement in mc.Goal(**options).requirements] == limits


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cost_fn": 10}, "cost of a false alarm"),
        ({"cost_fp": 1, "capacity": 200}, "cost of a miss"),
        ({"cost_fp": "1,00", "cost_fn": 1}, "decimals or thousands"),
        ({"cost_fp": float("nan"), "cost_fn": 1}, "must be a number"),
        ({"cost_fp": "1.500", "cost_fn": 1}, "could be 1500 or 1.5"),
        ({"cost_fp": 1, "loss": 2}, "not both"),
        ({"maximize": "goodness"}, "no metric"),
        ({"minimize": "cost"}, "needs the costs"),
        ({"require": "recall>0.9"}, ">= or <="),
        ({"require": "recall>=90"}, "between 0 and 1"),
        ({"capacity": "200/day"}, "Give the volume"),
        ({"capacity": 0.05}, "5%"),
        ({"prevalence": 2}, "between 0 and 1"),
        ({"volume": "5/hour"}, "per day"),
        ({"threshold": float("nan")}, "must be a number"),
    ],
)
def test_a_bad_goal_names_its_cause(options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.Goal(**options)


def test_any_text_gives_a_goal_or_a_message():
    rng = random.Random(0)
    parts = [*'-+*%/"٣.ef \0', "0.9", "1e999", "1e9", ">=", "<=", "day", "recall", "cost", "of"]
    sweep, outcomes = mc.sweep([1, 0, 1], [3, 2, 1]), set()
    for _ in range(4000):
        field = rng.choice(["require", "cost_fn", "capacity", "volume", "prevalence", "maximize"])
        text = "".join(rng.choices(parts, k=rng.randint(0, 4)))
        try:
            mc.choose(sweep, mc.Goal(**{"cost_fp": 1, "cost_fn": 1, field: text}))
            outcomes.add("result")
        except mc.CutlineError:
            outcomes.add("message")
    assert outcomes == {"result", "message"}


def test_a_broken_limit_names_its_period():
    sweep = mc.sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    limits = {"capacity": "70/week", "require": ["precision>=0.9"], "threshold": 0.5}
    decision = mc.choose(sweep, mc.Goal(volume="100/day", **limits))
    assert decision.unmet == ("precision of at least 90%", "at most 10 alerts a day")


def test_positional_arguments_keep_their_order():
    order = (
        "cost_fp cost_fn cost_tp cost_tn action_cost loss effectiveness maximize minimize "
        "threshold require capacity prevalence volume current review_cost review_capacity "
        "review_threshold guarantee currency"
    )
    assert mc.Goal.__match_args__ == tuple(order.split())
    assert mc.Goal(*[None] * 7, "f1") == mc.Goal(maximize="f1")
