"""One class's scores in order, with running totals."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.sorting import gathered, in_order, sorted_values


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

    @property
    def total(self) -> Numbers:
        return self.mass(len(self)) + self.unseen

    def amount(self, name: str) -> float:
        return float(self.running_amounts[name][-1]) if self.unseen == 0 else np.nan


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
    if weights is None and repeats is None and not amounts:
        keys, rows = scores[member], None
        keys = sorted_values(keys if lower_is_positive else np.negative(keys, out=keys))
    else:
        keys, rows = in_order(scores, np.flatnonzero(member), 1 if lower_is_positive else -1)

    is_edge = np.ones(len(keys) + 1, dtype=np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = None if is_edge.all() else np.flatnonzero(is_edge)
    keys = (keys if edges is None else keys[edges[:-1]]).astype(np.float64, copy=False)
    if rows is None:
        return SortedClass(keys, edges, unseen=unseen)

    def running(values: Numbers, dtype: type = np.float64) -> Numbers:
        # In float64, because a float32 sum stops growing at 2**24.
        total: Numbers = np.zeros(len(values) + 1, dtype)
        np.cumsum(values, dtype=dtype, out=total[1:])
        return total if edges is None else total[edges]

    times = None if repeats is None else gathered(repeats, rows)
    mass: Numbers = times
    if weights is not None:
        mass = gathered(weights, rows).astype(np.float64, copy=False)
        mass = mass if times is None else mass * times
    return SortedClass(
        keys,
        edges if times is None else running(times, np.int64),
        None if weights is None else running(mass),
        {
            name: running(gathered(values, rows) if mass is None else gathered(values, rows) * mass)
            for name, values in amounts.items()
        },
        unseen,
    )
