"""What production runs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.about import About, Conversion
from metrics_core.arrays import Ints, Numbers
from metrics_core.errors import InputError
from metrics_core.predictions import Categories


class Verdict(IntEnum):
    NO_SCORE = -1
    PASS = 0
    REVIEW = 1
    ACT = 2


@dataclass(frozen=True)
class Rule:
    """One threshold, a review band, or a threshold per segment.

    An infinite threshold flags nothing or everything. In a band, `threshold` is where to act.
    With segments, it is the fallback for one that the rule has not seen.
    """

    score: str
    threshold: float
    lower_is_positive: bool = False
    conversion: Conversion | None = None
    review_threshold: float | None = None
    segment: str | None = None
    segment_thresholds: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.review_threshold is not None and not self._reaches(
            self.threshold, self.review_threshold
        ):
            raise InputError(
                f"The review threshold ({self.review_threshold}) must be looser than the "
                f"threshold at which to act ({self.threshold})."
            )

    @staticmethod
    def on(about: About, threshold: float, review_threshold: float | None = None) -> "Rule":
        review = None if review_threshold is None else float(review_threshold)
        return Rule(
            about.score, float(threshold), about.lower_is_positive, about.conversion, review
        )

    @property
    def kind(self) -> Literal["threshold", "band", "per_segment"]:
        if self.segment is not None:
            return "per_segment"
        return "threshold" if self.review_threshold is None else "band"

    @property
    def operator(self) -> Literal[">=", "<="]:
        return "<=" if self.lower_is_positive else ">="

    def flags(self, threshold: float) -> Literal["some", "none", "all"]:
        """What one of this rule's thresholds flags, whatever the scores."""
        if math.isfinite(threshold):
            return "some"
        return "all" if self._reaches(0.0, threshold) else "none"

    def apply(self, scores: ArrayLike, segments: Categories | ArrayLike | None = None) -> Ints:
        """A `Verdict` for each score, compared in float64. NaN gets `NO_SCORE`."""
        values = np.asarray(scores, dtype=np.float64)
        verdicts = np.zeros(values.shape, np.int8)
        if self.review_threshold is not None:
            verdicts[self._reaches(values, self.review_threshold)] = Verdict.REVIEW
        verdicts[self._reaches(values, self._thresholds(segments))] = Verdict.ACT
        verdicts[np.isnan(values)] = Verdict.NO_SCORE
        return verdicts

    def _thresholds(self, segments: Categories | ArrayLike | None) -> Numbers:
        if self.segment is None:
            return self.threshold
        if segments is None:
            raise InputError(f'This rule has a threshold per "{self.segment}": give that column.')
        if not isinstance(segments, Categories):
            segments = Categories.of(segments)
        own = [self.segment_thresholds.get(name, self.threshold) for name in segments.names]
        return np.array(own)[segments.codes]

    def _reaches(self, scores: Numbers, threshold: Numbers) -> Numbers:
        return scores <= threshold if self.lower_is_positive else scores >= threshold
