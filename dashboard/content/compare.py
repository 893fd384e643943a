"""Segments and periods, and the sections of Compare in their order."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from dashboard.analysis.analysis import Analysis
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
    text_row,
)
from dashboard.content.chart import (
    COST,
    MUTED,
    NEGATIVE,
    POSITIVE,
    PRECISION,
    Axis,
    Chart,
    Series,
)
from dashboard.content.figures import all_texts, figure_cells, figure_columns
from dashboard.content.models import models_section
from dashboard.content.stop_charts import SHARE
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.decisions import Measured, Part, RowSet
from metrics_core.goals import Outcome
from metrics_core.language import joined, msg
from metrics_core.rules import ANY_OTHER

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_FIRST_ROWS, _MOST_ROWS, _MOST_POINTS = 20, 1000, 60
_WORKLOAD = ("alerts", "flag_rate", "acted", "reviews")
_LIKE_THE_REST = msg("if served like the rest")
_EXPECTED = msg("Its own cases, at the share caught and the false positive rate of all the others.")


def compare_sections(analysis: Analysis) -> list[Section]:
    may_choose = analysis.status != "saved" and analysis.words.has_labels
    if (segments := segments_section(analysis)) and may_choose:
        segments = replace(segments, blocks=[*segments.blocks, own_thresholds_section(analysis)])
    sections = (models_section(analysis), segments, periods_section(analysis))
    return [section for section in sections if section is not None]


def labels_note(found: "Breakdown", index: int) -> str:
    """Beside a period's name, why its figures are missing or rough."""
    if (
        found.labelled is None
        or found.has_few_labels is None
        or not found.has_few_labels[index]
        or found.has_few_labels.all()
    ):
        return msg("too few to judge") * bool(found.is_small[index])
    if not found.labelled[index]:
        return msg("no labels")
    return msg("only {share} labelled", share=show.share(found.labelled[index]))


def _rows(analysis: Analysis, found: "Breakdown") -> RowSet:
    return analysis.reported_on if found.held_out else analysis.chosen_on


def _rule_and_rows(analysis: Analysis, found: "Breakdown") -> str:
    source = _rows(analysis, found).source
    if found.period:
        source = msg("Measured on {rows}", rows=Part.ALL.value.format(rows=found.rows.sum()))
        source += msg(", held out or not") * (analysis.holdout is not None)
    return msg("{rule}. {source}.", rule=analysis.words.rule(analysis.decision.rule), source=source)


def _ranked(analysis: Analysis, found: "Breakdown") -> tuple[str, Numbers, Numbers]:
    """The label, the values and the expected values of the figure that ranks."""
    if found.metric.unit != "money":
        return found.ranked_by, found.values, found.expected
    words = analysis.words
    return (
        msg("{total_label} per case", total_label=words.total_label),
        words.total(found.values),
        words.total(found.expected),
    )


