"""The shortest decimal that does a threshold's job."""

import math
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

FloatType = type[np.floating]

_EXACT = Context(prec=700)
_ROUNDINGS = [
    (Context(prec=digits, rounding=ROUND_FLOOR), Context(prec=digits, rounding=ROUND_CEILING))
    for digits in range(1, 18)
]


def shortest_key(flagged: float, passed: float, dtype: FloatType = np.float64) -> float:
    """The decimal with the fewest significant digits in `flagged <= key < passed`.

    It lies there in float64 and also once it is cast to `dtype`. Of several, it is the nearest to
    the middle, and then the lower, which is the stricter.

    >>> shortest_key(0.4121, 0.4126)
    0.4123
    """
    flagged, passed = float(flagged), float(passed)
    found = _shortest(
        _middle(dtype(flagged), dtype(passed)), lambda key: _separates(key, flagged, passed, dtype)
    )
    return flagged if found is None else found


def portable_key(flagged: float, passed: float, dtype: FloatType = np.float64) -> float:
    """`shortest_key`, which where it can also separates the two once they are stored as float32.

    As float32, 0.44 is 0.43999999, and a threshold of 0.44 would no longer flag it.

    >>> portable_key(-0.44, -0.43)
    -0.435
    """
    flagged, passed = float(flagged), float(passed)
    plain = shortest_key(flagged, passed, dtype)
    low, high = np.float32(flagged), np.float32(passed)

    def fits(key: float) -> bool:
        return flagged <= key < passed and _separates(key, float(low), float(high), np.float32)

    if dtype is not np.float64 or not -np.inf < low < high < np.inf or fits(plain):
        return plain
    # From halfway to the float32 below `high`, a key would itself be rounded up to `high`.
    start, end = max(flagged, float(low)), (float(np.nextafter(high, low)) + float(high)) / 2
    middle = _middle(flagged, passed)
    found = _shortest(middle if start <= middle < end else _middle(start, end), fits)
    if found is None or (flagged.is_integer() and passed.is_integer() and not found.is_integer()):
        return plain
    return found


def nearest_portable_key(flagged: float, passed: float, dtype: FloatType = np.float64) -> float:
    """`flagged` itself, or just past it where float32 would round the score out of its reach."""
    stored = np.float32(flagged)
    if float(stored) <= flagged or not math.isfinite(stored) or flagged.is_integer():
        return flagged
    return portable_key(flagged, min(passed, flagged + 4 * abs(float(np.spacing(stored)))), dtype)


def _separates(key: float, flagged: float, passed: float, dtype: FloatType) -> bool:
    return flagged <= key < passed and flagged <= float(dtype(key)) < passed


def _middle(low: float | np.floating, high: float | np.floating) -> Decimal:
    """Of the numbers as they are written: 0.3 and 0.4 are equally far from 0.35."""
    return _EXACT.divide(_EXACT.add(Decimal(str(low)), Decimal(str(high))), 2)


def _shortest(middle: Decimal, fits: Callable[[float], bool]) -> float | None:
    if fits(0.0):
        return 0.0
    for down, up in _ROUNDINGS:
        if found := [n for n in (down.plus(middle), up.plus(middle)) if fits(float(n))]:
            return float(min(found, key=lambda n: _EXACT.subtract(n, middle).copy_abs()))
    return None
