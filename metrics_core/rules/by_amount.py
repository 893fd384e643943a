"""A rule by value, read the other way: for each amount, the scores that it flags."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from metrics_core.scoring.value import ExpectedGain


class Boundary(NamedTuple):
    flags: Literal["none", "all", "above", "below"]
    # NaN for none and all.
    score: float


def boundary(
    gain: ExpectedGain, threshold: float, amounts: Mapping[str, float], ends: tuple[float, float]
) -> Boundary:
    """Among the model's scores from one of `ends` to the other. The gain is monotonic in them."""
    columns = {name: np.full(2, amount) for name, amount in amounts.items()}
    low, high = gain.finish(np.array(ends), columns) >= threshold
    if low == high:
        return Boundary("all" if low else "none", np.nan)
    chance = np.float64(threshold + gain.false_alarm.of(amounts)) / gain.stake.of(amounts)
    return Boundary("above" if high else "below", float(np.clip(gain.score_at(chance), *ends)))
