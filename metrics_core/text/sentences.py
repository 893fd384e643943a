"""Pieces of sentences."""

from collections.abc import Iterable


def listed(parts: Iterable[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *first, last = list(parts) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def rounded(estimate: float) -> float:
    """To the three digits that an estimate deserves."""
    return float(f"{estimate:.3g}")
