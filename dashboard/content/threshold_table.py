"""The threshold table, and a rule's thresholds by segment."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.intervals import allowing_for_choice
from dashboard.content.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Row,
    Section,
    Table,
    Text,
)
from dashboard.content.chart import MODELS, Axis, Chart, Series
from dashboard.content.decide import COUNTS, MONEY
from dashboard.content.figures import (
    all_texts,
    as_list,
    baseline_note,
    figure_cells,
    figure_columns,
    rule_table,
)
from dashboard.content.stop_charts import SHARE, threshold_title
from metrics_core import InputError
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.counting import Interval, finite_threshold
from metrics_core.data import has_column
from metrics_core.decisions import Measured, ThresholdTable
from metrics_core.goals import Figures
from metrics_core.language import joined, msg
from metrics_core.rules import rows_under, verdict_totals

MOST_ROWS = 1000
TOO_LONG = f"A page lists at most {MOST_ROWS:,} thresholds. A .csv file can hold them all."
# A page lists so many segments, and the files that programs read have them all.
_MOST_SEGMENTS, _MOST_TABLES = 200, 50


def table_measured(analysis: Analysis, found: ThresholdTable) -> Measured:
    rows, rule = analysis.chosen_on, analysis.decision.rule
    if found.segment is not None:
        return Measured(rule, rows, found.outcome)
    return rows.of_totals(rule, found.outcome.measured.totals)


def _table_intervals(analysis: Analysis, found: ThresholdTable) -> dict[str, Interval]:
    if analysis.holdout is not None or found.segment is not None:
        return found.intervals
    rule, best = analysis.decision.rule, analysis.base.rule
    is_best = (found.thresholds == best.threshold) & (rule.cuts[1:] == best.cuts[1:])
    return allowing_for_choice(analysis, found.intervals, is_best)


def table_columns(analysis: Analysis) -> list[Column]:
    goal = analysis.goal
    amounts = [] if goal.costs and goal.costs.acting else ["amount_caught", "amount_missed"]
    names = [*COUNTS, "precision", "recall", "extra", *amounts, *MONEY, "in_file"]
    # The baseline is for all the rows, so a segment has no saving of its own.
    names = [name for name in names if name != "saving" or not analysis.decision.rule.segments]
    return figure_columns(names, goal, analysis.words)


def table_rule(analysis: Analysis) -> str:
    rule, words = analysis.decision.rule, analysis.words
    test = msg("{score} {operator} the threshold", score=words.score, operator=rule.operator)
    if rule.review_threshold is None:
        return msg("Flag when {test}.", test=test)
    review = show.threshold(finite_threshold(analysis.sweep, rule.review_threshold))
    return msg(
        "{act} when {test}, and {review} from {threshold}.",
        act=words.steps.act,
        test=test,
        review=words.steps.review.lower(),
        threshold=review,
    )


def table_note(analysis: Analysis) -> str:
    """The table's rule, its rows and its baseline."""
    aside = "" if analysis.holdout is None else msg(", not the held-out ones")
    against = baseline_note(table_columns(analysis), analysis.words)
    return msg(
        "{table_rule} {source}{aside}. {against}",
        table_rule=table_rule(analysis),
        source=analysis.chosen_on.source,
        aside=aside,
        against=against,
    ).strip()


def threshold_rows(analysis: Analysis, found: ThresholdTable, *, intervals: bool = True) -> Table:
    table, thresholds, goal = found.columns, found.thresholds, analysis.goal
    texts = all_texts(
        table_measured(analysis, found),
        analysis.words,
        _table_intervals(analysis, found) if intervals else {},
    )
    extra = table.get(f"{'projected_' if goal.is_projected else ''}extra_alerts_per_catch", [])
    texts["extra"] = [
        "–" if math.isnan(value) else show.number(value, 2) for value in as_list(extra)
    ]
    # An alert log cannot tell its misses at any threshold.
    columns = [c for c in table_columns(analysis) if set(texts.get(c.slot, ())) != {show.UNKNOWN}]
    chosen = table.get("chosen", np.zeros(len(thresholds), bool))
    allowed = table.get("allowed", np.ones(len(thresholds), bool))
    rows = [
        Row(
            [Cell(show.threshold(threshold)), *figure_cells(columns, texts, index)],
            bool(chosen[index]),
            not allowed[index],
            threshold,
        )
        for index, threshold in enumerate(as_list(thresholds))
    ]
    notes = [table_note(analysis)]
    if goal.has_limits:
        rest = "" if found.segment is None else msg(", with the other segments left as they are")
        notes.append(msg("Faded rows break a requirement{rest}.", rest=rest))
    if any(texts["recall_range"]):
        positives = int(np.nan_to_num(found.outcome.measured.counts.positives[0]))
        notes.append(
            msg(
                "Small figures are likely ranges (95%): from that row's alerts, and from "
                "{positives:,} positives.",
                positives=positives,
            )
        )
    elif any(texts["flag_rate_range"]):
        notes.append(msg(" Small figures are likely ranges (95%).").strip())
    first = Column(msg("Threshold"), slot="label")
    return Table([first, *columns], rows, joined(notes))


