"""A column put together from its blocks. `convert` runs on any thread, and `add` in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.arrays import Ints
from metrics_core.parallel import each
from metrics_core.reading.cells import buffers


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as text, without stray spaces: one code per row into its distinct `values`."""

    codes: Ints
    values: pa.Array


class CodeCollector:
    has_failed = False

    def __init__(self) -> None:
        self._blocks: list[Coded] = []

    def convert(self, cells: pa.Array) -> Coded:
        codes, values = buffers.to_codes(cells)
        return Coded(codes.astype(np.int8 if len(values) < 128 else np.int32, copy=False), values)

    def add(self, block: Coded, share: float) -> None:
        self._blocks.append(block)

    @property
    def column(self) -> Coded:
        blocks = self._blocks
        values = pa.concat_arrays([block.values.cast(pa.large_string()) for block in blocks])
        merged = self.convert(pc.utf8_trim_whitespace(values))
        starts = np.cumsum([0, *(len(block.values) for block in blocks)])
        codes = each(
            lambda i: merged.codes[starts[i] :].take(blocks[i].codes),
            range(len(blocks)),
            sum(len(block.codes) for block in blocks),
        )
        return Coded(np.concatenate(codes), merged.values)


class ValueCollector:
    """Numbers or times, in one array. `parse` gives None for cells that it cannot read."""

    def __init__(self, parse: Callable[[pa.Array], NDArray[Any] | None]) -> None:
        self._parse, self.has_failed = parse, False
        self._rows, self._room = 0, np.empty(0, np.int8)

    def convert(self, cells: pa.Array) -> NDArray[Any] | None:
        return None if self.has_failed else self._parse(cells)

    def add(self, block: NDArray[Any] | None, share: float) -> None:
        """`share` is how much of the file has been read, which tells how much room to make."""
        if block is None or self.has_failed:
            self.has_failed = True
        elif len(block):
            start, self._rows = self._rows, self._rows + len(block)
            if self._rows > len(self._room):
                # Room that is never written to takes no memory.
                larger = np.empty(int(1.25 * self._rows / share), block.dtype)
                larger[:start] = self._room[:start]
                self._room = larger
            self._room[start : self._rows] = block

    @property
    def column(self) -> NDArray[Any] | None:
        return None if self.has_failed else self._room[: self._rows]
