"""Blocks as terminal text. Results go to standard output, and all else to standard error."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import click

from dashboard.content.blocks import Block, Bullets, Section, Table, Text
from metrics_core.language import Voice
from metrics_core.provenance import About, Notice
from metrics_core.text import printable

if TYPE_CHECKING:
    from rich.console import Console

_QUIET_SECONDS = 1.0
_PLAIN = Voice()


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
    """Charts are left out. Rich's markup is off, so that a user's text stays text."""
    from rich.console import Console

    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    # A log or a pipe has no width to wrap to.
    width = None if sys.stdout.isatty() else 10_000
    _print(Console(markup=False, emoji=False, highlight=False, width=width), voice(list(blocks)))


def _print(console: "Console", blocks: Sequence[Block]) -> None:
    for block in blocks:
        if isinstance(block, Text):
            style = {"lead": "bold", "note": "dim", "warning": "yellow"}.get(block.tone)
            console.print(_safe(block.text), style=style)
        elif isinstance(block, Bullets):
            for item in block.items:
                console.print(f"- {_safe(item)}")
        elif isinstance(block, Table):
            _print_table(console, block)
        elif isinstance(block, Section):
            console.print(f"\n{printable(block.title)}", style="bold underline")
            _print(console, block.blocks)


def _print_table(console: "Console", table: Table) -> None:
    from rich.segment import Segments

    from dashboard.cli.grid import grid

    console.print(Segments(grid(console, table)), crop=False)
    if table.caption:
        console.print(_safe(table.caption), style="dim")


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
