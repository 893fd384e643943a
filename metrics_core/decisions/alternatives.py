"""A shortlist of other thresholds that are worth a look."""

from collections.abc import Mapping

import numpy as np

from metrics_core.decisions.decision import Decision, Status
from metrics_core.language import msg
from metrics_core.rules.rule import Rule

_RULE_NAMES: dict[Status, str] = {
    "by_hand": msg("Set by hand"),
    "saved": msg("Saved rule"),
    "no_goal": msg("Starting point"),
    "unmet": msg("Nearest to the goal"),
}


def shortlist(
    decision: Decision, pinned: Mapping[str, float | tuple[float, float]] | None = None
) -> dict[str, Rule]:
    """Named options for a meeting: the best, a cautious one, an aggressive one, and any pinned.

    Cautious catches the most with half of the false alarms. Aggressive is the strictest threshold
    with half of the misses. Either may break a requirement, which shows what relaxing it buys.
    """
    sweep, best = decision.sweep, decision.recommended
    options: dict[str, Rule] = {}
    if best is not None:
        objective = decision.goal.objective
        by_cost = objective is not None and objective.metric.unit == "money"
        options[
            msg("Cheapest") if by_cost and not decision.goal.confidence else msg("Recommended")
        ] = best
    if decision.rule != best:
        options[_RULE_NAMES[decision.status]] = decision.rule
    if best is not None and best.segments:
        options[msg("One threshold for all")] = best.for_segment(None)
    if best is not None and best.only_threshold is not None and sweep.about.has_labels:
        at = sweep.exact_at([best.threshold]).at(best.threshold)
        cuts = sweep.catches
        tp, fp = sweep.positive.mass(cuts.positives), sweep.negative.mass(cuts.negatives)
        cautious = int(np.searchsorted(fp, at.fp / 2, "right")) - 1
        aggressive = int(np.searchsorted(tp, (at.tp + tp[-1]) / 2))
        if at.fp and tp[cautious]:
            options[msg("Cautious")] = Rule.on(sweep.about, cuts[cautious].threshold(finite=True))
        if at.tp < tp[-1]:
            options[msg("Aggressive")] = Rule.on(
                sweep.about, cuts[aggressive].threshold(finite=True)
            )
    for name, thresholds in (pinned or {}).items():
        rule = Rule.on(sweep.about, *np.atleast_1d(thresholds))
        options[msg("{name} (pinned)", name=name) if name in options else name] = rule
    return options
