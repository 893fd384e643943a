"""From bytes in any encoding to UTF-8."""

import codecs
import re
from dataclasses import dataclass

from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.reading.formats.unpacking import Bytes, pieces

# Only those that spreadsheets write: with so little text, a rare one could win by chance.
# Korean is left out because chardet takes some Chinese headers for it.
_ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "gb18030", "big5hkscs", "cp1251", "cp932",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Text:
    """`utf8` has every character of `original`, with its byte-order mark."""

    original: Bytes
    utf8: Bytes
    encoding: str = "utf-8"
    notes: tuple[str, ...] = ()


def as_utf8(data: Bytes) -> Text:
    """Raises UnicodeError unless the text starts as UTF-8. Its parser checks the rest."""
    codecs.getincrementaldecoder("utf-8")().decode(head := data[:4096])
    if b"\0" in head[:4]:
        raise UnicodeError("UTF-16 and UTF-32 start with a zero byte, or with their mark.")
    return Text(data, data)


def decode(data: Bytes, name: str) -> Text:
    """For text that is not UTF-8."""
    import chardet

    data = data[:]
    found = chardet.detect(_words(data), include_encodings=_ENCODINGS)["encoding"]
    notes = [msg("The text was read as {found}.", found=found)]
    encoding = codecs.lookup(found or "utf-8").name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        # With its byte order named, a codec keeps the mark.
        encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        text = decoder.decode(data)
    except UnicodeError:
        found = None
    if found is None:
        raise InputError(
            f"{name} is not text in one known encoding, nor Parquet or Excel. "
            'Save the table as "CSV UTF-8".'
        )
    if cut := len(decoder.getstate()[0]):
        notes.append(
            msg("The file ends in the middle of a character, so it may have been cut off.")
        )
    return Text(data, (text + "?" * cut).encode(), encoding, tuple(notes))


def _words(data: bytes) -> bytes:
    """The file's own words, once each: chardet's models are of prose, and digits drown them."""
    piece = next((piece for piece in pieces(data) if not piece.isascii()), data)
    return (
        data if b"\0" in data[:4096] else b" ".join(dict.fromkeys(re.findall(rb"[@-\xff]+", piece)))
    )
