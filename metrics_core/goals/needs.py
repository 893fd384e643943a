"""A blank in a cost column matters only for a row whose class has that cost."""

from typing import cast

from metrics_core.data.rows_or_sweep import D, refuse_unread
from metrics_core.goals.goal import Goal
from metrics_core.provenance.options import Needs


def needs_of(goal: Goal) -> Needs:
    """Each cost column with a class that uses it: true for the positives."""
    if (costs := goal.costs) is None:
        return ()
    cells = ((costs.tp, True), (costs.fn, True), (costs.fp, False), (costs.tn, False))
    needs = {(column, side) for cost, side in cells for column, _ in cost.per}
    if goal.by_value:
        # The score itself is made from them, whatever the row's class.
        needs |= {(column, not side) for column, side in needs}
    return tuple(sorted(needs))


def for_goal(data: D, goal: Goal) -> D:
    """The data without the rows that lack a cost which this goal gives them."""
    if data is not None:
        refuse_unread(data)
    if data is None or data.with_costs is None:
        return data
    # With no labels nothing is priced, but a score by value is made from the costs.
    return cast(D, data.with_costs(needs_of(goal) * (data.about.has_labels or goal.by_value)))
