"""Populations whose true figures are known exactly, and samples from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

import metrics_core as mc
from metrics_core.counting.totals import Totals

_MEMBERS = 200_000
# Per-row costs are log-normal with a mean of 1: the dearest tenth holds about 40% of the total.
_AMOUNT_SPREAD = 1.0


def _same(values: np.ndarray) -> np.ndarray:
    return values


@dataclass(frozen=True, eq=False)
class Population:
    """Equally likely members, from the highest score down, each with a chance of being positive."""

    name: str
    rows: int
    scores: np.ndarray
    chances: np.ndarray
    # What a miss costs, where a false alarm costs 1.
    miss: float
    # The floor on precision that is to be guaranteed.
    precision: float
    # With a mean of 1. None where each row draws its own.
    amounts: np.ndarray | None = None
    # Rows in a group. Each is a copy of the group's first with a chance of 0.7.
    group_size: int = 1
    # Each row's chance of being kept, from its label and score. It is then weighted by the inverse.
    kept: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None

    @cached_property
    def thresholds(self) -> np.ndarray:
        return np.append(np.inf, np.unique(self.scores)[::-1])

    @cached_property
    def _running(self) -> np.ndarray:
        amounts = 1 if self.amounts is None else self.amounts
        columns = [self.chances, 1 - self.chances]
        columns += [column * amounts for column in columns]
        return np.pad(np.cumsum(columns, axis=1), ((0, 0), (1, 0))) * self.rows / len(self.scores)

    @cached_property
    def _keys(self) -> np.ndarray:
        return -self.scores

    def totals(self, thresholds) -> Totals:
        """The expected totals in a sample."""
        flagged = self._running[:, np.searchsorted(self._keys, -thresholds, "right")]
        passed = [running[-1] - part for running, part in zip(self._running, flagged, strict=True)]
        counts, amounts = mc.Counts(*flagged[:2], *passed[:2]), mc.Counts(*flagged[2:], *passed[2:])
        return Totals(counts, *self._running[:2, -1], {"amount": amounts})

    def counts(self, thresholds) -> mc.Counts:
        return self.totals(thresholds).counts

    def cost(self, thresholds):
        counts = self.counts(thresholds)
        return counts.fp + self.miss * counts.fn

    @cached_property
    def best_threshold(self) -> float:
        return float(self.scores[np.argmin(self.cost(self.scores))])

    @cached_property
    def areas(self) -> dict[str, float]:
        counts = self.counts(self.thresholds)
        return {
            "roc_auc": np.trapezoid(counts.recall, counts.fpr),
            "average_precision": np.sum(np.diff(counts.recall) * counts.precision[1:]),
        }

    def sample(self, rng: np.random.Generator) -> mc.Predictions:
        members = rng.integers(len(self.scores), size=self.rows)
        labels, scores = rng.random(self.rows) < self.chances[members], self.scores[members]
        amounts = rng.lognormal(-(_AMOUNT_SPREAD**2) / 2, _AMOUNT_SPREAD, self.rows)
        amounts = amounts if self.amounts is None else self.amounts[members]
        rows, weights = np.arange(self.rows), None
        groups = rows // self.group_size
        rows = np.where(rng.random(self.rows) < 0.7, groups * self.group_size, rows)
        if self.kept is not None:
            kept = self.kept(labels, scores)
            rows = rows[rng.random(self.rows) < kept]
            weights = 1 / kept[rows]
        return mc.from_arrays(
            labels[rows],
            scores[rows],
            weights=weights,
            amounts={"amount": amounts[rows]},
            groups=groups if self.group_size > 1 else None,
        )


def synthetic(name, rows, intercept, slope, *, to_score=_same, to_chance=_same, **more):
    """A logistic model of one normal feature."""
    model = expit(intercept - slope * ndtri((np.arange(_MEMBERS) + 0.5) / _MEMBERS))
    return Population(name, rows, to_score(model), to_chance(model), **more)


def real(path: Path) -> list[Population]:
    """From a file with `label`, `amount` and score columns: each score at one sample size."""
    frame, found = pd.read_csv(path), []
    for name, rows in zip(frame.columns.drop(["label", "amount"]), cycle([3000, 1000, 300])):
        ordered = frame.sort_values(name, ascending=False)
        scores, labels, amounts = ordered[[name, "label", "amount"]].to_numpy(float).T
        found.append(
            Population(f"{name}, {rows:,}", rows, scores, labels, 8, 0.3, amounts / amounts.mean())
        )
    return found


def _tenth_of_negatives(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.where(labels, 1, 0.1)


def _fifth_of_low_scores(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.where(scores > 0.1, 1, 0.2)


def _rounded(scores: np.ndarray) -> np.ndarray:
    return scores.round(1)


def _wrong_at_the_top(chances: np.ndarray) -> np.ndarray:
    return np.where(np.arange(_MEMBERS) < _MEMBERS // 100, 0.3, chances)


def _just_under(chances: np.ndarray) -> np.ndarray:
    return np.minimum(chances, 0.79)


POPULATIONS = (
    synthetic("typical", 2000, -4.4, 2.8, miss=10, precision=0.8),
    synthetic("rare positives", 5000, -7.3, 2.2, miss=100, precision=0.2),
    synthetic("heavy ties", 1000, -2.0, 2.5, miss=4, precision=0.8, to_score=_rounded),
    synthetic("100 rows", 100, -1.2, 1.8, miss=3, precision=0.5),
    synthetic("weak model", 2000, -1.4, 0.4, miss=4, precision=0.25),
    synthetic("mislabelled top", 3000, -2.5, 3, miss=4, precision=0.7, to_chance=_wrong_at_the_top),
    synthetic("just under", 2000, -1.0, 3, miss=2, precision=0.8, to_chance=_just_under),
    synthetic("20,000 rows", 20_000, -4.4, 2.8, miss=10, precision=0.8),
    synthetic("groups of 5", 2000, -2.0, 2.0, miss=4, precision=0.8, group_size=5),
    synthetic("downsampled", 10_000, -5.5, 2.5, miss=20, precision=0.5, kept=_tenth_of_negatives),
    synthetic("stratified", 5000, -4.4, 2.8, miss=10, precision=0.8, kept=_fifth_of_low_scores),
)
