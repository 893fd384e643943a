"""Which mark separates the cells, and the cases in which it is ambiguous."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from metrics_core.reading.formats.layout import HEAD_ROWS, Layout, Row, extent, is_blank
from metrics_core.reading.formats.records import Records

# In order of preference. The comma comes late, because it also occurs inside numbers.
_SEPARATORS = "\t;|,"
_NUMBER = r'"?[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?%?"?'
_SPLIT_NUMBER = re.compile(r"-?\d+,\d+(%|[eE][-+]?\d+)?")
_WITH_POINT = re.compile(r"-?\d*\.\d+(%|[eE][-+]?\d+)?")


def find_separator(head: bytes) -> str:
    """The mark that the longest run of lines holds. A space counts only where nothing else does."""
    text = b"\n".join(head.split(b"\n", 4 * HEAD_ROWS)[: 4 * HEAD_ROWS]).decode(errors="ignore")
    lines = re.sub(r'"(?<!\w")[^"]*"|\[[^]\n]*\]', "x", text).splitlines()[:HEAD_ROWS]
    held = [
        [m for m in _SEPARATORS if m in line] or [" "] * (" " in line.strip()) for line in lines
    ]

    def longest_run(mark: str) -> int:
        runs = groupby(mark in marks for marks in held if marks)
        return max((sum(run) for _, run in runs), default=0)

    return max(_SEPARATORS + " ", key=longest_run) if any(held) else ","


def has_padded_quotes(head: bytes, separator: str) -> bool:
    """Whether a space comes between a separator and a quoted cell."""
    if b'"' not in head or f'{separator} "'.encode() not in head:
        return False
    return any(head[at - 1] == ord(" ") for at in Records(head, separator, True).quotes[::2] if at)


def row_pattern(body: Sequence[Row], width: int, separator: str) -> str | None:
    """Matches a line that, quotes aside, has the table's cells, and numbers where it has them."""
    rows = [row for row in body[:10] if len(row) >= width]
    # Only the first columns, since a pattern's size is limited.
    cells = [
        _NUMBER
        if sum(bool(re.fullmatch(_NUMBER, row[place])) for row in rows) * 2 > len(rows)
        else ".*"
        for place in range(min(width, 50))
    ]
    if _NUMBER not in cells and separator != "\t":
        return None
    return "^" + f"[{separator}]".join(cells) + rf"(?:[{separator}].*)?\s*$"


def without_comment_marks(rows: list[list[str]]) -> list[list[str]]:
    """Between spaces, the `#` that NumPy writes before its header would be a column."""
    usual = next((extent(row) for row in rows if not is_blank(row) and row[0] != "#"), 0)
    return [
        row if row[:1] != ["#"] or extent(row) == usual else row[1:] * (extent(row) == usual + 1)
        for row in rows
    ]


def has_split_numbers(rows: Sequence[Row], found: Layout, end: str, is_quoted: bool) -> bool:
    """Whether commas have cut numbers such as 0,9 in two. `end` is the last of the file's text."""
    body = [list(map(str.strip, row)) for row in rows[found.first :] if not is_blank(row)]
    # A label is 0 in all the first rows of a file that is sorted by it.
    last = [line.split(",") for line in end.splitlines()[1:]]
    body += [row for row in last[-10:] if len(rows) == HEAD_ROWS and len(row) == len(rows[-1])]
    header = [] if found.header is None else rows[found.header]
    width = max(extent(header), 2 * (not header))
    longer = [row for row in body if len(row) > width]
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
