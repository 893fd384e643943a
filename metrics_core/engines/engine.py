"""What an engine has to count. The summary, its refinement and the breakdowns need nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from metrics_core.data.predictions import Predictions
from metrics_core.engines.steps import Groups
from metrics_core.provenance.about import About
from metrics_core.rules.rule import Rule
from metrics_core.scoring.conversion import Conversion

# With fewer, the two ends of a step could fall in one bucket.
FEWEST_BUCKETS = 4
EACH_KEY = 0
# Buckets get narrower towards each end of a range, down to this share of its width.
FINEST = 1e-30
MOST_GROUPS = 2_000_000


@dataclass(frozen=True)
class Selection:
    """Some of the usable rows. The default is all that have a label, by the file's own score."""

    # One side of a split.
    held_out: bool | None = None
    # With the rows that lack only a label. All then count as negatives.
    every_scored: bool = False
    segments: frozenset[str] | None = None
    fitted: Conversion | None = None


class KeyRange(NamedTuple):
    """The keys from `low` to `high`, to be counted in at most about `buckets` groups per class.

    A range with several buckets must not span zero, or its width could overflow. With `EACH_KEY`
    buckets, every distinct key is a group.
    """

    low: float
    high: float
    buckets: int = 1


def either_side_of_zero(low: float, high: float, buckets: int) -> list[KeyRange]:
    """The keys from `low` to `high`, split at zero, near which scores are often dense."""
    if not low < 0 < high:
        return [KeyRange(low, high, buckets)]
    half = max(buckets // 2, FEWEST_BUCKETS)
    return [KeyRange(low, 0.0, half), KeyRange(0.0, high, half)]


class Engine(Protocol):
    """Rows that have been checked, and entered in `about.account`."""

    @property
    def about(self) -> About: ...

    @property
    def amounts(self) -> tuple[str, ...]: ...

    @property
    def dtype(self) -> type[np.floating]: ...

    @property
    def unlabelled(self) -> Mapping[bool, int]:
        """The scored rows with no label, by whether they are held out."""

    @property
    def is_split(self) -> bool:
        """Whether the rows are marked for choosing or held out."""

    def first_count(self, selection: Selection, most: int) -> Groups:
        """Every distinct key if there are at most `most`, and otherwise as many groups or fewer."""

    def count(self, selection: Selection, ranges: Sequence[KeyRange]) -> Groups:
        """The rows in ascending ranges. A key that two ranges share belongs to the later."""

    def grouped(
        self, selection: Selection, rules: Sequence[Rule], *, by_segment: bool, by_day: bool
    ) -> Predictions:
        """The groups of `rows_under`, with any rows that lack a label in `unlabelled`."""
