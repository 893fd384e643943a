"""The convex hull of the cuts: which is cheapest at each ratio of costs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.goals.goal import Goal
from metrics_core.parallel import piecewise


@dataclass(frozen=True, eq=False)
class Hull:
    """The allowed cuts that are best for some constant costs, from strict to loose.

    A ratio is what a catch gains over what a false alarm loses. Cut `i` is best from
    `ratios[i]` to `ratios[i + 1]`.
    """

    cuts: Cuts
    ratios: Floats

    @cached_property
    def thresholds(self) -> Floats:
        finite = self.cuts.sweep.about.alert_log
        return np.array([self.cuts[i].threshold(finite=finite) for i in range(len(self.cuts))])

    def ratio_range(self, cuts: Cuts) -> tuple[Numbers, Numbers]:
        """The ratios for which each cut is best.

        One that is never best gets, twice, the ratio at which the choice jumps over it.
        """
        ranks = self.cuts.rank
        first, last = (np.searchsorted(ranks, cuts.rank, side) for side in ("left", "right"))
        return self.ratios[first], self.ratios[last]


def cost_hull(sweep: Sweep, goal: Goal) -> Hull | None:
    """None where no one ratio decides: with per-row costs, several cuts or a requirement on cost.

    None too for an engine's summary, which does not hold every corner.
    """
    on_cost = any(requirement.metric.unit == "money" for requirement in goal.requirements)
    if (
        goal.columns
        or goal.has_band
        or goal.per_segment
        or goal.confidence
        or on_cost
        or sweep.bounds
        or not sweep.about.has_labels
    ):
        return None
    wants_better = all(requirement.asks_for_better for requirement in goal.requirements)
    cuts = sweep.catches if wants_better else sweep.candidates
    if goal.requirements:
        cuts = cuts[
            piecewise(
                lambda piece: goal.allows(goal.outcome(cuts[piece].totals).planned),
                len(cuts),
                np.bool_,
            )
        ]
    if not len(cuts):
        return None
    # Keep the cuts that no other beats on one mistake at no loss on the other.
    cuts = cuts[np.append(True, cuts.positives[1:] > cuts.positives[:-1])]
    cuts = cuts[np.append(cuts.negatives[:-1] < cuts.negatives[1:], True)]
    cuts = cuts[
        convex_corners(sweep.positive.mass(cuts.positives), sweep.negative.mass(cuts.negatives))
    ]
    counts = goal.outcome(cuts.totals).planned.counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return Hull(cuts, np.r_[0, np.diff(counts.fp) / np.diff(counts.tp), np.inf])


def convex_corners(x: Numbers, y: Numbers) -> Ints:
    """The corners of the lower convex hull of rising points (quickhull)."""
    x, y = x.astype(np.float64), y.astype(np.float64)
    corners = {0, len(x) - 1}
    stretches = [(0, len(x) - 1)]
    while stretches:
        a, b = stretches.pop()
        if b - a < 2:
            continue
        inner = slice(a + 1, b)
        below = (x[inner] - x[a]) * (y[b] - y[a]) - (y[inner] - y[a]) * (x[b] - x[a])
        farthest = a + 1 + int(np.argmax(below))
        if below[farthest - a - 1] > 0:
            corners.add(farthest)
            stretches += [(a, farthest), (farthest, b)]
    return np.array(sorted(corners))
