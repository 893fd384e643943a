"""Does a saved rule still hold on new data?"""

import math
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.choosing.band import review_load
from metrics_core.counting.proportions import z_score
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import Data, has_column, scored_as, size_of, sweep_of
from metrics_core.decisions.deciding import check_fit
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.limits import rescaled, review_phrase
from metrics_core.decisions.sample_checks import check_sample
from metrics_core.decisions.warnings import one_class_warning
from metrics_core.decisions.without_labels import workload_only
from metrics_core.decisions.workload_limits import production_rows
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.needs import for_goal
from metrics_core.options.declaring import Given
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import rows_under
from metrics_core.saved.checked import Checked, Result
from metrics_core.saved.coverage import Coverage, coverage_of
from metrics_core.saved.fit import ScoreFit, check_segments, refuse_stray_labels
from metrics_core.saved.loading import SavedPoint
from metrics_core.text import formatting as show


def check_point(
    point: SavedPoint,
    data: Data,
    *,
    require: Sequence[str] = (),
    prevalence: Given = None,
    force: bool = False,
) -> Checked:
    """The saved rule, unmoved, on new rows, which may have all, some or none of their labels.

    Its `unmet` lists the requirements that fail, and `unchecked` those that need more labels.
    Limits on counts and money scale with the rows, unless they are per period. `require` adds
    requirements, and `prevalence` replaces the saved one. `force` runs the rule on scores far
    outside the saved range, or on rows that share no segment with it.
    """
    if not isinstance(point, SavedPoint):
        raise InputError("Open the point first: mc.load_point(path or decision.to_dict()).")
    asked, rule = point.goal_for_check, point.rule
    asked = asked if prevalence is None else replace(asked, prevalence=prevalence)
    data = for_goal(scored_as(data, None), asked)
    everyone = production_rows(data, asked)
    _refuse_misfit(point, data, everyone, force)
    ranked = scored_as(data, rule.conversion)
    coverage, size = coverage_of(ranked, rule), size_of(sweep_of(everyone))
    asked = rescaled(asked, point.size, size)
    asked = replace(asked, require=(*asked.require, *require))
    # The same limits, for only the rows that have a label.
    fitted = rescaled(asked, size, size_of(sweep_of(data)))
    goal = fitted if coverage.is_fair else workload_only(fitted)
    if coverage.is_fair:
        check_fit(sweep_of(data), goal)
        if not point.reading.get("no_alert_log"):
            # The guarantee was given on the saved rows. Here its requirements are only measured.
            check_sample(sweep_of(data), replace(goal, guarantee=None))
    elif data.about.alert_log:
        goal = Goal()
    scored = Decision(ranked, goal, rule)
    if everyone is not data:
        scored = Decision(scored_as(everyone, rule.conversion), workload_only(asked), rule)
    now = Checked(
        ranked,
        goal,
        rule,
        status="saved",
        choice=point.choice,
        own_sweep=sweep_of(data) if asked.by_value else None,
        point=point,
        asked=asked,
        scored=scored,
        coverage=coverage,
    )
    unscored = _more_unscored(point, now)
    results = _results(now, fitted, has_unscored=unscored is not None)
    return replace(now, results=results, notices=(unscored,) if unscored else ())


def _refuse_misfit(point: SavedPoint, data: Data, everyone: Data, force: bool) -> None:
    then, rule = point.content.data, point.rule
    _check_kind_of_score(point, data)
    if then.positive is not None and then.negative is not None:
        refuse_stray_labels(data, then.positive, then.negative)
    fit = ScoreFit(point)
    fit.add_sweep(sweep_of(everyone))
    fit.check(force=force)
    if isinstance(everyone, Sweep) and everyone.stored is None:
        return
    amounts = sweep_of(everyone).positive.running_amounts
    if lacking := [name for name in rule.amounts if name not in amounts]:
        raise InputError(f'The rule ranks by value, so it needs the column "{lacking[0]}". Add it.')
    if rule.segments and has_column(everyone, "segment"):
        rows = rows_under(scored_as(everyone, rule.conversion), "A threshold per segment", rule)
        assert rows.segments is not None
        check_segments(rule, rows.segments, force=force)


def _results(now: Checked, fitted: Goal, *, has_unscored: bool) -> tuple[Result, ...]:
    """Limits on the workload count every scored row, and the others the labelled rows."""
    asked, coverage, workload = now.asked, now.coverage, now.scored.outcome.planned
    # Where only some figures are fair, the projection is not, and only a prevalence moves a share.
    labelled = now.outcome.planned if coverage.is_fair else now.outcome.measured
    has_both = coverage is Coverage.WHOLE and one_class_warning(now.sweep) is None
    results = []
    for on_all, on_labelled in zip(asked.requirements, fitted.requirements, strict=True):
        metric, limit, value = on_all.metric, on_all, math.nan
        if metric.counts_alerts:
            value = workload.value(metric)
        # A band's alerts need labels too, because a review clears the negatives.
        if math.isnan(value) and (
            coverage.is_fair or (coverage.can_measure(metric) and not asked.prevalence)
        ):
            limit, value = on_labelled, labelled.value(metric)
        if math.isnan(value) and not has_both:
            results.append(Result(on_all, on_all.phrase, value, "unchecked"))
            continue
        if math.isnan(value) and now.about.alert_log and now.counts.flagged:
            raise InputError(
                f"{limit} cannot be checked, because an alert log lacks the cases that were "
                "not flagged. For recall, give this file's own --known-misses."
            )
        result = Result(limit, limit.phrase, value, "holds" if limit.is_met(value) else "fails")
        is_unproven = has_unscored and metric.limits_misses
        results.append(result._replace(state="unproven") if is_unproven else result)
    if (review := asked.review_limit) is not None:
        load = float(review_load(asked, workload))
        results.append(
            Result(
                review,
                review_phrase(review),
                load,
                "holds" if review.is_met(load) else "fails",
                True,
            )
        )
    return tuple(results)


def _check_kind_of_score(point: SavedPoint, data: Data) -> None:
    conversion, lower = point.rule.own_score
    made = [c if c and c.changes_score else None for c in (conversion, data.about.conversion)]
    if made[0] != made[1] or lower != data.about.lower_is_positive:
        raise InputError(
            f'The scores in "{data.about.score}" are not of the kind that the rule was saved for: '
            "they run the other way, or need another conversion. Export them as they were then."
        )


def _more_unscored(point: SavedPoint, now: Checked) -> Notice | None:
    """A one-sided test of two proportions at 1%, for a rise that is large enough to matter."""
    sweep, recall = now.sweep, now.counts.recall
    lacking, lacked = now.unscored_positives, point.unscored_positives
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
