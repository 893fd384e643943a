"""Where each threshold sits on the slider, and on the charts that share its axis."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from metrics_core import Sweep
from metrics_core import text as show
from metrics_core.arrays import Floats, Numbers
from metrics_core.counting import round_between, shortest_key
from metrics_core.decisions import spaced_thresholds

EVERY_STOP_UP_TO = 2000
_EVEN_STOPS = 1000
_NARROWEST = 1e-300


@dataclass(frozen=True, eq=False)
class Scale:
    """Positions from 0 to 1 for rising scores: even, unless the scores crowd into a corner."""

    sweep: Sweep
    scores: Floats
    positions: Floats

    @staticmethod
    def of(sweep: Sweep) -> "Scale":
        ends = sorted(cut.threshold(finite=True) for cut in (sweep.nothing, sweep.everything))
        # Scores too close together to divide by their distance still need a line to stand on.
        if ends[1] / 2 - ends[0] / 2 < _NARROWEST:
            ends = [ends[0] - _NARROWEST, ends[1] + _NARROWEST]
        outline = sweep.outline[1:]
        scores, counts, end = outline.scores, outline.counts, sweep.everything.counts
        rows = counts.flagged / end.flagged
        even = (scores / 2 - ends[0] / 2) / (ends[1] / 2 - ends[0] / 2)
        if len(scores) < 20 or np.ptp(np.interp([0.1, 0.9], rows, even)) >= 0.1:
            return Scale(sweep, np.array(ends), np.array([0.0, 1.0]))
        flagged = (rows + counts.tp / end.tp) / 2 if end.tp > 0 else rows
        knots = np.unique(np.searchsorted(flagged, np.linspace(0, 1, 25)).clip(0, len(rows) - 1))
        below = flagged if sweep.about.lower_is_positive else 1 - flagged
        positions = (0.2 * even + 0.8 * below)[knots].clip(0.002, 0.998)
        order = np.argsort(scores[knots])
        return Scale(
            sweep, np.r_[ends[0], scores[knots][order], ends[1]], np.r_[0, positions[order], 1]
        )

    @property
    def is_stretched(self) -> bool:
        return len(self.scores) > 2

    def position(self, thresholds: Numbers) -> Numbers:
        return np.interp(thresholds, self.scores, self.positions)

    def score(self, positions: Numbers) -> Numbers:
        return np.interp(positions, self.positions, self.scores)

    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        places = np.linspace(0, 1, 6)
        reach = 0.06 if self.is_stretched else 0.05
        spans = zip(self.score(places - reach), self.score(places + reach), strict=True)
        values = sorted({shortest_key(low, high) for low, high in spans})
        if not self.is_stretched:
            low, high = self.scores
            size = 10 ** np.floor(np.log10(high / 5 - low / 5))
            step = next(size * n for n in (1, 2, 5, 10, 20) if (high / 7 - low / 7) / n <= size)
            multiples = np.arange(np.ceil(low / step), np.floor(high / step) + 1)[:12]
            values = [float(f"{step * n:.15g}") + 0.0 for n in multiples]
        return [(float(self.position(value)), show.threshold(value)) for value in values]

    @cached_property
    def stops(self) -> Floats:
        """Round thresholds for the slider: one for every cut, or else enough for every pixel."""
        sweep = self.sweep
        if len(sweep.positive) + len(sweep.negative) <= EVERY_STOP_UP_TO:
            return spaced_thresholds(sweep, EVERY_STOP_UP_TO)
        if sweep.bounds:
            # Between an engine's steps the counts are known, and inside one they cost a query.
            places = np.linspace(0, len(sweep.outline) - 1, _EVEN_STOPS).astype(np.int64)
            return np.array([sweep.outline[place].threshold(finite=True) for place in places])
        edges = np.sort(sweep.to_score(self.score((np.arange(_EVEN_STOPS) + 0.5) / _EVEN_STOPS)))
        even = [round_between(sweep, a, b) for a, b in pairwise(edges) if a < b]
        return np.append(spaced_thresholds(sweep, 120), even)
