"""The engine for Parquet files: every count is one pass over their blocks, in NumPy."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from metrics_core.arrays import Bools, Numbers
from metrics_core.data.predictions import Predictions
from metrics_core.engines.block_groups import BlockGroups, all_groups
from metrics_core.engines.block_rows import BlockReader, Read
from metrics_core.engines.blocks import Block, each_block
from metrics_core.engines.cells import Cells, Counted
from metrics_core.engines.census import Census
from metrics_core.engines.engine import KeyRange, Selection, either_side_of_zero
from metrics_core.engines.steps import Groups
from metrics_core.reading import Table, read_categories
from metrics_core.reading.columns.dates import read_times
from metrics_core.reading.formats.sources import Progress
from metrics_core.rules.rule import Rule

T = TypeVar("T")

_WHOLE = Selection()
# The first count looks for every edge in every block, so more would slow it down.
_MOST_FIRST_CELLS = 40_000
# In numbers of eight bytes.
_MOST_KEPT = 10_000_000


class _Kept(NamedTuple):
    """Every selected row that may fall in the cells."""

    selection: Selection
    cells: Cells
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
        self.is_split = reader.marks is not None or reader.options.split_date is not None
        self._first, self._census = self._first_pass(_WHOLE, most, progress)
        self.about = self._census.entered_in(reader.about, self.amounts)
        self.unlabelled = self._census.unlabelled

    def first_count(self, selection: Selection, most: int) -> Groups:
        return self._first if selection == _WHOLE else self._first_pass(selection, most, None)[0]

    def count(self, selection: Selection, ranges: Sequence[KeyRange]) -> Groups:
        cells = Cells.of(ranges)
        groups = cells.merged(self._narrowed(selection, cells), self._kinds, sys.maxsize)
        assert groups is not None
        return groups

    def _narrowed(self, selection: Selection, cells: Cells) -> Iterator[list[Counted]]:
        """A count is often followed by a finer one of the same rows, so a few of them are kept."""

        def from_file(read: Read) -> tuple[Predictions, list[Counted]]:
            rows = _only(read.rows, self._reader.selected(read, selection), selection)
            return rows, cells.count(rows)

        def from_memory(rows: Predictions) -> list[Counted]:
            wanted = cells.may_hold(rows.scores, rows.about.lower_is_positive)
            return cells.count(_only(rows, wanted, selection))

        if self._kept and self._kept.selection == selection and self._kept.cells.covers(cells):
            yield from map(from_memory, self._kept.blocks)
            return
        blocks, room = [], _MOST_KEPT // (1 + len(self.amounts) + bool(self.about.weight))
        for rows, counted in self._each(selection, cells, from_file):
            blocks.append(rows)
            if (room := room - len(rows)) < 0:
                blocks.clear()
            yield counted
        if room >= 0:
            self._kept = _Kept(selection, cells, blocks)

    def grouped(
        self, selection: Selection, rules: Sequence[Rule], *, by_segment: bool, by_day: bool
    ) -> Predictions:
        reader, about, census = self._reader, self.about, self._census

        def groups(read: Read) -> BlockGroups | None:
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
            stretch: Numbers = None
            if census.unlabelled.total():
                # A check asks which unlabelled rows lie between labelled ones.
                places = block.source_rows[wanted]
                stretch = (places >= census.first_row).astype(np.int8) + (places >= census.last_row)
            unlabelled &= not selection.every_scored
            return BlockGroups.of(
                rows, unlabelled, [rule.verdicts(rows) for rule in rules], stretch
            )

        blocks = self._each(selection, None, groups, segments=by_segment, times=by_day)
        return all_groups(blocks, about, self.amounts)

    def _first_pass(
        self, selection: Selection, most: int, progress: Progress | None
    ) -> tuple[Groups, Census]:
        def attempt(cells: Cells) -> tuple[Groups | None, Census]:
            census = Census()

            def work(read: Read) -> tuple[list[Counted], Census]:
                own = Census.of(read) if selection == _WHOLE else Census()
                return self._counted(read, selection, cells), own

            def counted() -> Iterator[list[Counted]]:
                nonlocal census
                for block, own in self._each(selection, cells, work, progress=progress):
                    census += own
                    yield block

            return cells.merged(counted(), self._kinds, most), census

        # Where the scores are many, the first block usually shows it.
        groups, census = attempt(Cells.by_key())
        if groups is None:
            groups, census = attempt(self._first_cells(selection, min(most, _MOST_FIRST_CELLS)))
        assert groups is not None
        return groups, census

    def _first_cells(self, selection: Selection, count: int) -> Cells:
        """Half follow the sample's quantiles. The others cover what a sample can skip."""
        scores = self._reader.scores(self._sample, selection).astype(np.float64)
        sign = 1 if self._reader.about_of(selection).lower_is_positive else -1
        keys = (
            np.sort(sign * scores[~np.isnan(scores)]) if not np.isnan(scores).all() else np.zeros(1)
        )
        quantiles = keys[np.linspace(0, len(keys) - 1, count // 2).astype(np.int64)]
        return Cells.around(quantiles, either_side_of_zero(keys[0], keys[-1], count // 2))

    @property
    def _kinds(self) -> int:
        return 3 + 2 * len(self.amounts)

    def _counted(self, read: Read, selection: Selection, cells: Cells) -> list[Counted]:
        return cells.count(_only(read.rows, self._reader.selected(read, selection), selection))

    def _each(
        self,
        selection: Selection,
        cells: Cells | None,
        work: Callable[[Read], T | None],
        *,
        segments: bool = False,
        times: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[T]:
        def on_block(block: Block) -> T | None:
            read = self._reader.read(block, selection, cells)
            return None if read is None else work(read)

        segments = segments or selection.segments is not None
        names = self._reader.columns(self._whole, segments=segments, times=times)
        results = each_block(self._whole, names, on_block, progress)
        return (result for result in results if result is not None)


def _only(rows: Predictions, wanted: Bools, selection: Selection) -> Predictions:
    if selection.every_scored:
        rows = replace(rows, is_positive=np.zeros_like(wanted))
    if wanted.all():
        return rows
    kept = np.flatnonzero(wanted)
    return rows.with_each_column(lambda values: values[kept])
