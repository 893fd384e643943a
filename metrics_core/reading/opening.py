"""From whatever the user has to a Table. The bytes decide the format, not the name."""

import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from metrics_core.reading.columns.table import Table, parsing
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.arrays import read_feather, read_numpy
from metrics_core.reading.formats.decoding import Text, as_utf8, decode
from metrics_core.reading.formats.delimited import Delimited
from metrics_core.reading.formats.json_records import is_json, read_json
from metrics_core.reading.formats.sources import Parquet, Progress, from_frame
from metrics_core.reading.formats.unpacking import (
    Bytes,
    pieces,
    read_path,
    read_standard_input,
    unpack,
)
from metrics_core.reading.formats.workbook import read_workbook


def open_table(
    source: object,
    *,
    name: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
    hashed: bool = True,
) -> Table:
    """Opens a path, "-" for standard input, bytes, or a pandas, Polars or Arrow frame.

    `progress` is called with the share that has been read, now and during later reads.
    Without `hashed` the table has no `sha256`, which saves a pass over a large file.
    """
    given = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else None)
    name = re.split(r"[/\\]", name)[-1] if name else None
    data: Bytes
    if isinstance(source, bytes | bytearray | memoryview):
        name = name or "pasted cells"
        limits.check_size(len(source), limits.MAX_UPLOAD_BYTES, name)
        data = bytes(source)
    elif isinstance(source, str) and source == "-":
        data, name = read_standard_input(), name or "standard input"
    elif isinstance(source, str | os.PathLike):
        data, name = read_path(Path(source)), name or Path(source).name
    else:
        return Table(from_frame(source), name or "the table", progress=progress)
    # A file name need not be valid Unicode, but a report must be.
    name = name.encode(errors="replace").decode()
    files = (given.encode(errors="replace").decode(),) if given else ()
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(lambda: _sha256(data) if hashed else None)
    pool.shutdown(wait=False)
    table = partial(Table, sha256=digest.result, progress=progress, files=files)
    return _from_bytes(data, name, sheet, table, progress or (lambda _: None))


def _sha256(data: Bytes) -> str:
    digest = hashlib.sha256()
    for piece in pieces(data):
        digest.update(piece)
    return digest.hexdigest()


def _from_bytes(
    packed: Bytes, name: str, sheet: str | None, table: partial[Table], progress: Progress
) -> Table:
    data, kind = unpack(packed, name)
    table = partial(table, name=name, size=len(data), opened_with={"sheet": sheet})
    if kind == "workbook":
        cells, sheets = read_workbook(data[:], name, sheet, progress)
        return table(cells, sheets=sheets)
    if kind == "text":
        with suppress(UnicodeError):
            return _from_text(as_utf8(data), name, table, progress)
        return _from_text(decode(data, name), name, table, progress)
    with parsing(name):
        if kind == "feather":
            return table(read_feather(data[:]))
        return table(Parquet(data[:], name) if kind == "parquet" else read_numpy(data[:], name))


def _from_text(text: Text, name: str, table: partial[Table], progress: Progress) -> Table:
    table = partial(table, text=text, notes=text.notes)
    if is_json(text.utf8[:4096]):
        return table(read_json(text.utf8, name, progress))
    source = Delimited(text.utf8, name)
    return table(source, separator=source.separator)
