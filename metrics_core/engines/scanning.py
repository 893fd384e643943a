"""The engine for Parquet files: every count is one pass over their blocks, in NumPy."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from metrics_core.arrays import Bools, Numbers
from metrics_core.data.predictions import Predictions
from metrics_core.engines.block_groups import BlockGroups, all_groups
from metrics_core.engines.block_rows import BlockReader, BlockRows
from metrics_core.engines.blocks import Block, each_block
from metrics_core.engines.buckets import Buckets, Counted
from metrics_core.engines.engine import KeyRange, Selection, either_side_of_zero
from metrics_core.engines.row_tally import RowTally
from metrics_core.engines.steps import Groups
from metrics_core.reading import Table, read_categories
from metrics_core.reading.columns.dates import read_times
from metrics_core.reading.formats.sources import Progress
from metrics_core.rules.rule import Rule

T = TypeVar("T")

_WHOLE = Selection()
# The first count looks for every edge in every block, so more would slow it down.
_MOST_FIRST_BUCKETS = 40_000
# In numbers of eight bytes.
_MOST_KEPT = 10_000_000


class _Kept(NamedTuple):
    """Every selected row that may fall in the buckets."""

    selection: Selection
    buckets: Buckets
    blocks: list[Predictions]


class ParquetEngine:
    """The pass that makes the first count also checks every row, and enters it in the account."""

    def __init__(
        self, whole: Table, sample: Block, reader: BlockReader, most: int, progress: Progress | None
    ) -> None:
        self._whole, self._sample, self._reader = whole, sample, reader
        self._kept: _Kept | None = None
        self.amounts = tuple(reader.amounts)
        self.dtype: type[np.floating] = reader.scores(sample, _WHOLE).dtype.type
        self.is_split = reader.splits is not None or reader.options.split_date is not None
        self._tally = RowTally()
        self._first = self._first_pass(_WHOLE, most, partial(self._tallying, progress))
        self.about = self._tally.entered_in(reader.about, self.amounts)
        self.unlabelled = self._tally.unlabelled

    def first_count(self, selection: Selection, most: int) -> Groups:
        if selection == _WHOLE:
            return self._first
        return self._first_pass(selection, most, partial(self._narrowed, selection))

    def count(self, selection: Selection, ranges: Sequence[KeyRange]) -> Groups:
        buckets = Buckets.of(ranges)
        groups = buckets.merged(self._narrowed(selection, buckets), self._kinds, sys.maxsize)
        assert groups is not None
        return groups

    def _narrowed(self, selection: Selection, buckets: Buckets) -> Iterator[list[Counted]]:
        """A count is often followed by a finer one of the same rows, so a few of them are kept."""

        def from_file(read: BlockRows) -> tuple[Predictions, list[Counted]]:
            rows = _only(read.rows, self._reader.selected(read, selection), selection)
            return rows, buckets.count(rows)

        def from_memory(rows: Predictions) -> list[Counted]:
            wanted = buckets.may_hold(rows.scores, rows.about.lower_is_positive)
            return buckets.count(_only(rows, wanted, selection))

        if self._kept and self._kept.selection == selection and self._kept.buckets.covers(buckets):
            yield from map(from_memory, self._kept.blocks)
            return
        blocks, room = [], _MOST_KEPT // (1 + len(self.amounts) + bool(self.about.weight))
        for rows, counted in self._each(selection, buckets, from_file):
            blocks.append(rows)
            if (room := room - len(rows)) < 0:
                blocks.clear()
            yield counted
        if room >= 0:
            self._kept = _Kept(selection, buckets, blocks)

    def grouped(
        self, selection: Selection, rules: Sequence[Rule], *, by_segment: bool, by_day: bool
    ) -> Predictions:
        reader, about, tally = self._reader, self.about, self._tally

        def groups(read: BlockRows) -> BlockGroups | None:
            block, wanted = read.block, reader.selected(read, selection, unlabelled=True)
            if not wanted.any():
                return None
            rows = replace(read.rows, source_rows=block.source_rows, held_out=None)
            if by_segment:
                rows = replace(rows, segments=read_categories(block, about.segment or ""))
            if by_day:
                times = read_times(block, about.time or "", reader.options.date_order)
                rows = replace(rows, times=times)
            rows, unlabelled = _only(rows, wanted, selection), read.unlabelled[wanted]
            region: Numbers = None
            if tally.unlabelled.total():
                # A check asks which unlabelled rows lie between labelled ones.
                places = block.source_rows[wanted]
                region = (places >= tally.first_row).astype(np.int8) + (places >= tally.last_row)
            unlabelled &= not selection.every_scored
            return BlockGroups.of(rows, unlabelled, [rule.verdicts(rows) for rule in rules], region)

        blocks = self._each(selection, None, groups, segments=by_segment, times=by_day)
        return all_groups(blocks, about, self.amounts)

    def _first_pass(
        self, selection: Selection, most: int, count: Callable[[Buckets], Iterator[list[Counted]]]
    ) -> Groups:
        # Where the scores are many, the first block usually shows it.
        buckets = Buckets.by_key()
        if (groups := buckets.merged(count(buckets), self._kinds, most)) is None:
            buckets = self._first_buckets(selection, min(most, _MOST_FIRST_BUCKETS))
            groups = buckets.merged(count(buckets), self._kinds, most)
        assert groups is not None
        return groups

    def _tallying(self, progress: Progress | None, buckets: Buckets) -> Iterator[list[Counted]]:
        """Counts the whole, and makes its account on the way."""

        def work(read: BlockRows) -> tuple[list[Counted], RowTally]:
            return buckets.count(_only(read.rows, read.used, _WHOLE)), RowTally.of(read)

        self._tally = RowTally()
        for counted, own in self._each(_WHOLE, buckets, work, progress=progress):
            self._tally += own
            yield counted

    def _first_buckets(self, selection: Selection, count: int) -> Buckets:
        """Half follow the sample's quantiles. The others cover what a sample can skip."""
        scores = self._reader.scores(self._sample, selection).astype(np.float64)
        sign = 1 if self._reader.about.with_fit(selection.fitted).lower_is_positive else -1
        known = scores[~np.isnan(scores)]
        keys = np.sort(sign * known) if len(known) else np.zeros(1)
        quantiles = keys[np.linspace(0, len(keys) - 1, count // 2).astype(np.int64)]
        return Buckets.around(quantiles, either_side_of_zero(keys[0], keys[-1], count // 2))

    @property
    def _kinds(self) -> int:
        return 3 + 2 * len(self.amounts)

    def _each(
        self,
        selection: Selection,
        buckets: Buckets | None,
        work: Callable[[BlockRows], T | None],
        *,
        segments: bool = False,
        times: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[T]:
        def on_block(block: Block) -> T | None:
            read = self._reader.read(block, selection, buckets)
            return None if read is None else work(read)

        segments = segments or selection.segments is not None
        names = self._reader.columns(self._whole, segments=segments, times=times)
        about = self._reader.about
        coded = {name for name in (about.label, about.split, about.segment, about.time) if name}
        results = each_block(self._whole, names, on_block, progress, coded)
        return (result for result in results if result is not None)


def _only(rows: Predictions, wanted: Bools, selection: Selection) -> Predictions:
    if selection.every_scored:
        rows = replace(rows, is_positive=np.zeros_like(wanted))
    if wanted.all():
        return rows
    kept = np.flatnonzero(wanted)
    return rows.with_each_column(lambda values: values[kept])
