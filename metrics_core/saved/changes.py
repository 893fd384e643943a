"""Whether a later file differs from the saved one by more than chance, and enough to matter."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.counting.counts import Counts
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import is_material
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.saved.loading import SavedPoint
from metrics_core.saved.workload import Workload

# A file gets at most five tests, so a steady one is called changed at most 5% of the time.
_LEVEL = 0.01
# The usual limit below which the population stability index counts as no shift.
LEAST_PSI = 0.1
_PREVALENCE = ("tp", "fn"), ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Change:
    """One share, when the rule was saved and now."""

    saved: float
    now: float
    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value < _LEVEL and is_material(self.now - self.saved, self.saved)


@dataclass(frozen=True)
class Shift:
    """The scores' distribution against the saved one."""

    psi: float
    p_value: float
    # The share of the rows in each of the saved bins, the most suspect first.
    saved_shares: tuple[float, ...]
    shares: tuple[float, ...]
    saved_quantiles: dict[str, float]
    quantiles: dict[str, float]

    @property
    def is_real(self) -> bool:
        return self.p_value < _LEVEL and self.psi >= LEAST_PSI


class Sampled(NamedTuple):
    """A share, and its effective sample size."""

    share: float
    rows: float


def compare_shares(saved: Sampled, now: Sampled) -> Change:
    """A two-sided test of two proportions, with Yates's correction."""
    if not (saved.rows > 0 and now.rows > 0):
        return Change(saved.share, now.share, 1.0)
    pooled = (saved.share * saved.rows + now.share * now.rows) / (saved.rows + now.rows)
    inverse = 1 / saved.rows + 1 / now.rows
    excess, variance = abs(now.share - saved.share) - inverse / 2, pooled * (1 - pooled) * inverse
    is_testable = excess > 0 and variance > 0
    return Change(
        saved.share, now.share, math.erfc(excess / math.sqrt(2 * variance)) if is_testable else 1.0
    )


def saved_workload(point: SavedPoint) -> tuple[Floats, float] | None:
    """`Workload.by_cuts` when the rule was saved, and its effective rows.

    A point without a distribution gives one row for all segments, from its counts.
    """
    content, rule = point.content, point.rule
    if content.scores and (saved := content.scores.distribution):
        return np.array(saved.flagged), saved.effective_rows
    figures = point.reported.projected or point.reported
    cells = figures.counts
    if cells.tp is None or cells.fp is None or cells.fn is None or cells.tn is None:
        return None
    flagged, total = cells.tp + cells.fp, cells.tp + cells.fp + cells.fn + cells.tn
    reached = [flagged]
    if rule.review_threshold is not None:
        if (review := figures.bands.get("review")) is None:
            return None
        reached = [flagged - (review.positives or 0), flagged + (review.negatives or 0)]
    return (np.array([reached]) / total, point.reported_data.rows) if total > 0 else None


def workload_changes(point: SavedPoint, now: Workload) -> dict[str, Change]:
    """`flag_rate`, which for a band is the share acted on or reviewed, and then also `act_rate`."""
    if (saved := saved_workload(point)) is None:
        return {}
    before, after, together = (
        saved[0].sum(axis=0),
        now.by_cuts(point.rule).sum(axis=0),
        _rows_per_group(now.data),
    )
    places = {"flag_rate": -1} | ({"act_rate": 0} if len(after) > 1 else {})
    return {
        name: compare_shares(
            Sampled(float(before[place]), saved[1] / together),
            Sampled(float(after[place]), now.effective_rows / together),
        )
        for name, place in places.items()
    }


def labelled_changes(
    point: SavedPoint, data: Data, counts: Counts, names: list[str]
) -> dict[str, Change]:
    """For those of the named shares that both files have, as measured."""
    outcome, sweep = point.reported, sweep_of(data)
    cells = outcome.counts
    then = Counts(*(math.nan if c is None else c for c in (cells.tp, cells.fp, cells.fn, cells.tn)))
    rows = point.reported_data
    # Weights may be on another scale in each file, and are taken to vary alike.
    scale = (rows.total_weight or rows.rows) / rows.rows / (size_of(sweep) / sweep.rows)
    found = {}
    for name in names:
        part, whole = _PREVALENCE if name == "prevalence" else METRICS[name].share_cells or ((), ())
        unit = _typical_weight(sweep, whole) * _rows_per_group(data)
        sizes = [
            [sum(getattr(c, cell) for cell in each) for each in (part, whole)]
            for c in (then, counts)
        ]
        if all(of > 0 for _, of in sizes):
            found[name] = compare_shares(
                *(
                    Sampled(some / of, of / u)
                    for (some, of), u in zip(sizes, (unit * scale, unit), strict=True)
                )
            )
    return found


def _typical_weight(sweep: Sweep, cells: tuple[str, ...]) -> float:
    """Of the heavier class among these cells, which errs towards calling a change chance."""
    sides = {sweep.positive if cell in ("tp", "fn") else sweep.negative for cell in cells}
    return max(float(side.typical_weight(0, np.inf)) for side in sides)


def _rows_per_group(data: Data) -> float:
    """The design effect if a group's rows were all alike, which is the most that it can be."""
    if not isinstance(data, Predictions) or data.groups is None:
        return 1.0
    sizes = np.bincount(data.groups.codes, data.repeats).astype(np.float64)
    return float(sizes @ sizes / sizes.sum())


def score_shift(point: SavedPoint, now: Workload) -> Shift | None:
    """The population stability index over the saved deciles, and a chi-squared test of them."""
    if point.content.scores is None or (saved := point.content.scores.distribution) is None:
        return None
    before, after = np.array(saved.shares), now.shares_between(saved.edges)
    sizes = np.array([saved.effective_rows, now.effective_rows]) / _rows_per_group(now.data)
    # An empty bin counts as half a row, which keeps the logarithm finite.
    a, b = (
        np.maximum(shares, 0.5 / size) for shares, size in zip((before, after), sizes, strict=True)
    )
    pooled = np.maximum(sizes @ [before, after] / sizes.sum(), np.finfo(float).tiny)
    statistic = float(np.sum((after - before) ** 2 / pooled) / np.sum(1 / sizes))
    return Shift(
        float(np.sum((b - a) * np.log(b / a))),
        _chi_squared_tail(statistic, len(saved.edges)),
        tuple(before.tolist()),
        tuple(after.tolist()),
        saved.quantiles,
        now.quantiles(),
    )


def _chi_squared_tail(statistic: float, freedom: int) -> float:
    """By Wilson and Hilferty's cube root, which spares the command line loading SciPy."""
    if not freedom:
        return 1.0
    variance = 2 / (9 * freedom)
    return 1 - NormalDist(1 - variance, math.sqrt(variance)).cdf((statistic / freedom) ** (1 / 3))
