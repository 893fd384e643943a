"""Trends in words, and the warning that a decline gives."""

from collections.abc import Mapping, Sequence

from metrics_core.comparison.trends import Trend
from metrics_core.provenance.about import Notice
from metrics_core.text.formatting import share

_NOUNS = {
    "recall": "the share caught",
    "precision": "the share of alerts that are real",
    "flag_rate": "the share of cases flagged",
}
_REMEDY = (
    "Figures for the whole file flatter what it does now. Check that the latest labels are "
    "complete; if they are, retrain the model or choose the threshold on recent rows."
)


def decline_warning(trends: Mapping[str, Trend], period: str) -> Notice | None:
    if not (declines := _declines(trends)):
        return None
    return Notice("getting_worse", f"{_worse(declines, period)} {_REMEDY}")


def trend_verdict(trends: Mapping[str, Trend], period: str) -> str:
    if not trends:
        return "There are too few cases or dates to look for a trend."
    declines = _declines(trends)
    others = [t for t in trends.values() if t.direction and t not in declines]
    if declines:
        also = f" Meanwhile {_changes(others, period)}." if others else ""
        return _worse(declines, period) + also
    if others:
        return f"Results are changing over time: {_changes(others, period)}."
    *first, last = (_NOUNS[name] for name in trends)
    return f"There is no clear trend in {', '.join(first)}{' or ' if first else ''}{last}."


def _declines(trends: Mapping[str, Trend]) -> list[Trend]:
    """Fewer alerts are no decline, while as much is caught."""
    return [t for t in trends.values() if t.direction == "falling" and t.metric != "flag_rate"]


def _worse(declines: Sequence[Trend], period: str) -> str:
    return f"This rule is getting worse over time: {_changes(declines, period)}."


def _changes(trends: Sequence[Trend], period: str) -> str:
    return ", and ".join(
        f"{_NOUNS[t.metric]} {'rose' if t.direction == 'rising' else 'fell'} from "
        f"{share(t.first)} {_when(t.first_periods, period, 'first')} to "
        f"{share(t.last)} {_when(t.last_periods, period, 'last')}"
        for t in trends
    )


def _when(names: Sequence[str], period: str, end: str) -> str:
    if len(names) > 1:
        return f"in the {end} {len(names)} {period}s"
    return {"day": "on ", "week": "in the week of ", "month": "in "}[period] + names[0]
