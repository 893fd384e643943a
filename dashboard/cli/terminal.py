"""Blocks as terminal text. Results go to standard output, and all else to standard error."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

import click

from dashboard.cli.grid import grid, wrapped
from dashboard.content.blocks import Block, Bullets, Section, Table, Text
from metrics_core.language import Voice
from metrics_core.provenance import About, Notice
from metrics_core.text import printable

_QUIET_SECONDS = 1.0
_PLAIN = Voice()
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "underline": True},
    "lead": {"bold": True},
    "failure": {"bold": True},
    "note": {"dim": True},
    "warning": {"fg": "yellow"},
}


def _safe(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def fail(message: str, status: int) -> NoReturn:
    click.echo(_safe(message), err=True)
    sys.exit(status)


def fail_on_system_error(error: OSError) -> NoReturn:
    """A full disk, or a name that the system refuses."""
    reason = error.strerror or error
    if error.filename is not None:
        fail(f'Cannot use "{error.filename}": {reason}. Check the name.', 2)
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try the unwritten output again at exit, and print that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    fail(f"Cannot write the output: {reason}. Make room, or send it elsewhere.", 2)


def tell(message: str) -> None:
    click.echo(_safe(message), err=True)


def warn(about: About, warnings: Iterable[Notice], voice: Voice = _PLAIN) -> None:
    for note in about.notes:
        tell(f"Note: {voice(note)}")
    for warning in warnings:
        tell(f"Warning: {voice(warning.message)}")


def is_wide() -> bool:
    """Whether there is room for intervals beside the figures of a wide table."""
    return not sys.stdout.isatty() or shutil.get_terminal_size().columns >= 140


def write_bytes(content: bytes) -> None:
    """What a program will read: UTF-8, and exact unless it is going to a terminal."""
    click.echo(_safe(content.decode()) if sys.stdout.isatty() else content, nl=False)


def print_blocks(blocks: Sequence[Block], voice: Voice = _PLAIN) -> None:
    """Charts are left out."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    # A log or a pipe has no width to wrap to.
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000
    text = "".join(f"{line}\n" for line in _lines(voice(list(blocks)), room))
    click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def _lines(blocks: Sequence[Block], room: int) -> Iterator[str]:
    def prose(text: str, tone: str = "") -> Iterator[str]:
        lines = (line for part in _safe(text).split("\n") for line in wrapped(part, room))
        return (click.style(line, **_STYLES[tone]) if tone in _STYLES else line for line in lines)

    for block in blocks:
        if isinstance(block, Text):
            yield from prose(block.text, block.tone)
        elif isinstance(block, Bullets):
            yield from (line for item in block.items for line in prose(f"- {item}"))
        elif isinstance(block, Table):
            is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
            yield from grid(block, room, "─" if is_unicode else "-")
            yield from prose(block.caption, "note") if block.caption else ()
        elif isinstance(block, Section):
            yield from prose(f"\n{printable(block.title)}", "title")
            yield from _lines(block.blocks, room)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """It appears on a terminal, once the work has taken a second."""
    started = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def update(share: float) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
                bars.append(
                    stack.enter_context(click.progressbar(length=100, label=label, file=sys.stderr))
                )
            for bar in bars:
                bar.update(max(0, round(share * 100) - bar.pos))

        yield update
