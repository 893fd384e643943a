"""Other thresholds worth a look: the good range, and a shortlist."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.choosing.search import contenders
from metrics_core.counting.cuts import Cuts
from metrics_core.decisions.decision import Decision, Status
from metrics_core.parallel import piecewise
from metrics_core.rules.rule import Rule

KEPT_SAVING = 0.99
_RULE_NAMES: dict[Status, str] = {
    "by_hand": "Set by hand",
    "saved": "Saved rule",
    "no_goal": "Starting point",
    "unmet": "Nearest to the goal",
}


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
    if not best or best.only_threshold is None or goal.confidence or not objective:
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
        options[_RULE_NAMES[decision.status]] = decision.rule
    if best is not None and best.segments:
        options["One threshold for all"] = best.for_segment(None)
    if best is not None and best.only_threshold is not None:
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
