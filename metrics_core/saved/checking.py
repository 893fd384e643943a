"""Does a saved rule still hold on new labelled data?"""

import math
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.decisions.deciding import check_fit
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.limits import rescaled
from metrics_core.errors import InputError
from metrics_core.options.declaring import Given
from metrics_core.saved.fit import check_segments
from metrics_core.saved.loading import SavedPoint


def check_point(
    point: SavedPoint,
    data: Data,
    *,
    require: Sequence[str] = (),
    prevalence: Given = None,
    force: bool = False,
) -> Decision:
    """The saved rule, unmoved, on new rows. Its `unmet` lists the requirements that fail.

    Limits on counts and money scale with the rows, unless they are per period. `require` adds
    requirements, and `prevalence` replaces the saved one. `force` runs a threshold per segment
    on rows that share no segment with it.
    """
    made = [
        c if c and c.changes_score else None for c in (point.rule.conversion, data.about.conversion)
    ]
    if made[0] != made[1] or point.rule.lower_is_positive != data.about.lower_is_positive:
        raise InputError(
            f'The scores in "{data.about.score}" are not of the kind that the rule was saved for: '
            "they run the other way, or need another conversion. Export them as they were then."
        )
    goal = rescaled(point.goal, point.size, size_of(sweep_of(data)))
    goal = replace(
        goal,
        require=(*goal.require, *require),
        prevalence=goal.prevalence if prevalence is None else prevalence,
        current=None,
    )
    check_fit(sweep_of(data), goal)
    now = Decision(data, goal, point.rule, status="saved")
    if point.rule.segments and isinstance(data, Predictions) and data.segments is not None:
        check_segments(point.rule, data.segments, force=force)
    for requirement in goal.requirements if data.about.alert_log else ():
        if math.isnan(now.outcome.planned.value(requirement.metric)) and now.counts.flagged:
            raise InputError(
                f"{requirement} cannot be checked, because an alert log lacks the cases that were "
                "not flagged. For recall, give this file's own --known-misses."
            )
    return now
