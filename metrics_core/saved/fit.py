"""Whether new rows are like those that a rule was chosen on."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Ints
from metrics_core.counting.sweep import Sweep
from metrics_core.data.categories import Categories
from metrics_core.data.rows_or_sweep import Data, has_column, sweep_of
from metrics_core.decisions.decision import Decision
from metrics_core.errors import InputError
from metrics_core.parallel import each, pieces
from metrics_core.reading.columns.classes import find_class
from metrics_core.rules.rule import Rule, rows_under
from metrics_core.saved.loading import SavedPoint
from metrics_core.saved.workload import QUANTILES, Workload
from metrics_core.text import formatting as show

if TYPE_CHECKING:
    from metrics_core.saved import schema

# How far outside the saved range is far, as a share of its width.
_MARGIN = 0.25
# Where so many scores are expected and none comes, the odds of chance are under 1 in a million.
_FEWEST_EXPECTED = 15


def scores_json(decision: Decision) -> dict[str, object]:
    """What a point keeps of the scores that it was chosen on."""
    lowest, highest = decision.sweep_as_read.score_range
    workload = Workload.of(decision.reported_on.data, decision.goal)
    return {
        "min": lowest,
        "max": highest,
        "cut_off": decision.about.alert_log,
        "distribution": workload and workload.saved(decision.rule),
    }


def _near_zero(saved: "schema.Scores | None") -> tuple[float, float]:
    """A fiftieth of the largest saved score, and the least share of them that were larger.

    Scores on a scale a hundred times smaller are all nearer to 0 than that.
    """
    if saved is None or saved.distribution is None:
        return 0.0, 0.0
    size, quantiles = max(abs(saved.min), abs(saved.max)) / 50, saved.distribution.quantiles
    scores = {level: quantiles.get(f"{level:g}", 0) for level in QUANTILES}
    larger = [1 - level if q > 0 else level for level, q in scores.items() if abs(q) > size]
    return size, max(larger, default=0.0)


class ScoreFit:
    """Compares new scores with the saved ones. Add them all or in blocks, then `check`."""

    def __init__(self, point: SavedPoint) -> None:
        self._saved, self._score = point.content.scores, point.rule.score
        self._low, self._high = -math.inf, math.inf
        # For each block: its scores, and those far below, far above and not near 0.
        # Appending is thread-safe.
        self._blocks = [(0, 0, 0, 0)]
        # A rule by value saved the distribution of its own score, not of the model's.
        self._near_zero, self._larger = _near_zero(None if point.rule.amounts else self._saved)
        if (saved := self._saved) is not None:
            margin = _MARGIN * (saved.max - saved.min) or max(abs(saved.max), 1)
            # An alert log never held the cases that are not flagged, which production has.
            is_log, lower = saved.cut_off, point.rule.own_score[1]
            self._low = -math.inf if is_log and not lower else saved.min - margin
            self._high = math.inf if is_log and lower else saved.max + margin

    def add(self, scores: ArrayLike) -> None:
        """NaN is no score."""
        values = np.asarray(scores, np.float64).reshape(-1)

        def count(piece: slice) -> tuple[int, int, int, int]:
            own = values[piece]
            masks = ~np.isnan(own), own < self._low, own > self._high, abs(own) > self._near_zero
            scored, below, above, large = (int(np.count_nonzero(mask)) for mask in masks)
            return scored, below, above, large

        self._blocks.extend(each(count, pieces(len(values)), len(values)))

    def add_sweep(self, sweep: Sweep) -> None:
        def beyond(threshold: float, is_flagged: bool) -> int:
            exact = sweep.exact_at(threshold)
            cut = exact.cuts_at(threshold)
            rows = int(cut.rows)
            return rows if is_flagged else sweep.rows - rows

        lower = sweep.about.lower_is_positive
        large = (
            beyond(-self._near_zero, lower) + beyond(self._near_zero, not lower)
            if self._near_zero
            else sweep.rows
        )
        self._blocks.append(
            (sweep.rows, beyond(self._low, lower), beyond(self._high, not lower), large)
        )

    def check(self, *, force: bool = False) -> None:
        """Refuse scores on another scale, for which the thresholds mean nothing."""
        scored, below, above, large = map(sum, zip(*self._blocks, strict=True))
        if not (force or large) and scored * self._larger >= _FEWEST_EXPECTED:
            raise InputError(
                f"All {scored:,} scores are within {self._near_zero:.3g} of 0, where "
                f'"{self._score}" reached {50 * self._near_zero:.4g} when the rule was saved. '
                "Check that they come from the same model and are on the same scale, or add "
                "--force to go on all the same."
            )
        if force or self._saved is None or 2 * (below + above) <= scored:
            return
        side = "outside" if below and above else "below" if below else "above"
        raise InputError(
            f"{below + above:,} of the {scored:,} scores are far {side} the range that "
            f'"{self._score}" had when the rule was saved, {self._saved.min:.4g} to '
            f"{self._saved.max:.4g}. Check that they come from the same model and are on the same "
            "scale, or add --force to go on all the same."
        )


def refuse_stray_labels(data: Data, positive: str, negative: str) -> None:
    """Naming the first file's positive class must not make a second file's odd labels negative."""
    about = data.about
    if not about.has_labels or negative == f"not {positive}":
        return
    if find_class(about.positive, [positive]) is None:
        return
    if find_class(about.negative, [negative]) is None and sweep_of(data).negative_rows:
        raise InputError(
            f'In {about.file or "the data"}, column "{about.label}" holds other labels than '
            f'"{positive}" and "{negative}". {" ".join(about.notes[-1:])} Correct those rows, or '
            "leave them out with --negative."
        )


def check_segments(rule: Rule, segments: Categories, *, force: bool = False) -> None:
    """Refuse rows that would all take the fallback, which is then a different rule."""
    if not force and len(segments.codes) and rule.takes_fallback(segments).all():
        raise InputError(
            f'The rule and the file share no segment. In "{rule.segment}" the rule knows '
            f"{show.first_few(list(rule.segments))}, and the file has "
            f"{show.first_few(_names(segments))}. Write them as they were, or add --force to give "
            "every row the fallback threshold."
        )


class Fallback(NamedTuple):
    """The rows that are in none of a rule's segments."""

    rows: int
    message: str


def fallback(rule: Rule, segments: Categories, repeats: Ints | None = None) -> Fallback:
    """`repeats` is how many rows each entry stands for."""
    took = rule.takes_fallback(segments)
    rows = int(took.sum() if repeats is None else repeats[took].sum())
    message = f"{show.plural(rows, 'row')} took the fallback threshold"
    if rows:
        own = f"the rule has none for {show.first_few(_names(segments[took]))}"
        message += f" ({rule.for_segment(None).label}), because {own}"
    return Fallback(rows, f"{message}.")


def fallback_of(decision: Decision) -> Fallback | None:
    """None for a rule with no segments."""
    rule = decision.rule
    if not (rule.segments and has_column(decision.data, "segment")):
        return None
    rows = rows_under(decision.data, "A threshold per segment", rule)
    assert rows.segments is not None
    return fallback(rule, rows.segments, rows.repeats)


def _names(segments: Categories) -> list[str]:
    return [segments.names[code] for code in np.flatnonzero(np.bincount(segments.codes))]
