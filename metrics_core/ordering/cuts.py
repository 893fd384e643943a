"""Places to cut a sweep."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counts import Counts, plain
from metrics_core.ordering.rounding import shortest_key
from metrics_core.totals import Totals

if TYPE_CHECKING:
    from metrics_core.sweeps import Sweep


@dataclass(frozen=True, eq=False)
class Cuts:
    """One cut or an array of them. A cut is how many keys of each class it flags."""

    sweep: "Sweep"
    positives: Numbers
    negatives: Numbers

    def __len__(self) -> int:
        return len(self.positives)

    def __getitem__(self, index: Numbers) -> "Cuts":
        return Cuts(self.sweep, self.positives[index], self.negatives[index])

    @property
    def rank(self) -> Numbers:
        """A number that rises with every looser cut, and is equal only for the same cut."""
        return self.positives + self.negatives

    @property
    def counts(self) -> Counts:
        positive, negative = self.sweep.positive, self.sweep.negative
        tp, fp = positive.mass(self.positives), negative.mass(self.negatives)
        return _cells(tp, fp, positive.total, negative.total)

    @property
    def totals(self) -> Totals:
        positive, negative = self.sweep.positive, self.sweep.negative
        amounts = {
            name: _cells(
                running[self.positives],
                negative.running_amounts[name][self.negatives],
                positive.amount(name),
                negative.amount(name),
            )
            for name, running in positive.running_amounts.items()
        }
        return Totals(self.counts, positive.total, negative.total, amounts)

    @property
    def last_key(self) -> Numbers:
        """The loosest key that is flagged, or -inf."""
        return np.maximum(
            key_at(self.sweep.positive.keys, self.positives - 1),
            key_at(self.sweep.negative.keys, self.negatives - 1),
        )

    @property
    def scores(self) -> Numbers:
        """The loosest score that is flagged, which is the cut's threshold before rounding."""
        return self.sweep.to_score(self.last_key)

    def threshold(self, *, finite: bool = False) -> float:
        """For one cut, the shortest decimal that gives its counts.

        Flagging nothing or everything is an infinity, or with `finite` a round number just
        outside the scores.
        """
        sweep = self.sweep
        return round_between(sweep, float(self.last_key), float(sweep.next_key(self)), finite)


def round_between(sweep: "Sweep", flagged: float, passed: float, finite: bool = False) -> float:
    """The shortest threshold that flags the key `flagged` and not the key `passed`."""
    if not finite and (np.isinf(flagged) or np.isinf(passed)):
        return float(sweep.to_score(flagged if np.isinf(flagged) else passed))
    first, last = sweep.key_range
    margin = max(last / 20 - first / 20, abs(first) / 20, abs(last) / 20) or 1.0
    largest = float(np.finfo(sweep.dtype).max)
    flagged = max(first - margin, -largest) if np.isinf(flagged) else flagged
    passed = min(last + margin, largest) if np.isinf(passed) else passed
    with np.errstate(over="ignore"):
        return float(sweep.to_score(shortest_key(flagged, passed, sweep.dtype)))


def key_at(keys: Numbers, index: Numbers) -> Numbers:
    """`keys[index]`, with -inf before the first and inf after the last."""
    inside = np.take(keys, index, mode="clip") if len(keys) else np.inf
    return np.where(index < 0, -np.inf, np.where(index >= len(keys), np.inf, inside))


def _cells(tp: Numbers, fp: Numbers, positives: Numbers, negatives: Numbers) -> Counts:
    return Counts(plain(tp), plain(fp), plain(positives - tp), plain(negatives - fp))
