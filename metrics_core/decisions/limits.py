"""A goal's limits on data of another size, and those that an outcome breaks."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.choosing.band import review_load
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.goals.requirements import TOLERANCE, Requirement
from metrics_core.language import msg


def rescaled(goal: Goal, size: float, new_size: float) -> Goal:
    """The goal for data of another size. With a volume, its limits are per period and stay."""
    factor, review = new_size / size, goal.review_limit
    has_totals = any(limit.metric.is_total for limit in (*goal.requirements, review) if limit)
    if goal.volume is not None or factor == 1 or not has_totals:
        return goal
    scaled = [
        replace(r, limit=r.limit * factor, is_today=False) if r.metric.is_total else r
        for r in goal.requirements
    ]
    if review is not None and review.metric.unit == "count":
        goal = _with_reviews(goal, review, factor)
    return replace(goal, require=[str(r) for r in scaled], capacity=None)


def is_typed_count(limit: Requirement | None) -> bool:
    """A cap such as 200 alerts or reviews, as against a share or today's number."""
    return limit is not None and limit.start == "flagged<=" and not limit.is_today


def caps_as_shares(goal: Goal, size: float, places: int) -> Goal:
    """With each typed cap on a count of alerts or reviews as a share of `size`, rounded up."""

    def share(limit: Requirement) -> str:
        steps = math.ceil(min(limit.limit / size, 1) * 10**places * (1 - TOLERANCE))
        return f"{steps * 100 / 10**places:.13g}%"

    typed = zip(goal.require, goal.requirements, strict=False)
    changes: dict[str, Any] = {
        "require": [
            f"flagged<={share(limit)}" if is_typed_count(limit) else text for text, limit in typed
        ]
    }
    if goal.capacity is not None and is_typed_count(capacity := goal.requirements[-1]):
        changes["capacity"] = share(capacity)
    if goal.review_limit is not None and is_typed_count(goal.review_limit):
        changes["review_capacity"] = share(goal.review_limit)
    return replace(goal, **changes)


def tightened(goal: Goal, share: float) -> Goal:
    """With this share of the review capacity or, where there is none, of each cap on alerts."""
    if goal.review_limit is not None:
        return _with_reviews(goal, goal.review_limit, share)
    scaled = [
        replace(r, limit=r.limit * share, is_today=False)
        if r.metric.counts_alerts and r.operator == "<="
        else r
        for r in goal.requirements
    ]
    return replace(goal, require=[str(r) for r in scaled], capacity=None)


def _with_reviews(goal: Goal, review: Requirement, factor: float) -> Goal:
    limit = review.limit * factor
    if review.metric.unit == "share":
        return replace(goal, review_capacity=f"{100 * limit:.12f}%")
    # Less than one review is none, and would be read as a share.
    return replace(goal, review_capacity=limit if limit >= 1 else 0)


def meets_limits(goal: Goal, figures: Figures) -> Numbers:
    """Where the requirements and any review capacity hold."""
    allowed, review = goal.allows(figures), goal.review_limit
    return allowed if review is None else allowed & review.is_met(review_load(goal, figures))


def unmet_requirements(goal: Goal, outcome: Outcome) -> tuple[str, ...]:
    figures, review = outcome.planned, goal.review_limit
    unmet = [r.phrase for r in goal.requirements if not r.is_met(figures.value(r.metric))]
    if review is not None and not np.all(review.is_met(review_load(goal, figures))):
        unmet.append(review_phrase(review))
    return tuple(unmet)


def review_phrase(review: Requirement) -> str:
    limit = float(f"{review.limit:.6g}")
    is_count = review.metric.unit == "count"
    return review.with_period(
        msg("at most {limit:,.15g} reviews", limit=limit)
        if is_count
        else msg("at most {limit:.6g}% reviewed", limit=limit * 100)
    )
