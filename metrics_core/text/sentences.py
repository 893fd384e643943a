"""Pieces of sentences."""

import re

from metrics_core.language import msg, styled

_PER = {
    "day": msg(" a day"),
    "week": msg(" a week"),
    "month": msg(" a month"),
    "year": msg(" a year"),
}


# What rows are divided into, and the same in the plural.
UNITS = {
    "day": (msg("day"), msg("days")),
    "week": (msg("week"), msg("weeks")),
    "month": (msg("month"), msg("months")),
    "segment": (msg("segment"), msg("segments")),
}


def without_repeat(text: str) -> str:
    """Drops a closing gloss that says nothing new, as where a language has one word for two.

    >>> without_repeat("Sensitivity (sensitivity)"), without_repeat("Share caught (recall)")
    ('Sensitivity', 'Share caught (recall)')
    """
    return styled(text, _without_repeat)


def _without_repeat(text: str) -> str:
    found = re.search(r" ?[(（]([^()（）]+)[)）]$", text)
    is_repeat = found and found[1].lower() in text[: found.start()].lower()
    return text[: found.start()] if found and is_repeat else text


def per(period: str | None) -> str:
    """` a day`, to follow a figure, or nothing."""
    return _PER[period] if period else ""


def rounded(estimate: float) -> float:
    """To the three digits that an estimate deserves."""
    return float(f"{estimate:.3g}")
