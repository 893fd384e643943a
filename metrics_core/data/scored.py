"""Rows put together: two sets of them, or every scored row whether labelled or not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions


def joined(a: Predictions, b: Predictions) -> Predictions:
    """The columns that a rule and periods need, for the rows of both."""

    def both(first: Numbers, second: Numbers, missing: Numbers) -> Numbers:
        if first is None and second is None:
            return None
        parts = ((first, len(a)), (second, len(b)))
        return np.concatenate([np.full(n, missing) if v is None else v for v, n in parts])

    is_grouped = a.typical_weights is not None or b.typical_weights is not None
    pairs = [pair for pair in a.products or b.products if {*pair} <= a.amounts.keys() & b.amounts]
    return Predictions(
        both(a.is_positive, b.is_positive, None),
        both(a.scores, b.scores, None),
        a.about,
        both(a.weights, b.weights, 1.0),
        both(a.repeats, b.repeats, 1),
        {n: both(v, b.amounts[n], None) for n, v in a.amounts.items() if n in b.amounts},
        own_scores=both(a.own_scores, b.own_scores, None),
        segments=_together(a.segments, b.segments),
        groups=_together(a.groups, b.groups),
        times=both(a.times, b.times, np.datetime64("NaT", "s")),
        typical_weights=both(a.typical_weight, b.typical_weight, 1.0) if is_grouped else None,
        products={pair: both(a.product(*pair), b.product(*pair), None) for pair in pairs},
    )


def _together(a: Categories | None, b: Categories | None) -> Categories | None:
    if a is None or b is None:
        return None
    place = {name: i for i, name in enumerate(dict.fromkeys(a.names + b.names))}
    codes = [
        np.array([place[name] for name in each.names], np.int32)[each.codes] for each in (a, b)
    ]
    return Categories(np.concatenate(codes), tuple(place))


def unlabelled_rows(rows: Predictions) -> Predictions | None:
    """The scored rows with no label that are on the same side of any split as `rows`."""
    return _beside(rows, rows.unlabelled)


def uncounted_rows(rows: Predictions, *, by_value: bool) -> list[Predictions]:
    """Those with no label, and those with no cost, which only a rule by value cannot decide."""
    parts = (rows.unlabelled, None if by_value else rows.unpriced)
    return [own for part in parts if (own := _beside(rows, part))]


def _beside(rows: Predictions, others: Predictions | None) -> Predictions | None:
    if others is not None and others.held_out is not None and rows.held_out is None:
        others = others.take(others.held_out == rows.about.is_held_out)
    return others.scored_as(rows.about.conversion) if others else None


def every_scored(rows: Predictions, others: Sequence[Predictions]) -> Predictions:
    """`rows` and then the `others`, all without labels."""
    about = replace(
        rows.about, has_labels=False, alert_log=others[0].about.alert_log, known_misses=None
    )
    every = reduce(joined, others, rows)
    return replace(every, is_positive=np.zeros(len(every), np.bool_), about=about)
