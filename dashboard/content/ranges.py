"""A picture of shares and their likely ranges."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """The numbers are places on a line from 0 to 1, which ends at the share `end`."""

    label: str
    text: str
    end: str
    value: float
    low: float
    high: float
    expected: float | None = None
    required: float | None = None


@dataclass(frozen=True)
class Ranges:
    items: Sequence[Range]
    caption: str