def segment_labels(tables: Sequence[ThresholdTable], length: int = 60) -> dict[str, str]:
    return show.clipped_apart([table.segment or "" for table in tables], length)


def table_blocks(
    analysis: Analysis, tables: Sequence[ThresholdTable], *, intervals: bool = True
) -> list[Block]:
    """The one table, or each segment's in a fold."""
    blocks: list[Block] = []
    column, labels = show.clipped(analysis.decision.rule.segment or "", 24), segment_labels(tables)
    for found in tables[:_MOST_TABLES]:
        rows = threshold_rows(analysis, found, intervals=intervals)
        title = msg("{column}: {labels}", column=column, labels=labels[found.segment or ""])
        blocks.append(rows if found.segment is None else Section(title, [rows], is_folded=True))
    if more := len(tables[_MOST_TABLES:]):
        blocks.append(
            Text(
                msg(
                    "The CSV table has the other {segments}.", segments=show.plural(more, "segment")
                ),
                "note",
            )
        )
    return blocks


def segment_options(analysis: Analysis) -> list[tuple[Cell, Measured]]:
    """Each of the rule's segments and then its fallback, with what it does on the reported rows."""
    rule = analysis.decision.rule
    if not (rule.segments and has_column(analysis.reported, "segment")):
        return []
    rows = rows_under(analysis.reported, "A table by segment", rule)
    by = rule.grouped(rows.segments)
    totals = verdict_totals(rows, rule.verdicts(rows), by)
    # The whole's projection, so that the segments add up.
    whole = replace(totals, positives=totals.positives.sum(), negatives=totals.negatives.sum())
    outcome = analysis.goal.outcome(whole)
    labels = show.clipped_apart(by.names, 60)
    rules = [rule.for_segment(name) for name in (*rule.segments, None)]
    return [
        (Cell(labels[name]), Measured(rules[i], analysis.reported_on, outcome[i]))
        for i, name in enumerate(by.names)
    ]


def segment_rule_table(analysis: Analysis) -> Table | None:
    if not (options := segment_options(analysis)):
        return None
    shown = [*options[:-1][:_MOST_SEGMENTS], options[-1]]
    note = msg("A segment that is new, or had too few cases for its own threshold, takes the last.")
    if len(shown) < len(options):
        note += msg(
            " These are the first {most_segments}; the operating point (JSON) has all.",
            most_segments=_MOST_SEGMENTS,
        )
    label = show.clipped(analysis.decision.rule.segment or "")
    names = [*COUNTS, "precision", "recall", "spent", "loss_prevented", "cost"]
    return rule_table(label, shown, names, analysis.words, note=note)


def segment_charts(analysis: Analysis, tables: Sequence[ThresholdTable]) -> Charts:
    """The first few segments' curves, each with a dot at its threshold."""
    scale, words, labels = analysis.scale, analysis.words, segment_labels(tables, 24)

    def chart(title: str, y: Axis, value: Callable[[Figures], Numbers]) -> Chart:
        series = []
        for table, colour in zip(tables, MODELS, strict=False):
            x, values = scale.position(table.thresholds), value(table.outcome.planned)
            chosen = table.columns["chosen"]
            series.append(Series(labels[table.segment or ""], x, values, colour))
            series.append(Series("", x[chosen], values[chosen], colour, "dots"))
        return Chart(title, Axis(threshold_title(analysis), (0, 1), ticks=scale.ticks), y, series)

    if not words.has_labels:
        return Charts(
            [chart(msg("Share flagged"), Axis("", SHARE, "share"), lambda f: f.counts.flag_rate)]
        )
    first = chart(
        msg("Alerts that are real"), Axis("", SHARE, "share"), lambda f: f.counts.precision
    )
    if analysis.goal.costs is not None:
        first = chart(
            words.total_label,
            Axis(msg("{label}{per}", label=words.total_label, per=words.per_period)),
            lambda f: words.total(f.cost),
        )
    return Charts(
        [first, chart(msg("Share caught"), Axis("", SHARE, "share"), lambda f: f.counts.recall)]
    )


def segment_sections(analysis: Analysis, **shape: Any) -> list[Block]:
    """What stands in the slider's place where each segment has its own threshold."""
    tables = analysis.tables(**shape)
    if max(len(table.thresholds) for table in tables) > MOST_ROWS:
        raise InputError(TOO_LONG)
    return [
        Section(
            msg("Each segment's trade-off"),
            [
                segment_charts(analysis, tables),
                Text(msg("{source}.", source=analysis.chosen_on.source), "note"),
            ],
        ),
        Section(msg("Threshold table"), table_blocks(analysis, tables)),
    ]
