"""From a path, a stream or an archive to the bytes of one table."""

import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from metrics_core.errors import InputError
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.signatures import Kind, kind_of, kind_of_archive

_ZIP = b"PK\x03\x04"
_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_BLOCK = 1 << 20


class OnDisk:
    """A large file, sliced like bytes. A memory map would crash if the file were rewritten."""

    def __init__(self, path: Path) -> None:
        self._path, self._opened = path.absolute(), path.stat()

    def __len__(self) -> int:
        return self._opened.st_size

    def __getitem__(self, span: slice) -> bytes:
        start, end, _ = span.indices(len(self))
        with _opening(self._path), self._path.open("rb") as file:
            file.seek(start)
            data, now = file.read(max(end - start, 0)), os.fstat(file.fileno())
        if (now.st_size, now.st_mtime_ns) != (len(self), self._opened.st_mtime_ns):
            raise InputError(f"{self._path.name} has changed since it was opened. Open it again.")
        return data


Bytes = bytes | OnDisk


def pieces(data: Bytes) -> Iterator[bytes]:
    return (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the name.") from error


def read_path(path: Path) -> Bytes:
    with _opening(path):
        limits.check_size(size := path.stat().st_size, limits.MAX_UNPACKED_BYTES, path.name)
        if path.is_file():
            return OnDisk(path) if size > limits.MAX_HELD_BYTES else path.read_bytes()
        with path.open("rb") as stream:
            return _read_stream(stream, path.name)


def read_standard_input() -> bytes:
    return _read_stream(sys.stdin.buffer, "Standard input")


def _read_stream(stream: IO[bytes], name: str) -> bytes:
    kept = io.BytesIO()
    while block := stream.read(_BLOCK):
        limits.check_size(kept.tell() + len(block), limits.MAX_UPLOAD_BYTES, name)
        kept.write(block)
    return kept.getvalue()


def unpack(data: Bytes, name: str) -> tuple[Bytes, Kind]:
    """The table's own bytes, and their format."""
    try:
        if data[:2] == b"\x1f\x8b":
            data = _gunzip(data[:], name)
        if data[:4] == _ZIP:
            if kind := _zipped_kind(data := data[:], name):
                return data, kind
            data = _unzip(data, name)
        if data[:4] == _ZIP and (kind := _zipped_kind(data[:], name)):
            return data, kind
        return data, kind_of(data[:4096], name)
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


def _zipped_kind(data: bytes, name: str) -> Kind | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        kind = kind_of_archive(archive.namelist(), name)
        size = sum(member.file_size for member in archive.infolist())
    if kind is not None:
        limit = limits.MAX_DOCUMENT_BYTES if kind == "workbook" else limits.MAX_UNPACKED_BYTES
        limits.check_size(size, limit, f"{name}, unpacked,")
    return kind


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
