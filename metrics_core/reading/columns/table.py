"""An opened file. It parses a column when it is first used, and keeps it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa

from metrics_core.arrays import Floats, Ints, Times
from metrics_core.errors import InputError
from metrics_core.provenance.about import Notice
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.plain import plain_floats, plain_times
from metrics_core.reading.cells.words import find_name
from metrics_core.reading.columns.collecting import CodeCollector, Coded, ValueCollector
from metrics_core.reading.columns.profiles import Profile, Sample, describe
from metrics_core.reading.formats.decoding import Text
from metrics_core.reading.formats.sources import Progress, Source, with_plain_strings
from metrics_core.text.words import fold

SAMPLE_ROWS = 2_000
_SAMPLE_CELLS = 400_000

T = TypeVar("T")


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Turns Arrow's complaints about a file into a message."""
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"{name} is damaged or holds a kind of column that cannot be read "
            f"({str(error).strip()[:120]}). Export it again."
        ) from error


class Table:
    """The rows of one file, or of several joined. It belongs to one visitor."""

    def __init__(
        self,
        source: Source,
        name: str,
        *,
        sha256: Callable[[], str | None] = lambda: None,
        size: int = 0,
        separator: str | None = None,
        text: Text | None = None,
        skipped: Mapping[str, int] | None = None,
        sheets: tuple[str, ...] = (),
        notes: tuple[str, ...] = (),
        warnings: tuple[Notice, ...] = (),
        progress: Progress | None = None,
        files: tuple[str, ...] = (),
        opened_with: Mapping[str, str | None] | None = None,
    ) -> None:
        # The names as given, and the keywords of `read` that act before there is a table.
        self.files = files
        self.opened_with = {name: value for name, value in (opened_with or {}).items() if value}
        self.source, self.name, self.size = source, name, size
        self.separator, self.text = separator, text
        # Rows below the header that are not in the table: "totals", "repeated_header", "units".
        self.skipped = source.skipped if skipped is None else skipped
        self.columns, self.notes = source.columns, notes + source.notes
        self.header = dict(zip(source.columns, source.header, strict=True))
        self.sheets, self.warnings, self.progress = sheets, warnings, progress
        self._sha256 = sha256
        # By the form in which each was read, and its name.
        self._columns: dict[tuple[str, str], Any] = {}
        self._cache: dict[Hashable, Any] = {}
        rows = min(SAMPLE_ROWS, max(_SAMPLE_CELLS // max(len(self.columns), 1), 50))
        self._first = list(self._leading(rows)) if self.columns else []
        if not self._first:
            raise InputError(f"{name} has no rows. Export it again, with a row for each case.")

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self.columns)} columns>"

    @property
    def sha256(self) -> str | None:
        """Of the file's bytes. None for a frame."""
        return self._sha256()

    @cached_property
    def sample(self) -> Sample:
        """What the first rows say about each column."""
        with parsing(self.name):
            return describe(pa.Table.from_batches(self._first))

    def profile(self, name: str) -> Profile:
        return self.sample.profiles[name]

    def has(self, name: str) -> bool:
        """Whether there is such a column, ignoring case and stray spaces."""
        return fold(name) in map(fold, self.columns)

    def find(self, name: str) -> str:
        """The column that a user means."""
        return find_name(name, self.columns, "column", self.name)

    def number_columns(self) -> list[str]:
        return [name for name in self.columns if self.profile(name).numbers is not None]

    def place(self, row: int) -> str:
        return self.source.place(int(row))

    def _converted(
        self, names: Sequence[str], convert: Callable[[pa.RecordBatch], T]
    ) -> Iterator[tuple[T, float]]:
        blocks = self.source.converted(names, lambda batch: convert(with_plain_strings(batch)))
        while True:
            with parsing(self.name):
                block = next(blocks, None)
            if self.progress is not None:
                self.progress(1.0 if block is None else block[1])
            if block is None:
                return
            yield block

    def batches(self, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """Some columns as written, a block of rows at a time."""
        return (batch for batch, _ in self._converted(names, lambda batch: batch) if len(batch))

    def _leading(self, n: int) -> Iterator[pa.RecordBatch]:
        with parsing(self.name):
            for batch, _ in self.source.batches(self.columns):
                if len(batch):
                    yield with_plain_strings(batch.slice(0, n))
                if (n := n - len(batch)) <= 0:
                    return

    def head(self, n: int = 10) -> pa.Table:
        known = pa.Table.from_batches(self._first)
        return known.slice(0, n) if n <= len(known) else pa.Table.from_batches(self._leading(n))

    def take(self, row_indices: Sequence[int] | Ints) -> pa.Table:
        """Those rows as written, in that order."""
        wanted, order = np.unique(np.asarray(row_indices, np.int64), return_inverse=True)
        parts, start = [self._first[0].slice(0, 0)], 0
        for batch in self.batches(self.columns) if len(wanted) else ():
            low, high = np.searchsorted(wanted, [start, start + len(batch)])
            parts.append(batch.take(buffers.from_numpy(wanted[low:high] - start)))
            start += len(batch)
            if high == len(wanted):
                break
        if sum(map(len, parts)) < len(wanted):
            raise IndexError(f"{self.name} has no such row.")
        return pa.Table.from_batches(parts).take(buffers.from_numpy(order))

    def load(
        self, texts: Iterable[str] = (), numbers: Iterable[str] = (), times: Iterable[str] = ()
    ) -> None:
        """Parses, in one pass, those of the columns that are not yet kept."""
        wanted: dict[tuple[str, str], Any] = {}
        for name in numbers:
            wanted["numbers", name] = ValueCollector(partial(plain_floats, mark=self.sample.mark))
        for name in times:
            if plain_times(buffers.whole(self.head(20)[name])) is None:
                self._columns["times", name], texts = None, [*texts, name]
            wanted["times", name] = ValueCollector(plain_times)
        wanted |= {("text", name): CodeCollector() for name in texts}
        new = {key: collector for key, collector in wanted.items() if key not in self._columns}

        def convert(batch: pa.RecordBatch) -> list[Any]:
            return [collector.convert(batch[name]) for (_, name), collector in new.items()]

        names = list(dict.fromkeys(name for _, name in new))
        for blocks, share in self._converted(names, convert) if names else ():
            for collector, block in zip(new.values(), blocks, strict=True):
                collector.add(block, share)
            if all(collector.has_failed for collector in new.values()):
                break
        self._columns |= {key: collector.column for key, collector in new.items()}

    def coded(self, name: str) -> Coded:
        self.load(texts=[name])
        return cast(Coded, self._columns["text", name])

    def floats(self, name: str) -> Floats | None:
        """The column, if its cells are plain numbers with the file's decimal mark."""
        self.load(numbers=[name])
        return cast("Floats | None", self._columns["numbers", name])

    def times(self, name: str) -> Times | None:
        """The column, if its cells are typed as times or follow ISO 8601."""
        self.load(times=[name])
        return cast("Times | None", self._columns["times", name])

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Caches a value that is computed from the columns."""
        if key not in self._cache:
            self._cache[key] = make()
        value: T = self._cache[key]
        return value
