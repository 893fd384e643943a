"""Which Parquet files a folder or a glob names."""

import glob
import os
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from metrics_core.errors import InputError

_MAGIC = b"PAR1"


_LOGS = {
    "_delta_log": "a Delta Lake table",
    "metadata/*.metadata.json*": "an Iceberg table",
    ".hoodie": "a Hudi table",
    "snapshot/snapshot-[0-9]*": "a Paimon table",
    "_spark_metadata": "the output of a Spark stream",
}


def is_parquet(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


def is_glob(path: str) -> bool:
    """The name of an existing file is never a pattern, even if it contains `*` or `[`."""
    return glob.escape(path) != path and not os.path.exists(path)  # noqa: PTH110


def find_files(path: str) -> list[Path]:
    """The Parquet files of a folder, a glob or one file, without metadata such as `_SUCCESS`."""
    found: set[Path] = set()
    for match in _matches(path):
        inside = (file for file in match.rglob("*") if not _is_hidden(file.relative_to(match)))
        found.update(inside if match.is_dir() else [match])
    # A damaged .parquet file is kept, so that it raises an error and is not silently skipped.
    files = [f for f in sorted(found) if is_parquet(f) or (f.suffix == ".parquet" and f.is_file())]
    if not files:
        raise InputError(
            f"There is no Parquet file in {path}. A folder or a glob must hold Parquet files; "
            "name a file of any other kind on its own."
        )
    files = [file.absolute() for file in files]
    _refuse_logged_tables(files)
    return files


def refuse_adding_to(path: str, output: Path) -> None:
    """A Parquet file that a folder or a glob takes in would repeat its rows from then on."""
    if output.suffix.lower() != ".parquet":
        return
    target = output.resolve()
    folders = [match.resolve() for match in _matches(path) if match.is_dir()]
    pattern = Path(path).expanduser().resolve()
    if (is_glob(path) and _fits(target.parts, pattern.parts)) or any(
        target.is_relative_to(folder) and not _is_hidden(target.relative_to(folder))
        for folder in folders
    ):
        raise InputError(
            f'"{output}" would become part of {path}, and repeat its rows. Write it somewhere else.'
        )


def _fits(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a glob would match a file that does not exist yet."""
    if not (parts and pattern):
        return not (parts or pattern)
    if pattern[0] == "**":
        return _fits(parts, pattern[1:]) or len(pattern) == 1 or _fits(parts[1:], pattern)
    return fnmatch(parts[0], pattern[0]) and _fits(parts[1:], pattern[1:])


def _matches(path: str) -> list[Path]:
    names = glob.glob(os.path.expanduser(path), recursive=True) if is_glob(path) else [path]  # noqa: PTH111, PTH207
    return list(map(Path, names))


def _refuse_logged_tables(files: Sequence[Path]) -> None:
    for folder in sorted({parent for file in files for parent in file.resolve().parents}):
        for pattern, kind in _LOGS.items():
            if any(folder.glob(pattern)):
                raise InputError(
                    f"{folder} is {kind}. Its Parquet files can hold deleted and outdated rows, "
                    "which only its log tells apart. Export the table's current rows as Parquet "
                    "or CSV, to a place outside that folder."
                )


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(("_", ".")) and "=" not in part for part in path.parts)
