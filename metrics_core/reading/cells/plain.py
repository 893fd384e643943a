"""Numbers and times as programs write them, which Arrow converts fast. Others give None."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Floats, Times
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.numerals import MISSING

MISSING_TIME = MISSING + "|^nat$"


def _cast(text: pa.Array, kind: pa.DataType) -> pa.Array | None:
    with suppress(pa.ArrowInvalid):
        # Arrow writes a message for every cell that fails, so a few are tried first.
        text[:20].cast(kind)
        return text.cast(kind)
    return None


def _cast_present(text: pa.Array, kind: pa.DataType, missing: str) -> pa.Array | None:
    if (values := _cast(text, kind)) is not None:
        return values
    text = pc.utf8_trim_whitespace(text)
    is_missing = pc.match_substring_regex(text, missing)
    return _cast(pc.if_else(is_missing, pa.nulls(len(text), text.type), text), kind)


def plain_floats(cells: pa.Array, mark: str | None = None) -> Floats | None:
    """NaN where missing. `mark` is the decimal mark, by default a point."""
    if buffers.holds_numbers(cells.type):
        return buffers.to_floats(cells)
    text = buffers.to_text(cells)
    if mark == ",":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = pc.replace_substring(text, ",", ".")
    numbers = _cast_present(text, pa.float64(), MISSING)
    return None if numbers is None else buffers.to_floats(numbers)


def plain_times(cells: pa.Array) -> Times | None:
    """NaT where missing, and in UTC where the cells have an offset."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return buffers.to_times(cells)
    text = buffers.to_text(cells)
    # Arrow reads either times with an offset or times without, by the type asked for.
    zone = "UTC" if buffers.matches(text[:20], r":\d\d(\.\d+)?[-+Z]").any() else None
    times = _cast_present(text, pa.timestamp("us", zone), MISSING_TIME)
    return None if times is None else buffers.to_times(times)
