import math
from itertools import product

import pytest

from metrics_core.text import clipped_apart
from metrics_core.text import formatting as show


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.833, "83%"),
        (0.0962, "9.6%"),
        (0.0999, "10%"),
        (0.00004, "0.004%"),
        (0.982, "98.2%"),
        (0.99996, "99.996%"),
        (math.nan, "undefined"),
    ],
)
def test_a_share_is_never_rounded_to_all_or_nothing(value, text):
    assert show.share(value) == text


@pytest.mark.parametrize(
    ("value", "currency", "text"),
    [
        (2420.5, None, "2,421"),
        (-12.5, "$", "-$12.50"),
        (0.004, "EUR", "0.004 EUR"),
        (-0.0, "€", "€0"),
    ],
)
def test_money(value, currency, text):
    assert show.money(value, currency) == text


@pytest.mark.parametrize("length", [12, 24, 60])
def test_names_shown_together_never_look_alike(length):
    parts = ["Enterprise customers with a long contract in the ", "north", "south", "x" * 70, "1"]
    names = {"".join(chosen) for size in (1, 2, 3) for chosen in product(parts, repeat=size)}
    labels = clipped_apart(names, length)
    assert len(set(labels.values())) == len(names)
    assert all(label == name for name, label in labels.items() if len(name) < length)

    regions = [f"{parts[0] * 2}{side}" for side in ("north", "south")]
    for name, label in clipped_apart(regions, length).items():
        assert (len(label) <= length, label[-5:]) == (True, name[-5:])


@pytest.mark.parametrize(
    ("value", "currency", "text"),
    [(8.9, "$", "$8.90"), (-1234.567, "EUR", "-1,234.567 EUR"), (5, "$", "$5"), (0.5, None, "0.5")],
)
def test_a_price_keeps_its_digits(value, currency, text):
    assert show.price(value, currency) == text


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (0.61, 0.72, "61 to 72%"),
        (0.6571, 0.6618, "65.7 to 66.2%"),
        (0.27001, 0.27031, "27.00 to 27.03%"),
    ],
)
def test_the_ends_of_a_range_differ(low, high, text):
    assert show.share_range(low, high) == text
