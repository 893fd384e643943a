"""From a path, a stream or an archive to the bytes of one table."""

import gzip
import io
import sys
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from metrics_core.errors import InputError
from metrics_core.reading.formats import limits

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_BLOCK = 1 << 22


def read_path(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size, limits.MAX_UNPACKED_BYTES, path.name)
        if path.is_file():
            return path.read_bytes()
        with path.open("rb") as stream:
            return _read_stream(stream, path.name)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the name.") from error


def read_standard_input() -> bytes:
    return _read_stream(sys.stdin.buffer, "Standard input")


def _read_stream(stream: IO[bytes], name: str) -> bytes:
    kept = io.BytesIO()
    while block := stream.read(_BLOCK):
        limits.check_size(kept.tell() + len(block), limits.MAX_UPLOAD_BYTES, name)
        kept.write(block)
    return kept.getvalue()


def unpack(data: bytes, name: str) -> tuple[bytes, bool]:
    """The table's own bytes, and whether they are a workbook."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = _gunzip(data, name)
        if data.startswith(_ZIP) and not _is_workbook(data, name):
            data = _unzip(data, name)
        return data, _is_workbook(data, name)
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(
            f"{name} cannot be unpacked: it is damaged, cut short or has a password. "
            "Save or download it again."
        ) from error


def _gunzip(data: bytes, name: str) -> bytes:
    # The trailer's size wraps at 4 GB, so measure it if deflate's best ratio could pass the limit.
    if len(data) * 1032 > limits.MAX_UNPACKED_BYTES:
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(_BLOCK):
                limits.check_size(stream.tell(), limits.MAX_UNPACKED_BYTES, f"{name}, unpacked,")
    return gzip.decompress(data)


def _is_workbook(data: bytes, name: str) -> bool:
    if not data.startswith(_ZIP):
        return data.startswith(_OLD_EXCEL)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            return False
        size = sum(member.file_size for member in archive.infolist())
    limits.check_size(size, limits.MAX_DOCUMENT_BYTES, f"{name}, unpacked,")
    return True


def _unzip(data: bytes, name: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {
            path: member
            for member in archive.infolist()
            if not member.is_dir()
            and not (path := PurePosixPath(member.filename)).name.startswith((".", "_"))
        }
        tables = [path for path in files if path.suffix.lower() in _TABLE_SUFFIXES] or list(files)
        if len(tables) != 1:
            listed = ", ".join(path.name for path in tables[:5]) or "none"
            raise InputError(
                f"{name} should hold one table, but holds {len(tables)} ({listed}). "
                "Unpack it and open the file that you mean."
            )
        member = files[tables[0]]
        limits.check_size(member.file_size, limits.MAX_UNPACKED_BYTES, f"{name}, unpacked,")
        with archive.open(member) as stream:
            return stream.read(member.file_size)
