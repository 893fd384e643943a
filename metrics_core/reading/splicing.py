"""A text file copied byte for byte, with one more cell in each row."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Ints
from metrics_core.parallel import ahead
from metrics_core.reading.cells import buffers
from metrics_core.reading.formats.decoding import Text
from metrics_core.reading.formats.delimited import Delimited, Span
from metrics_core.reading.formats.json_records import top_level

# Consecutive pieces of the text, and what to add after each.
Additions = tuple[pa.Array, pa.Array]

_NOTHING = buffers.from_strings([""]).cast(pa.large_string())


def splice(text: Text, additions: Iterable[Additions], out: BinaryIO) -> None:
    if text.original is text.utf8:
        for joined in ahead(lambda each: buffers.joined(*each), additions):
            out.write(joined)
        return
    # The original is copied, because some encodings have two ways to write one character.
    done = 0
    for pieces, added in additions:
        for piece, addition in zip(pieces.to_pylist(), added.to_pylist(), strict=True):
            start, done = done, done + len(piece.encode(text.encoding))
            out.write(text.original[start:done] + addition.encode(text.encoding))


def _at(text: bytes, positions: Ints, added: pa.Array) -> Additions:
    pieces = buffers.slices(text, np.r_[0, positions, len(text)])
    return pieces, pa.concat_arrays([added.cast(pa.large_string()), _NOTHING])


def _padded(cells: pa.Array, lacking: Ints, separator: str) -> pa.Array:
    """After enough separators to reach their column in a short row."""
    marks = pc.binary_repeat(buffers.from_strings([separator])[0], buffers.from_numpy(lacking))
    return pc.binary_join_element_wise(marks, cells, buffers.from_strings([""])[0])


def in_delimited(source: Delimited, name: str, values: pa.Array) -> Iterator[Additions]:
    """Every header gains the name, and a row of units or totals an empty cell."""
    mark, width = source.separator, len(source.columns)
    coded = values if pa.types.is_dictionary(values.type) else values.dictionary_encode()
    spelled = buffers.from_strings([name, "", *buffers.to_text(coded.dictionary).to_pylist()])
    # Between spaces, only quotes show an empty cell.
    texts = [cell or '""' * (mark == " ") for cell in buffers.quoted(spelled, mark).to_pylist()]
    cells = buffers.from_strings([mark + cell for cell in texts])
    blank, choices = cells[1], cells[2:]
    headers, done, rows = np.array(source.headers, np.int64), source.begin, 0
    yield _at(source.data[:done], headers[:0], cells[:0])

    def outside(start: int, end: int) -> Additions:
        found = source.records(start, end)
        starts = start + found.starts[:-1]
        is_header = np.isin(starts, headers)
        stops, lacking = found.after_cell(width)
        if source.layout.has_row_names:
            lacking = lacking - (is_header & (lacking > 0))
        is_below = starts > (headers[0] if len(headers) else source.blocks[0][0])
        gains = is_header | (is_below & (lacking == 0) & (stops > found.starts[:-1]))
        # NumPy's header starts with a `#` that is no cell.
        stops = np.where(is_header & (mark == " "), found.stops, stops)
        added = cells.take(buffers.from_numpy(np.where(is_header, 0, 1)[gains]))
        return _at(found.text, stops[gains], _padded(added, lacking[gains], mark))

    def inside(block: Span) -> tuple[bytes, Ints, Ints | None]:
        found = source.records(*block)
        regular = source.regular.get(block) if source.width == width else None
        if regular == len(found.lines[0]):
            return found.text, found.lines[0], None
        if regular == len(found.stops):
            return found.text, found.stops, None
        is_row, (stops, lacking) = source.data_rows(block[0], found), found.after_cell(width)
        return found.text, stops[is_row], lacking[is_row]

    for block, (text, stops, lacking) in zip(
        source.blocks, ahead(inside, source.blocks), strict=True
    ):
        if done < block[0]:
            yield outside(done, block[0])
        added = pc.coalesce(choices.take(coded.indices.slice(rows, len(stops))), blank)
        yield _at(text, stops, added if lacking is None else _padded(added, lacking, mark))
        done, rows = block[1], rows + len(stops)
    yield outside(done, len(source.data))
    if rows != len(values):
        raise ValueError(f"{len(values)} values were given for {rows} rows.")


def is_json_lines(text: Text) -> bool:
    return len(list(islice(top_level(text.utf8[:].decode()), 2))) == 2


def in_json_lines(text: Text, name: str, values: pa.Array) -> Iterator[Additions]:
    """The new key comes before each record's closing brace."""
    document, done, pieces, added = text.utf8[:].decode(), 0, [], []
    for (record, end), value in zip(top_level(document), values.to_pylist(), strict=True):
        pieces.append(document[done : (done := end - 1)])
        added.append(", " * bool(record) + json.dumps({name: value})[1:-1])
    yield buffers.from_strings([*pieces, document[done:]]), buffers.from_strings([*added, ""])
