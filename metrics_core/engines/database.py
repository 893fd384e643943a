"""A private DuckDB over local Parquet files, with bounded memory and no network."""

import glob
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING

from metrics_core.engines.dataset import Dataset
from metrics_core.engines.native import duckdb_errors
from metrics_core.errors import InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

MEMORY_LIMIT = "1GB"
# Each thread keeps its own groups, and all of them share the limit.
_MOST_THREADS = 8


class Database:
    """Its folder for spilled data lasts as long as any relation that it made."""

    def __init__(self, dataset: Dataset) -> None:
        try:
            import duckdb
        except ImportError:
            raise InputError(
                f"A guarantee needs independent rows, and looking for copies among the "
                f"{dataset.rows:,} of {dataset.name} needs DuckDB: pip install duckdb."
            ) from None
        spill = tempfile.mkdtemp(prefix="cutline-")
        self._dataset = dataset
        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "enable_external_file_cache": False,
                "memory_limit": MEMORY_LIMIT,
                "preserve_insertion_order": False,
                "temp_directory": spill,
                "threads": min(_MOST_THREADS, os.cpu_count() or 1),
            }
        )
        weakref.finalize(self._connection, shutil.rmtree, spill, ignore_errors=True)
        self._connection.execute("SET enable_progress_bar = false")
        # DuckDB takes each path as a glob of its own.
        files = [glob.escape(str(part.path)) for part in dataset.parts]
        self._connection.execute("SET VARIABLE files = ?", [files])

    def relation(self, columns: Mapping[str, str]) -> "DuckDBPyRelation":
        """Some of the dataset's columns, each under the name that is its key."""
        written = {name: self._dataset.written[column] for name, column in columns.items()}
        folded = [name.lower() for name in self._dataset.schema.names]
        for name in written.values():
            if folded.count(name.lower()) > 1:
                raise InputError(
                    f'DuckDB cannot tell column "{name}" from another whose name differs only in '
                    "case. Rename one of them."
                )
        parts = self._dataset.parts
        in_folders = any(name in part.partition for part in parts for name in written.values())
        selected = ", ".join(f"{_quoted(old)} AS {_quoted(new)}" for new, old in written.items())
        with duckdb_errors():
            return self._connection.sql(
                f"SELECT {selected} FROM read_parquet(getvariable('files'), union_by_name = true, "
                f"can_have_nan = true, hive_partitioning = {in_folders}, "
                "hive_types_autocast = false)"
            )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
