"""Ranking by value in words, as a table and as a chart, and the offer of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.value_grid import Span, ValueGrid
from dashboard.analysis.words import Words
from dashboard.content.blocks import Block, Charts, Column, Table, Text, text_row
from dashboard.content.chart import COST, MODELS, MUTED, Axis, Chart, Series
from dashboard.content.goal_phrases import cost_phrase
from metrics_core import Rule
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.goals import Cost
from metrics_core.language import joined, msg
from metrics_core.provenance import Notice
from metrics_core.rules import Boundary, boundary
from metrics_core.scoring import ExpectedGain, Sum

_MOST_AMOUNTS, _MOST_SEGMENTS, _LINE_POINTS = 12, 5, 200


def offer_line(analysis: Analysis) -> str:
    """Nothing unless the gain is clear."""
    if (offer := analysis.value_offer) is None:
        return ""
    words = analysis.words
    gain, low, high = (words.money(float(f"{n:.2g}")) for n in (offer.gain, *offer.interval))
    return msg(
        "Weighing the {amount} too would save about {gain} more{per_period} (likely {low} to "
        "{high}), if production knows it when it decides.",
        amount=show.listed(map(show.clipped, offer.columns)),
        gain=gain,
        per_period=words.per_period,
        low=low,
        high=high,
    )


def offer_warnings(analysis: Analysis) -> tuple[Notice, ...]:
    line = offer_line(analysis)
    return (Notice("by_value", f"{line} To do so, add --by-value."),) if line else ()


def value_blocks(analysis: Analysis) -> list[Block]:
    """The rule in a sentence, a table of round amounts and a chart. None unless it is by value."""
    if (grid := analysis.value_grid) is None:
        return []
    rule, words = analysis.decision.rule, analysis.words
    if not np.isfinite([cuts[0].threshold for cuts in rule.all_cuts]).any():
        return []
    return [
        Text(_sentence(rule, grid.gain, words)),
        _table(rule, grid, words),
        Charts([_chart(rule, grid)]),
    ]


def weighing_line(analysis: Analysis) -> str:
    """What expected gain is, in the few words that a first screen has room for."""
    if (grid := analysis.value_grid) is None:
        return ""
    return msg(
        "Expected gain weighs each case's chance by its {amount}.",
        amount=joined(map(show.clipped, grid.gain.amounts), " / "),
    )


def meaning_line(analysis: Analysis) -> str:
    """What expected gain is in full, which holds at any threshold."""
    grid = analysis.value_grid
    return "" if grid is None else _meaning(analysis.decision.rule, grid.gain, analysis.words)


def _named(money: Sum, words: Words, plus: float = 0) -> str:
    cost = Cost(float(f"{money.fixed + plus:.12g}"), tuple(money.per.items()))
    is_one_term = len(cost.per) + bool(cost.fixed) <= 1
    return cost_phrase(words, cost) if is_one_term else msg("({sum})", sum=cost_phrase(words, cost))


def _meaning(rule: Rule, gain: ExpectedGain, words: Words) -> str:
    return msg(
        "A case's expected gain is its chance of being positive, worked out from {score}, times "
        "{stake}, less {cost}.",
        score=_score_name(rule, gain),
        stake=_named(gain.stake, words),
        cost=_named(gain.false_alarm, words),
    )


def _sentence(rule: Rule, gain: ExpectedGain, words: Words) -> str:
    flagged = msg(
        "So it is flagged when that chance times {stake} is at least {limit}.",
        stake=_named(gain.stake, words),
        limit=_named(gain.false_alarm, words, rule.threshold),
    )
    blank = msg(
        "A case with no {amount} gets no decision.",
        amount=joined(map(show.clipped, gain.amounts), " / "),
    )
    return joined([_meaning(rule, gain, words), "" if rule.segments else flagged, blank])


def _score_name(rule: Rule, gain: ExpectedGain) -> str:
    is_converted = gain.inner is not None and gain.inner.changes_score
    return msg("the model's score") if is_converted else show.clipped(rule.score)


def _thresholds(rule: Rule) -> dict[str, float]:
    """By the name of a column of the table, and of a line of the chart."""
    own = dict(list(rule.segment_thresholds.items())[:_MOST_SEGMENTS])
    labels = show.clipped_apart(list(own), 24)
    named = {labels[name]: threshold for name, threshold in own.items()}
    if len(own) < len(rule.segments):
        return named
    return named | {msg("(any other)") if own else "": rule.threshold}


def _at(grid: ValueGrid, threshold: float, amount: float) -> Boundary:
    return boundary(grid.gain, threshold, {grid.column: amount} | grid.others, grid.ends)


def _table(rule: Rule, grid: ValueGrid, words: Words) -> Table:
    def said(found: Boundary) -> str:
        # Three digits of a probability near 1, or of a score on a narrow scale, would say nothing.
        room = grid.ends[1] - (grid.ends[0] if grid.gain.edge is None else found.score)
        more = np.log10(np.nan_to_num(abs(found.score)) / (np.nan_to_num(room) or 1) + 1)
        score = show.number(found.score, 3 + int(min(more, 9)))
        return {
            "none": msg("never"),
            "all": msg("always"),
            "above": msg("{score} or more", score=score),
            "below": msg("{score} or less", score=score),
        }[found.flags]

    thresholds, score = _thresholds(rule), _score_name(rule, grid.gain)
    heads = [name or msg("Flagged when {score} is", score=score) for name in thresholds]
    rows = [
        text_row(words.money(amount), *(said(_at(grid, t, amount)) for t in thresholds.values()))
        for amount in grid.amounts.round_values(_MOST_AMOUNTS)
    ]
    notes = [
        msg("Each column shows where {score} flags a case.", score=score)
        if rule.segments
        else msg("At the threshold {threshold}. The scores are rounded.", threshold=rule.label),
        *(
            msg("Here {column} is {value}.", column=show.clipped(name), value=words.money(value))
            for name, value in grid.others.items()
        ),
    ]
    return Table([Column(show.clipped(grid.column)), *map(Column, heads)], rows, joined(notes))


@dataclass(frozen=True, eq=False)
class GridChart(Chart):
    """Lines over shaded bins, which fill both axes evenly from 0 to 1."""

    # By row from the bottom, then by column.
    counts: Numbers = None

    def figure(self, **how: Any) -> dict[str, Any]:
        figure, (rows, columns) = super().figure(**how), self.counts.shape
        bins = {
            "type": "heatmap",
            "x": np.linspace(0, 1, columns + 1).round(5).tolist(),
            "y": np.linspace(0, 1, rows + 1).round(5).tolist(),
            "z": np.log1p(self.counts).round(2).tolist(),
            "zmin": 0,
            "text": self.counts.astype(np.int64).tolist(),
            "hovertemplate": "%{text:,}<extra></extra>",
            "colorscale": [[0, "rgba(138,143,152,0)"], [1, "rgba(138,143,152,0.85)"]],
            "showscale": False,
        }
        # The lines' coordinates are positions, which would mean nothing to a reader.
        lines = [trace | {"hoverinfo": "skip"} for trace in figure["data"]]
        # Room for long labels, which the explorer's charts do not have.
        figure["layout"]["margin"] = figure["layout"].get("margin", {}) | {"l": 68, "r": 28}
        return figure | {"data": [bins, *lines]}


def _tick(value: float) -> str:
    return np.format_float_positional(value) if 1e-7 < abs(value) < 1 else f"{value:,.12g}"


def _chart(rule: Rule, grid: ValueGrid) -> Chart:
    def axis(title: str, span: Span) -> Axis:
        ticks = [(float(span.position(v)), _tick(v)) for v in span.round_values(8)]
        return Axis(title, (0, 1), ticks=ticks)

    across, series = np.linspace(0, 1, _LINE_POINTS), []
    for (name, threshold), colour in zip(_thresholds(rule).items(), MODELS, strict=False):
        found = [_at(grid, threshold, amount) for amount in grid.amounts.value(across)]
        scores = np.array([each.score for each in found])
        scores[(scores < grid.scores.low) | (scores > grid.scores.high)] = np.nan
        is_below = any(each.flags == "below" for each in found)
        side = msg("Flagged below the line") if is_below else msg("Flagged above the line")
        series.append(
            Series(name or side, across, grid.scores.position(scores), colour if name else COST)
        )
    return GridChart(
        msg("Which cases are flagged"),
        axis(show.clipped(grid.column), grid.amounts),
        axis(_score_name(rule, grid.gain), grid.scores),
        [*series, Series(msg("More cases, stronger grey"), [], [], MUTED, "bars")],
        counts=grid.counts,
    )
