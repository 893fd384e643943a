"""A decision's intervals, which allow for its rule having been chosen on the same rows."""

import numpy as np

from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import Interval, allowing_for, ratio_intervals
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.measured import Baseline, Part
from metrics_core.uncertainty.new_data import optimism
from metrics_core.uncertainty.summary import area_intervals, rule_intervals, saving_over_today


def intervals(decision: Decision, *, seed: int = 0) -> dict[str, Interval]:
    """95% intervals by metric, on the held-out rows where there are some."""
    areas = area_intervals(decision.reported_on.data, seed)
    return areas | decision_intervals(decision, held_out=True, seed=seed)


def decision_intervals(
    decision: Decision, *, held_out: bool = False, seed: int = 0
) -> dict[str, Interval]:
    """For each share and ratio. With costs also for `cost`, `saving` (over flagging nothing),
    `saving_over_everything` and, where today's rule is known, `saving_over_today`.

    On the rows that chose it, the recommended rule looks better than it is. There each interval
    reaches further to the worse side, by the estimated optimism.
    """
    rows, rule = decision.reported_on if held_out else decision.chosen_on, decision.rule
    found = rule_intervals(rows.data, rows.goal, rule, seed)
    if rows.goal.costs and rows.baseline is Baseline.TODAY:
        found["saving_over_today"] = saving_over_today(rows, rule, seed)
    was_chosen_here = rule == decision.recommended and rows.part is not Part.HELD_OUT
    if was_chosen_here and (excess := optimism(decision, seed)):
        found = {name: _allowing_for(excess, name, ends) for name, ends in found.items()}
    return found | ratio_intervals(rule.totals(rows.data).counts, found)


def _allowing_for(excess: dict[str, float], name: str, ends: Interval) -> Interval:
    # No baseline was chosen on these rows, so every saving has the same optimism.
    moved = np.array(allowing_for(ends, excess.get(name, excess["saving"])))
    is_share = name in METRICS and METRICS[name].unit == "share"
    return Interval(*(moved.clip(0, 1) if is_share else moved).tolist())
