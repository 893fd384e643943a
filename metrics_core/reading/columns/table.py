"""An opened file. It parses a column when it is first used, and keeps it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Floats, Ints
from metrics_core.errors import InputError
from metrics_core.parallel import each
from metrics_core.provenance.about import Notice
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.numerals import plain_floats
from metrics_core.reading.cells.words import find_name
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


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as text, without stray spaces: one code per row into its distinct `values`."""

    codes: Ints
    values: pa.Array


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
        self._coded: dict[str, Coded] = {}
        self._floats: dict[str, Floats | None] = {}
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

    def load(self, texts: Iterable[str] = (), numbers: Iterable[str] = ()) -> None:
        """Parses, in one pass, those of the columns that are not yet kept."""
        coded: dict[str, list[Coded]] = {name: [] for name in texts if name not in self._coded}
        wanted = [name for name in numbers if name not in self._floats]
        floats = {name: _Growing() for name in wanted}
        mark = (self.sample.mark if wanted else None) or "."

        def convert(batch: pa.RecordBatch) -> tuple[list[Coded], dict[str, Floats | None]]:
            plain = {name: _plain(batch[name], mark) for name in wanted if name in floats}
            return [_encode(batch[name]) for name in coded], plain

        names = list(dict.fromkeys([*coded, *floats]))
        for (codes, plain), share in self._converted(names, convert) if names else ():
            for parts, part in zip(coded.values(), codes, strict=True):
                parts.append(part)
            for name in list(floats):
                if (values := plain[name]) is None:
                    del floats[name]
                else:
                    floats[name].append(values, share)
            if not coded and not floats:
                break
        self._coded |= {name: _merge(parts) for name, parts in coded.items()}
        self._floats |= {name: floats[name].values if name in floats else None for name in wanted}

    def coded(self, name: str) -> Coded:
        self.load(texts=[name])
        return self._coded[name]

    def floats(self, name: str) -> Floats | None:
        """The column, if its cells are plain numbers with the file's decimal mark."""
        self.load(numbers=[name])
        return self._floats[name]

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Caches a value that is computed from the columns."""
        if key not in self._cache:
            self._cache[key] = make()
        value: T = self._cache[key]
        return value


class _Growing:
    """An array filled block by block. Joining the blocks would need its memory twice."""

    def __init__(self) -> None:
        self.values: Floats = np.empty(0)
        self._room = self.values

    def append(self, block: Floats, share: float) -> None:
        """`share` is how much of the whole has come. Room that is never filled costs nothing."""
        start, end = len(self.values), len(self.values) + len(block)
        if end > len(self._room):
            self._room = np.empty(int(1.25 * end / share), block.dtype)
            self._room[:start] = self.values
        self._room[start:end] = block
        self.values = self._room[:end]


def _plain(cells: pa.Array, mark: str) -> Floats | None:
    if buffers.holds_numbers(cells.type):
        return buffers.to_floats(cells)
    return plain_floats(buffers.to_text(cells), mark)


def _encode(cells: pa.Array) -> Coded:
    codes, values = buffers.to_codes(cells)
    return Coded(codes.astype(np.int8 if len(values) < 128 else np.int32, copy=False), values)


def _merge(parts: Sequence[Coded]) -> Coded:
    values = pa.concat_arrays([part.values.cast(pa.large_string()) for part in parts])
    merged = _encode(pc.utf8_trim_whitespace(values))
    starts = np.cumsum([0, *(len(part.values) for part in parts)])
    codes = each(
        lambda i: merged.codes[starts[i] :].take(parts[i].codes),
        range(len(parts)),
        sum(len(part.codes) for part in parts),
    )
    return Coded(np.concatenate(codes), merged.values)
