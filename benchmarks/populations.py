"""Synthetic populations whose true figures are known exactly, and samples from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtri

import metrics_core as mc

_MEMBERS = 200_000
# Per-row costs are log-normal with a mean of 1: the dearest tenth holds about 40% of the total.
_AMOUNT_SPREAD = 1.0


def _same(values: np.ndarray) -> np.ndarray:
    return values


@dataclass(frozen=True)
class Population:
    """Equally likely members, from the highest score down, each with a chance of being positive."""

    name: str
    rows: int
    intercept: float
    slope: float
    # What a miss costs, where a false alarm costs 1.
    miss: float
    # The floor on precision that is to be guaranteed.
    precision: float
    to_score: Callable[[np.ndarray], np.ndarray] = _same
    to_chance: Callable[[np.ndarray], np.ndarray] = _same
    # Rows in a group. Each is a copy of the group's first with a chance of 0.7.
    group_size: int = 1

    @cached_property
    def _model(self) -> np.ndarray:
        return expit(self.intercept - self.slope * ndtri((np.arange(_MEMBERS) + 0.5) / _MEMBERS))

    @cached_property
    def scores(self) -> np.ndarray:
        return self.to_score(self._model)

    @cached_property
    def chances(self) -> np.ndarray:
        return self.to_chance(self._model)

    @cached_property
    def _caught(self) -> np.ndarray:
        return np.append(0, np.cumsum(self.chances))

    @cached_property
    def _keys(self) -> np.ndarray:
        return -self.scores

    def counts(self, thresholds) -> mc.Counts:
        """The expected counts in a sample."""
        flagged = np.searchsorted(self._keys, -thresholds, "right")
        tp, positives = self._caught[flagged], self._caught[-1]
        cells = tp, flagged - tp, positives - tp, _MEMBERS - positives - flagged + tp
        return mc.Counts(*(cell * self.rows / _MEMBERS for cell in cells))

    def cost(self, thresholds):
        counts = self.counts(thresholds)
        return counts.fp + self.miss * counts.fn

    @cached_property
    def best_threshold(self) -> float:
        return float(self.scores[np.argmin(self.cost(self.scores))])

    @cached_property
    def areas(self) -> dict[str, float]:
        counts = self.counts(np.append(np.inf, np.unique(self.scores)[::-1]))
        return {
            "roc_auc": np.trapezoid(counts.recall, counts.fpr),
            "average_precision": np.sum(np.diff(counts.recall) * counts.precision[1:]),
        }

    def sample(self, rng: np.random.Generator) -> mc.Predictions:
        members = rng.integers(_MEMBERS, size=self.rows)
        labels = rng.random(self.rows) < self.chances[members]
        amounts = rng.lognormal(-(_AMOUNT_SPREAD**2) / 2, _AMOUNT_SPREAD, self.rows)
        rows = np.arange(self.rows)
        groups = rows // self.group_size
        rows = np.where(rng.random(self.rows) < 0.7, groups * self.group_size, rows)
        return mc.from_arrays(
            labels[rows],
            self.scores[members[rows]],
            amounts={"amount": amounts[rows]},
            groups=groups if self.group_size > 1 else None,
        )


def _rounded(scores: np.ndarray) -> np.ndarray:
    return scores.round(1)


def _wrong_at_the_top(chances: np.ndarray) -> np.ndarray:
    return np.where(np.arange(_MEMBERS) < _MEMBERS // 100, 0.3, chances)


def _just_under(chances: np.ndarray) -> np.ndarray:
    return np.minimum(chances, 0.79)


POPULATIONS = (
    Population("typical", 2000, -4.4, 2.8, miss=10, precision=0.8),
    Population("rare positives", 5000, -7.3, 2.2, miss=100, precision=0.2),
    Population("heavy ties", 1000, -2.0, 2.5, miss=4, precision=0.8, to_score=_rounded),
    Population("100 rows", 100, -1.2, 1.8, miss=3, precision=0.5),
    Population("weak model", 2000, -1.4, 0.4, miss=4, precision=0.25),
    Population(
        "mislabelled top", 3000, -2.5, 3, miss=4, precision=0.7, to_chance=_wrong_at_the_top
    ),
    Population("just under", 2000, -1.0, 3, miss=2, precision=0.8, to_chance=_just_under),
    Population("20,000 rows", 20_000, -4.4, 2.8, miss=10, precision=0.8),
    Population("groups of 5", 2000, -2.0, 2.0, miss=4, precision=0.8, group_size=5),
)
