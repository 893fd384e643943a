"""Rows counted, summed and regrouped by a code for each, in pieces on several cores."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from metrics_core.arrays import Ints, Numbers
from metrics_core.counting.sorting import rises
from metrics_core.parallel import each, pieces

# Each piece makes a whole table of counts, so it has to be long beside that.
_ROWS_PER_COUNT = 64


def tallied(
    code_of: Callable[[slice], Numbers], size: int, length: int, *columns: Numbers
) -> list[Numbers]:
    """`np.bincount` of `size` rows' codes, for each column of weights. None counts the rows."""

    def tally(piece: slice) -> list[Numbers]:
        codes = code_of(piece).astype(np.intp, copy=False)
        return [np.bincount(codes, c if c is None else c[piece], length) for c in columns]

    parts = zip(*each(tally, pieces(size, _ROWS_PER_COUNT * length), size), strict=True)
    return [
        np.sum(own, axis=0).astype(np.int64 if c is None or c.dtype.kind in "iub" else np.float64)
        for own, c in zip(parts, columns, strict=True)
    ]


def running_totals(
    terms: Callable[[slice], dict[object, Numbers]], size: int
) -> dict[object, Numbers]:
    """The cumulative sum, from 0, of each column of which `terms` gives a piece."""
    totals = {name: np.zeros(size + 1, none.dtype) for name, none in terms(slice(0, 0)).items()}
    own = pieces(size)

    def accumulate(piece: slice) -> None:
        for name, values in terms(piece).items():
            np.cumsum(values, out=totals[name][1:][piece])

    each(accumulate, own, size)
    for total in totals.values():
        for piece in own[1:]:
            total[1:][piece] += total[piece.start]
    return totals


@dataclass(frozen=True, eq=False)
class Grouping:
    """A stable counting sort of the rows by their codes."""

    # Each code's rows, once they are arranged.
    parts: list[slice]
    # Where each row goes, or None when the rows are in order already.
    places: Ints | None

    @staticmethod
    def of(codes: Ints, length: int) -> "Grouping":
        size = len(codes)
        if rises(codes):
            starts = np.searchsorted(codes, np.arange(length, dtype=codes.dtype))
            return Grouping(_slices(starts, size), None)
        own = pieces(size, _ROWS_PER_COUNT * length)
        counts = np.array(each(lambda p: np.bincount(codes[p], minlength=length), own, size))
        firsts = np.cumsum(counts.T).reshape(length, -1).T - counts
        shifts = firsts - (np.cumsum(counts, axis=1) - counts)
        # A code and its row share one integer, because `sort` is much faster than `argsort`.
        bits = (own[0].stop - 1).bit_length()
        packed_type = np.min_scalar_type(max(length << bits, 1 << 16))
        places = np.empty(size, np.min_scalar_type(size))

        def place(index: int) -> None:
            packed = codes[own[index]].astype(packed_type) << bits
            packed |= np.arange(len(packed), dtype=packed_type)
            packed.sort()
            order = (packed & ((1 << bits) - 1)).astype(np.intp)
            found = np.repeat(shifts[index], counts[index]) + np.arange(len(order))
            places[own[index]][order] = found

        each(place, range(len(own)), size)
        return Grouping(_slices(firsts[0], size), places)

    @property
    def sizes(self) -> list[int]:
        return [part.stop - part.start for part in self.parts]

    def arranged(self, values: Numbers) -> Numbers:
        """A column with each code's rows together. It may be the same array."""
        if (places := self.places) is None:
            return values
        found = np.empty(len(values), values.dtype)

        def move(piece: slice) -> None:
            found[places[piece].astype(np.intp)] = values[piece]

        each(move, pieces(len(values)), len(values))
        return found


def _slices(starts: Ints, size: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise([*starts.tolist(), size])]
