"""The few different values of a label or a split column, and the rows that hold each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Bools
from metrics_core.engines.blocks import Block, each_block
from metrics_core.engines.steps import DATA_CHANGED
from metrics_core.errors import InputError
from metrics_core.reading import Table
from metrics_core.reading.cells import buffers
from metrics_core.reading.formats.limits import MAX_CLASSES
from metrics_core.reading.formats.sources import InMemory, with_plain_strings

# One comparison is ten times as fast as a look-up in a hash table.
_MOST_COMPARISONS = 4


class UnseenValue(InputError):
    """A block holds a value that the sample did not."""


@dataclass(frozen=True, eq=False)
class Values:
    column: str
    # As they are written. The first is null, whether or not a row holds it.
    distinct: pa.Array

    @staticmethod
    def in_sample(sample: Table, column: str) -> "Values":
        return Values._of(column, (batch[0] for batch in sample.batches([column])))

    @staticmethod
    def in_all(whole: Table, column: str) -> "Values":
        blocks = each_block(whole, [column], lambda block: _unique(_cells(block, column), column))
        return Values._of(column, blocks)

    @staticmethod
    def _of(column: str, parts: Iterator[pa.Array]) -> "Values":
        found = None
        for more in parts:
            known = pa.nulls(1, more.type) if found is None else found
            if len(found := _unique(pa.concat_arrays([known, more]), column)) > MAX_CLASSES:
                raise InputError(
                    f'Column "{column}" has more than {MAX_CLASSES:,} different values. Name a '
                    "column that holds each row's class."
                )
        return Values(column, found)

    @cached_property
    def table(self) -> Table:
        """With a row for each value."""
        return Table(InMemory(pa.Table.from_arrays([self.distinct], [self.column])), self.column)

    def rows_with(self, block: Block, *wanted: Bools) -> list[Bools]:
        """For each set of the values, the rows that hold one of them."""
        if (parts := block.dictionary(self.column)) is None:
            return self._matching(_cells(block, self.column), wanted)
        codes, values = parts
        return [
            own.take(codes) if own.any() else np.zeros(len(codes), np.bool_)
            for own in self._matching(values.cast(self.distinct.type), wanted)
        ]

    def _matching(self, cells: pa.Array, wanted: Sequence[Bools]) -> list[Bools]:
        # NaN equals nothing, so only a hash table finds it.
        is_plain = all(value == value for value in self.distinct.to_pylist())
        if is_plain and len(self.distinct) <= _MOST_COMPARISONS + 1:
            matches = [pc.is_null(cells)]
            matches += [
                pc.and_kleene(pc.equal(cells, v), pc.is_valid(cells)) for v in self.distinct[1:]
            ]
            unseen = len(cells) - sum(each.true_count for each in matches)
            found = [
                _any([m for m in compress(matches, own) if m.true_count], len(cells))
                for own in wanted
            ]
        else:
            places = pc.index_in(cells, self.distinct)
            unseen = places.null_count
            found = [] if unseen else [own[buffers.to_numpy(places)] for own in wanted]
        if unseen:
            raise UnseenValue(DATA_CHANGED)
        return found


def _cells(block: Block, column: str) -> pa.Array:
    return with_plain_strings(block.cells.select([column]))[0]


def _unique(cells: pa.Array, column: str) -> pa.Array:
    if pa.types.is_nested(cells.type):
        raise InputError(f'Column "{column}" must hold one value per row, not a list.')
    return pc.unique(cells)


def _any(matches: list[pa.Array], size: int) -> Bools:
    return buffers.to_bools(reduce(pc.or_, matches)) if matches else np.zeros(size, np.bool_)
