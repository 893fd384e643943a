"""The engine for lazy frames: the counting queries, written once for DuckDB, Polars and Spark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from metrics_core.arrays import Floats
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.data.predictions import Predictions
from metrics_core.engines.engine import (
    EACH_KEY,
    FINEST,
    MOST_GROUPS,
    KeyRange,
    Selection,
    either_side_of_zero,
)
from metrics_core.engines.grouping import as_entries, summands, too_many_groups
from metrics_core.engines.native import Frame, fetch
from metrics_core.engines.steps import Groups
from metrics_core.provenance.about import About
from metrics_core.reading import open_table, read_categories
from metrics_core.reading.columns.dates import read_times
from metrics_core.rules.rule import Rule

_MOST_COMPARISONS = 4


@dataclass(frozen=True, eq=False)
class FrameEngine:
    """The usable rows, with those that lack only a label.

    `frame` has `key` (as in `SortedClass`), `is_positive`, `is_labelled`, `weight`, `amount0` and
    so on, and any of `segment`, `time` and `held_out`.
    """

    frame: Frame
    about: About
    amounts: tuple[str, ...]
    dtype: type[np.floating]
    unlabelled: Mapping[bool, int]
    key_range: tuple[float, float]
    is_split: bool
    date_order: str | None

    def first_count(self, selection: Selection, most: int) -> Groups:
        frame = self._selected(selection)
        is_few = self.about.account.in_file <= most
        if not is_few:
            # The first rows usually show that there are too many, which avoids a huge GROUP BY.
            first = frame.select("key").head(4 * most).select(nw.col("key").n_unique())
            is_few = fetch(first)["key"][0].as_py() <= most
        if is_few:
            groups = self._count(frame, ["key"], limit=2 * most + 1)
            if len(np.unique(groups.low)) <= most:
                return groups
        return self.count(selection, either_side_of_zero(*self.key_range, most))

    def count(self, selection: Selection, ranges: Sequence[KeyRange]) -> Groups:
        key = nw.col("key")

        def of_range(values: Sequence[float]) -> nw.Expr:
            return _look_up([key_range.low for key_range in ranges], values)

        low, high, buckets = zip(*ranges, strict=True)
        frame = (
            self._selected(selection)
            .filter((key >= low[0]) & (key <= high[-1]))
            .with_columns(end=of_range(high))
            .filter(key <= nw.col("end"))
        )
        if all(count == 1 for count in buckets):
            return self._count(frame, ["end"])
        frame = frame.with_columns(start=of_range(low), buckets=of_range(buckets))
        return self._count(frame.with_columns(bucket=_bucket()), ["end", "bucket"])

    def grouped(
        self, selection: Selection, rules: Sequence[Rule], *, by_segment: bool, by_day: bool
    ) -> Predictions:
        """Between two neighbouring thresholds of the rules, a segment's rows share a verdict."""
        sign = 1 if self.about.lower_is_positive else -1
        limits = np.unique([sign * c.threshold for r in rules for cuts in r.all_cuts for c in cuts])
        with np.errstate(over="ignore"):
            starts = np.nextafter(limits[np.isfinite(limits)], np.inf)
        starts = [-np.inf, *starts[np.isfinite(starts)].tolist()]
        frame = self._selected(selection, unlabelled=True)
        keys = {
            name: nw.col(name) for name in ["is_positive", "is_labelled", *["segment"] * by_segment]
        }
        if len(starts) > 1:
            keys["between"] = _look_up(starts, range(len(starts)))
        least = ["key", *["time"] * by_day]
        keys |= _parts_of_day(frame.collect_schema()["time"]) if by_day else {}
        amounts = [nw.col(f"amount{place}") for place in range(len(self.amounts))]
        summed = summands(None if self.about.weight is None else nw.col("weight"), amounts)
        query = (
            frame.select(*least, **keys, **summed)
            .group_by(*keys)
            .agg(nw.col(*least).min(), *(nw.col(name).sum() for name in summed), rows=nw.len())
        )
        if (table := fetch(query.head(MOST_GROUPS + 1))).num_rows > MOST_GROUPS:
            raise too_many_groups(self.about)
        groups = Predictions(
            _floats(table, "is_positive") > 0,
            sign * _floats(table, "key"),
            self.about,
            repeats=_floats(table, "rows").astype(np.int64),
        )
        if by_segment:
            groups = replace(groups, segments=read_categories(open_table(table), "segment"))
        if by_day:
            name = self.about.time or ""
            times = open_table({name: table["time"]})
            groups = replace(groups, times=read_times(times, times.columns[0], self.date_order))
        sums = {name: _floats(table, name) for name in summed}
        return as_entries(groups, _floats(table, "is_labelled") > 0, sums, self.amounts)

    def _selected(self, selection: Selection, *, unlabelled: bool = False) -> Frame:
        refuse_conflicts({Feature.BY_VALUE: selection.fitted, Feature.NO_ROWS: True})
        frame = self.frame
        if selection.held_out is not None:
            frame = frame.filter(nw.col("held_out") == selection.held_out)
        if selection.segments is not None:
            values = [value for value, name in self._segments if name in selection.segments]
            frame = frame.filter(is_among("segment", values))
        if selection.every_scored:
            # As expressions, because an engine takes a constant in a GROUP BY for a position.
            never = nw.col("key").is_null()
            return frame.with_columns(is_positive=never, is_labelled=~never)
        return frame if unlabelled else frame.filter(nw.col("is_labelled"))

    @cached_property
    def _segments(self) -> list[tuple[Any, str]]:
        """Each value of the segment column, with the name that the reader gives it."""
        table = fetch(self.frame.group_by("segment").agg(rows=nw.len()))
        named = read_categories(open_table(table), "segment")
        names = [named.names[code] for code in named.codes]
        return list(zip(table["segment"].to_pylist(), names, strict=True))

    def _count(self, frame: Frame, by: list[str], limit: int | None = None) -> Groups:
        weight = nw.col("weight")
        summed = {} if self.about.weight is None else {"mass": weight, "squares": weight * weight}
        for place in range(len(self.amounts)):
            amount = nw.col(f"amount{place}") * weight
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
        names = [*["rows"] * (1 if "mass" in summed else 3), *summed]
        totals = np.zeros((table.num_rows, 2, len(names)))
        side = 1 - _floats(table, "is_positive").astype(np.int64)
        totals[np.arange(table.num_rows), side] = np.column_stack(
            [_floats(table, n) for n in names]
        )
        return Groups(_floats(table, "low"), _floats(table, "high"), totals)


