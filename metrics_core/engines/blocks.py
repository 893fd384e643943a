"""A dataset one block of rows at a time, each a table that the reader's functions can read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Floats, Ints
from metrics_core.engines.dataset import Dataset
from metrics_core.parallel import ahead
from metrics_core.reading import Table
from metrics_core.reading.cells import buffers
from metrics_core.reading.columns.collecting import Coded
from metrics_core.reading.columns.table import parsing
from metrics_core.reading.formats.sources import InMemory, Progress, with_plain_strings

T = TypeVar("T")


class Block(Table):
    """What the first rows say of a column, such as its decimal mark, is taken from `whole`."""

    def __init__(self, cells: pa.RecordBatch, rows: Ints | range, whole: Table) -> None:
        source = InMemory(pa.Table.from_batches([cells]), place=lambda row: whole.place(rows[row]))
        super().__init__(source, whole.name)
        self.cells, self.rows, self.whole, self.sample = cells, rows, whole, whole.sample

    def floats(self, name: str) -> Floats | None:
        cells = self.cells[name]
        return (
            buffers.to_floats(cells) if buffers.holds_numbers(cells.type) else super().floats(name)
        )

    def coded(self, name: str) -> Coded:
        if (parts := self.dictionary(name)) is None:
            return super().coded(name)
        codes, values = parts
        few = Table(InMemory(pa.Table.from_arrays([values], [name])), self.name).coded(name)
        return Coded(few.codes.take(codes), few.values)

    def dictionary(self, name: str) -> tuple[Ints, pa.Array] | None:
        """Of a column that came as one: a code for each row, and the values that occur."""
        cells = self.cells[name]
        if not pa.types.is_dictionary(cells.type):
            return None
        values = with_plain_strings(pa.RecordBatch.from_arrays([cells.dictionary], [name]))[0]
        indices = cells.indices.cast(pa.int64())
        if cells.null_count:
            indices = pc.coalesce(indices, buffers.from_numpy(np.array([len(values)]))[0])
            values = pa.concat_arrays([values, pa.nulls(1, values.type)])
        codes = buffers.to_numpy(indices)
        occurs = np.bincount(codes, minlength=len(values)) > 0
        if not occurs.all():
            codes, values = (
                (np.cumsum(occurs) - 1).take(codes),
                values.filter(buffers.from_numpy(occurs)),
            )
        return codes, values

    @property
    def source_rows(self) -> Ints:
        rows = self.rows
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows

    def only(self, kept: Ints) -> "Block":
        rows = kept + self.rows.start if isinstance(self.rows, range) else self.rows[kept]
        # Arrow cannot take from a view of strings.
        has_views = any("string_view" in str(kind) for kind in self.cells.schema.types)
        cells = with_plain_strings(self.cells) if has_views else self.cells
        cells = cells.take(buffers.from_numpy(kept))
        return Block(cells, rows, self.whole)


def each_block(
    whole: Table,
    names: Sequence[str],
    work: Callable[[Block], T],
    progress: Progress | None = None,
    coded: Collection[str] = (),
) -> Iterator[T]:
    """`work` on some columns of each block of a dataset's table, in threads and in order."""
    dataset = whole.source
    assert isinstance(dataset, Dataset)

    def blocks() -> Iterator[Block]:
        start = 0
        with parsing(whole.name):
            for cells, share in dataset.batches(list(dict.fromkeys(names)), coded):
                yield Block(cells, range(start, start + len(cells)), whole)
                start += len(cells)
                if progress is not None:
                    progress(share)

    return ahead(work, blocks())
