"""From bytes in any encoding to UTF-8."""

import codecs
import re
from itertools import islice

import numpy as np
import pyarrow as pa

from metrics_core.errors import InputError

# Only those that spreadsheets write: with so little text, a rare one could win by chance.
_ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "gb18030", "cp1251", "cp932",
)  # fmt: skip
_EVIDENCE_BYTES = 20_000


def to_utf8(data: bytes, name: str) -> tuple[bytes, tuple[str, ...]]:
    """The text without a byte-order mark, and a note where it was in another encoding."""
    if _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8), ()
    import chardet

    encoding = chardet.detect(_evidence(data), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        encoding = None
    if encoding is None:
        raise InputError(
            f"{name} is not text in one known encoding, nor Parquet or Excel. "
            'Save the table as "CSV UTF-8".'
        )
    return text.removeprefix("\ufeff").encode(), (f"The text was read as {encoding}.",)


def _is_utf8(data: bytes) -> bool:
    if b"\0" in data[:4]:
        return False
    # Arrow checks the bytes in place, where `decode` would copy them.
    buffers = [None, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _evidence(data: bytes) -> bytes:
    """A sample for detection: the file's non-ASCII words, without the digits that dilute them."""
    if b"\0" in data[:_EVIDENCE_BYTES]:
        return data[:_EVIDENCE_BYTES]
    words = (
        re.split(rb"[^A-Za-z ]", data[max(found.start() - 20, 0) : found.start()])[-1] + found[0]
        for found in islice(re.finditer(rb'[\x80-\xff][^\r\n\t,;"]*', data), 2_000)
    )
    # With no Latin word beside it, a lone é or £ is detected as Cyrillic.
    return b" ".join([b"label score", *dict.fromkeys(words)]) + b"\n"
