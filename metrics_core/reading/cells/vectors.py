"""A list of numbers in one cell, as Spark, NumPy and JSON write it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Floats
from metrics_core.reading.cells.buffers import (
    from_numpy,
    from_strings,
    matches,
    to_floats,
    to_numpy,
)
from metrics_core.reading.cells.numerals import MISSING

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# The last list in the cell, because Spark wraps it in DenseVector(...) or an object.
_VECTOR = rf"^(?:.*[(: ])?\[\s*({_NUMBER}(?:[\s,;]+{_NUMBER})*)\s*\][)}}]?$"


def is_vector(cell: str) -> bool:
    return "[" in cell and bool(matches(from_strings([cell]), _VECTOR)[0])


def parse(text: pa.Array) -> tuple[Floats, Bools]:
    """A row of numbers per cell, NaN where missing, and which cells are not such a list."""
    text = pc.utf8_trim_whitespace(text)
    valid = matches(text, _VECTOR)
    inner = pc.replace_substring_regex(text.filter(from_numpy(valid)), _VECTOR, r"\1")
    items = pc.split_pattern_regex(inner, r"[\s,;]+")
    lengths = to_numpy(pc.list_value_length(items))
    size = int(np.bincount(lengths).argmax()) if len(lengths) else 1
    valid = valid.copy()
    valid[valid] = lengths == size
    flat = pc.list_flatten(items.filter(from_numpy(lengths == size)))
    values = np.full((len(text), size), np.nan)
    values[valid] = to_floats(flat.cast(pa.float64())).reshape(-1, size)
    return values, ~valid & ~matches(text, MISSING)
