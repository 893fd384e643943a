"""Does a saved rule still hold on new labelled data?"""

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.decision import Data, Decision, check_fit, rescaled, size_of, sweep_of
from metrics_core.goal import Given
from metrics_core.saved.loading import SavedPoint


def check_point(
    point: SavedPoint, data: Data, *, require: Sequence[str] = (), prevalence: Given = None
) -> Decision:
    """The saved rule, unmoved, on new rows. Its `unmet` lists the requirements that fail.

    Limits on counts and money scale with the rows, unless they are per period. `require` adds
    requirements, and `prevalence` replaces the saved one.
    """
    goal = rescaled(point.goal, point.size, size_of(sweep_of(data)))
    goal = replace(
        goal,
        require=(*goal.require, *require),
        prevalence=goal.prevalence if prevalence is None else prevalence,
        current=None,
    )
    check_fit(sweep_of(data), goal)
    return Decision(data, goal, point.rule)
