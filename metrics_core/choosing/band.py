"""The cheapest review band: pass below one threshold, review from it, act from another.

A band's cost is a part that depends only on the review threshold plus a part that depends only on
the acting one. So each review cut needs just the least of the second part over a window.
"""

from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.choosing.search import false_alarms_never_help, near_least
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import after_review
from metrics_core.errors import GoalNotMet
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.goals.requirements import TOLERANCE, all_phrases
from metrics_core.language import msg
from metrics_core.parallel import each, pieces, piecewise


@dataclass(frozen=True)
class Band:
    review: Cuts
    act: Cuts


def review_load(goal: Goal, figures: Figures) -> Numbers:
    """The reviews, in the unit of the goal's review capacity: a count or a share."""
    assert goal.review_limit is not None
    if goal.review_limit.metric.unit == "share":
        return figures.reviews / (figures.totals.positives + figures.totals.negatives)
    return figures.reviews


def best_band(sweep: Sweep, goal: Goal) -> Band:
    assert goal.costs is not None
    false_alarm = goal.costs.loss_per_false_alarm
    # Otherwise it can pay to act on a few more negatives, to spare their reviews.
    stops_at_catches = (
        goal.review_limit is None and not false_alarm.per and false_alarm.fixed >= goal.costs.review
    )
    cuts = sweep.catches if stops_at_catches else sweep.candidates

    def figures(review: Numbers, act: Numbers) -> Figures:
        return goal.outcome(after_review(cuts[review].totals, cuts[act].totals)).planned

    reviewing, acting = np.empty((2, len(cuts)))

    def fill(piece: slice) -> float:
        """Both parts of the cost, and the cheapest of these cuts as a plain threshold."""
        at = goal.outcome(cuts[piece].totals).planned
        assert at.costs is not None
        reviews = at.costs.review * at.counts.flagged
        acting[piece] = at.costs.loss_per_false_alarm.over(at.totals, "fp") - reviews
        reviewing[piece] = reviews - at.costs.gain_per_catch.over(at.totals, "tp")
        return float(
            np.min(reviewing[piece] + acting[piece], where=goal.allows(at), initial=np.inf)
        )

    # The best plain threshold is a ceiling, and the cost without limits is a floor.
    ceiling = min(each(fill, pieces(len(cuts)), len(cuts)))
    floor = np.minimum.accumulate(acting)
    floor += reviewing
    slack = TOLERANCE * max(max(part.max(), -part.min()) for part in (reviewing, acting))
    if not goal.requirements and goal.review_limit is None:
        ceiling = floor.min()
    review: Ints = np.flatnonzero(floor <= ceiling + slack)
    if false_alarms_never_help(goal):
        # Reviewing a few more negatives gains nothing, so the review cut stops at a catch.
        review = review[(review < 2) | (cuts.positives[review] > cuts.positives[review - 1])]

    first, last = np.zeros_like(review), review
    if goal.review_limit is not None:
        first = _first_within_capacity(goal, cuts, review)
    if goal.requirements:
        last = _last_allowed(goal, figures, first, review)
    possible = first <= last
    if not possible.any():
        wanted = all_phrases(goal.requirements)
        raise GoalNotMet(
            msg(
                "The goal cannot be met: no review band gives {wanted}{within}.",
                wanted=wanted,
                within=msg(" within the review capacity") if goal.review_limit else "",
            )
        )
    review, first, last = review[possible], first[possible], last[possible]
    total = reviewing[review] + _window_minimum(acting, first, last)
    index = int(np.argmax(near_least(total) | (total <= total.min() + slack)))
    window = acting[first[index] : last[index] + 1]
    # Of equally cheap bands, the one that touches fewest rows, and then reviews fewest.
    act = first[index] + np.flatnonzero(window <= window.min() + slack)[-1]
    return Band(cuts[review[index]], cuts[act])


def _first_within_capacity(goal: Goal, cuts: Cuts, review: Ints) -> Ints:
    """For each review cut, the strictest acting cut that leaves few enough reviews."""
    limit = goal.review_limit
    assert limit is not None

    def load(piece: slice) -> Floats:
        counts: Counts = goal.outcome(cuts[piece].totals).planned.counts
        return np.asarray(limit.metric.compute(counts))

    flagged = piecewise(load, int(review[-1]) + 1, np.float64)
    first = np.searchsorted(flagged, flagged[review] * (1 - TOLERANCE) - limit.limit)
    return np.asarray(np.minimum(first, review))


def _last_allowed(goal: Goal, figures: Numbers, first: Ints, review: Ints) -> Ints:
    """For each review cut, the loosest acting cut that meets the requirements, by bisection.

    Acting on more only adds false alarms, which never helps. The answer is below `first` where
    no cut meets them.
    """
    low, high = first - 1, review.copy()
    while (unsettled := np.flatnonzero(low < high)).size:
        middle = (low[unsettled] + high[unsettled] + 1) // 2
        met = goal.allows(figures(review[unsettled], middle))
        low[unsettled[met]] = middle[met]
        high[unsettled[~met]] = middle[~met] - 1
    return low


def _window_minimum(values: Floats, first: Ints, last: Ints) -> Floats:
    """The least of `values[first : last + 1]` for each window, by doubling spans."""
    if not first.any():
        return np.minimum.accumulate(values)[last]
    offset = first.min()
    spans, first, last = values[offset : last.max() + 1], first - offset, last - offset
    least, width, size = np.empty(len(first)), 1, last - first + 1
    while True:
        covered = np.flatnonzero((size >= width) & (size < 2 * width))
        least[covered] = np.minimum(spans[first[covered]], spans[last[covered] + 1 - width])
        if 2 * width > size.max():
            return least
        spans, width = np.minimum(spans[:-width], spans[width:]), 2 * width
