"""Files are written whole or not at all, and never over an input."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from typing import BinaryIO

from metrics_core import InputError


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[str]) -> None:
    named = [Path(name) for name in inputs if name != "-"]
    matched = [Path(found) for path in named for found in glob(str(path), recursive=True)]  # noqa: PTH207
    inside = [
        found for path in (*named, *matched) if path.is_dir() for found in path.rglob("*.parquet")
    ]
    sources = [path for path in (*named, *matched, *inside) if path.exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(source) for source in sources):
            raise InputError(
                f'"{output}" is an input, and is never written over. Use another name.'
            )


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Write beside the path, and move into place only when all of it is there."""
    target = path.resolve()
    partial = target.with_name(f".cutline-{secrets.token_hex(6)}.part")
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
        if partial.exists():
            partial.unlink()
