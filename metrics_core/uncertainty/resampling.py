"""Resamples of bins, at a cost that does not grow with the rows.

The plain rows of one class and bin are interchangeable, so one draw serves them all. Rows with
their own costs or weights, and rows in groups, are first assigned at random to a few hundred
blocks, which are resampled whole. A block keeps its groups whole, and the blocks keep the spread of
the costs and weights.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.cuts import Cuts, SortedScores
from metrics_core.counting.sorted_class import SortedClass
from metrics_core.counting.ties import variance_within
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.parallel import piecewise
from metrics_core.rules.rule import Rule, rows_under
from metrics_core.rules.verdicts import Verdict
from metrics_core.uncertainty.bins import Bins

# The blocks give a standard error to within about 3%.
BLOCKS = 512
# The bins of `by_verdict`.
BIN_VERDICTS = (Verdict.ACT, Verdict.REVIEW, Verdict.PASS)
# A file of counts is expanded row by row up to about this size.
_MOST_EXPANDED = 200_000


@dataclass(frozen=True, eq=False)
class Resampler:
    # The data themselves, as one sample.
    whole: Bins
    rng: np.random.Generator
    # By block, then as in `whole`. None where the rows are interchangeable.
    blocks: Floats | None = None
    # How many groups the rows are in, where they are in groups.
    groups: int | None = None

    @property
    def rows(self) -> float:
        return float(self.whole.sums[0, 0].sum())

    def reweighted(self, count: int) -> Bins:
        """Bayesian bootstrap samples: each row or block gets a weight, so no cell empties."""
        if self.blocks is None:
            shape = (count, *self.whole.sums.shape[1:])
            return replace(self.whole, sums=self.rng.standard_gamma(self.whole.sums, shape))
        weights = self.rng.standard_exponential((count, len(self.blocks)))
        return self._mixed(weights / weights.mean(axis=1, keepdims=True) - 1, 1)

    def halves(self, splits: int) -> tuple[Bins, Bins]:
        """Random halves, and what each leaves out. Each half of a split both chooses and tests."""
        if self.blocks is None:
            shape = (splits, *self.whole.sums.shape[1:])
            half: Numbers = self.rng.binomial(self.whole.sums.astype(np.int64), 0.5, shape)
        else:
            taken = np.arange(len(self.blocks)) % 2
            shuffled = self.rng.permuted(np.tile(taken, (splits, 1)), axis=1)
            # Rounded so that a bin which a half lacks is exactly empty.
            half = self._mixed(shuffled - taken.mean(), taken.mean()).sums
            half[:, 0] = half[:, 0].round(6)
        rest = self.whole.sums - half
        return (
            replace(self.whole, sums=np.concatenate([half, rest])),
            replace(self.whole, sums=np.concatenate([rest, half])),
        )

    def _mixed(self, deviations: Floats, share: float) -> Bins:
        assert self.blocks is not None
        sums = self.whole.sums * share + np.tensordot(deviations, self.blocks, axes=1)
        np.maximum(sums[:, 0], 0, out=sums[:, 0])
        return replace(self.whole, sums=sums)


def between_cuts(data: Data, cuts: Cuts, columns: tuple[str, ...], seed: int) -> Resampler:
    """Resamples whose cut `i` is `cuts[i]`. The cuts run from nothing to everything."""
    if _are_alike(data, columns):
        counts = cuts.counts
        rows = np.diff([counts.tp, counts.fp], prepend=0, append=[[counts.tp[-1]], [counts.fp[-1]]])
        return _resampler(cuts.sweep, rows[None], (), np.random.default_rng(seed))
    edges, entries = cuts.last_key, as_rows(data, columns)

    def bin_of(piece: slice) -> Numbers:
        return np.searchsorted(edges, cuts.sweep.to_score(entries.scores[piece].astype(np.float64)))

    return _in_blocks(entries, cuts.sweep, bin_of, len(cuts), columns, seed)


def by_verdict(
    data: Data, rule: Rule, columns: tuple[str, ...], seed: int, today: Rule | Ints | None = None
) -> Resampler:
    """Resamples of three bins: the rows to act on, those to review and those to pass.

    With `today`, a threshold or each row's verdict, those three come among the rows that it acts
    on, then among any that it reviews, and then among the rest.
    """
    sweep = sweep_of(data)
    is_nested = today is None or (isinstance(today, Rule) and not rule.segments)
    if _are_alike(data, columns) and is_nested:
        totals = rule.totals(data)
        c, seen = totals.counts, sweep.everything.counts
        held = (0, 0) if totals.reviewed is None else (totals.reviewed.tp, totals.reviewed.fp)
        running = np.array([[0, c.tp - held[0], c.tp, seen.tp], [0, c.fp, c.fp + held[1], seen.fp]])
        rows = np.diff(running)
        if isinstance(today, Rule):
            now = today.totals(data).counts
            flagged = np.diff(np.minimum(running, [[now.tp], [now.fp]]))
            rows = np.hstack([flagged, rows - flagged])
        return _resampler(sweep, rows[None], (), np.random.default_rng(seed))
    entries, width = as_rows(data, columns), len(BIN_VERDICTS)
    if rule.segments and data.stored is not None:
        rules = [rule, *([today] if isinstance(today, Rule) else [])]
        entries = _with_spread(rows_under(data, "A range", *rules), columns)
    verdicts, bin_of_verdict = (
        rule.verdicts(entries),
        np.argsort(BIN_VERDICTS),
    )
    old = today.verdicts(entries) if isinstance(today, Rule) else today
    parts = 1 if old is None else width if np.any(old == Verdict.REVIEW.value) else 2
    part_of_verdict = np.minimum(bin_of_verdict, parts - 1)

    def bin_of(piece: slice) -> Numbers:
        bins = bin_of_verdict[verdicts[piece]]
        return bins if old is None else bins + width * part_of_verdict[old[piece]]

    return _in_blocks(entries, sweep, bin_of, width * parts - 1, columns, seed)


def _are_alike(data: Data, columns: tuple[str, ...]) -> bool:
    """Whether the rows of one class and bin are interchangeable."""
    return not (columns or has_groups(data) or sweep_of(data).is_weighted)


def has_groups(data: Data) -> bool:
    return isinstance(data, Predictions) and data.groups is not None


def _resampler(
    sweep: SortedScores, sums: Numbers, columns: tuple[str, ...], rng: np.random.Generator
) -> Resampler:
    sums, unseen = sums.astype(np.float64), np.array([sweep.positive.unseen, sweep.negative.unseen])
    sums[0, :, -1] += np.nan_to_num(unseen)
    lacking = [np.isnan(unseen), *[unseen != 0] * len(columns)]
    return Resampler(Bins(sums[None], columns, np.where(lacking, np.nan, 0)), rng)


def _in_blocks(
    data: Predictions,
    sweep: SortedScores,
    bin_of: Callable[[slice], Ints],
    cuts: int,
    columns: tuple[str, ...],
    seed: int,
) -> Resampler:
    rng, width = np.random.default_rng(seed), cuts + 1
    cell: Numbers = piecewise(
        lambda piece: bin_of(piece) + width * ~data.is_positive[piece], len(data), np.int64
    )
    values: list[Numbers] = [data.mass]
    values += [
        data.amounts[name] if data.mass is None else data.amounts[name] * data.mass
        for name in columns
    ]

    def table(cell: Ints, values: list[Numbers], layers: int) -> Floats:
        sums = [np.bincount(cell, value, minlength=layers * 2 * width) for value in values]
        return np.stack(sums, dtype=np.float64).reshape(-1, layers, 2, width).swapaxes(0, 1)

    groups, whole = None, None
    block: Ints
    if data.groups is not None:
        present = np.flatnonzero(np.bincount(data.groups.codes, data.mass))
        groups, of_group = len(present), np.zeros(len(data.groups.names), np.int16)
        of_group[present] = _assign_blocks(groups, rng)
        block = of_group[data.groups.codes]
    else:
        if data.repeats is not None:
            whole = table(cell, values, 1)[0]
            parts = np.minimum(data.repeats, max(1, _MOST_EXPANDED // len(data)))
            entry = np.repeat(np.arange(len(data)), parts)
            # A part is resampled as one unit. Scaling its m rows by 1 / √m gives it the variance
            # of m independent rows.
            share = 1 / np.sqrt(parts[entry] * data.repeats[entry].astype(np.float64))
            cell, values = cell[entry], [value[entry] * share for value in values]
        block = _assign_blocks(len(cell), rng)
    cell += np.multiply(block, 2 * width, dtype=np.int32)
    blocks = np.ascontiguousarray(table(cell, values, int(block.max()) + 1))
    plain = _resampler(sweep, blocks.sum(axis=0) if whole is None else whole, columns, rng)
    known_misses = int(np.nan_to_num(sweep.positive.unseen))
    blocks[:, 0, 0, -1] += rng.multinomial(known_misses, np.full(len(blocks), 1 / len(blocks)))
    return replace(plain, blocks=blocks, groups=groups)


def _assign_blocks(count: int, rng: np.random.Generator) -> Ints:
    """A block for each of so many things. A few are spread evenly, so that no block is empty."""
    if count > 20 * BLOCKS:
        return rng.integers(BLOCKS, size=count, dtype=np.int16)
    return rng.permutation(count) % BLOCKS


def as_rows(data: Data, columns: tuple[str, ...]) -> Predictions:
    """The rows, or for a bare sweep synthetic rows that have the same totals at every score."""
    if isinstance(data, Predictions):
        return data
    sides = [_synthetic_rows(side, columns) for side in (data.positive, data.negative)]
    keys, repeats, weights, *amounts = (np.concatenate(parts) for parts in zip(*sides, strict=True))
    return Predictions(
        np.arange(len(keys)) < len(sides[0][0]),
        data.to_score(keys),
        data.about,
        weights=weights if data.is_weighted else None,
        repeats=repeats if repeats.max() > 1 else None,
        amounts=dict(zip(columns, amounts, strict=True)),
    )


def _synthetic_rows(side: SortedClass, columns: tuple[str, ...]) -> list[Numbers]:
    """Keys, repeats, weights and each column.

    A sweep holds only the sums at a tied score. Splitting each tie in two restores their variance.
    """
    taken = np.arange(len(side) + 1)
    rows, mass = np.diff(side.rows(taken)), np.diff(side.mass(taken))
    tied = np.flatnonzero(rows > 1)
    second = rows[tied] // 2
    first = rows.copy()
    first[tied] -= second
    balance = np.sqrt(first[tied] / second)

    def split(sums: Floats, variance: Numbers) -> Floats:
        means, spread = sums / rows, np.sqrt(variance)
        above = means[tied] + spread * balance
        means[tied] -= spread / balance
        return np.append(means, above)

    mean = mass[tied] / rows[tied]
    # Bounded so that no weight falls to zero.
    of_weights = np.clip(
        np.diff(side.squares(taken))[tied] / rows[tied] - mean**2, 0, 0.99 * mean**2
    )
    weights = split(mass, of_weights)
    found = [np.append(side.keys, side.keys[tied]), np.append(first, second), weights]
    for name in columns:
        sums = np.diff(side.running_amounts[name])
        found.append(np.nan_to_num(ratio(split(sums, variance_within(sums, rows)), weights)))
    return found


def _with_spread(groups: Predictions, columns: tuple[str, ...]) -> Predictions:
    """Each group of rows as two halves, whose costs lie either side of its mean."""
    assert groups.repeats is not None
    second = groups.repeats // 2
    repeats = np.append(groups.repeats - second, second)
    balance = np.sqrt(second / (groups.repeats - second))
    sides = np.append(-balance, np.nan_to_num(ratio(1, balance)))
    halves = groups.with_each_column(lambda values: np.tile(values, 2))
    amounts = {}
    for name in columns:
        mean = halves.amounts[name]
        amounts[name] = mean + sides * np.sqrt(np.maximum(halves.product(name, name) - mean**2, 0))
    return replace(halves, repeats=repeats, amounts=amounts).take(repeats > 0)
