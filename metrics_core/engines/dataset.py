"""Parquet files taken as one table: their columns, their identity and a sample."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from metrics_core.engines.finding import find_files, is_glob
from metrics_core.errors import InputError
from metrics_core.reading.cells import buffers
from metrics_core.reading.columns.table import parsing
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.layout import distinct_names
from metrics_core.reading.formats.sources import Batches, InMemory, Source

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_BATCH_ROWS, _BATCH_CELLS = 1 << 20, 1 << 21
_SAMPLE_CELLS = 1 << 19
_SAMPLE_ROW_GROUPS = 64


@dataclass(frozen=True, eq=False)
class Part:
    """One file. `partition` holds the columns that its folders give, as in `month=2026-01`."""

    path: Path
    schema: pa.Schema
    row_groups: tuple[int, ...]
    partition: dict[str, str | None]
    fingerprint: bytes
    stamp: tuple[int, int] | None

    @staticmethod
    def of(path: Path) -> "Part":
        with parsing(path.name), _open(path) as parquet, path.open("rb") as file:
            footer, schema = parquet.metadata, parquet.schema_arrow
            rows = tuple(footer.row_group(i).num_rows for i in range(footer.num_row_groups))
            start = file.seek(-footer.serialized_size - 8, os.SEEK_END)
            pairs = (folder.split("=") for folder in path.parent.parts if folder.count("=") == 1)
            partition = {
                key: None if value == _NULL_PARTITION else unquote(value)
                for key, value in pairs
                if key not in schema.names
            }
            identity = hashlib.sha256(repr((start, partition)).encode() + file.read()).digest()
        return Part(path, schema, rows, partition, identity, _stamp(path))


def _stamp(path: Path) -> tuple[int, int] | None:
    """Its size and time of change, by which a later pass knows that it reads the same rows."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _open(path: Path, coded: Sequence[str] = ()) -> Any:
    import pyarrow.parquet as pq

    # Buffered, so that reading a few rows does not read their whole row group.
    return pq.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False, read_dictionary=coded)


class Dataset(Source):
    """A source for the reader. A column that a file lacks is missing in that file's rows."""

    def __init__(self, path: str) -> None:
        self.parts = [Part.of(file) for file in find_files(path)]
        whole = Path(os.path.commonpath([part.path for part in self.parts]))
        self._root = whole.parent if len(self.parts) == 1 else whole
        named = whole if is_glob(path) else Path(path).resolve()
        self.name = named.name.encode(errors="replace").decode()
        self.rows = sum(sum(part.row_groups) for part in self.parts)
        self.size = sum(part.path.stat().st_size for part in self.parts)
        keys = dict.fromkeys(key for part in self.parts for key in part.partition)
        schemas = [*(part.schema for part in self.parts), pa.schema((k, pa.string()) for k in keys)]
        try:
            self.schema = pa.unify_schemas(schemas, promote_options="permissive").remove_metadata()
        except pa.ArrowException as error:
            raise InputError(
                f"The columns of {self.name} do not make one table ({error}). Give every file "
                "the same columns, each with one name and one type."
            ) from error
        limits.check_columns(len(self.schema), self.name)
        self.columns, self.header = distinct_names(self.schema.names), tuple(self.schema.names)
        # Each column's name in the files, by the tidy name that the reader shows.
        self.written = dict(zip(self.columns, self.schema.names, strict=True))

    @cached_property
    def sha256(self) -> str:
        """Of the files' footers, which hold the size and the range of every block of values."""
        return hashlib.sha256(b"".join(sorted(part.fingerprint for part in self.parts))).hexdigest()

    def batches(self, names: Sequence[str], coded: Collection[str] = ()) -> Batches:
        """Text in the `coded` columns comes as a dictionary, which is how Parquet stores it."""
        done, rows = 0, min(_BATCH_ROWS, _BATCH_CELLS // len(names))
        for part in self.parts:
            for batch in self._read(part, names, rows, coded=coded):
                done += len(batch)
                if len(batch):
                    yield batch, done / self.rows

    def place(self, row: int) -> str:
        for part in self.parts:
            if row < sum(part.row_groups):
                break
            row -= sum(part.row_groups)
        return f"row {row + 1} of {part.path.relative_to(self._root)}"

    def sample(self) -> InMemory:
        """The first rows of row groups at even steps through the files, shuffled."""
        groups = [(part, i) for part in self.parts for i in range(len(part.row_groups))]
        sizes = np.array([part.row_groups[i] for part, i in groups])
        starts, filled = np.cumsum(sizes) - sizes, np.flatnonzero(sizes)
        picked = filled[np.unique(np.linspace(0, len(filled) - 1, _SAMPLE_ROW_GROUPS).astype(int))]
        rows = max(_SAMPLE_CELLS // max(len(self.columns), 16) // len(picked), 1)
        with parsing(self.name):
            pieces = [
                next(self._read(groups[i][0], self.columns, rows, [groups[i][1]])) for i in picked
            ]
        origins = [starts[i] + np.arange(len(p)) for i, p in zip(picked, pieces, strict=True)]
        # The reader judges a column by the first rows, so those must be a mix from all files.
        order = np.random.default_rng(0).permutation(sum(map(len, pieces)))
        origin = np.concatenate(origins)[order]
        cells = pa.Table.from_batches(pieces).take(buffers.from_numpy(order))
        return InMemory(cells, place=lambda row: self.place(int(origin[row])), written=self.header)

    def _read(
        self,
        part: Part,
        names: Sequence[str],
        rows: int,
        row_groups: list[int] | None = None,
        coded: Collection[str] = (),
    ) -> Iterator[pa.RecordBatch]:
        fields = [self.schema.field(self.written[name]) for name in names]
        held = [field.name for field in fields if field.name in part.schema.names]
        texts = [
            field.name
            for name, field in zip(names, fields, strict=True)
            if name in coded and field.type in (pa.string(), pa.large_string())
        ]

        def cells(batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
            if field.name in held:
                own = batch[field.name]
                is_coded = field.name in texts and pa.types.is_dictionary(own.type)
                return own if is_coded else own.cast(field.type)
            value = part.partition.get(field.name)
            if value is None:
                return pa.nulls(len(batch), field.type)
            codes = buffers.from_numpy(np.zeros(len(batch), np.int8))
            repeated = pa.DictionaryArray.from_arrays(codes, buffers.from_strings([value]))
            return repeated if field.name in texts else repeated.cast(field.type)

        if _stamp(part.path) != part.stamp:
            raise InputError(
                f"{part.path} has changed or gone since {self.name} was opened. Open the data "
                "again, or use a copy that stays still."
            )
        with _open(part.path, [name for name in texts if name in held]) as parquet:
            # A file that holds none of the columns still has to give its number of rows.
            for batch in parquet.iter_batches(rows, row_groups, held or part.schema.names[:1]):
                yield pa.record_batch([cells(batch, field) for field in fields], names=list(names))
