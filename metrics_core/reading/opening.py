"""From whatever the user has to a Table. The bytes decide the format, not the name."""

import codecs
import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from metrics_core.reading.columns.table import Spelling, Table, parsing
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.decoding import to_utf8
from metrics_core.reading.formats.delimited import Delimited
from metrics_core.reading.formats.json_records import is_json, read_json
from metrics_core.reading.formats.sources import Parquet, Progress, from_frame
from metrics_core.reading.formats.unpacking import read_path, read_standard_input, unpack
from metrics_core.reading.formats.workbook import read_workbook


def open_table(
    source: object,
    *,
    name: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Opens a path, "-" for standard input, bytes, or a pandas, Polars or Arrow frame.

    `progress` is called with the share that has been read, now and during later reads.
    """
    given = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else None)
    name = re.split(r"[/\\]", name)[-1] if name else None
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
    return _from_bytes(data, name, files, sheet, progress)


def _from_bytes(
    packed: bytes, name: str, files: tuple[str, ...], sheet: str | None, progress: Progress | None
) -> Table:
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(lambda: hashlib.sha256(packed).hexdigest())
    pool.shutdown(wait=False)
    data, is_workbook = unpack(packed, name)
    table = partial(
        Table,
        name=name,
        sha256=digest.result,
        size=len(data),
        progress=progress,
        files=files,
        opened_with={"sheet": sheet},
    )
    report = progress or (lambda _: None)
    if is_workbook:
        cells, sheets = read_workbook(data, name, sheet, report)
        return table(cells, sheets=sheets)
    if data.startswith(b"PAR1") and b"\0" in data[:4096]:
        with parsing(name):
            return table(Parquet(data, name))
    had_mark = data.startswith(codecs.BOM_UTF8)
    data, notes = to_utf8(data, name)
    if is_json(data):
        return table(read_json(data, name, report), notes=notes)
    text = Delimited(data, name)
    spelling = Spelling(text.separator, text.header, had_mark or bool(notes))
    return table(text, spelling=spelling, notes=notes)
