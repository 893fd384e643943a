"""A column of names."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Bools, Ints
from metrics_core.parallel import looked_up

BLANK = "(blank)"


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of names, as one code per row into `names`."""

    codes: Ints
    names: tuple[str, ...]

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        """From an array, a list or a series. A missing value is `BLANK`."""
        array = np.asarray(values, dtype=object if isinstance(values, Sequence) else None)
        if array.dtype != object:
            distinct, codes = np.unique(array, return_inverse=True)
            return cls.named(codes, [_text(value) for value in distinct])
        # By their text, because 1, 1.0 and True are one key of a dictionary.
        places: dict[str, int] = {}
        found = [
            places.setdefault(value if type(value) is str else _text(value), len(places))
            for value in array.ravel().tolist()
        ]
        return cls.named(np.array(found, np.int32).reshape(array.shape), list(places))

    @classmethod
    def named(cls, codes: Ints, texts: Sequence[str]) -> Self:
        """Sorted by name. Spaces around a name do not count, nor how its accents are encoded."""
        written = [unicodedata.normalize("NFC", text.strip()) or BLANK for text in texts]
        places = {name: code for code, name in enumerate(sorted(set(written)))}
        renamed = np.array([places[name] for name in written], np.int32)
        return cls(looked_up(renamed, codes.reshape(-1)).reshape(codes.shape), tuple(places))

    def __getitem__(self, rows: Bools | Ints | slice) -> "Categories":
        return Categories(self.codes[rows], self.names)


def is_missing_value(value: object) -> bool:
    # NaN differs from itself, and comparing pandas' NA gives NA.
    return value is None or str(value == value) != "True"


def _text(value: object) -> str:
    return "" if is_missing_value(value) else str(value)
