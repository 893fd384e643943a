"""Pieces of sentences."""

from collections.abc import Iterable

from metrics_core.language import joined, msg

_PER = {
    "day": msg(" a day"),
    "week": msg(" a week"),
    "month": msg(" a month"),
    "year": msg(" a year"),
}


def listed(parts: Iterable[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *first, last = list(parts) or [""]
    return joined((joined(first, ", "), last), " and ")


# What rows are divided into, and the same in the plural.
UNITS = {
    "day": (msg("day"), msg("days")),
    "week": (msg("week"), msg("weeks")),
    "month": (msg("month"), msg("months")),
    "segment": (msg("segment"), msg("segments")),
}


def per(period: str | None) -> str:
    """` a day`, to follow a figure, or nothing."""
    return _PER[period] if period else ""


def rounded(estimate: float) -> float:
    """To the three digits that an estimate deserves."""
    return float(f"{estimate:.3g}")
