"""Other thresholds worth a look: how much the costs matter, the good range, and a shortlist."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.choosing.search import contenders
from metrics_core.decision import Decision
from metrics_core.goal import Goal
from metrics_core.ordering.cuts import Cuts
from metrics_core.parallel import piecewise
from metrics_core.rule import Rule
from metrics_core.sweeps import Sweep

KEPT_SAVING = 0.99


@dataclass(frozen=True, eq=False)
class Hull:
    """The allowed cuts that are best for some constant costs, from strict to loose.

    A ratio is what a catch gains over what a false alarm loses. Cut `i` is best from
    `ratios[i]` to `ratios[i + 1]`.
    """

    cuts: Cuts
    ratios: Floats

    @cached_property
    def thresholds(self) -> Floats:
        finite = self.cuts.sweep.about.alert_log
        return np.array([self.cuts[i].threshold(finite=finite) for i in range(len(self.cuts))])

    def ratio_range(self, cuts: Cuts) -> tuple[Numbers, Numbers]:
        """The ratios for which each cut is best.

        One that is never best gets, twice, the ratio at which the choice jumps over it.
        """
        ranks = self.cuts.rank
        first, last = (np.searchsorted(ranks, cuts.rank, side) for side in ("left", "right"))
        return self.ratios[first], self.ratios[last]


def cost_hull(sweep: Sweep, goal: Goal) -> Hull | None:
    """None where no one ratio decides: with per-row costs, a band or a requirement on cost.

    None too for an engine's summary, which does not hold every corner.
    """
    on_cost = any(requirement.metric.unit == "money" for requirement in goal.requirements)
    if goal.columns or goal.has_band or goal.confidence or on_cost or sweep.bounds:
        return None
    wants_better = all(requirement.asks_for_better for requirement in goal.requirements)
    cuts = sweep.catches if wants_better else sweep.candidates
    if goal.requirements:
        cuts = cuts[
            piecewise(
                lambda piece: goal.allows(goal.outcome(cuts[piece].totals).planned),
                len(cuts),
                np.bool_,
            )
        ]
    if not len(cuts):
        return None
    # Keep the cuts that no other beats on one mistake at no loss on the other.
    cuts = cuts[np.append(True, cuts.positives[1:] > cuts.positives[:-1])]
    cuts = cuts[np.append(cuts.negatives[:-1] < cuts.negatives[1:], True)]
    cuts = cuts[
        convex_corners(sweep.positive.mass(cuts.positives), sweep.negative.mass(cuts.negatives))
    ]
    counts = goal.outcome(cuts.totals).planned.counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return Hull(cuts, np.r_[0, np.diff(counts.fp) / np.diff(counts.tp), np.inf])


def convex_corners(x: Numbers, y: Numbers) -> Ints:
    """The corners of the lower convex hull of rising points (quickhull)."""
    x, y = x.astype(np.float64), y.astype(np.float64)
    corners = {0, len(x) - 1}
    stretches = [(0, len(x) - 1)]
    while stretches:
        a, b = stretches.pop()
        if b - a < 2:
            continue
        inner = slice(a + 1, b)
        below = (x[inner] - x[a]) * (y[b] - y[a]) - (y[inner] - y[a]) * (x[b] - x[a])
        farthest = a + 1 + int(np.argmax(below))
        if below[farthest - a - 1] > 0:
            corners.add(farthest)
            stretches += [(a, farthest), (farthest, b)]
    return np.array(sorted(corners))


@dataclass(frozen=True)
class GoodRange:
    """Every threshold from `strict` to `loose` keeps 99% of the saving, and is allowed."""

    strict: float
    loose: float
    # Whether the saving is over flagging everything, which then beats flagging nothing.
    over_everything: bool


def good_range(decision: Decision) -> GoodRange | None:
    """The unbroken range around the cheapest threshold that keeps 99% of its saving.

    The saving is over the better of flagging nothing and flagging everything.
    """
    goal, best = decision.goal, decision.recommended
    objective = goal.objective
    if not best or best.kind != "threshold" or goal.confidence or not objective:
        return None
    if objective.metric.unit != "money" or objective.maximize:
        return None
    sweep = decision.sweep.exact_at([best.threshold])

    def saving(cuts: Cuts) -> Numbers:
        return goal.outcome(cuts.totals).planned.saving

    chosen = sweep.cuts_at(best.threshold)
    trivial = max(0.0, saving(sweep.everything))
    if not saving(chosen) > trivial:
        return None
    enough = trivial + KEPT_SAVING * (saving(chosen) - trivial)

    def unbroken(cuts: Cuts) -> tuple[int, int]:
        def is_bad(piece: slice) -> Numbers:
            figures = goal.outcome(cuts[piece].totals).planned
            return ~(goal.allows(figures) & (figures.saving >= enough))

        bad = np.flatnonzero(piecewise(is_bad, len(cuts), np.bool_))
        after = int(np.searchsorted(cuts.rank[bad], chosen.rank))
        first = bad[after - 1] + 1 if after else 0
        return int(first), int(bad[after] - 1 if after < len(bad) else len(cuts) - 1)

    # The contenders bracket the range cheaply; only that stretch needs every cut.
    coarse = contenders(sweep, goal)
    first, last = unbroken(coarse)
    end = coarse[last + 1] if last + 1 < len(coarse) else sweep.everything
    fine = sweep.between(coarse[max(first - 1, 0)], end)
    strict, loose = (fine[index].threshold(finite=True) for index in unbroken(fine))
    return GoodRange(strict, loose, bool(trivial > 0))


def shortlist(decision: Decision, pinned: Mapping[str, float] | None = None) -> dict[str, Rule]:
    """Named options for a meeting: the best, a cautious one, an aggressive one, and any pinned.

    Cautious catches the most with half of the false alarms. Aggressive is the strictest threshold
    with half of the misses. Either may break a requirement, which shows what relaxing it buys.
    """
    sweep, best = decision.sweep, decision.recommended
    options: dict[str, Rule] = {}
    if best is not None:
        objective = decision.goal.objective
        by_cost = objective is not None and objective.metric.unit == "money"
        options["Cheapest" if by_cost and not decision.goal.confidence else "Recommended"] = best
    if decision.rule != best:
        options["Set by hand" if decision.is_set_by_hand else "Per segment"] = decision.rule
    if best is not None and best.kind == "threshold":
        at = sweep.exact_at([best.threshold]).at(best.threshold)
        cuts = sweep.catches
        tp, fp = sweep.positive.mass(cuts.positives), sweep.negative.mass(cuts.negatives)
        cautious = int(np.searchsorted(fp, at.fp / 2, "right")) - 1
        aggressive = int(np.searchsorted(tp, (at.tp + tp[-1]) / 2))
        if at.fp and tp[cautious]:
            options["Cautious"] = Rule.on(sweep.about, cuts[cautious].threshold(finite=True))
        if at.tp < tp[-1]:
            options["Aggressive"] = Rule.on(sweep.about, cuts[aggressive].threshold(finite=True))
    for name, threshold in (pinned or {}).items():
        options[f"{name} (pinned)" if name in options else name] = Rule.on(sweep.about, threshold)
    return options
