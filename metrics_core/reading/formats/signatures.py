"""A file's format, from its first bytes. One that is not read is refused by its name."""

import re
from collections.abc import Sequence
from typing import Literal

from metrics_core.errors import InputError

Kind = Literal["workbook", "parquet", "feather", "numpy", "text"]

_READ: dict[Kind, bytes] = {
    "workbook": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1.*\0",
    "feather": rb"ARROW1\0\0|\xff{4}",
    "numpy": rb"\x93NUMPY",
}
_EXPORT = "Export the table as CSV or Parquet."
_UNPACK = "Unpack it first, or compress it as .gz or .zip."
_SOURCE = "Give the table of labels and scores, as CSV, Excel or Parquet."
_PICKLE = "a Python pickle", f"Opening one can run code. {_EXPORT}"
_NOT_READ = {
    rb"\$FL[23]@": ("an SPSS file", _EXPORT),
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": ("a Stata file", _EXPORT),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": ("a SAS file", _EXPORT),
    rb"RD[XA][23]\n|X\n\0\0\0": ("an R data file", "Save the table with write.csv."),
    rb"MATLAB \d\.\d MAT": ("a MATLAB file", _EXPORT),
    rb"(?:\s|%[^\n]*+)*+(?i:@relation)\s": ("an ARFF file", _EXPORT),
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"\x89HDF": ("an HDF5 file", _EXPORT),
    rb"SQLite format 3\0|.{8}DUCK.\0": ("a database", _EXPORT),
    rb"ORC[\0-\x1f].*\0": ("an ORC file", _EXPORT),
    rb"Obj\x01": ("an Avro file", _EXPORT),
    rb"FEA1\0": ("a file of Feather's version 1", _EXPORT),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": ("an image", _SOURCE),
    rb"%PDF-": ("a PDF", _SOURCE),
    rb"(?:\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|table)": ("HTML or XML", _EXPORT),
    rb"BZh\d1AY": ("compressed with bzip2", _UNPACK),
    rb"\xfd7zXZ": ("compressed with xz", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("compressed with Zstandard", _UNPACK),
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": ("a 7z, RAR or tar archive", _UNPACK),
}


def _refusal(name: str, what: str, remedy: str) -> InputError:
    return InputError(f"{name} is {what}, which Cutline does not read. {remedy}")


def kind_of(head: bytes, name: str) -> Kind:
    for kind, pattern in _READ.items():
        if re.match(pattern, head, re.DOTALL):
            return kind
    for pattern, (what, remedy) in _NOT_READ.items():
        if re.match(pattern, head, re.DOTALL):
            raise _refusal(name, what, remedy)
    return "text"


def kind_of_archive(members: Sequence[str], name: str) -> Kind | None:
    """None for an ordinary zip file."""
    if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.intersection(members):
        return "workbook"
    if {"word/document.xml", "ppt/presentation.xml"}.intersection(members):
        raise _refusal(name, "a Word or PowerPoint document", _SOURCE)
    if any(member.endswith("/data.pkl") for member in members):
        raise _refusal(name, *_PICKLE)
    if any("_delta_log/" in member for member in members):
        raise _refusal(name, "a Delta Lake table", _EXPORT)
    return "numpy" if members and all(member.endswith(".npy") for member in members) else None
