"""Files are written whole or not at all, and never over an input."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import glob
from pathlib import Path
from typing import BinaryIO

from metrics_core import InputError


def refuse_overwriting(outputs: Iterable[Path], inputs: Sequence[str]) -> None:
    named = [Path(name) for name in inputs if name != "-"]
    matched = [Path(found) for path in named for found in glob(str(path), recursive=True)]  # noqa: PTH207
    inside = [
        found for path in (*named, *matched) if path.is_dir() for found in path.rglob("*.parquet")
    ]
    sources = [path.stat() for path in (*named, *matched, *inside) if path.exists()]
    if "-" in inputs:
        # Standard input may be redirected from a file.
        with suppress(OSError):
            sources.append(os.fstat(sys.stdin.fileno()))
    for output in outputs:
        if output.exists() and any(os.path.samestat(output.stat(), each) for each in sources):
            raise InputError(
                f'"{output}" is an input, and is never written over. Use another name.'
            )


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Write beside the path, and move into place only when all of it is there."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".cutline-{secrets.token_hex(6)}.part"
    try:
        with partial.open("xb") as file:
            yield file
        if target.is_file():
            partial.chmod(target.stat().st_mode)
        elif target.exists():
            raise InputError(f'Cannot write "{path}": it is not a file.')
        partial.replace(target)
    except OSError as error:
        raise InputError(f'Cannot write "{path}": {error.strerror or error}.') from None
    finally:
        with suppress(OSError):
            partial.unlink()
