"""What can be had of one requirement while others hold, as a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from metrics_core.goals.quantities import Rate
from metrics_core.goals.requirements import Requirement
from metrics_core.language import capital, joined, msg, nmsg
from metrics_core.text import formatting as show
from metrics_core.text.sentences import per


class _Wording(NamedTuple):
    """A usual requirement, as the condition of a sentence and as its result."""

    holding: str
    reached: str
    separator: str = " "


_PLAIN = {
    ("recall", ">="): _Wording(msg("to catch {figure}"), msg("you catch {figure}")),
    ("precision", ">="): _Wording(
        msg("for {figure} of alerts to be real"), msg("{figure} of alerts are real"), ", "
    ),
    ("flagged", "<="): _Wording(msg("within {figure}"), msg("you need {figure}")),
    ("flag_rate", "<="): _Wording(msg("within {figure} flagged"), msg("you need to flag {figure}")),
    ("fpr", "<="): _Wording(
        msg("within a false positive rate of {figure}"),
        msg("you need a false positive rate of {figure}"),
    ),
}


def trade_off(
    kept: Sequence[Requirement], missed: Requirement, reached: float, volume: Rate | None
) -> str:
    """`Within 300 alerts a day you catch 30%`, with no full stop."""
    if not kept:
        return _best_alone(missed, reached)
    per_period = per(volume.period if volume else None)

    def amount(requirement: Requirement, value: float, in_full: bool) -> str:
        metric = requirement.metric
        if not in_full:
            number = show.in_unit(metric, value)
        else:
            number = f"{value * 100:.6g}%" if metric.unit == "share" else f"{round(value, 6):,.15g}"
        if metric.name == "flagged":
            number = nmsg("{n} alert", "{n} alerts", 1 if number == "1" else 2, n=number)
        return msg("{limit}{per}", limit=number, per=per_period * metric.is_total)

    def holding(requirement: Requirement) -> str:
        words = _PLAIN.get((requirement.metric.name, requirement.operator))
        if words is None:
            return msg("with {phrase}", phrase=requirement.phrase)
        return words.holding.format(figure=amount(requirement, requirement.limit, True))

    # Rounding must not make a near miss read as the limit itself.
    is_close = show.in_unit(missed.metric, reached) == show.in_unit(missed.metric, missed.limit)
    nearest = msg("the nearest is {figure} for {label}", label=missed.metric.label.lower())
    result = _PLAIN.get((missed.metric.name, missed.operator), _Wording("", nearest, ", "))
    condition = capital(joined(map(holding, kept), " and "))
    outcome = result.reached.format(figure=amount(missed, reached, is_close))
    return joined([condition, outcome], result.separator)


def _best_alone(requirement: Requirement, reached: float) -> str:
    metric = requirement.metric
    if metric.unit == "count":
        if requirement.operator == ">=":
            return msg(
                "The most {label} that can be had are {reached}",
                label=metric.label.lower(),
                reached=show.count(reached),
            )
        return msg(
            "The fewest {label} that can be had are {reached}",
            label=metric.label.lower(),
            reached=show.count(reached),
        )
    as_share = msg(" ({reached})", reached=show.share(reached)) if metric.unit == "share" else ""
    return msg(
        "The best {term} that can be had is {reached}{as_share}",
        term=metric.term,
        reached=show.number(reached, 4),
        as_share=as_share,
    )
