"""How often does a steady file get the warning `getting_worse`, and how often a decaying one?

    python -m benchmarks.trends [--runs N] [--scores FILE]

Dates are drawn at random over half a year, and the threshold is the one that the goal chooses.
FILE holds real scores: a column `label`, perhaps `amount`, and a column for each model.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import metrics_core as mc
from benchmarks.populations import POPULATIONS
from metrics_core.comparison import time_warnings

_START, _DAYS = np.datetime64("2026-01-01", "s"), 181
_REAL_ROWS = 3000

Sample = Callable[[np.random.Generator], mc.Predictions]


def _dated(rows: mc.Predictions, days: np.ndarray) -> mc.Predictions:
    return replace(rows, times=_START + days.astype("timedelta64[D]"))


def _files(rows: mc.Predictions, rng: np.random.Generator) -> dict[str, mc.Predictions]:
    """The same rows as several kinds of steady file, and as one that decays."""
    size = len(rows)
    days = rng.integers(0, _DAYS, size)
    if rows.groups is not None:
        days = days[rows.groups.codes]
    steady = _dated(rows, days)
    # A customer's five rows are alike, and fall within one month.
    member = np.arange(size) // 5
    first = member * 5 if rows.groups is None else np.arange(size)
    grouped = mc.from_arrays(rows.is_positive[first], rows.scores[first], groups=member)
    is_kept = rows.is_positive | (rng.random(size) < 0.2)
    # By the last day, a third of the positives score like negatives.
    is_lost = rows.is_positive & (rng.random(size) < days / _DAYS / 3)
    lost = np.where(is_lost, rng.choice(rows.scores[~rows.is_positive], size), rows.scores)
    return {
        "steady": steady,
        "later holdout": replace(steady, held_out=days >= 120),
        "groups": _dated(grouped, days[member * 5] + rng.integers(0, 30, size)),
        "weights": replace(steady, weights=np.where(rows.is_positive, 1.0, 5.0)).take(is_kept),
        "decaying": replace(steady, scores=lost),
    }


def shares_warned(sample: Sample, miss: float, runs: int) -> pd.Series:
    """The runs take three goals in turn."""
    goals = mc.Goal(cost_fp=1, cost_fn=miss), mc.Goal(require="recall>=0.9"), mc.Goal(maximize="f1")
    rng = np.random.default_rng(0)
    found = [
        {
            kind: bool(time_warnings(mc.choose(rows, goals[run % len(goals)])))
            for kind, rows in _files(sample(rng), rng).items()
        }
        for run in range(runs)
    ]
    return pd.DataFrame(found).mean()


def _real(frame: pd.DataFrame, model: str) -> Sample:
    rows = mc.from_arrays(frame["label"], frame[model])
    return lambda rng: rows.take(rng.choice(len(rows), min(_REAL_ROWS, len(rows)), replace=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=600)
    parser.add_argument("--scores")
    given = parser.parse_args()
    samples = {each.name: (each.sample, each.miss) for each in POPULATIONS}
    if given.scores:
        frame = pd.read_csv(given.scores)
        models = frame.columns.drop(["label", "amount"], errors="ignore")
        samples |= {f"real: {model}": (_real(frame, model), 10) for model in models}
    table = {name: shares_warned(*each, given.runs) for name, each in samples.items()}
    print(pd.DataFrame(table).T.to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
