"""How much the reader takes. Each limit is checked before the memory is spent."""

from metrics_core.errors import InputError

MAX_UPLOAD_BYTES = 2 * 1024**3
# A file on disk, or what a compressed file or the columns of a Parquet file unpack to.
MAX_UNPACKED_BYTES = 4 * 1024**3
# A larger text file stays on disk, and is read a block at a time.
MAX_HELD_BYTES = 64 * 1024**2
# Workbooks and JSON are parsed whole, into several times their size.
MAX_DOCUMENT_BYTES = 1024**3
MAX_DOCUMENT_CELLS = 50_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{what} is larger than the limit of {limit / 1024**3:g} GB. Keep only the columns in "
            "use, or give a file of counts (score, positives, negatives)."
        )


def check_columns(count: int, name: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{name} has {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep only the columns in use, with one row per case."
        )


def check_cells(count: int, name: str) -> None:
    if count > MAX_DOCUMENT_CELLS:
        raise InputError(
            f"{name} spans more than the limit of {MAX_DOCUMENT_CELLS:,} cells. "
            "Keep only the columns in use, or save it as CSV or Parquet."
        )
