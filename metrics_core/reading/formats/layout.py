"""Where the table lies among titles, units and totals, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.errors import InputError
from metrics_core.language import msg, nmsg
from metrics_core.reading.cells.buffers import from_strings
from metrics_core.reading.cells.numerals import scan
from metrics_core.reading.formats import limits

HEAD_ROWS = 100
_HEAD_CELLS = 20_000
REMARK = "^(# |```|//)"

Row = Sequence[str]

_UNIT = re.compile(r"\W*|[(\[].*[)\]]|usd|eur|gbp|units?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`header` and `first` are the indices of the header and the first data row."""

    names: tuple[str, ...]
    header: int | None
    first: int
    notes: tuple[str, ...]
    has_units: bool
    # R writes no name above its row names, so its header is one cell short.
    has_row_names: bool


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def is_remark(row: Row) -> bool:
    """A comment or a code fence."""
    return bool(row and re.match(REMARK, row[0])) and _filled(row) == 1


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def extent(row: Row) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


def find_layout(rows: Sequence[Row], name: str) -> Layout:
    """The layout, from the first rows of a sheet or a text file."""
    places = [i for i, row in enumerate(rows) if not is_blank(row) and not is_remark(row)]
    if not places:
        raise InputError(f"{name} is empty. Export it again, with a row for each case.")
    limits.check_columns(max(map(len, rows)), name)
    places = places[: max(_HEAD_CELLS // len(rows[places[-1]]), 20)]
    lines = [[cell.lstrip("\ufeff").strip() for cell in rows[i]] for i in places]
    header, first = _find_header(lines)
    notes, has_units = [], False
    if above := first if header is None else header:
        notes.append(
            nmsg("Skipped {n} line above the table.", "Skipped {n} lines above the table.", above)
        )
    if header is None:
        notes.append(msg("There is no header, so the columns are named by their place."))
    elif first < len(lines) - 1 and all(map(_UNIT.fullmatch, lines[first])):
        notes.append(msg("Skipped a row of units below the header."))
        first, has_units = first + 1, True
    names, has_row_names = _names([] if header is None else lines[header], lines[first:])
    start = places[first] if first < len(places) else len(rows)
    at = None if header is None else places[header]
    return Layout(names, at, start, tuple(notes), has_units, has_row_names)


def _kinds(lines: Sequence[Row]) -> tuple[Bools, Bools]:
    """Which cells are numbers, and which are words."""
    width = max(map(len, lines))
    cells = scan(from_strings([c for row in lines for c in (*row, *[""] * (width - len(row)))]))
    return cells.numeric.reshape(-1, width), ~(cells.numeric | cells.missing).reshape(-1, width)


def _find_header(lines: Sequence[Row]) -> tuple[int | None, int]:
    number, word = _kinds(lines)
    later = slice(len(lines) // 2, None)
    numeric = number[later].sum(axis=0) > word[later].sum(axis=0)
    is_data = (number[:, numeric].sum(axis=1) > 0) & (word[:, numeric].sum(axis=1) == 0)
    is_data[0] &= not _is_numbered_header(lines, number)
    width = int(np.median([_filled(row) for row in lines[later]]))
    seen = Counter(cell for row in lines for cell in enumerate(row))

    def repeated(i: int) -> int:
        return sum(seen[cell] > lines.count(lines[i]) for cell in enumerate(lines[i]) if cell[1])

    def is_wide(i: int) -> bool:
        return (_filled(lines[i]) + (lines[i][0] == "")) * 2 > width

    # Metadata above the table can look like data, but its values do not repeat as labels do.
    runs = np.flatnonzero(is_data & np.append(is_data[1:], True)).tolist()
    end = next((int(i) for i in runs if repeated(i) or i >= 10), None)
    end = end if end is not None else int(runs[0]) if len(runs) else min(len(lines), 10)
    candidates = [i for i in range(end) if is_wide(i) and not is_data[i]]
    if runs:
        # Below the first rows of data, only a row of nothing but new words can be the header.
        candidates = [i for i in candidates if i < runs[0] or not (repeated(i) or number[i].any())]
    if not candidates:
        return None, next((i for i in range(len(lines)) if is_wide(i) or is_data[i]), 0)

    def header_score(i: int) -> tuple[int, int, int]:
        names = sum(w and not _UNIT.fullmatch(c) for w, c in zip(word[i], lines[i], strict=False))
        return names + (lines[i][0] == ""), -repeated(i), i if numeric.any() else -i

    # Where the header is repeated, its first copy.
    best = lines.index(lines[max(candidates, key=header_score)])
    if not numeric.any() and repeated(best) == _filled(lines[best]) > 1:
        return None, candidates[0]
    return best, best + 1


def _is_numbered_header(lines: Sequence[Row], number: Bools) -> bool:
    """Whether the first row is pandas' default header 0, 1, 2: the cells below are fractions."""
    places = np.flatnonzero(number[0]).tolist()
    if len(places) < 2 or [lines[0][i] for i in places] != [str(i) for i in range(len(places))]:
        return False
    below = [row[places[-1]] for row in lines[1:] if places[-1] < len(row)]
    return len(below) > 1 and not any(cell.isdigit() for cell in below)


def _names(header: Row, body: Sequence[Row]) -> tuple[tuple[str, ...], bool]:
    names = list(header[: extent(header)])
    usual = Counter(map(extent, body)).most_common(1)[0][0] if body else 0
    is_short = bool(names) and usual == len(names) + 1 == len(header) + 1
    if has_row_names := is_short and len({row[0] for row in body}) == len(body):
        names.insert(0, "")
    width = max(len(names), usual if header else max(map(extent, body), default=0))
    # A cell under a blank name is a column; one beyond the last name is a broken row.
    width = max([width, *(extent(row) for row in body if extent(row) <= len(header))])
    return distinct_names([*names, *[""] * (width - len(names))]), has_row_names


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Tidy names, none blank and none used twice."""
    taken: dict[str, None] = {}
    for place, written in enumerate(names, start=1):
        name = " ".join(unicodedata.normalize("NFC", written).split()) or f"column {place}"
        while name in taken:
            name = f"{name} ({place})"
        taken[name] = None
    return tuple(taken)
