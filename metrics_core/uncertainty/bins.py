"""Rows summed in bins of score, which is all that a resample has to know about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import sweeps_by

# For each class. A chosen threshold varies by tens of such bins from one sample to the next.
_FINE_BINS = 4000


@dataclass(frozen=True, eq=False)
class Bins:
    """Many samples of the same bins. Cut `i` flags bins 0 to `i`, and none flags the last."""

    # By sample, column (the rows, then each of `columns`), class (positive first) and bin.
    sums: Floats
    columns: tuple[str, ...]
    # By column and class: NaN where an alert log leaves the total unknown, and otherwise 0.
    unknown: Floats

    def __len__(self) -> int:
        return len(self.sums)

    @property
    def totals(self) -> Totals:
        """By sample and cut."""
        running = np.cumsum(self.sums, axis=-1)
        flagged, whole = running[..., :-1], running[..., -1:] + self.unknown[..., None]
        return self._totals(flagged, whole)

    def at(self, cuts: Numbers) -> Totals:
        """By sample, at one cut for all or at a cut for each."""
        is_flagged = np.arange(self.sums.shape[-1]) <= np.reshape(cuts, (-1, 1, 1, 1))
        flagged = np.sum(self.sums, axis=-1, where=is_flagged)
        return self._totals(flagged, self.sums.sum(axis=-1) + self.unknown)

    def _totals(self, flagged: Floats, whole: Floats) -> Totals:
        # Rounding in a sum of fractions must not leave a cell just below empty.
        passed = whole - flagged
        np.maximum(passed[:, 0], 0, out=passed[:, 0])
        rows, *amounts = (
            Counts(flagged[:, c, 0], flagged[:, c, 1], passed[:, c, 0], passed[:, c, 1])
            for c in range(flagged.shape[1])
        )
        by_name = dict(zip(self.columns, amounts, strict=True))
        return Totals(rows, whole[:, 0, 0], whole[:, 0, 1], by_name)

    def resized(self, rows: float) -> "Bins":
        """Each sample scaled to so many rows, so that counts and money compare with the data's."""
        sizes = self.sums[:, 0].sum(axis=(1, 2))
        factors = np.where(sizes > 0, ratio(rows, sizes), 0)
        return replace(self, sums=self.sums * factors[:, None, None, None])

    def as_sweep(self, sample: int) -> Sweep:
        """One sample, with each bin as a score: the cut numbered `i` takes `i` keys."""
        running = np.cumsum(self.sums[sample], axis=-1)
        keys = np.arange(1.0, running.shape[-1] - 1)

        def side(index: int) -> SortedClass:
            rows, *amounts = running[:, index, :-1]
            unseen = self.sums[sample, 0, index, -1] + self.unknown[0, index]
            return SortedClass(
                keys, None, rows, dict(zip(self.columns, amounts, strict=True)), unseen
            )

        return Sweep(side(0), side(1))


def bin_edges(
    sweep: Sweep, points: int, *, around: Sequence[float] = (), at_negatives: bool = False
) -> Cuts:
    """Cuts from nothing to everything that stop at positives, and if asked at negatives too.

    A class with few scores gives them all. Otherwise the cuts are spread over its ranks, and lie
    closer together near its top and near the thresholds in `around`, where choices are made.
    """
    centres = sweep.cuts_at(around)
    sides = [(sweep.positive, centres.positives), (sweep.negative, centres.negatives)]
    keys = [np.array([-np.inf, sweep.key_range[0], np.inf])]
    for side, near in sides[: 1 + at_negatives]:
        if len(side) <= points:
            keys.append(side.keys)
            continue
        each = points // (2 + 2 * len(near))
        steps = np.geomspace(1, len(side), each)
        ranks = np.concatenate(
            [np.linspace(1, len(side), each), steps, near]
            + [centre + sign * steps for centre in near for sign in (-1, 1)]
        )
        keys.append(side.keys[np.clip(np.rint(ranks).astype(np.int64), 1, len(side)) - 1])
    cuts = sweep.cuts_at_keys(np.concatenate(keys))
    return cuts[np.unique(cuts.rank, return_index=True)[1]]


def binned_segments(rows: Predictions) -> Predictions:
    """Very many plain rows as a count for each segment, class and fine bin. Others stay rows."""
    assert rows.segments is not None
    names = rows.segments.names
    columns = (rows.weights, rows.groups, rows.current, *rows.amounts.values())
    most_entries = 2 * len(names) * 2 * _FINE_BINS
    if len(rows) < 2 * most_entries or any(column is not None for column in columns):
        return rows
    edges = bin_edges(rows.sweep, _FINE_BINS, at_negatives=True)
    counts = np.zeros((len(names), 2, len(edges) - 1), np.int64)
    for name, sweep in sweeps_by(rows, rows.segments):
        cuts = sweep.cuts_at_keys(edges.last_key)
        flagged = sweep.negative.rows(cuts.negatives), sweep.positive.rows(cuts.positives)
        counts[names.index(name)] = np.diff(flagged)
    codes, classes, places = np.nonzero(counts)
    return Predictions(
        classes == 1,
        edges.scores[1:][places],
        rows.about,
        repeats=counts[codes, classes, places],
        segments=Categories(codes, names),
    )
