"""A goal's costs and limits, worded for the middle of a sentence."""

from dashboard.analysis.words import Words
from metrics_core import text as show
from metrics_core.goals import Cost, Requirement
from metrics_core.language import joined, msg


def limit_phrase(words: Words, requirement: Requirement) -> str:
    """For the middle of a sentence: `at most 200 alerts a day`."""
    metric, phrase = requirement.metric, requirement.phrase
    if metric.unit == "share" and not words.field.metrics:
        return show.without_repeat(
            msg("{limit} ({label})", limit=phrase, label=metric.label.lower())
        )
    per = words.per_period * (metric.unit in ("count", "money"))
    return msg("{limit}{per}", limit=phrase, per=per)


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
    before, after = show.currency_affixes(words.currency)
    fixed = f"{'-' if cost.fixed < 0 else ''}{before}{abs(cost.fixed):,.10g}{after}"
    return joined([*parts, fixed] if cost.fixed or not parts else parts, " plus ")
