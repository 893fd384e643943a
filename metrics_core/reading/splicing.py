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
from metrics_core.reading.formats.delimited import Delimited
from metrics_core.reading.formats.json_records import top_level


def splice(text: Text, runs: Iterable[pa.Array], out: BinaryIO) -> None:
    """Each run alternates the text's next piece with what to add after it."""
    done = 0
    for run in runs:
        if text.original is text.utf8:
            out.write(buffers.concatenated(run))
            continue
        # The original is copied, because some encodings have two ways to write one character.
        for place, piece in enumerate(run.to_pylist()):
            encoded = piece.encode(text.encoding)
            if place % 2 == 0:
                encoded = text.original[done : (done := done + len(encoded))]
            out.write(encoded)


def _inserted(text: bytes, positions: Ints, cells: pa.Array, picks: Ints) -> pa.Array:
    """The pieces of the text, with the cell that each pick names at its position."""
    pieces = buffers.slices(text, np.r_[0, positions, len(text)])
    order = np.empty(2 * len(picks) + 1, np.int32)
    order[::2], order[1::2] = np.arange(len(pieces)), len(pieces) + picks.astype(np.int32)
    return pa.concat_arrays([pieces, cells.cast(pieces.type)]).take(buffers.from_numpy(order))


def in_delimited(source: Delimited, name: str, values: pa.Array) -> Iterator[pa.Array]:
    """Every header gains the name, and a row of units or totals an empty cell."""
    mark, width = source.separator, len(source.columns)
    coded = values if pa.types.is_dictionary(values.type) else values.dictionary_encode()
    spelled = buffers.from_strings([*buffers.to_text(coded.dictionary).to_pylist(), "", name])
    # Between spaces, only quotes show an empty cell.
    texts = [cell or '""' * (mark == " ") for cell in buffers.quoted(spelled, mark).to_pylist()]
    cells = buffers.from_strings([mark + cell for cell in texts])
    blank, heading = len(cells) - 2, len(cells) - 1
    headers, first_rows = np.array(source.headers, np.int64), source.first_rows
    if first_rows[-1] != len(values):
        raise ValueError(f"{len(values)} values were given for {first_rows[-1]} rows.")

    def padded(text: bytes, stops: Ints, picks: Ints, lacking: Ints) -> pa.Array:
        """With enough separators to reach the new column in a short row."""
        one, nothing = buffers.from_strings([mark, ""])
        marks = pc.binary_repeat(one, buffers.from_numpy(lacking))
        added = pc.binary_join_element_wise(marks, cells.take(buffers.from_numpy(picks)), nothing)
        return _inserted(text, stops, added, np.arange(len(added)))

    def outside(start: int, end: int) -> pa.Array:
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
        picks = np.where(is_header, heading, blank)
        return padded(found.text, stops[gains], picks[gains], lacking[gains])

    def inside(index: int) -> pa.Array:
        found = source.records(*(block := source.blocks[index]))
        indices = coded.indices[first_rows[index] : first_rows[index + 1]].cast(pa.int32())
        picks = buffers.to_numpy(buffers.filled(indices, blank))
        if block in source.regular and source.width == width and len(picks) == len(found.stops):
            return _inserted(found.text, found.stops, cells, picks)
        is_row, (stops, lacking) = source.data_rows(block[0], found), found.after_cell(width)
        return padded(found.text, stops[is_row], picks, lacking[is_row])

    yield buffers.from_strings([source.data[: (done := source.begin)].decode()])
    runs = ahead(inside, range(len(source.blocks)))
    for (start, end), run in zip(source.blocks, runs, strict=True):
        yield from [outside(done, start), run] if done < start else [run]
        done = end
    yield outside(done, len(source.data))


def is_json_lines(text: Text) -> bool:
    return len(list(islice(top_level(text.utf8[:].decode()), 2))) == 2


def in_json_lines(text: Text, name: str, values: pa.Array) -> Iterator[pa.Array]:
    """The new key comes before each record's closing brace."""
    document, done, run = text.utf8[:].decode(), 0, []
    for (record, end), value in zip(top_level(document), values.to_pylist(), strict=True):
        added = ", " * bool(record) + json.dumps({name: value})[1:-1]
        run += [document[done : (done := end - 1)], added]
    yield buffers.from_strings([*run, document[done:]])
