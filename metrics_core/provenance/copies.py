"""Rows that repeat another's id, as copies or as related cases. They are counted when asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from metrics_core.arrays import Ints

# Fewer copies than this share of a class hardly narrow an interval.
_TOLERATED = 0.01
# With this design effect, a 95% guarantee fails 7% of the time.
_DESIGN_EFFECT = 1.25
# An id with more rows is a shop's or a region's, and new cases come from the same ones.
_MOST_ROWS_OF_AN_ID = 30


def are_clustered(ranks: Ints, ids: Ints) -> bool:
    """Whether the design effect of the scores' ranks is large, and clearly above 1."""
    sizes, centred = np.bincount(ids).astype(np.float64), ranks - ranks.mean()
    if not centred.any() or len(ids) > _MOST_ROWS_OF_AN_ID * np.count_nonzero(sizes):
        return False
    effect = np.sum(np.bincount(ids, centred) ** 2) / (centred @ centred)
    error = np.sqrt(2 * sizes @ (sizes - 1)) / len(ids)
    return bool(effect > max(_DESIGN_EFFECT, 1 + 3 * error))


class Distinct(NamedTuple):
    """For one class: its rows, and how many different ids, scores and pairs of both they have."""

    rows: int
    ids: int
    scores: int
    pairs: int
    # Whether the rows of one id have similar scores, as a patient's visits do.
    is_clustered: bool = False

    @property
    def copies(self) -> int:
        """0 where the id is a shop's, say, and the scores are rounded: pairs then recur."""
        names_a_row = self.ids > 0.5 * self.pairs or self.scores > 0.9 * self.pairs
        return self.rows - self.pairs if names_a_row else 0


@dataclass(frozen=True, eq=False)
class Copies:
    column: str
    by_class: Callable[[], list[Distinct]]

    @cached_property
    def classes(self) -> list[Distinct]:
        return self.by_class()

    @property
    def rows(self) -> int:
        """How many there are, or 0 if they are too few to matter."""
        classes = self.classes
        matter = any(side.copies > _TOLERATED * side.rows for side in classes)
        return sum(side.copies for side in classes) if matter else 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Counts now, because an open file cannot be pickled or copied."""
        return Copies, (self.column, partial(list, self.classes))
