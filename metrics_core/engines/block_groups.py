"""A GROUP BY on segment or day, class and verdict, over blocks of rows in memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Ints, Numbers
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.engines.engine import MOST_GROUPS
from metrics_core.engines.grouping import as_entries, summands, too_many_groups
from metrics_core.provenance.about import About


class BlockGroups(NamedTuple):
    """Columns with one item for each row or group."""

    # What is grouped by.
    keys: dict[str, Numbers]
    # What a group takes from its first row.
    firsts: dict[str, Numbers]
    # None counts the rows.
    sums: dict[str, Numbers]
    # The names that the key "segment" points into.
    names: tuple[str, ...] = ()

    @staticmethod
    def of(
        rows: Predictions, unlabelled: Bools, verdicts: list[Ints], region: Numbers
    ) -> "BlockGroups":
        """Rows of different `region` are kept apart."""
        keys: dict[str, Numbers] = {"is_positive": rows.is_positive, "unlabelled": unlabelled}
        keys |= {f"verdict{place}": own for place, own in enumerate(verdicts)}
        if region is not None:
            keys["region"] = region
        if rows.segments is not None:
            keys["segment"] = rows.segments.codes
        firsts = {"score": rows.scores, "row": rows.source_rows}
        if rows.times is not None:
            firsts["time"] = days = rows.times.astype("datetime64[D]", copy=False)
            keys["undated"] = undated = np.isnat(days)
            # Any date stands in for a missing one, so that the days stay a short range.
            keys["day"] = np.where(undated, days[undated.argmin()], days).view(np.int64)
        sums = {"rows": None, **summands(rows.weights, list(rows.amounts.values()))}
        found = BlockGroups(keys, firsts, sums, rows.segments.names if rows.segments else ())
        found = found.summed()
        if rows.times is not None:
            found.keys["day"][found.keys["undated"]] = 0
        return found

    def summed(self) -> "BlockGroups":
        """With one item for each combination of the keys, in the order of their first rows."""
        size = len(self.firsts["row"])
        codes: Numbers = np.zeros(size, np.intp)
        length = 1
        for column in self.keys.values():
            low, high = int(column.min()), int(column.max())
            if high > low:
                codes *= high - low + 1
                codes += column
                codes -= low
                length *= high - low + 1
            if length > size:
                distinct, codes = np.unique(codes, return_inverse=True)
                length = len(distinct)
        first = np.full(length, size)
        np.minimum.at(first, codes, np.arange(size))
        order = np.argsort(first)[: np.count_nonzero(first < size)]
        return BlockGroups(
            {name: column[first[order]] for name, column in self.keys.items()},
            {name: column[first[order]] for name, column in self.firsts.items()},
            {name: np.bincount(codes, column, length)[order] for name, column in self.sums.items()},
            self.names,
        )


def all_groups(blocks: Iterable[BlockGroups], about: About, amounts: Sequence[str]) -> Predictions:
    places: dict[str, int] = {}
    parts: list[BlockGroups] = []
    for block in blocks:
        if block.names:
            codes = np.array([places.setdefault(name, len(places)) for name in block.names])
            block.keys["segment"] = codes[block.keys["segment"]]
        parts.append(block)
        sizes = [len(part.sums["rows"]) for part in parts]
        if sum(sizes) > 2 * sizes[0]:
            parts = [_joined(parts).summed()]
            if len(parts[0].sums["rows"]) > MOST_GROUPS:
                raise too_many_groups(about)
    keys, firsts, sums, _ = _joined(parts).summed()
    segments = None
    if places:
        present, codes = np.unique(keys["segment"], return_inverse=True)
        segments = Categories.named(codes, np.array(list(places), object)[present].tolist())
    groups = Predictions(
        keys["is_positive"],
        firsts["score"],
        about,
        repeats=sums["rows"].astype(np.int64),
        segments=segments,
        times=firsts["time"].astype("datetime64[us]") if "time" in firsts else None,
        source_rows=firsts["row"],
    )
    return as_entries(groups, ~keys["unlabelled"], sums, amounts)


def _joined(parts: Sequence[BlockGroups]) -> BlockGroups:
    def columns(tables: Sequence[dict[str, Numbers]]) -> dict[str, Numbers]:
        return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}

    keys, firsts, sums, _ = zip(*parts, strict=True)
    return BlockGroups(columns(keys), columns(firsts), columns(sums))
