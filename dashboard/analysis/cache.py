"""One visitor's results, so that a rerun repeats no work."""

from collections.abc import Callable
from threading import RLock
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class Cache:
    """The latest value under each name, so that memory stays bounded.

    Each name has its own lock: slow work is shared by those who need it and holds up no one else.
    """

    def __init__(self) -> None:
        self._locks: dict[str, RLock] = {}
        self._values: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, key: object, compute: Callable[[], _Value]) -> _Value:
        with self._locks.setdefault(name, RLock()):
            kept = self._values.get(name)
            if kept is None or kept[0] != key:
                kept = self._values[name] = key, compute()
            value: _Value = kept[1]
            return value

    def forget(self, name: str) -> None:
        self._values.pop(name, None)

    def has(self, name: str, key: object) -> bool:
        kept = self._values.get(name)
        return kept is not None and kept[0] == key
