"""A goal's costs and limits, worded for the middle of a sentence."""

from dashboard.analysis.words import Words
from metrics_core import Goal
from metrics_core import text as show
from metrics_core.counting import Metric
from metrics_core.decisions import review_phrase
from metrics_core.goals import Cost, Requirement
from metrics_core.language import joined, msg


def metric_name(metric: Metric) -> str:
    """The plain name, and after it the technical one where that differs."""
    return show.without_repeat(msg("{label} ({name})", label=metric.label, name=metric.term))


def limit_phrase(words: Words, requirement: Requirement) -> str:
    """For the middle of a sentence: `at most 200 alerts a day`."""
    metric, phrase = requirement.metric, requirement.phrase
    if metric.unit == "share" and not words.field.metrics:
        return show.without_repeat(
            msg("{limit} ({label})", limit=phrase, label=metric.label.lower())
        )
    return phrase


def limits_phrase(words: Words, goal: Goal) -> str:
    """Every requirement, and the review capacity."""
    reviews = [review_phrase(goal.review_limit)] if goal.review_limit else []
    return show.listed([*(limit_phrase(words, r) for r in goal.requirements), *reviews])


def costs_or_earns(words: Words, cost: Cost) -> str:
    """`costs 15`, or for a negative cost `earns 15`."""
    parts = [cost.fixed, *(times for _, times in cost.per)]
    return (
        msg("earns {cost}", cost=cost_phrase(words, cost * -1))
        if max(parts) <= 0 > min(parts)
        else msg("costs {cost}", cost=cost_phrase(words, cost))
    )


def cost_phrase(words: Words, cost: Cost) -> str:
    """`80% of its amount plus 15`."""
    parts: list[str] = []
    for column, times in cost.per:
        name = show.clipped(column)
        if times == 1:
            parts.append(msg("its {column}", column=name))
        elif 0 < times < 1:
            parts.append(msg("{percent:g}% of its {column}", percent=times * 100, column=name))
        else:
            parts.append(msg("{times:g} × its {column}", times=times, column=name))
    fixed = show.price(cost.fixed, words.currency)
    return joined([*parts, fixed] if cost.fixed or not parts else parts, " plus ")
