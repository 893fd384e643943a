"""Numbers as people type them."""

import pytest

import metrics_core as mc
from metrics_core.goals.costs import Cost, parse_cost


@pytest.mark.parametrize(
    ("typed", "cost"),
    [
        ("1,000", Cost(1000)),
        ("1,234,567.5", Cost(1234567.5)),
        ("12 500", Cost(12500)),
        ("1'000", Cost(1000)),
        ("$300", Cost(300)),
        ("-$1,200", Cost(-1200)),
        ("£ 0.5", Cost(0.5)),
        ("1,000 €", Cost(1000)),
        ("80% of amount + $1,000", Cost(1000, (("amount", 0.8),))),
        ("amount $", Cost(0, (("amount $", 1),))),
    ],
)
def test_costs(typed, cost):
    assert parse_cost(typed, "A miss") == cost


def test_every_field_of_a_goal():
    goal = mc.Goal(
        cost_fn="$1,500",
        cost_fp="$10",
        review_cost="$2",
        volume="20,000 a day",
        capacity="7,000 a week",
        current="1,000",
        require=["cost<=$5,000 a day"],
    )
    assert (goal.costs.fn.fixed, goal.costs.review, goal.current_threshold) == (1500, 2, 1000)
    assert (goal.production.count, goal.production.period) == (20_000, "day")
    assert [requirement.limit for requirement in goal.requirements] == [5000, pytest.approx(1000)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cost_fn": "1,5"}, "decimals or thousands"),
        ({"cost_fn": "0,500"}, "decimals or thousands"),
        ({"cost_fn": "1.000,50"}, "decimals or thousands"),
        ({"cost_fn": "€1.500"}, "could be 1500 or 1.5"),
        ({"cost_fn": "$$3"}, "must be a number"),
        ({"cost_fn": "$3", "cost_fp": "1 €"}, "one currency"),
        ({"capacity": "$300"}, "must be a number"),
        ({"prevalence": "1,000%"}, "decimals or thousands"),
    ],
)
def test_what_is_ambiguous_is_refused(options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.Goal(**{"cost_fn": 5, "cost_fp": 1} | options)
