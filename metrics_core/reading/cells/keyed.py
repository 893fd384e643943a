"""Cells that name the class of each probability, such as `{"no": 0.7, "yes": 0.3}`."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from metrics_core.arrays import Floats

_MALFORMED = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError)


# The exported Python copies these two functions, so they use only the standard library.
def parsed(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    try:
        return json.loads(cell)
    except ValueError:
        return ast.literal_eval(cell.strip())


def by_class(cell: Any) -> dict[str, float]:
    if isinstance(cell, dict):
        inner = [v for v in cell.values() if hasattr(v, "__len__") and not isinstance(v, str)]
        if len(inner) > 1:
            rows = zip(*cell.values(), strict=True)
            return by_class([dict(zip(cell, row, strict=True)) for row in rows])
        return by_class(inner[0] if inner else cell.items())
    shares = {}
    for item in cell:
        name, share = item.values() if isinstance(item, dict) else item
        first = next(iter(item)).lower() if isinstance(item, dict) else ""
        if any(word in first for word in ("score", "prob", "conf")):
            name, share = share, name
        shares[str(name)] = float(share)
    return shares


def parse(cells: Sequence[str]) -> tuple[tuple[str, ...], Floats]:
    """The first such cell's classes, and a row for each cell, with NaN where it lacks one."""
    rows: list[dict[str, float]] = [{}] * len(cells)
    for place, cell in enumerate(cells):
        with suppress(*_MALFORMED, AttributeError):
            rows[place] = by_class(parsed(cell))
    names = tuple(sorted(next(filter(None, rows), ())))
    return names, np.array([[row.get(name, np.nan) for name in names] for row in rows], float)


def is_keyed(cell: str) -> bool:
    """The numbers must sum to 1, since a cell of features has names and numbers too."""
    if not cell.startswith(("[", "{")):
        return False
    names, (shares,) = parse([cell])
    return len(names) > 1 and shares.min() >= 0 and bool(abs(shares.sum() - 1) < 0.031)


def listed(cell: str) -> list[str]:
    """The classes in a cell such as `["yes", "no"]`, or none if it is no such list."""
    with suppress(*_MALFORMED):
        items = parsed(cell) if cell.startswith("[") else ()
        if all(isinstance(item, str | int) or item % 1 == 0 for item in items):
            return [str(item) for item in items]
    return []
