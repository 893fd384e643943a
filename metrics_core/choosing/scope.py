"""Which requirements a guarantee covers, and which apply only as observed."""

from typing import Literal, NamedTuple

from metrics_core.counting.cells import Cell
from metrics_core.counting.sweep import Sweep
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import Requirement

# `unflagged` is the share of all cases that raise no alert.
Provable = Literal["recall", "specificity", "precision", "unflagged"]
# A share of the positives, of the negatives or of the alerts is one of these, or 1 minus it.
_SHARES: dict[tuple[Cell, ...], Provable] = {
    ("tp", "fn"): "recall",
    ("fp", "tn"): "specificity",
    ("tp", "fp"): "precision",
}


class GuaranteeScope(NamedTuple):
    # A limit on alerts is guaranteed as a long-run average, which single days may exceed.
    guaranteed: tuple[Requirement, ...]
    observed: tuple[Requirement, ...]


def guarantee_scope(goal: Goal, sweep: Sweep) -> GuaranteeScope:
    """The goal's requirements in two parts. Without a guarantee, all are only observed."""
    guaranteed = tuple(r for r in goal.requirements if goal.confidence and provable(r, sweep))
    return GuaranteeScope(guaranteed, tuple(r for r in goal.requirements if r not in guaranteed))


def provable(requirement: Requirement, sweep: Sweep) -> Provable | None:
    """The share on which the requirement is a floor, where a guarantee can cover it."""
    if not requirement.asks_for_better:
        return None
    if requirement.metric.counts_alerts:
        # An alert log does not say how many cases its alerts came from.
        return None if sweep.about.alert_log else "unflagged"
    cells = requirement.metric.share_cells
    return _SHARES.get(cells[1]) if cells else None