def is_among(column: str, values: Sequence[Any]) -> nw.Expr:
    """Never null. None among the values matches a null."""
    found = nw.col(column)
    matches = [found == value for value in values if value is not None]
    if len(matches) > _MOST_COMPARISONS:
        matches = [found.is_in([value for value in values if value is not None])]
    is_null = found.is_null()
    is_match = ~is_null & (nw.any_horizontal(*matches, ignore_nulls=False) if matches else is_null)
    return is_match | is_null if None in values else is_match


def _floats(table: pa.Table, name: str) -> Floats:
    return np.asarray(table[name].to_numpy(), np.float64)


def _parts_of_day(kind: nw.dtypes.DType) -> dict[str, nw.Expr]:
    """Keys on which rows agree only if they are of one day, in UTC where there is a time zone."""
    time = nw.col("time")
    if not isinstance(kind, nw.Datetime):
        return {"day": time}
    if kind.time_zone is None:
        return {"day": time.dt.truncate("1d")}
    # An engine truncates in its own zone, which is a whole number of quarter hours from UTC.
    return {"hour": time.dt.truncate("1h"), "quarter": time.dt.minute() // 15}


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


def _bucket() -> nw.Expr:
    """A bin number that rises with the key: half on a linear scale, and half on a logit scale.

    The logit half separates scores that are dense at an end, as probabilities are near 0 and 1.
    """
    key, start, end, buckets = (nw.col(name) for name in ("key", "start", "end", "buckets"))
    after, before = (key - start) / (end - start), (end - key) / (end - start)
    logit = ((after + FINEST) / (before + FINEST)).log() * float(-0.5 / np.log(FINEST))
    place = ((after + logit + 0.5) * (buckets - 1) * 0.5).floor().cast(nw.Float64)
    return nw.when(buckets == EACH_KEY).then(key).otherwise(place)
