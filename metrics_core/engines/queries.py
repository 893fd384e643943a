"""The counting queries, written once for every engine."""

from collections.abc import Sequence
from typing import NamedTuple

import narwhals as nw
import numpy as np

from metrics_core.arrays import Floats
from metrics_core.engines.native import Frame, fetch
from metrics_core.engines.steps import Groups
from metrics_core.engines.survey import Survey

# Cells get narrower towards each end of a range, down to this share of its width.
_FINEST = 1e-30


class KeyRange(NamedTuple):
    """The keys from `low` to `high`, to be counted in at most about `cells` groups per class.

    A range with several cells must not span zero, or its width could overflow. With `EACH_KEY`
    cells, every distinct key is a group.
    """

    low: float
    high: float
    cells: int = 1


EACH_KEY = 0


def count_distinct(rows: Survey, most: int) -> Groups | None:
    """A group for each distinct key of each class, or None when there are more than `most` keys."""
    if sum(rows.rows) > most:
        # The first rows usually show that there are too many, which avoids a huge GROUP BY.
        first = rows.frame.select("key").head(4 * most).select(nw.col("key").n_unique())
        if fetch(first)["key"][0].as_py() > most:
            return None
    groups = _count(rows, rows.frame, ["key"], limit=2 * most + 1)
    return groups if len(np.unique(groups.low)) <= most else None


def count_ranges(rows: Survey, ranges: Sequence[KeyRange]) -> Groups:
    """Count the rows in ascending ranges. A key that two ranges share belongs to the later."""
    key = nw.col("key")

    def of_range(values: Sequence[float]) -> nw.Expr:
        return _look_up([key_range.low for key_range in ranges], values)

    low, high, cells = zip(*ranges, strict=True)
    frame = (
        rows.frame.filter((key >= low[0]) & (key <= high[-1]))
        .with_columns(end=of_range(high))
        .filter(key <= nw.col("end"))
    )
    if all(count == 1 for count in cells):
        return _count(rows, frame, ["end"])
    frame = frame.with_columns(start=of_range(low), cells=of_range(cells))
    return _count(rows, frame.with_columns(cell=_cell()), ["end", "cell"])


def _look_up(starts: Sequence[float], values: Sequence[float]) -> nw.Expr:
    """The value for the last start that a key reaches, by a balanced tree of comparisons."""
    if len(set(values)) == 1:
        return nw.lit(float(values[0]), nw.Float64)
    half = len(starts) // 2
    return (
        nw.when(nw.col("key") < starts[half])
        .then(_look_up(starts[:half], values[:half]))
        .otherwise(_look_up(starts[half:], values[half:]))
    )


def _cell() -> nw.Expr:
    """A bin number that rises with the key: half on a linear scale, and half on a logit scale.

    The logit half separates scores that are dense at an end, as probabilities are near 0 and 1.
    """
    key, start, end, cells = (nw.col(name) for name in ("key", "start", "end", "cells"))
    after, before = (key - start) / (end - start), (end - key) / (end - start)
    logit = ((after + _FINEST) / (before + _FINEST)).log() * float(-0.5 / np.log(_FINEST))
    place = ((after + logit + 0.5) * (cells - 1) * 0.5).floor().cast(nw.Float64)
    return nw.when(cells == EACH_KEY).then(key).otherwise(place)


def _count(rows: Survey, frame: Frame, by: list[str], limit: int | None = None) -> Groups:
    summed = {} if rows.about.weight is None else {"mass": nw.col("weight")}
    for place in range(len(rows.amounts)):
        amount = nw.col(f"amount{place}") * nw.col("weight")
        summed |= {f"sum{place}": amount, f"size{place}": amount.abs()}
    query = (
        frame.select(*dict.fromkeys([*by, "key", "is_positive"]), value=nw.col("key"), **summed)
        .group_by(*by, "is_positive")
        .agg(
            *(nw.col(name).sum() for name in summed),
            rows=nw.len(),
            low=nw.col("value").min(),
            high=nw.col("value").max(),
        )
    )
    table = fetch(query if limit is None else query.head(limit))

    def column(name: str) -> Floats:
        return np.asarray(table[name].to_numpy(), np.float64)

    names = ["rows", *([] if "mass" in summed else ["rows"]), *summed]
    totals = np.zeros((table.num_rows, 2, len(names)))
    side = 1 - column("is_positive").astype(np.int64)
    totals[np.arange(table.num_rows), side] = np.column_stack([column(name) for name in names])
    return Groups(column("low"), column("high"), totals)
