"""Which of a rule's segments a cell names. Tools write one value in many ways: 1, 1.0, True."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from metrics_core.data.categories import BLANK

NUMERAL = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?"
BOOLEANS = {"true": 1.0, "false": 0.0}
_YES_OR_NO = {"yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0, "t": 1.0, "f": 0.0}
# Beyond this, neighbouring whole numbers are one float, so a long id matches only as text.
LARGEST_VALUE = 2.0**53


def segment_value(name: str) -> float | None:
    """The number that a name stands for, with true as 1 and false as 0.

    >>> [segment_value(name) for name in ("1.0", "007", "False", "north")]
    [1.0, 7.0, 0.0, None]
    """
    if re.fullmatch(NUMERAL, name):
        return value if abs(value := float(name)) < LARGEST_VALUE else None
    return BOOLEANS.get(name.lower())


def names_by_value(names: Collection[str]) -> dict[float, str]:
    """Each value that exactly one of the names stands for."""
    values = {name: value for name in names if (value := segment_value(name)) is not None}
    # Databases load a column of yes and no as booleans. Beside "M", "F" is no such word.
    words = {name: _YES_OR_NO.get(name.lower()) for name in names if name != BLANK}
    if None not in words.values():
        values = {name: value for name, value in words.items() if value is not None}
    times = Counter(values.values())
    return {value: name for name, value in values.items() if times[value] == 1}


def match_segments(cells: Sequence[str], names: Collection[str]) -> list[str | None]:
    """For each cell, the name with its exact text, or else with its value, or else None."""
    by_value = names_by_value(names)

    def match(cell: str) -> str | None:
        if cell in names:
            return cell
        return None if (value := segment_value(cell)) is None else by_value.get(value)

    return [match(cell) for cell in cells]
