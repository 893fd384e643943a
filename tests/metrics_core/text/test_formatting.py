import math

import pytest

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
