"""The workbook's summary, and each breakdown."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.cells import cell_len

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide, memo
from dashboard.content.blocks import Cell, Text
from dashboard.content.check_periods import labels_note
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.figures import baseline_note, figure_columns, figure_values
from dashboard.content.threshold_table import segment_options
from dashboard.reports.excel.choice import Choice
from dashboard.reports.excel.live_costs import LiveFigures
from dashboard.reports.excel.styles import Styles, write_figure, write_threshold
from metrics_core.decisions import Measured
from metrics_core.goals import Outcome
from metrics_core.language import joined, msg

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_PERIODS: dict[str | None, str] = {"day": msg("Day"), "week": msg("Week"), "month": msg("Month")}
_WIDTH = 9
_CHARACTERS_PER_LINE = 125


def write_summary(
    sheet: Any,
    styles: Styles,
    analysis: Analysis,
    editable: EditableCosts | None,
    choice: Choice | None,
) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, _WIDTH, 13)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    row, this = 0, Cell(msg("This choice"))

    def paragraph(text: str, style: str = "text", size: float = 1) -> None:
        nonlocal row
        sheet.merge_range(row, 0, row, _WIDTH, "", styles[style])
        sheet.write_string(row, 0, text, styles[style])
        widths = map(cell_len, sheet.voice(text).split("\n"))
        lines = sum(math.ceil(width * size / _CHARACTERS_PER_LINE) for width in widths)
        sheet.set_row(row, min(400, 15 * size * max(lines, 1) + 5))
        row += 1

    def options(title: str, listed: Sequence[tuple[Cell, Measured]]) -> None:
        nonlocal row
        row += 1
        paragraph(title, "heading", 1.2)
        figures = [LiveFigures(measured, analysis.words, editable) for _, measured in listed]
        names = [*decide.COUNTS, "precision", *(n for n in decide.MONEY if n in figures[0].values)]
        columns = figure_columns(names, analysis.goal, analysis.words)
        sheet.set_row(row, 32)
        sheet.write_string(row, 0, msg("Rule"), styles["left header"])
        for place, label in enumerate([msg("Threshold"), *(column.label for column in columns)], 1):
            sheet.write_string(row, place, label, styles["header"])
        for (name, measured), own in zip(listed, figures, strict=True):
            row += 1
            text = (
                msg("{name} ({detail})", name=name.text, detail=name.detail)
                if name.detail
                else name.text
            )
            sheet.write_string(row, 0, text, styles["text"])
            if choice is not None and name is this:
                choice.write_label(sheet, row, 1)
                for place, column in enumerate(columns, 2):
                    choice.write_figure(sheet, row, place, column.slot)
                continue
            if (rule := measured.rule) is not None:
                only = rule.only_threshold
                is_number = only is not None and math.isfinite(only)
                write_threshold(sheet, styles, row, 1, rule.threshold if is_number else rule.label)
            for place, column in enumerate(columns, 2):
                own.write(sheet, styles, row, place, column.slot)
        note = joined(
            [
                msg("{clause}.", clause=listed[0][1].rows.source),
                baseline_note(columns, analysis.words),
            ]
        )
        sheet.write_string(row + 1, 0, note, styles["note"])
        row += 2

    paragraph(memo.title(analysis), "title", 1.6)
    sentence = decide.sentence(analysis)
    paragraph(sentence, "lead", 1.3)
    if choice is not None:
        sheet.write_formula(row - 1, 0, choice.sentence_formula, styles["lead"], sentence)
        choice.write_input(sheet)
        row += 1
    if by_segment := segment_options(analysis):
        options(msg("Thresholds by segment"), by_segment)
    others = [(Cell(name), each) for name, each in decide.baselines(analysis).items()]
    options(msg("Against the alternatives"), [(this, analysis.measured), *others])
    if len(shortlist := decide.shortlist_options(analysis)) > 1:
        options(msg("Shortlist"), shortlist)
    remarks = [b.text for b in memo.memo(analysis) if isinstance(b, Text) and b.tone != "lead"]
    for title, lines in (
        (msg("At the analyst's threshold and costs"), remarks),
        (msg("Assumptions"), memo.assumptions(analysis)),
        (msg("Caveats"), memo.caveats(analysis)),
    ):
        row += 1
        paragraph(title, "heading", 1.2)
        for line in lines:
            paragraph(line)


def write_breakdown(sheet: Any, styles: Styles, analysis: Analysis, found: "Breakdown") -> None:
    """As measured in the file, at the summary's rule and costs."""
    goal, words = analysis.goal, replace(analysis.words, per_period="")
    columns = figure_columns(
        [*decide.COUNTS, "precision", "recall", "spent", "loss_prevented", "cost"], goal, words
    )
    values = figure_values(
        Measured(analysis.decision.rule, analysis.reported_on, Outcome(found.outcome.measured)),
        words,
    )
    rule = words.rule(analysis.decision.rule)
    source = (
        msg("{rule}, measured on the held-out rows.", rule=rule)
        if found.held_out
        else msg("{rule}, measured on all rows.", rule=rule)
    )
    sheet.write_string(0, 0, found.verdict, styles["bold"])
    sheet.write_string(1, 0, source, styles["note"])
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, len(columns) + 2, 14)
    sheet.set_row(3, 32)
    sheet.freeze_panes(4, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_string(
        3, 0, _PERIODS.get(found.period) or analysis.sweep.about.segment, styles["left header"]
    )
    for place, label in enumerate([msg("Rows"), *(column.label for column in columns)], 1):
        sheet.write_string(3, place, label, styles["header"])
    for index, name in enumerate(found.names):
        row = 4 + index
        sheet.write_string(row, 0, name)
        write_figure(sheet, styles, row, 1, "rows", float(found.rows[index]))
        for place, column in enumerate(columns, 2):
            cells = np.broadcast_to(values[column.slot], len(found))
            write_figure(sheet, styles, row, place, column.slot, float(cells[index]))
        if note := labels_note(found, index):
            sheet.write_string(row, len(columns) + 2, " " + note, styles["note"])
