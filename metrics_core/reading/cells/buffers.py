"""Between Arrow and NumPy. pyarrow's own conversions import pandas, which takes half a second."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.arrays import Bools, Floats, Ints, Times
from metrics_core.parallel import looked_up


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
    return _between(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def from_codes(codes: Ints, values: Mapping[Any, int | str]) -> pa.Array:
    """Each code's value as a dictionary array, and null for a code that has none."""
    low = min(int(codes.min(initial=0)), *values)
    places = np.full(max(int(codes.max(initial=0)), *values) - low + 1, -1, np.int8)
    places[np.array(list(values)) - low] = range(len(values))
    # A negative code counts from the end.
    indices = looked_up(np.roll(places, low), codes)
    valid = pa.py_buffer(np.packbits(indices >= 0, bitorder="little"))
    cells = pa.Array.from_buffers(pa.int8(), len(indices), [valid, pa.py_buffer(indices)])
    named = np.array(list(values.values()))
    names = from_strings(named.tolist()) if named.dtype.kind == "U" else from_numpy(named)
    return pa.DictionaryArray.from_arrays(cells, names, safe=False)


def _between(edges: Ints, data: bytes | memoryview) -> pa.Array:
    kind = pa.string() if edges.dtype == np.int32 else pa.large_string()
    return pa.Array.from_buffers(kind, len(edges) - 1, [None, *map(pa.py_buffer, (edges, data))])


def slices(data: bytes, edges: Ints) -> pa.Array:
    """The text between each edge and the next, without a copy."""
    return _between(edges.astype(np.int64, copy=False), data)


def cut_out(data: bytes, starts: Ints, stops: Ints) -> pa.Array:
    """The text from each start to its stop."""
    if stops[0] - starts[0] == 1 and (stops - starts == 1).all():
        return _characters(np.frombuffer(data, np.uint8).take(starts))
    edges = np.empty(2 * len(starts), np.int32)
    edges[::2], edges[1::2] = starts, stops
    return _between(edges, data).take(from_numpy(np.arange(0, len(edges), 2, dtype=np.int32)))


def _characters(codes: NDArray[np.uint8]) -> pa.Array:
    return _between(np.arange(len(codes) + 1, dtype=np.int32), codes.data)


def to_codes(cells: pa.Array) -> tuple[Ints, pa.Array]:
    """A code for each cell, and each code's text."""
    kind = cells.type
    if kind == pa.string() and len(cells) and not cells.null_count:
        edges = _edges(cells)
        if edges[-1] - edges[0] == len(cells) and (edges[1:] > edges[:-1]).all():
            # Most labels are one character, and a byte needs no hashing.
            data = concatenated(cells).to_pybytes()
            letters = np.frombuffer(data, np.uint8)
            found = bytes(b for b in range(letters.min(), int(letters.max()) + 1) if b in data)
            codes = data.translate(bytes.maketrans(found, bytes(range(len(found)))))
            return np.frombuffer(codes, np.uint8), _characters(np.frombuffer(found, np.uint8))
    # Spelling every cell of such a type would take longer than all the rest.
    is_hashable = pa.types.is_integer(kind) or kind in (pa.bool_(), pa.date32(), pa.float64())
    coded = (cells if is_hashable else to_text(cells)).dictionary_encode("encode")
    return to_numpy(coded.indices), to_text(coded.dictionary)


def arrow_reader(data: bytes | memoryview) -> pa.BufferReader:
    """Reads a copy: an Arrow thread that frees Python's memory during exit aborts the process."""
    copy = pa.allocate_buffer(len(data))
    memoryview(copy).cast("B")[:] = data
    return pa.BufferReader(copy)


def to_numpy(cells: pa.Array) -> NDArray[Any]:
    """Numbers that hold no null."""
    return np.from_dlpack(whole(cells))


def filled(numbers: pa.Array, value: float) -> pa.Array:
    """With `value` for null."""
    if not numbers.null_count:
        return numbers
    return pc.coalesce(numbers, from_numpy(np.array([value])).cast(numbers.type)[0])


def to_bools(cells: pa.Array) -> Bools:
    return to_numpy(cells.cast(pa.uint8())).view(np.bool_)


def to_floats(cells: pa.Array) -> Floats:
    """Numbers with NaN for null. float32 stays float32."""
    if cells.type != pa.float32():
        # Arrow's own cast from a decimal is not correctly rounded.
        exact = cells.cast(pa.string()) if pa.types.is_decimal(cells.type) else cells
        cells = exact.cast(pa.float64(), safe=False)
    return to_numpy(filled(cells, np.nan))


def to_times(cells: pa.Array) -> Times:
    """Dates or timestamps, with NaT for null."""
    kind = pa.timestamp("us", getattr(cells.type, "tz", None))
    ticks = cells.cast(options=pc.CastOptions(kind, allow_time_truncate=True)).cast(pa.int64())
    return to_numpy(filled(ticks, np.iinfo(np.int64).min)).view("M8[us]")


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


def quoted(text: pa.Array, separator: str) -> pa.Array:
    """In quotes where CSV needs them. Arrow's writer quotes all text or none."""
    needs_quotes = pc.match_substring_regex(text, f'["\r\n{separator}]')
    if not pc.any(needs_quotes).as_py():
        return text
    quote, nothing = from_strings(['"', ""])
    inner = pc.replace_substring(text, '"', '""')
    return pc.if_else(needs_quotes, pc.binary_join_element_wise(quote, inner, quote, nothing), text)


def _edges(text: pa.Array) -> Ints:
    edges: Ints = np.frombuffer(text.buffers()[1], "i8" if text.type == pa.large_string() else "i4")
    return edges[text.offset : text.offset + len(text) + 1]


def concatenated(text: pa.Array) -> pa.Buffer:
    """The bytes of all the texts."""
    edges = _edges(text)
    return text.buffers()[2][edges[0] : edges[-1]]
