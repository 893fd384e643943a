"""A row's chance of being positive: a two-parameter logistic fit on its score (Platt scaling)."""

from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.sweep import Sweep
from metrics_core.goals.goal import Goal
from metrics_core.scoring.value import predictor

# A class with more distinct scores is fitted in about this many runs of neighbouring ones.
_MOST_POINTS = 4000
_SMALLEST_EDGE = 1e-12
# A ridge penalty, which keeps the slope finite where the scores separate the classes.
_RIDGE = 0.01
_MOST_STEPS = 100


class Fit(NamedTuple):
    edge: float | None
    intercept: float
    slope: float


def fit_chance(sweep: Sweep, goal: Goal) -> Fit:
    """By maximum likelihood, with the rows' weights, at the goal's prevalence."""
    edge, sides = _edge(sweep), (sweep.positive, sweep.negative)
    keys, masses = zip(*map(_points, sides), strict=True)
    factors = goal.projection(sweep.positive.total, sweep.negative.total)
    masses = tuple(mass * factor for mass, factor in zip(masses, factors, strict=True))
    # The rarer class weighs as much as its rows, so that the penalty is equally slight on any data.
    unit = min(mass.sum() for mass in masses) / min(sweep.positive_rows, sweep.negative_rows)
    weights = np.concatenate(masses) / unit
    x = predictor(sweep.to_score(np.concatenate(keys)), edge)
    labels = np.arange(len(x)) < len(keys[0])

    size = np.abs(x).max() or 1.0
    centre, spread = size * np.mean(x / size), size * np.std(x / size) or 1.0
    level, slope = _newton((x - centre) / spread, labels, weights)
    # Rounded, so that exported code is short and another machine fits the same numbers.
    slope = float(f"{slope / spread:.6g}")
    return Fit(edge, round(float(level - slope * centre), 6), slope)


def _edge(sweep: Sweep) -> float | None:
    """None unless the scores are probabilities. A 0 or a 1 is put just beyond the other scores."""
    low, high = sweep.score_range
    if low < 0 or high > 1:
        return None
    if low > 0 and high < 1:
        return _SMALLEST_EDGE
    ends = [keys for side in (sweep.positive, sweep.negative) for keys in np.split(side.keys, [2])]
    scores = sweep.to_score(np.concatenate([keys[-2:] for keys in ends]).astype(np.float64))
    distances = np.minimum(scores, 1 - scores)
    nearest = distances[distances > 0].min(initial=0.02)
    return max(float(f"{nearest / 2:.1g}"), _SMALLEST_EDGE)


def _points(side: SortedClass) -> tuple[Floats, Numbers]:
    """The middle key and the weight of each run. Runs are shortest at the influential ends."""
    bounds: Numbers = np.arange(len(side) + 1) if len(side) <= _MOST_POINTS else None
    if bounds is None:
        ends = np.geomspace(1, len(side), _MOST_POINTS // 4)
        even = np.linspace(0, len(side), _MOST_POINTS // 2)
        bounds = np.unique(np.concatenate([even, ends, len(side) - ends]).round().astype(np.int64))
    return side.keys[(bounds[:-1] + bounds[1:]) // 2], np.diff(side.mass(bounds))


def _newton(x: Floats, labels: Numbers, weights: Floats) -> Floats:
    """The intercept and the slope. A step is halved until it lowers the loss."""
    design, penalty = np.stack([np.ones_like(x), x]), np.array([0, _RIDGE])

    def loss(line: Floats) -> float:
        log_odds = np.where(labels, -1, 1) * (line @ design)
        return float(weights @ np.logaddexp(0, log_odds) + penalty @ line**2 / 2)

    line = np.array([np.log(weights[labels].sum() / weights[~labels].sum()), 0])
    least = loss(line)
    for _ in range(_MOST_STEPS):
        chance = (1 + np.tanh(line @ design / 2)) / 2
        gradient = design @ (weights * (chance - labels)) + penalty * line
        curvature = (design * weights * chance * (1 - chance)) @ design.T + np.diag(penalty + 1e-12)
        step = np.linalg.solve(curvature, gradient)
        while np.abs(step).max() > 1e-8 and not (new := loss(line - step)) <= least:
            step /= 2
        if not np.abs(step).max() > 1e-8:
            break
        line, least = line - step, new
    return line
