from functools import partial

import pytest

from benchmarks import gains


@pytest.mark.parametrize(
    "study",
    [
        partial(gains.segments, rows=600, count=3, spread=0),
        partial(gains.models, rows=1000, correlation=1, step=0.7),
        partial(gains.value, rows=600, spread=0.06),
    ],
    ids=["alike segments", "a rounded copy of a model", "alike amounts"],
)
def test_the_range_covers_the_true_gain_where_rules_differ_by_chance(study):
    found = gains.simulate(study, 40)
    assert found["covers"] >= 0.92 and found["wrong"] <= 0.05
