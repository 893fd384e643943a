"""One class's scores in order, with running totals."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.sorting import in_order, selected, sorted_values
from metrics_core.counting.tallies import running_totals
from metrics_core.counting.ties import sums_of_squares
from metrics_core.parallel import each, pieces

# A typical weight is judged from at least so many scores.
_FEWEST_KEYS = 10
# Keys beside the cost columns' names, which can be any text.
_Total = Enum("_Total", ["ROWS", "WEIGHTS", "SQUARES"])


@dataclass(frozen=True, eq=False)
class SortedClass:
    """Distinct keys in rising order. A key is the score, negated where higher is positive.

    So the rows that a threshold flags are always the first few keys, in either direction. Each
    running total starts at 0 and is one longer than `keys`.
    """

    keys: Floats
    # None when every key is one row.
    running_rows: Ints | None = None
    running_weights: Floats | None = None
    running_amounts: Mapping[str, Floats] = field(default_factory=dict)
    # Cases that an alert log never saw: a count, or NaN when it is unknown.
    unseen: float = 0
    # Of the squared weights. An engine does not count them.
    running_squares: Floats | None = None

    def __post_init__(self) -> None:
        totals = (self.running_rows, self.running_weights, *self.running_amounts.values())
        for values in (self.keys, *totals):
            if values is not None:
                values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.keys)

    def rows(self, taken: Numbers) -> Numbers:
        """The rows in the first `taken` keys."""
        return taken if self.running_rows is None else self.running_rows[taken]

    def mass(self, taken: Numbers) -> Numbers:
        """The same, weighted where there are weights."""
        return self.rows(taken) if self.running_weights is None else self.running_weights[taken]

    def squares(self, taken: Numbers) -> Numbers:
        """The same, with each weight squared. It is estimated where it was not counted."""
        return self.rows(taken) if self.running_weights is None else self._squares[taken]

    @property
    def total(self) -> Numbers:
        return self.mass(len(self)) + self.unseen

    def amount(self, name: str) -> float:
        return float(self.running_amounts[name][-1]) if self.unseen == 0 else np.nan

    def typical_weight(self, start: Numbers, stop: Numbers) -> Numbers:
        """Σw² / Σw among the rows that lie between two values of the running weight.

        A weighted count over this is Kish's effective number of rows.
        """
        if self.running_weights is None or not len(self):
            return np.ones(np.broadcast(start, stop).shape)
        first, last = (np.searchsorted(self.running_weights, mass) for mass in (start, stop))
        first = np.clip(first, 0, max(len(self) - _FEWEST_KEYS, 0))
        last = np.minimum(np.maximum(last, first + _FEWEST_KEYS), len(self))
        squares = self.squares(last) - self.squares(first)
        return ratio(squares, self.mass(last) - self.mass(first))

    @property
    def effective_rows(self) -> float:
        """Kish's effective sample size."""
        mass = self.mass(len(self))
        return float(mass / self.typical_weight(0, mass))

    @cached_property
    def _squares(self) -> Floats:
        if self.running_squares is not None:
            return self.running_squares
        keys = np.arange(len(self) + 1)
        # Sampling weights jump where one stratum of scores meets the next.
        squares = sums_of_squares(np.diff(self.mass(keys)), np.diff(self.rows(keys)), robust=True)
        return np.append(0, np.cumsum(squares))


def sort_class(
    scores: Floats,
    member: Bools,
    *,
    lower_is_positive: bool,
    weights: Floats | None = None,
    repeats: Ints | None = None,
    amounts: Mapping[str, Floats],
    unseen: float = 0,
) -> SortedClass:
    """Sort the rows where `member` is true. Only extra columns need an ordering of the rows."""
    sign = 1 if lower_is_positive else -1
    if weights is None and repeats is None and not amounts:
        keys, rows = sorted_values(selected(scores, member, sign)), None
    else:
        keys, rows = in_order(scores, np.flatnonzero(member), sign)

    is_edge, later = np.ones(len(keys) + 1, dtype=np.bool_), keys[1:]
    each(lambda p: np.not_equal(keys[p], later[p], is_edge[1:][p]), pieces(len(later)), len(later))
    edges = None if is_edge.all() else np.flatnonzero(is_edge)
    keys = (keys if edges is None else keys[edges[:-1]]).astype(np.float64, copy=False)
    if rows is None:
        return SortedClass(keys, edges, unseen=unseen)

    def terms(piece: slice) -> dict[object, Numbers]:
        """What each row adds to each total. In float64, as a float32 sum stops at 2**24."""
        own, found = rows[piece], dict[object, Numbers]()
        mass: Numbers = 1
        if repeats is not None:
            found[_Total.ROWS] = mass = repeats[own].astype(np.int64, copy=False)
        if weights is not None:
            weight = weights[own].astype(np.float64, copy=False)
            found[_Total.WEIGHTS] = mass = weight * mass
            found[_Total.SQUARES] = weight * mass
        return found | {n: np.multiply(a[own], mass, dtype=np.float64) for n, a in amounts.items()}

    totals = running_totals(terms, len(rows))
    if edges is not None:
        totals = {name: total[edges] for name, total in totals.items()}
    return SortedClass(
        keys,
        totals.get(_Total.ROWS, edges),
        totals.get(_Total.WEIGHTS),
        {name: totals[name] for name in amounts},
        unseen,
        totals.get(_Total.SQUARES),
    )
