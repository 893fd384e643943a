"""A column for a dataset that is made as it is written, so that it is never held whole."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from metrics_core.engines.blocks import each_block
from metrics_core.engines.dataset import Dataset
from metrics_core.reading import Table


class StreamedColumn:
    """What `make` gives for each block of the table's `columns`. Slices must come in order."""

    def __init__(
        self, whole: Table, columns: Sequence[str], make: Callable[[Table], pa.Array]
    ) -> None:
        assert isinstance(whole.source, Dataset)
        self._rows, self._taken = whole.source.rows, 0
        names = [whole.find(name) for name in columns]
        self._blocks = each_block(
            whole, names, lambda b: make(b).dictionary_decode(), whole.progress
        )
        self._ready = next(self._blocks)

    def __len__(self) -> int:
        return self._rows

    def slice(self, offset: int, length: int) -> pa.Array:
        assert offset == self._taken
        while len(self._ready) < length:
            self._ready = pa.concat_arrays([self._ready, next(self._blocks)])
        own, self._ready = self._ready[:length], self._ready[length:]
        self._taken += length
        return own
