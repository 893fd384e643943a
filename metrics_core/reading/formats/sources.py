"""The interface that every file format implements, and the Arrow and Parquet sources."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.parallel import ahead
from metrics_core.reading.cells.buffers import arrow_reader, from_values
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.layout import distinct_names
from metrics_core.text.formatting import plural

Progress = Callable[[float], object]
# Some rows of the columns asked for, and the share of the source that has been read.
Batches = Iterator[tuple[pa.RecordBatch, float]]

T = TypeVar("T")

_BATCH_ROWS = 1 << 17


class Source(ABC):
    columns: tuple[str, ...]
    # The columns' names as written, with any stray spaces and repeats.
    header: tuple[str, ...]
    notes: tuple[str, ...] = ()
    # Of an Arrow schema. pandas keeps its index and types there.
    metadata: Mapping[bytes, bytes] | None = None
    # The totals and remarks below the table.
    footer: Sequence[Sequence[Any]] = ()
    # How many rows below the header are not rows of the table, by reason.
    skipped: Mapping[str, int] = MappingProxyType({})

    @abstractmethod
    def batches(self, names: Sequence[str]) -> Batches:
        """The same rows in the same order, whichever columns are asked for."""

    def converted(
        self, names: Sequence[str], convert: Callable[[pa.RecordBatch], T]
    ) -> Iterator[tuple[T, float]]:
        """`batches`, each passed through `convert` on a thread."""
        return ahead(lambda each: (convert(each[0]), each[1]), self.batches(names))

    def unjoined(self, column: str) -> Mapping[str, int]:
        """In a join, how often each value occurs in the rows whose id another file lacks."""
        return {}

    def place(self, row: int) -> str:
        """Where a person finds that row, such as "line 77"."""
        return f"row {row + 1}"

    def count_skipped(self, has_units: bool, repeated_headers: int) -> None:
        totals = len(self.footer)
        counts = {"totals": totals, "repeated_header": repeated_headers, "units": int(has_units)}
        self.skipped = {reason: count for reason, count in counts.items() if count}
        if totals:
            self.notes += (
                msg(
                    "Skipped {rows} of totals or remarks below the table.",
                    rows=plural(totals, "row"),
                ),
            )
        if repeated_headers:
            self.notes += (msg("Skipped the header where it is repeated among the rows."),)


def _is_other_text(kind: pa.DataType) -> bool:
    return pa.types.is_dictionary(kind) or kind in (pa.large_string(), pa.string_view())


def with_plain_strings(batch: pa.RecordBatch) -> pa.RecordBatch:
    """One type for text, in place of Arrow's several."""
    if not any(map(_is_other_text, batch.schema.types)):
        return batch
    columns = []
    for cells in batch.columns:
        kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
        if pa.types.is_dictionary(cells.type) and pa.types.is_string_view(kind):
            cells = cells.dictionary.cast(pa.string()).take(cells.indices)
        columns.append(cells.cast(pa.string() if _is_other_text(kind) else kind))
    return pa.record_batch(columns, names=batch.schema.names)


class InMemory(Source):
    def __init__(
        self,
        cells: pa.Table,
        notes: tuple[str, ...] = (),
        place: Callable[[int], str] | None = None,
        records: Callable[[], Iterator[dict[str, Any]]] | None = None,
        written: Sequence[str] = (),
    ) -> None:
        """`records` are the originals, where a column can mix types. `written` is the header."""
        self.cells, self.notes, self.records, self._place = cells, notes, records, place
        self.columns, self.metadata = tuple(cells.column_names), cells.schema.metadata
        self.header = tuple(written) or self.columns

    def batches(self, names: Sequence[str]) -> Batches:
        done = 0
        for batch in self.cells.select(names).to_batches(_BATCH_ROWS):
            done += len(batch)
            yield batch, done / max(len(self.cells), 1)

    def place(self, row: int) -> str:
        return (self._place or super().place)(row)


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
    renamed = cells.rename_columns(distinct_names(written))
    return InMemory(renamed.replace_schema_metadata(cells.schema.metadata), written=written)


class Parquet(Source):
    def __init__(self, data: bytes, name: str) -> None:
        import pyarrow.parquet as pq

        self._file, self._name = pq.ParquetFile(arrow_reader(data)), name
        written = self._file.schema_arrow.names
        limits.check_columns(len(written), name)
        self.columns, self.header = distinct_names(written), tuple(written)
        self.metadata = self._file.schema_arrow.metadata
        self._written = dict(zip(self.columns, written, strict=True))

    def batches(self, names: Sequence[str]) -> Batches:
        rows, done = self._file.metadata.num_rows, 0
        # Repeated values pack to almost nothing, so the size on disk says little.
        limits.check_size(rows * 8, limits.MAX_UNPACKED_BYTES, f"{self._name}, unpacked,")
        written = [self._written[name] for name in names]
        size = max(1, min(_BATCH_ROWS, 4_000_000 // len(names)))
        for batch in self._file.iter_batches(size, columns=written):
            done += len(batch)
            yield batch.select(written).rename_columns(list(names)), done / max(rows, 1)
