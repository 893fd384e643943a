"""Between Arrow and NumPy. pyarrow's own conversions import pandas, which takes half a second."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.arrays import Bools, Floats


def whole(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    if cells.num_chunks == 1:
        return cells.chunk(0)
    return pa.concat_arrays(cells.chunks or [pa.nulls(0, cells.type)])


def from_numpy(values: NDArray[Any]) -> pa.Array:
    if values.dtype == np.bool_:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def from_strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def arrow_reader(data: bytes | memoryview) -> pa.BufferReader:
    """Reads a copy: an Arrow thread that frees Python's memory during exit aborts the process."""
    copy = pa.allocate_buffer(len(data))
    memoryview(copy).cast("B")[:] = data
    return pa.BufferReader(copy)


def to_numpy(cells: pa.Array) -> NDArray[Any]:
    """Numbers that hold no null."""
    return np.from_dlpack(whole(cells))


def to_bools(cells: pa.Array) -> Bools:
    return to_numpy(cells.cast(pa.uint8())).view(np.bool_)


def to_floats(cells: pa.Array) -> Floats:
    """Numbers with NaN for null. float32 stays float32."""
    if cells.type != pa.float32():
        # Arrow's own cast from a decimal is not correctly rounded.
        exact = cells.cast(pa.string()) if pa.types.is_decimal(cells.type) else cells
        cells = exact.cast(pa.float64(), safe=False)
    if cells.null_count:
        cells = pc.coalesce(cells, from_numpy(np.array([np.nan])).cast(cells.type)[0])
    return to_numpy(cells)


def holds_numbers(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def spell(value: object) -> str:
    """A Python value as the text of a cell."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def to_text(cells: pa.Array) -> pa.Array:
    """Cells of any type as text, with null as blank."""
    try:
        text = cells.cast(pa.string())
    except pa.ArrowException:
        return from_strings([spell(value) for value in cells.to_pylist()])
    return pc.coalesce(text, from_strings([""])[0]) if text.null_count else text


def from_values(values: Sequence[object]) -> pa.Array:
    """Python values as a column: of their own type where they share one, otherwise text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {int, float} or (len(kinds) == 1 and kinds.isdisjoint({list, dict})):
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    return from_strings([spell(value) for value in values])


def matches(text: pa.Array, pattern: str) -> Bools:
    return to_bools(pc.match_substring_regex(text, pattern))
