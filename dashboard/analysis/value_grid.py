"""The rows in coarse bins of amount and score, which is all that a report may hold of them."""

from dataclasses import dataclass

import numpy as np

from metrics_core import Predictions
from metrics_core.arrays import Floats, Numbers
from metrics_core.counting import tallied
from metrics_core.scoring import ExpectedGain

_BINS = (24, 16)
# The axes span the rows of a sample this large, less a thousandth at each end.
_SAMPLE, _TAIL = 100_000, 0.001
_ROUND = np.array([1.0, 2.0, 5.0])


@dataclass(frozen=True)
class Span:
    """An axis between two round values, on which positions run from 0 to 1."""

    low: float
    high: float
    is_log: bool

    @staticmethod
    def of(values: Floats) -> "Span":
        """Logarithmic where the values are not negative and most are far below the largest."""
        some = values[:: max(1, len(values) // _SAMPLE)].astype(np.float64)
        low, middle, high = np.quantile(some, [_TAIL, 0.5, 1 - _TAIL])
        if low >= 0 and high > 10 * middle and np.any(some > 0):
            low = np.quantile(some[some > 0], 10 * _TAIL)
            steps = _round_values(low, high)
            return Span(steps[steps <= low][-1], steps[steps > high][0], True)
        step = _step(high - low or abs(high) or 1)
        return Span(np.floor(low / step) * step, (np.floor(high / step) + 1) * step, False)

    def position(self, values: Numbers) -> Numbers:
        """A value beyond an end is put at that end."""
        inside = np.clip(values, self.low, self.high)
        if self.is_log:
            return np.log(inside / self.low) / np.log(self.high / self.low)
        return (inside - self.low) / (self.high - self.low)

    def value(self, positions: Numbers) -> Numbers:
        if self.is_log:
            return self.low * (self.high / self.low) ** positions
        return self.low + positions * (self.high - self.low)

    def round_values(self, most: int) -> list[float]:
        if self.is_log:
            values = _round_values(self.low, self.high)
            values = values[(values >= self.low) & (values <= self.high)]
            tens = values[np.isclose(np.log10(values), np.log10(values).round())]
            values = values if len(values) <= most else tens[:: -(-len(tens) // most)]
        else:
            step = _step(self.high - self.low, most - 1)
            values = step * np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1)
        return [float(f"{value:.12g}") + 0.0 for value in values]


def _round_values(low: float, high: float) -> Floats:
    """1, 2, 5, 10, 20 and so on, from below `low` to above `high`."""
    powers = 10.0 ** np.arange(np.floor(np.log10(low)) - 1, np.log10(high) + 2)
    return np.outer(powers, _ROUND).ravel()


def _step(width: float, most: int = 8) -> float:
    steps = _round_values(width / most, width / most)
    return float(steps[steps >= width / most][0])


@dataclass(frozen=True, eq=False)
class ValueGrid:
    gain: ExpectedGain
    # The column on the horizontal axis, and a round typical value of each other cost column.
    column: str
    others: dict[str, float]
    amounts: Span
    scores: Span
    # The scores that the model can give.
    ends: tuple[float, float]
    # By score bin, then by amount bin.
    counts: Numbers

    @staticmethod
    def of(rows: Predictions, gain: ExpectedGain) -> "ValueGrid":
        (column, *others), own = gain.amounts, rows.scored_as(None).scores
        amounts, scores = Span.of(rows.amounts[column]), Span.of(own)
        ends = (0.0, 1.0)
        if gain.edge is None:
            ends = min(scores.low, float(own.min())), max(scores.high, float(own.max()))
        else:
            scores = Span(scores.low, 1.0 if scores.is_log else min(scores.high, 1), scores.is_log)

        def cell_of(piece: slice) -> Numbers:
            positions = amounts.position(rows.amounts[column][piece]), scores.position(own[piece])
            across, up = (
                np.minimum((position * bins).astype(np.int32), bins - 1)
                for position, bins in zip(positions, _BINS, strict=True)
            )
            return up * _BINS[0] + across

        (counts,) = tallied(cell_of, len(rows), _BINS[0] * _BINS[1], rows.repeats)
        typical = {name: float(f"{np.median(rows.amounts[name]):.2g}") for name in others}
        return ValueGrid(gain, column, typical, amounts, scores, ends, counts.reshape(_BINS[::-1]))
