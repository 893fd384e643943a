"""What can be had of one requirement while others hold, as a sentence."""

from collections.abc import Sequence

from metrics_core.goals.quantities import Rate
from metrics_core.goals.requirements import Requirement
from metrics_core.text import formatting as show

# For the usual requirements: the words for holding to one, and for what is reached of it.
_PLAIN = {
    ("recall", ">="): ("to catch {}", "you catch {}"),
    ("precision", ">="): ("for {} of alerts to be real", "{} of alerts are real"),
    ("flagged", "<="): ("within {}", "you need {}"),
    ("flag_rate", "<="): ("within {} flagged", "you need to flag {}"),
    ("fpr", "<="): ("within a false positive rate of {}", "you need a false positive rate of {}"),
}


def trade_off(
    kept: Sequence[Requirement], missed: Requirement, reached: float, volume: Rate | None
) -> str:
    """`Within 300 alerts a day you catch 30%`, with no full stop."""
    if not kept:
        return _best_alone(missed, reached)
    per_period = f" a {volume.period}" if volume and volume.period else ""

    def amount(requirement: Requirement, value: float, in_full: bool) -> str:
        metric = requirement.metric
        if not in_full:
            number = show.in_unit(metric, value)
        else:
            number = f"{value * 100:.6g}%" if metric.unit == "share" else f"{round(value, 6):,.15g}"
        if metric.name == "flagged":
            number += " alert" if number == "1" else " alerts"
        return number + per_period * (metric.unit in ("count", "money"))

    def holding(requirement: Requirement) -> str:
        words = _PLAIN.get((requirement.metric.name, requirement.operator))
        if words is None:
            return f"with {requirement.phrase}"
        return words[0].format(amount(requirement, requirement.limit, True))

    # Rounding must not make a near miss read as the limit itself.
    is_close = show.in_unit(missed.metric, reached) == show.in_unit(missed.metric, missed.limit)
    other = "", f"the nearest is {{}} for {missed.metric.label.lower()}"
    result = _PLAIN.get((missed.metric.name, missed.operator), other)[1]
    condition = show.capital(" and ".join(map(holding, kept)))
    comma = "" if result.startswith("you") else ","
    return f"{condition}{comma} {result.format(amount(missed, reached, is_close))}"


def _best_alone(requirement: Requirement, reached: float) -> str:
    metric = requirement.metric
    if metric.unit == "count":
        most = "most" if requirement.operator == ">=" else "fewest"
        return f"The {most} {metric.label.lower()} that can be had are {show.count(reached)}"
    as_share = f" ({show.share(reached)})" if metric.unit == "share" else ""
    return f"The best {metric.name} that can be had is {show.number(reached, 4)}{as_share}"
