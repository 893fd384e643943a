"""Results as plain text for a terminal, a notebook or a log."""

import math
import re
from collections.abc import Sequence

# Control characters, and those that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With control characters spelled out, because names come from files and reach terminals."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def number(value: float, decimals: int | None = None) -> str:
    """
    >>> number(12345.6), number(0.012345), number(0.5, 2), number(math.nan)
    ('12,346', '0.01235', '0.50', 'undefined')
    """
    if math.isnan(value):
        return "undefined"
    if decimals is not None:
        return f"{value:,.{decimals}f}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0:.4g}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table with names on the left and numbers on the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, others)]).rstrip()
        for name, *values in cells
    )
