"""Which model is cheapest at which ratio of costs."""

from collections.abc import Mapping
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.choosing.hull import cost_hull
from metrics_core.counting.cells import ratio
from metrics_core.counting.sweep import Sweep
from metrics_core.goals.goal import Goal

# Running sums of weights differ in their last digits from one ordering of the rows to another.
_SAME = 1e-9


class Winner(NamedTuple):
    """The cheapest model while a catch gains from `low` to `high` times a false alarm's loss."""

    low: float
    high: float
    # None where several are equally cheap.
    model: str | None


class _Frontier(NamedTuple):
    ratios: Floats
    tp: Floats
    fp: Floats

    def at(self, ratios: Floats) -> tuple[Numbers, Numbers]:
        best = np.searchsorted(self.ratios, ratios) - 1
        return self.tp[best], self.fp[best]


def find_winners(sweeps: Mapping[str, Sweep], goal: Goal) -> tuple[Winner, ...]:
    """Ranges from 0 to infinity, among the models that can meet the goal's requirements.

    There are none where no one ratio decides, as with per-row costs or a review band.
    """
    frontiers = {}
    for name, sweep in sweeps.items():
        if (hull := cost_hull(sweep, goal)) is not None:
            counts = goal.outcome(hull.cuts.totals).planned.counts
            frontiers[name] = _Frontier(hull.ratios, counts.tp * 1.0, counts.fp * 1.0)
    if not frontiers:
        return ()

    # Between its hull's ratios a model's cost is a straight line, so two cross at most once.
    edges = _distinct([frontier.ratios for frontier in frontiers.values()])
    lines = [frontier.at(_inside(edges)) for frontier in frontiers.values()]
    crossings = [ratio(a[1] - b[1], a[0] - b[0]) for a, b in combinations(lines, 2)]
    edges = _distinct([edges, *(at[(edges[:-1] < at) & (at < edges[1:])] for at in crossings)])

    ratios = _inside(edges)
    tp, fp = np.stack([frontier.at(ratios) for frontier in frontiers.values()], axis=1)
    best, stretch = np.argmin(fp - ratios * tp, axis=0), np.arange(len(ratios))
    same = np.isclose(tp, tp[best, stretch], _SAME, 0) & np.isclose(fp, fp[best, stretch], _SAME, 0)
    names = [*frontiers, None]
    best[same.sum(axis=0) > 1] = len(frontiers)
    changes = [0, *(np.flatnonzero(np.diff(best)) + 1), len(best)]
    return tuple(
        Winner(float(edges[start]), float(edges[end]), names[best[start]])
        for start, end in pairwise(changes)
    )


def _distinct(parts: list[Floats]) -> Numbers:
    edges = np.unique(np.concatenate(parts))
    return edges[np.append(True, edges[1:] > edges[:-1] * (1 + _SAME))]


def _inside(edges: Floats) -> Floats:
    """A ratio within each stretch, the last of which has no end."""
    return np.append((edges[:-2] + edges[1:-1]) / 2, 2 * edges[-2] + 1)
