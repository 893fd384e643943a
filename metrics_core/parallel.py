"""Large array work in cache-sized pieces on several cores. NumPy releases the interpreter lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

PIECE = 1 << 16
_WORKERS = min(8, os.cpu_count() or 1)


def each(work: Callable[[_Item], _Result], items: Sequence[_Item], size: int) -> list[_Result]:
    """`work` on each item, in threads when the job's `size` in rows repays starting them."""
    if size <= PIECE:
        return [work(item) for item in items]
    with ThreadPoolExecutor(_WORKERS) as pool:
        return list(pool.map(work, items))


def pieces(size: int) -> list[slice]:
    return [slice(start, min(start + PIECE, size)) for start in range(0, max(size, 1), PIECE)]


def piecewise(work: Callable[[slice], NDArray[Any]], size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An array of `size` values, each piece of which `work` computes."""
    values: NDArray[Any] = np.empty(size, dtype)

    def fill(piece: slice) -> None:
        values[piece] = work(piece)

    each(fill, pieces(size), size)
    return values
