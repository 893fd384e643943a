"""Sorting, by way of NumPy's vectorised sort of plain values, which is its fastest by far."""

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.parallel import PIECE, each, piecewise

_MAGNITUDE = np.int64(2**63 - 1)


def _rises(values: Numbers) -> bool:
    """A sparse sample rules out unsorted values, so only sorted ones pay for the full pass."""
    sample = values[:: max(1, len(values) // 16)]
    return all((part[:-1] <= part[1:]).all() for part in (sample, values))


def sorted_values(values: Numbers) -> Numbers:
    """The values in rising order. The array is the caller's to give up: it may be reused."""
    if len(values) <= 4 * PIECE:
        values.sort()
    elif _rises(values[::-1]):
        return values[::-1].copy()
    elif not _rises(values):
        # After a partition the halves can be sorted in parallel.
        middle = len(values) // 2
        values.partition(middle)
        each(np.ndarray.sort, [values[:middle], values[middle:]], len(values))
    return values


def gathered(values: Numbers, rows: Ints) -> Numbers:
    return piecewise(lambda piece: values.take(rows[piece]), len(rows), values.dtype)


def in_order(scores: Floats, rows: Ints, sign: int) -> tuple[Floats, Ints]:
    """The keys `sign * scores[rows]` in rising order, and their rows. `rows` must rise.

    `argsort` is several times slower than `sort`. So each key's leading bits and its row share one
    integer, those are sorted, and the few keys that differ only in their last bits are put right.
    """

    def keys_of(rows: Ints) -> Numbers:
        return piecewise(lambda piece: sign * scores.take(rows[piece]), len(rows), scores.dtype)

    keys = keys_of(rows)
    if len(rows) <= PIECE:
        order = np.argsort(keys)
        return keys[order], rows[order]

    def ordinals(some: Floats) -> Numbers:
        bits = some.astype(np.float64, copy=False).view(np.int64)
        return (bits ^ ((bits >> 63) & _MAGNITUDE)).view(np.uint64)

    # Both zeros are taken in, because min and max do not tell them apart.
    ends = np.array([keys.min(), keys.max()], np.float64)
    lowest, highest = ordinals(np.where(ends == 0, [-0.0, 0.0], ends))
    row_bits = int(rows[-1]).bit_length()
    dropped = max(0, ((int(highest) - int(lowest)) % 2**64).bit_length() + row_bits - 64)

    def pack(piece: slice) -> Numbers:
        leading = (ordinals(keys[piece]) - lowest) >> np.uint64(dropped) << np.uint64(row_bits)
        return leading | rows[piece].astype(np.uint64)

    packed = sorted_values(piecewise(pack, len(rows), np.uint64))
    row_mask = np.uint64(2**row_bits - 1)
    shares_bits = piecewise(
        lambda piece: (packed[piece] ^ packed[1:][piece]) <= row_mask, len(rows) - 1, np.bool_
    )
    rows = np.bitwise_and(packed, row_mask, out=packed).view(np.int64)
    keys = keys_of(rows)
    if not _rises(keys):
        close = np.flatnonzero(np.append(shares_bits, False) | np.append(False, shares_bits))
        order = close[np.argsort(keys[close])]
        keys[close], rows[close] = keys[order], rows[order]
    return keys, rows
