"""The shortest decimal that does a threshold's job."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

_EXACT = Context(prec=700)
_ROUNDINGS = [
    (Context(prec=digits, rounding=ROUND_FLOOR), Context(prec=digits, rounding=ROUND_CEILING))
    for digits in range(1, 18)
]


def shortest_key(flagged: float, passed: float, dtype: type[np.floating] = np.float64) -> float:
    """The decimal with the fewest significant digits in `flagged <= key < passed`.

    It lies there in float64 and also once it is cast to `dtype`. Of several, it is the nearest to
    the middle, and then the lower, which is the stricter.

    >>> shortest_key(0.4121, 0.4126)
    0.4123
    """
    flagged, passed = float(flagged), float(passed)
    if flagged <= 0 < passed:
        return 0.0
    # The middle of the numbers as they are written: 0.3 and 0.4 are equally far from 0.35.
    low, high = Decimal(str(dtype(flagged))), Decimal(str(dtype(passed)))
    middle = _EXACT.divide(_EXACT.add(low, high), 2)

    def fits(number: Decimal) -> bool:
        key = float(number)
        return flagged <= key < passed and flagged <= float(dtype(key)) < passed

    for down, up in _ROUNDINGS:
        if found := [number for number in (down.plus(middle), up.plus(middle)) if fits(number)]:
            return float(min(found, key=lambda n: _EXACT.subtract(n, middle).copy_abs()))
    return flagged
