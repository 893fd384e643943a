"""Pieces of sentences."""

from collections.abc import Iterable

from metrics_core.language import joined


def listed(parts: Iterable[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *first, last = list(parts) or [""]
    return joined((joined(first, ", "), last), " and ")


def rounded(estimate: float) -> float:
    """To the three digits that an estimate deserves."""
    return float(f"{estimate:.3g}")
