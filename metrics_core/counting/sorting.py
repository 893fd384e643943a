"""Sorting, by way of NumPy's vectorised sort of plain values, which is its fastest by far."""

from collections.abc import Sequence

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.parallel import PIECE, each, pieces, piecewise

_FEW = 2000
_MAGNITUDE = np.int64(2**63 - 1)


def rises(values: Numbers) -> bool:
    """A sparse sample rules out unsorted values, so only sorted ones pay for the full pass."""
    sample, later = values[:: max(1, len(values) // 16)], values[1:]
    if not (sample[:-1] <= sample[1:]).all():
        return False
    return all(each(lambda p: (values[p] <= later[p]).all(), pieces(len(later)), len(later)))


def sorted_values(values: Numbers) -> Numbers:
    """The values in rising order. The array is the caller's to give up: it may be reused."""
    if rises(values):
        return values
    if rises(falling := values[::-1]):
        return piecewise(lambda piece: falling[piece], len(values), values.dtype)
    if len(values) <= 4 * PIECE:
        values.sort()
    else:
        # After a partition the halves can be sorted in parallel.
        middle = len(values) // 2
        values.partition(middle)
        each(np.ndarray.sort, [values[:middle], values[middle:]], len(values))
    return values


def gathered(values: Numbers, rows: Ints) -> Numbers:
    # Not `take`, which for each piece would copy the whole of a column of a matrix.
    return piecewise(lambda piece: values[rows[piece]], len(rows), values.dtype)


def selected(scores: Floats, member: Bools, sign: int) -> Floats:
    """`sign * scores[member]`."""
    own = pieces(len(scores))
    edges = np.cumsum([0, *(np.count_nonzero(member[piece]) for piece in own)])
    keys = np.empty(edges[-1], scores.dtype)

    def fill(i: int) -> None:
        np.multiply(scores[own[i]][member[own[i]]], sign, out=keys[edges[i] : edges[i + 1]])

    each(fill, range(len(own)), len(scores))
    return keys


def lexical_order(columns: Sequence[Numbers]) -> Ints:
    """`np.lexsort`: by the last column, and within its ties by the one before."""
    order: Ints = np.arange(len(columns[0]))
    for column in columns:
        # Adding zero makes floats of integers, and one value of both zeros.
        values = gathered(column, order) + 0.0
        order = gathered(order, in_order(values, np.arange(len(order)), 1)[1])
    return order


def in_order(scores: Floats, rows: Ints, sign: int) -> tuple[Floats, Ints]:
    """The keys `sign * scores[rows]` in rising order, and their rows. `rows` must rise.

    Tied rows keep their order. `argsort` is several times slower than `sort`, so each key's leading
    bits and its row share one integer, those are sorted, and the few keys that differ only in their
    last bits are put right.
    """
    if len(rows) <= _FEW:
        rows = rows[np.argsort(sign * scores[rows], kind="stable")]
        return sign * scores[rows], rows

    def ordinals(some: Floats) -> Numbers:
        bits = some.astype(np.float64, copy=False).view(np.int64)
        return (bits ^ ((bits >> 63) & _MAGNITUDE)).view(np.uint64)

    # Both zeros are taken in, because min and max do not tell them apart.
    ends = np.sort(sign * np.array([np.nanmin(scores), np.nanmax(scores)], np.float64))
    lowest, highest = ordinals(np.where(ends == 0, [-0.0, 0.0], ends))
    row_bits = int(rows[-1]).bit_length()
    dropped = max(0, ((int(highest) - int(lowest)) % 2**64).bit_length() + row_bits - 64)

    def pack(piece: slice) -> Numbers:
        leading = ordinals(sign * scores[rows[piece]]) - lowest
        return leading >> np.uint64(dropped) << np.uint64(row_bits) | rows[piece].astype(np.uint64)

    packed = sorted_values(piecewise(pack, len(rows), np.uint64))
    row_mask = np.uint64(2**row_bits - 1)
    shares_bits = np.zeros(len(rows) + 1, np.bool_)
    shares_bits[1:-1] = piecewise(
        lambda piece: (packed[piece] ^ packed[1:][piece]) <= row_mask, len(rows) - 1, np.bool_
    )
    ordered = np.bitwise_and(packed, row_mask, out=packed).view(np.int64)
    keys = piecewise(lambda piece: sign * scores[ordered[piece]], len(rows), scores.dtype)
    if not rises(keys):
        close = np.flatnonzero(shares_bits[1:] | shares_bits[:-1])
        order = close[np.argsort(keys[close], kind="stable")]
        keys[close], ordered[close] = keys[order], ordered[order]
    return keys, ordered