def _breakdown_tables(analysis: Analysis, found: "Breakdown", label: str) -> list[Block]:
    goal, words, outcome, intervals = analysis.goal, analysis.words, found.outcome, found.intervals
    if found.period and goal.is_projected:
        # One month's part of a day in production would mean nothing, so periods stay as measured.
        goal, outcome = replace(goal, prevalence=None), Outcome(outcome.measured)
        words, intervals = replace(words, per_period=""), found.measured_intervals
    names = ["caught", "missed", "false_alarms", "precision", "recall", "fpr", "flag_rate", "cost"]
    columns = figure_columns(["alerts", *names] if found.period else names, goal, words)
    if goal.costs and goal.costs.acting:
        columns += figure_columns(["spent", "loss_prevented"], goal, words)
    texts, prevalence = (
        all_texts(
            Measured(analysis.decision.rule, _rows(analysis, found), outcome), words, intervals
        ),
        outcome.planned.counts.prevalence,
    )
    # The figure that the verdict rests on, and what it is held against.
    label_of_metric, values, expected = _ranked(analysis, found)
    if words.has_labels:
        if found.metric.name not in [column.slot for column in columns]:
            columns.append(Column(label_of_metric, slot="ranked"))
        columns.append(
            Column(joined([label_of_metric, _LIKE_THE_REST]), _EXPECTED, slot="expected")
        )
        columns.insert(0, Column(msg("Share positive"), slot="prevalence"))
    texts["prevalence"] = [show.share(value) for value in prevalence]
    for slot, numbers in (("ranked", values), ("expected", expected)):
        texts[slot] = [show.in_unit(found.metric, value, words.currency) for value in numbers]
    # The worst segments matter most, and the latest periods.
    listed = range(len(found))[-_MOST_ROWS:] if found.period else range(len(found))[:_MOST_ROWS]
    labels = show.clipped_apart([found.names[i] for i in listed], 40)

    def cells(index: int) -> list[Cell]:
        shown = zip(columns, figure_cells(columns, texts, index), strict=True)
        has_few_labels = found.has_few_labels is not None and found.has_few_labels[index]
        return [
            Cell("–") if has_few_labels and c.slot not in _WORKLOAD else cell for c, cell in shown
        ]

    rows = [
        Row(
            [
                Cell(labels[found.names[i]], labels_note(found, i)),
                Cell(f"{found.rows[i]:,}"),
                *cells(i),
            ],
            is_marked=found.names[i] == found.worst,
            is_muted=bool(found.is_small[i]),
        )
        for i in listed
    ]
    heads = [name_column(label), Column(msg("Rows")), *columns]
    caption = _rule_and_rows(analysis, found) + msg(" The worst served come first.") * (
        words.has_labels and not found.period
    )
    caption += msg(" Small figures are likely ranges (95%).") * bool(intervals)
    caption += msg(" The marked one is served worst.") * bool(found.period and found.worst)
    if len(rows) <= _FIRST_ROWS + 5:
        return [Table(heads, rows, caption)]
    cut = (
        msg(
            "Only {most_rows:,} are listed; the operating point (JSON) has all.",
            most_rows=_MOST_ROWS,
        )
        if len(found) > _MOST_ROWS
        else ""
    )
    shown, others, title = rows[:_FIRST_ROWS], rows[_FIRST_ROWS:], msg("The other {count:,}")
    if found.period:
        shown, others, title = (
            rows[-_FIRST_ROWS:],
            rows[:-_FIRST_ROWS],
            msg("The earlier {count:,}"),
        )
        caption = msg("The latest {first_rows}. {caption}", first_rows=_FIRST_ROWS, caption=caption)
    rest = Section(
        title.format(count=len(found) - _FIRST_ROWS),
        [Table(heads, others, cut)],
        is_folded=True,
    )
    return [Table(heads, shown, caption), rest]


def segments_section(analysis: Analysis) -> Section | None:
    if (found := analysis.segments) is None or isinstance(found, str):
        return None if found is None else Section(msg("Segments"), [Text(found, "warning")])
    label = show.clipped(analysis.sweep.about.segment or msg("Segment"))
    lead = found.verdict
    if (gap := found.gaps.get("recall")) and gap.interval.low > 0:
        lead += msg(
            ' The share caught is lowest in "{lowest}": {lowest_value}, against '
            '{highest_value} in "{highest}".',
            lowest=gap.lowest,
            lowest_value=show.share(gap.lowest_value),
            highest_value=show.share(gap.highest_value),
            highest=gap.highest,
        )
    blocks: list[Block] = [Text(lead, "lead"), *_breakdown_tables(analysis, found, label)]
    labels = show.clipped_apart(found.names, 30)
    gaps = [
        text_row(
            METRICS[name].label,
            Cell(show.share(gap.highest_value), labels[gap.highest]),
            Cell(show.share(gap.lowest_value), labels[gap.lowest]),
            Cell(
                msg("{difference:.1f} points", difference=gap.difference * 100),
                joined((f"{end * 100:.1f}" for end in gap.interval), " to "),
            ),
            show.number(gap.ratio, 2),
        )
        for name, gap in found.gaps.items()
    ]
    if gaps:
        heads = [
            name_column(msg("Figure")),
            *map(Column, (msg("Highest"), msg("Lowest"), msg("Gap"), msg("Lowest / highest"))),
        ]
        caption = msg(
            "{whose} Segments too small to judge are left out. A range that takes in 0 may "
            "be chance. More positives rightly raise a segment's share flagged.",
            whose=_rule_and_rows(analysis, found),
        )
        blocks.append(Section(msg("Gaps between segments"), [Table(heads, gaps, caption)]))
    return Section(msg("Segments: {label}", label=label), blocks)


