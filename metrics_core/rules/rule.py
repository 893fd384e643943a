"""What production runs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals, after_review
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, needed_rows, scored_as, sweep_of
from metrics_core.errors import InputError
from metrics_core.language import joined, msg
from metrics_core.parallel import piecewise
from metrics_core.provenance.about import About
from metrics_core.rules.segments import match_segments
from metrics_core.rules.verdicts import Verdict, verdict_totals
from metrics_core.scoring.conversion import PLAIN, Conversion, unwrapped
from metrics_core.text import formatting as show

ANY_OTHER = msg("(any other)")
_MOST_NAMED = 4


class Cut(NamedTuple):
    """A score that reaches the threshold gets the verdict. An infinity takes none or all."""

    threshold: float
    verdict: Verdict = Verdict.ACT


@dataclass(frozen=True)
class Rule:
    """How the score is made and, for each segment, cuts from the strictest to the loosest.

    A row gets the verdict of the first cut that it reaches, and passes if it reaches none. A plain
    threshold is one cut and a review band is two. Every segment has cuts for the same verdicts.
    """

    score: str
    # For every row, or with segments the fallback for those that have no cuts of their own.
    cuts: tuple[Cut, ...]
    lower_is_positive: bool = False
    conversion: Conversion | None = None
    # The column that names each row's segment.
    segment: str | None = None
    segments: Mapping[str, tuple[Cut, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for cuts in self.all_cuts:
            for strict, loose in pairwise(cuts):
                if not self._reaches(strict.threshold, loose.threshold):
                    raise InputError(
                        f"The review threshold ({loose.threshold}) must be looser than the "
                        f"threshold at which to act ({strict.threshold})."
                    )

    @staticmethod
    def on(about: About, threshold: float, review_threshold: float | None = None) -> "Rule":
        """One threshold or a band, on the scores as these data had them."""
        cuts = [Cut(float(threshold))]
        if review_threshold is not None:
            cuts.append(Cut(float(review_threshold), Verdict.REVIEW))
        return Rule(about.score, tuple(cuts), about.lower_is_positive, about.conversion)

    @property
    def amounts(self) -> tuple[str, ...]:
        """The cost columns that production needs besides the score."""
        return (self.conversion or PLAIN).amounts

    @property
    def own_score(self) -> tuple[Conversion | None, bool]:
        """How the file gives the model's score, and whether a lower one means positive."""
        return unwrapped(self.conversion, self.lower_is_positive)

    @property
    def all_cuts(self) -> list[tuple[Cut, ...]]:
        """Each segment's cuts, and last the fallback's."""
        return [*self.segments.values(), self.cuts]

    @property
    def threshold(self) -> float:
        """Where to act. With segments, it is the fallback."""
        return self.cuts[0].threshold

    @property
    def review_threshold(self) -> float | None:
        return next((cut.threshold for cut in self.cuts if cut.verdict is Verdict.REVIEW), None)

    @property
    def segment_thresholds(self) -> dict[str, float]:
        return {name: cuts[0].threshold for name, cuts in self.segments.items()}

    @property
    def only_threshold(self) -> float | None:
        """The threshold, where that one number is the whole rule."""
        return self.threshold if len(self.cuts) == 1 and not self.segments else None

    @property
    def operator(self) -> Literal[">=", "<="]:
        return "<=" if self.lower_is_positive else ">="

    @property
    def output_column(self) -> str:
        """The name of the column that production adds."""
        return "flagged" if len(self.cuts) == 1 else "decision"

    @property
    def outputs(self) -> dict[Verdict, int | str]:
        """What that column holds for each verdict that the rule has."""
        verdicts = [*(cut.verdict for cut in self.cuts), Verdict.PASS]
        return {v: v.value if len(self.cuts) == 1 else v.name.lower() for v in verdicts}

    def flags(self, threshold: float) -> Literal["some", "none", "all"]:
        """What one of this rule's thresholds flags, whatever the scores."""
        if math.isfinite(threshold):
            return "some"
        return "all" if self._reaches(0.0, threshold) else "none"

    def can_give(self, verdict: Verdict) -> bool:
        """Whether any score at all would get this verdict."""
        nothing = -math.inf if self.lower_is_positive else math.inf
        for cuts in self.all_cuts:
            steps = [Cut(nothing), *cuts, Cut(-nothing, Verdict.PASS)]
            if any(b.verdict is verdict and a.threshold != b.threshold for a, b in pairwise(steps)):
                return True
        return False

    def for_segment(self, name: str | None) -> "Rule":
        """The rule for one segment's rows, or with None for the fallback's."""
        cuts = self.cuts if name is None else self.segments[name]
        return replace(self, cuts=cuts, segment=None, segments={})

    def moved_to(self, threshold: float) -> "Rule":
        """The rule acting from another threshold, which pushes along any cut that it passes."""
        looser = [Cut(float(self.looser(threshold, at)), verdict) for at, verdict in self.cuts[1:]]
        return replace(self, cuts=(Cut(float(threshold)), *looser))

    def looser(self, a: Numbers, b: Numbers) -> Numbers:
        """Of two thresholds, the one that flags more."""
        return np.maximum(a, b) if self.lower_is_positive else np.minimum(a, b)

    def apply(
        self,
        scores: ArrayLike,
        segments: Categories | ArrayLike | None = None,
        *,
        amounts: Mapping[str, ArrayLike] | None = None,
    ) -> Ints:
        """A `Verdict` for each of the model's scores, compared in float64. NaN gets `NO_SCORE`.

        A rule by value also needs its `amounts`, by column. A row without one gets `NO_SCORE` too.
        """
        how = self.own_score[0] or PLAIN
        if how.changes_score and getattr(scores, "name", None) == self.score:
            raise InputError(
                f"This rule's score is {how.describe(self.score)}, not the column as it is. Give "
                "mc.apply_point the whole frame, or pass converted scores as a plain array."
            )
        columns = {
            name: np.asarray(amounts[name], np.float64)
            for name in self.amounts
            if amounts and name in amounts
        }
        own = np.asarray(scores, np.float64)
        if own.ndim == 2 and own.shape[1] > 1:
            raise InputError(
                f"A rule takes one score for each row, not {own.shape[1]}. From predict_proba, "
                "pass the positive class's column."
            )
        return self._verdicts((self.conversion or PLAIN).finish(own, columns), segments)

    def verdicts(self, rows: Predictions) -> Ints:
        """A `Verdict` for each row, whichever score the rows are ranked by."""
        scores = rows.scored_as(self.conversion).scores
        return self._verdicts(scores.astype(np.float64, copy=False), rows.segments)

    def _verdicts(self, values: Floats, segments: Categories | ArrayLike | None) -> Ints:
        places, codes = self._places_by_code(segments)
        if self.segments and codes.shape != values.shape:
            raise InputError(f"There are {values.size:,} scores but {codes.size:,} segments.")
        steps = list(zip(*self.all_cuts, strict=True))[::-1]
        thresholds = [np.array([cut.threshold for cut in step])[places] for step in steps]
        scores, codes = values.reshape(-1), codes.reshape(-1)

        def decided(piece: slice) -> Ints:
            own, at = scores[piece], codes[piece] if self.segments else 0
            verdicts = np.isnan(own) * np.int8(Verdict.NO_SCORE)
            for step, limits in zip(steps, thresholds, strict=True):
                # Arithmetic, because assigning through an irregular mask is several times slower.
                verdicts += (step[0].verdict.value - verdicts) * self._reaches(own, limits.take(at))
            return verdicts

        return piecewise(decided, len(scores), np.int8).reshape(values.shape)

    def places(self, segments: Categories | ArrayLike | None) -> Numbers:
        """For each row, the index in `all_cuts` of the cuts that decide it."""
        places, codes = self._places_by_code(segments)
        return places.take(codes)

    def _places_by_code(self, segments: Categories | ArrayLike | None) -> tuple[Ints, Ints]:
        """`places` for each of the segments' codes, and each row's code."""
        if not self.segments:
            return np.zeros(1, np.int32), np.array(0)
        if segments is None:
            raise InputError(f'This rule has a threshold per "{self.segment}": give that column.')
        if not isinstance(segments, Categories):
            segments = Categories.of(segments)
        place = {name: index for index, name in enumerate([*self.segments, None])}
        matched = match_segments(segments.names, self.segments)
        return np.array([place[name] for name in matched], np.int32), np.asarray(segments.codes)

    def grouped(self, segments: Categories | None) -> Categories:
        """The rows by the cuts that decide them: each of the rule's segments, then the rest."""
        other = ANY_OTHER
        while other in self.segments:
            other += " "
        return Categories(self.places(segments), (*self.segments, other))

    def takes_fallback(self, segments: Categories | ArrayLike) -> Bools:
        """The rows whose segment has no cuts of its own."""
        return np.asarray(self.places(segments) == len(self.segments))

    def totals(self, data: Data) -> Totals:
        """What the rule puts in each cell."""
        scored = scored_as(data, self.conversion)
        # Rows that had to be scored again are not worth a sort.
        if (scored is data or isinstance(scored, Sweep)) and not self.segments:
            return self.totals_along(sweep_of(scored), self.threshold)
        rows = rows_under(scored, "A threshold per segment", self)
        return verdict_totals(rows, self.verdicts(rows))

    def totals_along(self, sweep: Sweep, thresholds: Numbers) -> Totals:
        """The totals of the rule `moved_to` each threshold, for rows that share its own cuts."""
        held = [cut.threshold for cut in self.cuts[1:]]
        sweep = sweep.exact_at(np.append(thresholds, held) if held else thresholds)
        totals = sweep.cuts_at(thresholds).totals
        for threshold in held:
            totals = after_review(sweep.cuts_at(self.looser(thresholds, threshold)).totals, totals)
        return totals

    def describe(self, score: str | None = None, act: str = "Act", review: str = "review") -> str:
        """The rule as an instruction, with the caller's words for the score and a band's steps.

        >>> Rule("p", (Cut(0.8), Cut(0.3, Verdict.REVIEW))).describe()
        'Act when p >= 0.8, and review from 0.3'
        """
        how = self.conversion or PLAIN
        own = f"({how.describe(self.score)})" if how.changes_score else self.score
        return joined(self.describe_steps(score or how.name or own, act, review), "")

    def describe_steps(self, score: str, act: str, review: str) -> tuple[str, str]:
        """The instruction in two parts, of which the second is for a band's review threshold."""
        threshold, flags = self.threshold, self.flags(self.threshold)
        limit = self._by_segment() if self.segments else show.threshold(threshold)
        test = msg("{score} {operator} {limit}", score=score, operator=self.operator, limit=limit)
        if self.segments or self.review_threshold is None:
            ends = (
                {}
                if self.segments
                else {"none": msg("Flag nothing"), "all": msg("Flag everything")}
            )
            return ends.get(flags) or msg("Flag when {test}", test=test), ""
        acts = {
            "none": msg("{act} never", act=act),
            "all": msg("{act} always", act=act),
            "some": msg("{act} when {test}", act=act, test=test),
        }[flags]
        if self.review_threshold == threshold:
            return acts, msg(", and never {review}", review=review)
        if not math.isfinite(self.review_threshold):
            return acts, msg(", and {review} all the rest", review=review)
        return acts, msg(
            ", and {review} from {review_threshold}",
            review=review,
            review_threshold=show.threshold(self.review_threshold),
        )

    def _by_segment(self) -> str:
        column, own = show.clipped(self.segment or ""), self.segment_thresholds
        if len(own) > _MOST_NAMED:
            return msg("the threshold for its {column}", column=column)
        labels = show.clipped_apart(list(own), 24)
        named = [
            msg("{name} {figure}", name=labels[name], figure=self.for_segment(name).label)
            for name in own
        ]
        fallback = self.for_segment(None).label
        return msg(
            "the threshold for its {column} ({named}, any other {fallback})",
            column=column,
            named=joined(named, ", "),
            fallback=fallback,
        )

    @property
    def label(self) -> str:
        """The thresholds alone, loosest first, for a cell of a table."""
        if self.segments:
            return msg("by {segment}", segment=show.clipped(self.segment or "", 24))
        words = {"none": msg("flag nothing"), "all": msg("flag everything")}
        thresholds = [cut.threshold for cut in reversed(self.cuts)]
        return joined((words.get(self.flags(t)) or show.threshold(t) for t in thresholds), " / ")

    def _reaches(self, scores: Numbers, threshold: Numbers) -> Numbers:
        return scores <= threshold if self.lower_is_positive else scores >= threshold


@runtime_checkable
class _Groupable(Protocol):
    def grouped(self, rules: Sequence[Rule], *, by_day: bool) -> Predictions: ...


def rows_under(data: Data, what: str, *rules: Rule, by_day: bool = False) -> Predictions:
    """The rows, or where they stay in an engine, groups on which these rules have the same totals.

    A group is the rows of one segment (or day), class and verdict, and has one of their scores.
    """
    if isinstance(data, Sweep) and isinstance(data.stored, _Groupable):
        return data.stored.grouped(rules, by_day=by_day)
    return needed_rows(data, what)
