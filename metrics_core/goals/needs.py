"""A blank in a cost column matters only for a row whose class has that cost."""

from typing import TypeVar, cast

from metrics_core.data.rows_or_sweep import Data
from metrics_core.goals.goal import Goal
from metrics_core.provenance.options import Needs

D = TypeVar("D", bound=Data | None)


def needs_of(goal: Goal) -> Needs:
    """Each cost column with a class that uses it: true for the positives."""
    if (costs := goal.costs) is None:
        return ()
    cells = ((costs.tp, True), (costs.fn, True), (costs.fp, False), (costs.tn, False))
    return tuple(sorted({(column, side) for cost, side in cells for column, _ in cost.per}))


def for_goal(data: D, goal: Goal) -> D:
    """The data without the rows that lack a cost which this goal gives them."""
    if data is None or data.with_costs is None:
        return data
    return cast(D, data.with_costs(needs_of(goal)))