def own_thresholds_section(analysis: Analysis) -> Section:
    label = show.clipped(analysis.sweep.about.segment or msg("Segment"))
    is_in_use = analysis.goal.per_segment
    title = (
        msg("Does a threshold per segment help?")
        if is_in_use
        else msg("Would a threshold per segment help?")
    )
    if isinstance(found := analysis.per_segment, str):
        return Section(title, [Text(found, "note")])
    rule = found.decision.rule
    if is_in_use or not rule.segments:
        return Section(title, [Text(found.verdict)])
    names = [*list(rule.segments)[:_MOST_ROWS], None]
    labels = show.clipped_apart(name or ANY_OTHER for name in names)
    rows = [text_row(labels[n or ANY_OTHER], rule.for_segment(n).label) for n in names]
    table = Table([name_column(label), Column(msg("Threshold"))], rows)
    shown = (
        table
        if len(rows) <= _FIRST_ROWS
        else Section(msg("The thresholds"), [table], is_folded=True)
    )
    return Section(title, [Text(found.verdict), shown])


def periods_section(analysis: Analysis) -> Section | None:
    if (found := analysis.periods) is None or isinstance(found, str):
        return None if found is None else Section(msg("Over time"), [Text(found, "warning")])
    period = show.UNITS[found.period or ""][0]
    blocks: list[Block] = [Text(found.verdict, "lead"), Charts(_period_charts(analysis, found))]
    blocks += _breakdown_tables(analysis, found, show.capital(period))
    return Section(msg("Over time: by {period}", period=period), blocks)


def _period_charts(analysis: Analysis, found: "Breakdown") -> list[Chart]:
    """The three shares that are tested for a trend, and the figure that ranks the periods."""
    counts = found.outcome.measured.counts
    dated = found.is_dated
    x = np.array(found.names)[dated]
    style: Literal["points", "line"] = "points" if len(x) <= _MOST_POINTS else "line"

    def line(name: str, values: Numbers, colour: str) -> Series:
        return Series(name, x, values[dated], colour, style)

    time, shares = Axis(kind="date"), Axis(kind="share", from_zero=True)
    label, values, expected = _ranked(analysis, found)
    quality = [
        line(METRICS["recall"].label, counts.recall, POSITIVE),
        line(METRICS["precision"].label, counts.precision, PRECISION),
    ]
    load = [
        line(METRICS["flag_rate"].label, counts.flag_rate, NEGATIVE),
        line(msg("Share positive"), counts.prevalence, MUTED),
    ]
    ranked = [
        line(msg("As it was"), values, COST),
        Series(show.capital(_LIKE_THE_REST), x, expected[dated], MUTED, "dash"),
    ]
    if not analysis.words.has_labels:
        return [Chart(msg("Cases flagged"), time, shares, load[:1])]
    return [
        Chart(msg("Results"), time, Axis("", SHARE, "share"), quality),
        Chart(msg("Cases flagged"), time, shares, load),
        Chart(label, time, shares if found.metric.unit == "share" else Axis(), ranked),
    ]
