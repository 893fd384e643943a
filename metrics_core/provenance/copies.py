"""Rows that repeat another's id, label and score. They are counted only when asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

# Fewer copies than this share of a class hardly narrow an interval.
_TOLERATED = 0.01


class Distinct(NamedTuple):
    """For one class: its rows, and how many different ids, scores and pairs of both they have."""

    rows: int
    ids: int
    scores: int
    pairs: int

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
    def rows(self) -> int:
        """How many there are, or 0 if they are too few to matter."""
        classes = self.by_class()
        matter = any(side.copies > _TOLERATED * side.rows for side in classes)
        return sum(side.copies for side in classes) if matter else 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Counts now, because an open file cannot be pickled or copied."""
        return Copies, (self.column, partial(list, self.by_class()))
