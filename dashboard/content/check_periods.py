"""A check's charts, and its figures by period."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from dashboard.content.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Row,
    Section,
    Table,
    Text,
    name_column,
)
from dashboard.content.chart import MUTED, NEGATIVE, POSITIVE, Axis, Chart, Series
from dashboard.content.compare import labels_note
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.language import msg
from metrics_core.saved import Checked

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_LATEST, _MOST_POINTS = 6, 60
_SAVED, _NOW = msg("When saved"), msg("Now")
_SHARES = Axis(kind="share", from_zero=True)


def periods_of(now: Checked, period: str | None) -> "Breakdown | None":
    """None where the file was read without dates."""
    if now.about.time is None:
        return None
    from metrics_core import by_period

    return by_period(now if now.coverage.is_fair else now.scored, period)


def check_charts(now: Checked, periods: "Breakdown | None") -> Charts:
    shown = {
        name: colour
        for name, colour in (("flag_rate", NEGATIVE), ("recall", POSITIVE))
        if name in now.changes
    }
    if not shown and "precision" in now.changes:
        shown = {"precision": POSITIVE}
    charts = [
        _over_time(now, periods, name, colour)
        if periods and len(periods) > 1
        else _then_and_now(now, name, colour)
        for name, colour in shown.items()
    ]
    if shift := now.shift:
        x = np.arange(len(shift.shares))
        ends = [(0, msg("least")), (len(x) - 1, msg("most"))]
        series = [
            Series(_NOW, x, np.array(shift.shares[::-1]), NEGATIVE, "bars"),
            Series(_SAVED, x, np.array(shift.saved_shares[::-1]), MUTED, "dash"),
        ]
        charts.append(Chart(msg("Scores"), Axis(msg("How suspect"), ticks=ends), _SHARES, series))
    return Charts(charts)


def _then_and_now(now: Checked, name: str, colour: str) -> Chart:
    change = now.changes[name]
    series = [
        Series("", [0, 1], [change.saved, np.nan], MUTED, "bars"),
        Series("", [0, 1], [np.nan, change.now], colour, "bars"),
    ]
    return Chart(
        METRICS[name].label,
        Axis(range=(-0.7, 1.7), ticks=[(0, _SAVED), (1, _NOW)]),
        _SHARES,
        series,
    )


def _over_time(now: Checked, periods: "Breakdown", name: str, colour: str) -> Chart:
    dated = periods.is_dated
    x, values = np.array(periods.names)[dated], periods.outcome.measured.value(name)[dated]
    style: Literal["points", "line"] = "points" if len(x) <= _MOST_POINTS else "line"
    series = [
        Series(_NOW, x, values, colour, style),
        Series(_SAVED, x, np.full(len(x), now.changes[name].saved), MUTED, "dash"),
    ]
    return Chart(METRICS[name].label, Axis(kind="date"), _SHARES, series)


def periods_section(found: "Breakdown") -> Section:
    figures, period = found.outcome.measured, show.UNITS[found.period or ""][0]
    values = {
        METRICS[name]: figures.value(name)
        for name in ("flagged", "flag_rate", "recall", "precision")
    }
    values = {metric: each for metric, each in values.items() if not np.isnan(each).all()}
    rows = [
        Row(
            [
                Cell(name, labels_note(found, i)),
                Cell(f"{found.rows[i]:,}"),
                *(
                    Cell("–" if np.isnan(each[i]) else show.in_unit(m, each[i]))
                    for m, each in values.items()
                ),
            ]
        )
        for i, name in enumerate(found.names)
    ]
    heads = [
        name_column(show.capital(period)),
        Column(msg("Rows")),
        *(Column(m.label) for m in values),
    ]
    blocks: list[Block] = [
        Text(msg("Within this file: {verdict}", verdict=found.verdict)),
        Table(heads, rows[-_LATEST:]),
    ]
    if earlier := rows[:-_LATEST]:
        blocks.append(
            Section(
                msg("The earlier {count:,}", count=len(earlier)),
                [Table(heads, earlier)],
                is_folded=True,
            )
        )
    return Section(msg("Over time: by {period}", period=period), blocks)
