"""Trends in words, and the warning that a decline gives."""

from collections.abc import Mapping, Sequence

from metrics_core.comparison.trends import Trend
from metrics_core.language import joined, msg
from metrics_core.provenance.about import Notice
from metrics_core.text.formatting import share
from metrics_core.text.sentences import UNITS

_NOUNS = {
    "recall": msg("the share caught"),
    "precision": msg("the share of alerts that are real"),
    "flag_rate": msg("the share of cases flagged"),
}
_REMEDY = msg(
    "Figures for the whole file flatter what it does now. Check that the latest "
    "labels are complete; if they are, retrain the model or choose the threshold "
    "on recent rows."
)


def decline_warning(trends: Mapping[str, Trend], period: str) -> Notice | None:
    if not (declines := _declines(trends)):
        return None
    return Notice("getting_worse", joined([_worse(declines, period), _REMEDY]))


def trend_verdict(trends: Mapping[str, Trend], period: str) -> str:
    if not trends:
        return msg("There are too few cases or dates to look for a trend.")
    declines = _declines(trends)
    others = [t for t in trends.values() if t.direction and t not in declines]
    if declines:
        also = msg(" Meanwhile {changes}.", changes=_changes(others, period)) if others else ""
        return _worse(declines, period) + also
    if others:
        return msg("Results are changing over time: {changes}.", changes=_changes(others, period))
    *first, last = (_NOUNS[name] for name in trends)
    figures = joined([joined(first, ", "), last], " or ")
    return msg("There is no clear trend in {figures}.", figures=figures)


def _declines(trends: Mapping[str, Trend]) -> list[Trend]:
    """Fewer alerts are no decline, while as much is caught."""
    return [t for t in trends.values() if t.direction == "falling" and t.metric != "flag_rate"]


def _worse(declines: Sequence[Trend], period: str) -> str:
    return msg(
        "This rule is getting worse over time: {changes}.", changes=_changes(declines, period)
    )


def _changes(trends: Sequence[Trend], period: str) -> str:
    rose = msg("{figure} rose from {first} {before} to {last} {after}")
    fell = msg("{figure} fell from {first} {before} to {last} {after}")
    changes = [
        (rose if trend.direction == "rising" else fell).format(
            figure=_NOUNS[trend.metric],
            first=share(trend.first),
            before=_when(trend.first_periods, period, msg("in the first {count} {periods}")),
            last=share(trend.last),
            after=_when(trend.last_periods, period, msg("in the last {count} {periods}")),
        )
        for trend in trends
    ]
    return joined(changes, ", and ")


def _when(names: Sequence[str], period: str, several: str) -> str:
    if len(names) > 1:
        return several.format(count=len(names), periods=UNITS[period][1])
    one = {"day": msg("on {date}"), "week": msg("in the week of {date}"), "month": msg("in {date}")}
    return one[period].format(date=names[0])
