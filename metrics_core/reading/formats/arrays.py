"""NumPy's .npy and .npz, and Feather."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.language import joined, msg
from metrics_core.reading.cells.buffers import arrow_reader
from metrics_core.reading.formats.sources import InMemory, from_frame


def read_feather(data: bytes) -> InMemory:
    opener = pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream
    cells = opener(arrow_reader(data)).read_all()
    cells.validate(full=True)
    return from_frame(cells)


def read_numpy(data: bytes, name: str) -> InMemory:
    """A column for each array of an .npz, or for each column or field of an .npy."""
    try:
        found = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = _columns_of(found) if isinstance(found, np.ndarray) else dict(found)
    except Exception as error:
        # NumPy lets through the errors of zipfile, zlib and Python's own parser.
        raise InputError(
            f"{name} is damaged, or holds Python objects, which are never opened because they "
            "can run code. Save arrays of numbers or strings, or export the table as CSV."
        ) from error
    rows = max((len(array) for array in arrays.values() if array.ndim), default=0)
    # A single value or a list of class names is no column.
    kept = {key: a for key, a in arrays.items() if a.ndim in (1, 2) and len(a) == rows and a.size}
    source = from_frame({key: _column(array) for key, array in kept.items()})
    if others := joined(
        (
            msg('"{key}" {shape}', key=key, shape=a.shape)
            for key, a in arrays.items()
            if key not in kept
        ),
        ", ",
    ):
        source.notes = (
            msg(
                "Skipped the arrays that are not a column of {rows:,} rows: {others}.",
                rows=rows,
                others=others,
            ),
        )
    return source


def _columns_of(array: NDArray[Any]) -> dict[str, NDArray[Any]]:
    if array.dtype.names:
        return {field: array[field] for field in array.dtype.names}
    columns = array.T if array.ndim == 2 else [array]
    return {f"column {place}": column for place, column in enumerate(columns, start=1)}


def _column(array: NDArray[Any]) -> Any:
    flat = array.ravel().astype(array.dtype.newbyteorder("="), copy=False)
    if flat.size == len(array) or flat.dtype.kind not in "biuf":
        return flat if flat.size == len(array) else array.tolist()
    return pa.FixedSizeListArray.from_arrays(pa.array(flat), array.shape[1])
