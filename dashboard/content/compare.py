"""Models against each other, segments, and periods."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import (
    Block,
    Bullets,
    Cell,
    Charts,
    Column,
    Row,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from dashboard.content.chart import (
    COST,
    MODELS,
    MUTED,
    NEGATIVE,
    POSITIVE,
    PRECISION,
    Axis,
    Chart,
    Series,
)
from dashboard.content.figures import all_texts, figure_cells, figure_columns
from dashboard.content.stop_charts import FPR, PRECISION_AXIS, RECALL, SHARE, thinned
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.decisions import Measured
from metrics_core.goals import Outcome
from metrics_core.rules import ANY_OTHER

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown, ModelComparison, ModelPair, Winner

_FIRST_ROWS, _MOST_ROWS, _MOST_WINNERS = 20, 1000, 12


def compare_sections(analysis: Analysis) -> list[Section]:
    if (segments := segments_section(analysis)) and analysis.status != "saved":
        segments = replace(segments, blocks=[*segments.blocks, own_thresholds_section(analysis)])
    sections = (models_section(analysis), segments, periods_section(analysis))
    return [section for section in sections if section is not None]


def models_section(analysis: Analysis) -> Section | None:
    if (found := analysis.models) is None or isinstance(found, str):
        return None if found is None else Section("Models", [Text(found, "warning")])
    goal, words = analysis.goal, analysis.words
    names = ["alerts", "caught", "false_alarms", "precision", "recall", "cost", "saving"]
    decided = any(model.decision for model in found.models)
    columns = figure_columns(names, goal, words) if decided else []
    rows = []
    for model in found.models:
        span = " to ".join(show.area(end) for end in model.auc_interval if not math.isnan(end))
        cells = [Cell(show.clipped(model.name)), Cell(show.area(model.sweep.roc_auc), span)]
        cells.append(Cell(show.area(model.sweep.average_precision)))
        if model.decision and model.outcome:
            measured = model.decision.reported_on.measure(model.decision.rule)
            texts = all_texts(measured, words, analysis.quick_intervals(model.outcome))
            cells += [Cell(model.decision.rule.label), *figure_cells(columns, texts)]
        elif decided:
            cells += [Cell("goal not met"), *(Cell("") for _ in columns)]
        rows.append(Row(cells))
    heads = [name_column("Model"), Column("ROC AUC"), Column("Average precision")]
    where = "held-out rows" if found.held_out else "rows that chose it"
    caption = "All models are compared on the same rows."
    if decided:
        heads += [Column("Its best threshold"), *columns]
        caption += f" Each is at its own best threshold, measured on the {where}."
    pairs = [
        name_column("Difference"),
        Column("AUC difference"),
        Column("p (paired DeLong)"),
    ]
    has_cost = any(pair.cost_difference is not None for pair in found.pairs)
    pairs += [Column(f"Cost difference{words.per_period}")] * has_cost
    blocks: list[Block] = [
        Text(found.verdict, "lead"),
        Table(heads, rows, caption),
        _model_charts(analysis, found),
        Table(
            pairs,
            [Row(_pair_cells(analysis, pair)[: len(pairs)]) for pair in found.pairs],
            "Small figures are likely ranges (95%); one that takes in 0 may be chance. p is how "
            "often equally good models would differ this much in AUC.",
        ),
    ]
    if found.winners:
        lines = [_winner(winner) for winner in found.winners]
        title = "Which model is cheapest, by the ratio of the costs"
        blocks.append(Section(title, [Bullets(lines)], is_folded=len(lines) > _MOST_WINNERS))
    return Section("Models", blocks)


def _pair_cells(analysis: Analysis, pair: "ModelPair") -> list[Cell]:
    money = analysis.words.money
    span = " to ".join(f"{end:+.3f}" for end in pair.auc_interval if not math.isnan(end))
    cost = Cell("")
    if pair.cost_difference is not None:
        ends = [money(end) for end in pair.cost_interval or () if not math.isnan(end)]
        cost = Cell(money(pair.cost_difference), " to ".join(ends))
    return [
        Cell(f"{show.clipped(pair.a)} minus {show.clipped(pair.b)}"),
        Cell(f"{pair.auc_difference:+.3f}", span),
        Cell("below 0.001" if pair.p_value < 0.001 else show.number(pair.p_value, 2)),
        cost,
    ]


def _winner(winner: "Winner") -> str:
    low, high = show.number(winner.low), show.number(winner.high)
    span = f"more than {low}" if math.isinf(winner.high) else f"{low} to {high}"
    span = f"less than {high}" if winner.low == 0 else span
    span = "any number of" if winner.low == 0 and math.isinf(winner.high) else span
    return f"A miss is worth {span} false alarms: {winner.model or 'a tie'}."


def _model_charts(analysis: Analysis, found: "ModelComparison") -> Charts:
    roc, pr, cost, ends = [], [], [], []
    for index, model in enumerate(found.models):
        figures = analysis.goal.outcome(thinned(model.sweep).totals).planned
        counts, name = figures.counts, show.clipped(model.name, 24)
        colour = MODELS[index % len(MODELS)]
        roc.append(Series(name, counts.fpr, counts.recall, colour))
        pr.append(Series(name, counts.recall, counts.precision, colour))
        if figures.costs:
            cost.append(Series(name, counts.recall, figures.cost, colour))
            ends += [figures.cost.min(), min(figures.cost[0], figures.cost[-1])]
    charts = [
        Chart("ROC curve", FPR, RECALL, [*roc, Series("", [0, 1], [0, 1], MUTED, "dash")]),
        Chart("Precision-recall curve", RECALL, PRECISION_AXIS, pr),
    ]
    if cost:
        low, reach = min(ends), max(ends) - min(ends)
        y = Axis(
            f"Cost{analysis.words.per_period}",
            (low - 0.1 * reach, low + 1.6 * reach) if reach else None,
        )
        charts.append(Chart("Cost by share caught", RECALL, y, cost))
    return Charts(charts)


def _breakdown_tables(analysis: Analysis, found: "Breakdown", label: str) -> list[Block]:
    goal, words, outcome, intervals = analysis.goal, analysis.words, found.outcome, found.intervals
    if found.period and goal.is_projected:
        # One month's part of a day in production would mean nothing, so periods stay as measured.
        goal, outcome = replace(goal, prevalence=None), Outcome(outcome.measured)
        words, intervals = replace(words, per_period=""), analysis.quick_intervals(outcome, goal)
    names = ["caught", "missed", "false_alarms", "precision", "recall", "fpr", "flag_rate", "cost"]
    columns = figure_columns(["alerts", *names] if found.period else names, goal, words)
    if goal.costs and goal.costs.acting:
        columns += figure_columns(["spent", "loss_prevented"], goal, words)
    texts, prevalence = (
        all_texts(
            Measured(analysis.decision.rule, analysis.reported_on, outcome), words, intervals
        ),
        outcome.planned.counts.prevalence,
    )
    if goal.costs and not found.period:
        columns.append(Column("Cost per case", slot="per_case"))
        texts["per_case"] = [words.money(value) for value in found.cost_per_row]
    rows = [
        Row(
            [
                Cell(show.clipped(name, 40), "too few to judge" if found.is_small[i] else ""),
                Cell(f"{found.rows[i]:,}"),
                Cell(show.share(prevalence[i])),
                *figure_cells(columns, texts, i),
            ],
            is_marked=name == found.worst,
            is_muted=bool(found.is_small[i]),
        )
        for i, name in enumerate(found.names[:_MOST_ROWS])
    ]
    heads = [name_column(label), Column("Rows"), Column("Share positive"), *columns]
    where = "the held-out rows" if found.held_out else "all rows"
    where = f"{'projected from' if outcome.projected else 'measured on'} {where}"
    order = "" if found.period else f", worst first by {found.ranked_by.lower()}"
    caption = f"{words.rule(analysis.decision.rule)}, {where}{order}."
    caption += " Small figures are likely ranges (95%)." * bool(intervals)
    if len(rows) <= _FIRST_ROWS + 5:
        return [Table(heads, rows, caption)]
    cut = (
        f"These are the first {_MOST_ROWS:,}; the operating point (JSON) has all."
        if len(found) > _MOST_ROWS
        else ""
    )
    rest = Section(
        f"The other {len(found) - _FIRST_ROWS:,}", [Table(heads, rows[_FIRST_ROWS:], cut)], True
    )
    return [Table(heads, rows[:_FIRST_ROWS], caption), rest]


def segments_section(analysis: Analysis) -> Section | None:
    if (found := analysis.segments) is None or isinstance(found, str):
        return None if found is None else Section("Segments", [Text(found, "warning")])
    label = show.clipped(analysis.sweep.about.segment or "Segment")
    lead = found.verdict
    if (gap := found.gaps.get("recall")) and gap.interval and gap.interval.low > 0:
        lead += (
            f' The share caught is lowest in "{gap.lowest}": {show.share(gap.lowest_value)}, '
            f'against {show.share(gap.highest_value)} in "{gap.highest}".'
        )
    blocks: list[Block] = [Text(lead, "lead"), *_breakdown_tables(analysis, found, label)]
    gaps = [
        text_row(
            METRICS[name].label,
            Cell(show.share(gap.highest_value), show.clipped(gap.highest, 30)),
            Cell(show.share(gap.lowest_value), show.clipped(gap.lowest, 30)),
            Cell(
                f"{gap.difference * 100:.1f} points",
                " to ".join(f"{end * 100:.1f}" for end in gap.interval or ()),
            ),
            show.number(gap.ratio, 2),
        )
        for name, gap in found.gaps.items()
    ]
    if gaps:
        heads = [
            name_column("Figure"),
            *map(Column, ("Highest", "Lowest", "Gap", "Lowest / highest")),
        ]
        caption = "Segments too small to judge are left out. A range that takes in 0 may be chance."
        blocks.append(Section("Gaps between segments", [Table(heads, gaps, caption)]))
    return Section(f"Segments: {label}", blocks)


def own_thresholds_section(analysis: Analysis) -> Section:
    label = show.clipped(analysis.sweep.about.segment or "Segment")
    is_in_use = analysis.goal.per_segment
    title = f"{'Does' if is_in_use else 'Would'} a threshold per segment help?"
    if isinstance(found := analysis.per_segment, str):
        return Section(title, [Text(found, "note")])
    rule = found.decision.rule
    if is_in_use or not rule.segments:
        return Section(title, [Text(found.verdict)])
    names = [*list(rule.segments)[:_MOST_ROWS], None]
    rows = [text_row(show.clipped(n or ANY_OTHER), rule.for_segment(n).label) for n in names]
    table = Table([name_column(label), Column("Threshold")], rows)
    shown = table if len(rows) <= _FIRST_ROWS else Section("The thresholds", [table], True)
    return Section(title, [Text(found.verdict), shown])


def periods_section(analysis: Analysis) -> Section | None:
    if (found := analysis.periods) is None or isinstance(found, str):
        return None if found is None else Section("Over time", [Text(found, "warning")])
    period, counts = found.period or "period", found.outcome.measured.counts
    dated = np.array([name[:4].isdigit() for name in found.names])
    x = np.array(found.names)[dated]
    style: Literal["points", "line"] = "points" if len(x) <= 60 else "line"

    def chart(title: str, y: Axis, *lines: tuple[str, Numbers, str]) -> Chart:
        series = [Series(name, x, values[dated], colour, style) for name, values, colour in lines]
        return Chart(title, Axis(kind="date"), y, series)

    charts = [
        chart(
            "Precision and recall",
            Axis("", SHARE, "share"),
            ("Alerts that are real", counts.precision, PRECISION),
            ("Share caught", counts.recall, POSITIVE),
        ),
        chart(
            "Alerts",
            Axis(from_zero=True),
            ("", counts.flagged, NEGATIVE),
        ),
        chart(
            "Share that is positive",
            Axis(kind="share", from_zero=True),
            ("", counts.prevalence, COST),
        ),
    ]
    tables = _breakdown_tables(analysis, found, period.title())
    return Section(
        f"Over time: by {period}", [Text(found.verdict, "lead"), Charts(charts), *tables]
    )
