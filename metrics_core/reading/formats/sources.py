"""The interface that every file format implements, and the Arrow and Parquet sources."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.reading.cells.buffers import arrow_reader, from_values
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.layout import distinct_names

Progress = Callable[[float], object]
# Some rows of the columns asked for, and the share of the source that has been read.
Batches = Iterator[tuple[pa.RecordBatch, float]]

_BATCH_ROWS = 1 << 17


class Source(Protocol):
    @property
    def columns(self) -> tuple[str, ...]: ...

    @property
    def header(self) -> tuple[str, ...]:
        """The columns' names as written, with any stray spaces and repeats."""

    @property
    def notes(self) -> tuple[str, ...]: ...

    def batches(self, names: Sequence[str]) -> Batches:
        """The same rows in the same order, whichever columns are asked for."""

    def place(self, row: int) -> str:
        """Where a person finds that row, such as "line 77"."""


def _by_row(row: int) -> str:
    return f"row {row + 1}"


def _with_plain_strings(batch: pa.RecordBatch, names: Sequence[str]) -> pa.RecordBatch:
    """One type for text, in place of Arrow's several."""
    columns = []
    for cells in batch.columns:
        kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
        if pa.types.is_dictionary(cells.type) and pa.types.is_string_view(kind):
            cells = cells.dictionary.cast(pa.string()).take(cells.indices)
        is_text = pa.types.is_large_string(kind) or pa.types.is_string_view(kind)
        columns.append(cells.cast(pa.string() if is_text else kind))
    return pa.record_batch(columns, names=list(names))


@dataclass(frozen=True, eq=False)
class InMemory:
    cells: pa.Table
    notes: tuple[str, ...] = ()
    place: Callable[[int], str] = _by_row
    # The original records, for formats whose columns can mix types.
    records: Callable[[], Iterator[dict[str, Any]]] | None = None
    # The names before they were tidied.
    written: Sequence[str] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.cells.column_names)

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(self.written) or self.columns

    def batches(self, names: Sequence[str]) -> Batches:
        done = 0
        for batch in self.cells.select(names).to_batches(_BATCH_ROWS):
            done += len(batch)
            yield _with_plain_strings(batch, names), done / max(len(self.cells), 1)


def from_frame(frame: Any) -> InMemory:
    """A pandas, Polars or Arrow frame, or a dict of columns."""
    try:
        cells = pa.table(frame)
    except (TypeError, ValueError, pa.ArrowException) as error:
        if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
            raise InputError(
                f"Cannot read this {type(frame).__name__} as a table ({error}). "
                "Give a path, bytes, or a pandas, Polars or Arrow frame."
            ) from error
        # pandas allows repeated names, and a column that mixes numbers with text.
        values = frame.astype(object).where(frame.notna(), None)
        columns = [from_values(column.tolist()) for _, column in values.items()]
        cells = pa.table(columns, names=[str(name) for name in frame.columns])
    limits.check_columns(cells.num_columns, "The table")
    written = cells.column_names
    return InMemory(cells.rename_columns(distinct_names(written)), written=written)


class Parquet:
    notes: tuple[str, ...] = ()

    def __init__(self, data: bytes, name: str) -> None:
        import pyarrow.parquet as pq

        self._file, self._name = pq.ParquetFile(arrow_reader(data)), name
        written = self._file.schema_arrow.names
        limits.check_columns(len(written), name)
        self.columns, self.header = distinct_names(written), tuple(written)
        self._written = dict(zip(self.columns, written, strict=True))

    def batches(self, names: Sequence[str]) -> Batches:
        rows, done = self._file.metadata.num_rows, 0
        # Repeated values pack to almost nothing, so the size on disk says little.
        limits.check_size(rows * 8, limits.MAX_UNPACKED_BYTES, f"{self._name}, unpacked,")
        written = [self._written[name] for name in names]
        size = max(1, min(_BATCH_ROWS, 4_000_000 // len(names)))
        for batch in self._file.iter_batches(size, columns=written):
            done += len(batch)
            yield _with_plain_strings(batch.select(written), names), done / max(rows, 1)

    def place(self, row: int) -> str:
        return _by_row(row)
