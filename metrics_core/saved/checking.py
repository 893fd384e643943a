"""Does a saved rule still hold on new labelled data?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from metrics_core.counting.proportions import z_score
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, scored_as, size_of, sweep_of
from metrics_core.decisions.deciding import check_fit
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.doubts import settle_doubts
from metrics_core.decisions.limits import rescaled, unmet_requirements
from metrics_core.errors import InputError
from metrics_core.goals.needs import for_goal
from metrics_core.goals.requirements import Requirement
from metrics_core.options.declaring import Given
from metrics_core.provenance.about import Notice
from metrics_core.saved.fit import ScoreFit, check_segments, refuse_stray_labels
from metrics_core.saved.loading import SavedPoint
from metrics_core.text import formatting as show


@dataclass(frozen=True, eq=False, repr=False)
class Checked(Decision):
    """A saved rule on new rows."""

    # Set where clearly more positives lack a score than did when the rule was saved.
    unscored: Notice | None = None

    def is_unproven(self, requirement: Requirement) -> bool:
        """Whether it fails whatever its figure, because that leaves out unscored positives."""
        return self.unscored is not None and requirement.metric.limits_misses

    @cached_property
    def unmet(self) -> tuple[str, ...]:
        unproven = [r.phrase for r in self.goal.requirements if self.is_unproven(r)]
        return tuple(dict.fromkeys([*unmet_requirements(self.goal, self.outcome), *unproven]))


def check_point(
    point: SavedPoint,
    data: Data,
    *,
    require: Sequence[str] = (),
    prevalence: Given = None,
    force: bool = False,
) -> Checked:
    """The saved rule, unmoved, on new rows. Its `unmet` lists the requirements that fail.

    Limits on counts and money scale with the rows, unless they are per period. `require` adds
    requirements, and `prevalence` replaces the saved one. `force` runs the rule on scores far
    outside the saved range, or on rows that share no segment with it.
    """
    data, then = for_goal(scored_as(data, None), point.goal), point.content.data
    _check_kind_of_score(point, data)
    if then.positive is not None and then.negative is not None:
        refuse_stray_labels(data, then.positive, then.negative)
    sweep, fit = sweep_of(data), ScoreFit(point)
    fit.add_sweep(sweep)
    fit.check(force=force)
    goal = rescaled(point.goal_for_check, point.size, size_of(sweep))
    goal = replace(
        goal,
        require=(*goal.require, *require),
        prevalence=goal.prevalence if prevalence is None else prevalence,
    )
    check_fit(sweep, goal)
    if not point.reading.get("no_alert_log"):
        # The guarantee was given on the saved rows. Here its requirements are only measured.
        settle_doubts(sweep, replace(goal, guarantee=None))
    if point.rule.segments and isinstance(data, Predictions) and data.segments is not None:
        check_segments(point.rule, data.segments, force=force)
    scored = scored_as(data, point.rule.conversion)
    now = Checked(
        scored, goal, point.rule, status="saved", own_sweep=sweep if goal.by_value else None
    )
    for requirement in goal.requirements if data.about.alert_log else ():
        if math.isnan(now.outcome.planned.value(requirement.metric)) and now.counts.flagged:
            raise InputError(
                f"{requirement} cannot be checked, because an alert log lacks the cases that were "
                "not flagged. For recall, give this file's own --known-misses."
            )
    unscored = _more_unscored(point, sweep, now.counts.recall)
    return now if unscored is None else replace(now, unscored=unscored, notices=(unscored,))


def _check_kind_of_score(point: SavedPoint, data: Data) -> None:
    conversion, lower = point.rule.own_score
    made = [c if c and c.changes_score else None for c in (conversion, data.about.conversion)]
    if made[0] != made[1] or lower != data.about.lower_is_positive:
        raise InputError(
            f'The scores in "{data.about.score}" are not of the kind that the rule was saved for: '
            "they run the other way, or need another conversion. Export them as they were then."
        )


def _more_unscored(point: SavedPoint, sweep: Sweep, recall: float) -> Notice | None:
    """A one-sided test of two proportions at 1%, for a rise that is large enough to matter."""
    lacking, lacked = sweep.about.account.unscored_positives, point.unscored_positives
    if not lacking:
        return None
    size, old_size = sweep.positive_rows + lacking, max(point.scored_positives + lacked, 1)
    rise, pooled = lacking / size - lacked / old_size, (lacking + lacked) / (size + old_size)
    error = math.sqrt(pooled * (1 - pooled) * (1 / size + 1 / old_size))
    # Enough to lower recall by a point, or to add a tenth to the misses.
    matters = rise >= 0.01 or rise >= 0.1 * (1 - recall)
    if not (matters and rise > z_score(0.98) * error):
        return None
    before = show.share(lacked / old_size) if lacked else "none"
    return Notice(
        "positives_unscored",
        f"{lacking:,} of the {size:,} positives ({show.share(lacking / size)}) have no score, "
        f"against {before} when the rule was saved. The rule cannot catch them, and the figures "
        "leave them out, so any limit on misses fails. Find out why they were not scored.",
    )
