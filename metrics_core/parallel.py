"""Large array work in cache-sized pieces on several cores. NumPy releases the interpreter lock."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

PIECE = 1 << 16
_WORKERS = min(8, os.cpu_count() or 1)
_REUSED_BYTES = 31 << 20
_AHEAD = "ahead"


def each(work: Callable[[_Item], _Result], items: Sequence[_Item], size: int) -> list[_Result]:
    """`work` on each item, in threads when the job's `size` in rows repays starting them."""
    # The threads of `ahead` keep every core busy already.
    if size <= PIECE or threading.current_thread().name.startswith(_AHEAD):
        return [work(item) for item in items]
    with ThreadPoolExecutor(_WORKERS) as pool:
        return list(pool.map(work, items))


def ahead(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """`map`, with the next few items worked on in threads while the caller takes one.

    The first is done alone, since small jobs have no other and many callers want no more.
    """
    items = iter(items)
    yield from map(work, islice(items, 1))
    # Freeing one large block raises glibc's dynamic mmap and trim thresholds. Without that,
    # each item's temporary arrays are mapped afresh, and page faults double the time.
    np.empty(_REUSED_BYTES, np.uint8)
    with ThreadPoolExecutor(_WORKERS, _AHEAD) as pool:
        jobs = (pool.submit(work, item) for item in items)
        running = deque(islice(jobs, _WORKERS + 4))
        while running:
            yield running.popleft().result()
            running.extend(islice(jobs, 1))


def pieces(size: int, least: int = 0) -> list[slice]:
    """Longer ones for a long job, because threads pass the interpreter lock at each NumPy call."""
    step = max(PIECE, min(size // 16, 4 * PIECE), least)
    return [slice(start, min(start + step, size)) for start in range(0, max(size, 1), step)]


def piecewise(work: Callable[[slice], NDArray[Any]], size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An array of `size` values, each piece of which `work` computes."""
    values: NDArray[Any] = np.empty(size, dtype)

    def fill(piece: slice) -> None:
        values[piece] = work(piece)

    each(fill, pieces(size), size)
    return values


def looked_up(values: NDArray[Any], codes: NDArray[np.integer[Any]]) -> NDArray[Any]:
    """`values[codes]`, in a third of the time."""
    return piecewise(lambda piece: values.take(codes[piece]), len(codes), values.dtype)


class unlocked_property(cached_property[_Result]):
    """Before Python 3.12, `cached_property` computes for only one instance at a time."""

    def __init__(self, compute: Callable[[Any], _Result]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()
