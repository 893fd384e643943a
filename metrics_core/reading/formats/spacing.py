"""Ambiguous separators: commas that also mark decimals, and spaces beside a comment mark."""

import re
from collections.abc import Sequence
from itertools import pairwise

from metrics_core.reading.formats.layout import HEAD_ROWS, Layout, Row, extent, is_blank

_SPLIT_NUMBER = re.compile(r"-?\d+,\d+(%|[eE][-+]?\d+)?")
_WITH_POINT = re.compile(r"-?\d*\.\d+(%|[eE][-+]?\d+)?")


def without_comment_marks(rows: list[list[str]]) -> list[list[str]]:
    """Between spaces, the `#` that NumPy writes before its header would be a column."""
    usual = next((extent(row) for row in rows if not is_blank(row) and row[0] != "#"), 0)
    return [
        row if row[:1] != ["#"] or extent(row) == usual else row[1:] * (extent(row) == usual + 1)
        for row in rows
    ]


def has_split_numbers(rows: Sequence[Row], found: Layout, end: str, is_quoted: bool) -> bool:
    """Whether commas have cut numbers such as 0,9 in two. `end` is the last of the file's text."""
    body = [[cell.strip() for cell in row] for row in rows[found.first :] if not is_blank(row)]
    # A label is 0 in all the first rows of a file that is sorted by it.
    last = [line.split(",") for line in end.splitlines()[1:]]
    body += [row for row in last[-10:] if len(rows) == HEAD_ROWS and len(row) == len(rows[-1])]
    header = [] if found.header is None else rows[found.header]
    longer = [row for row in body if len(row) > max(extent(header), 2 * (not header))]
    if not longer or any(_WITH_POINT.fullmatch(cell) for row in body for cell in row):
        return False
    splits = [
        {i for i, pair in enumerate(pairwise(row)) if _SPLIT_NUMBER.fullmatch(",".join(pair))}
        for row in longer
    ]
    # R writes no name above its row names, but it quotes them.
    if (
        header
        and not is_quoted
        and all(splits)
        and any(extent(row) > len(header) for row in longer)
    ):
        return True
    # Otherwise the evidence is a column that is always 0, followed by a column of digits.
    return any(
        all(row[i] == "0" for row in longer) and len({row[i + 1] for row in longer}) > 2
        for i in set.intersection(*splits)
    )
