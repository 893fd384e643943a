"""The workbook's sheets of fixed figures: the summary, and each breakdown."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide, memo
from dashboard.content.blocks import Text
from dashboard.content.figures import figure_columns
from dashboard.content.threshold_table import segment_options
from dashboard.reports.sheet_styles import Styles, write_figure, write_threshold
from metrics_core import Rule
from metrics_core.decisions import figure_columns as figure_values
from metrics_core.goals import Outcome

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_WIDTH = 8
_CHARACTERS_PER_LINE = 125


def write_summary(sheet: Any, styles: Styles, analysis: Analysis) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, _WIDTH, 13)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    row = 0

    def paragraph(text: str, style: str = "text", size: float = 1) -> None:
        nonlocal row
        sheet.merge_range(row, 0, row, _WIDTH, "", styles[style])
        sheet.write_string(row, 0, text, styles[style])
        lines = sum(math.ceil(len(line) * size / _CHARACTERS_PER_LINE) for line in text.split("\n"))
        sheet.set_row(row, min(400, 15 * size * max(lines, 1) + 5))
        row += 1

    def options(title: str, listed: Sequence[tuple[str, Rule | None, Outcome]]) -> None:
        nonlocal row
        row += 1
        paragraph(title, "heading", 1.2)
        names = [*decide.COUNTS, "precision", "cost", "saving"]
        columns = figure_columns(names, analysis.goal, analysis.words)
        sheet.set_row(row, 32)
        sheet.write_string(row, 0, "Rule", styles["left header"])
        for place, label in enumerate(["Threshold", *(column.label for column in columns)], 1):
            sheet.write_string(row, place, label, styles["header"])
        for name, rule, outcome in listed:
            row += 1
            sheet.write_string(row, 0, name, styles["text"])
            if rule is not None:
                threshold = rule.only_threshold
                write_threshold(
                    sheet, styles, row, 1, rule.label if threshold is None else threshold
                )
            values = figure_values(outcome.planned, has_band=analysis.goal.has_band)
            for place, column in enumerate(columns, 2):
                write_figure(sheet, styles, row, place, column.slot, values[column.slot])
        row += 1

    def measured(name: str, option: Rule | Outcome) -> tuple[str, Rule | None, Outcome]:
        if isinstance(option, Rule):
            return name, option, analysis.outcome_of(option)
        return name, None, option

    def noted(name: str, rule: Rule) -> str:
        return f"{name} ({note})" if (note := decide.option_note(analysis, name, rule)) else name

    paragraph(memo.title(analysis), "title", 1.6)
    for block in memo.memo(analysis):
        if isinstance(block, Text):
            paragraph(block.text, *(("lead", 1.3) if block.tone == "lead" else ("text", 1)))
    if by_segment := segment_options(analysis):
        options("Thresholds by segment", by_segment)
    compared = {"This choice": analysis.decision.rule, **decide.baselines(analysis)}
    options("Against the alternatives", [measured(*option) for option in compared.items()])
    if len(analysis.shortlist) > 1:
        options("Shortlist", [measured(noted(n, r), r) for n, r in analysis.shortlist.items()])
    for title, lines in (
        ("Assumptions", memo.assumptions(analysis)),
        ("Caveats", memo.caveats(analysis)),
    ):
        row += 1
        paragraph(title, "heading", 1.2)
        for line in lines:
            paragraph(line)


def write_breakdown(sheet: Any, styles: Styles, analysis: Analysis, found: "Breakdown") -> None:
    """As measured in the file, at the summary's rule and costs."""
    goal, words = analysis.goal, replace(analysis.words, per_period="")
    columns = figure_columns([*decide.COUNTS, "precision", "recall", *decide.MONEY], goal, words)
    values = figure_values(found.outcome.measured, has_band=goal.has_band)
    rows = "the held-out rows" if found.held_out else "all rows"
    sheet.write_string(0, 0, found.verdict, styles["bold"])
    sheet.write_string(
        1, 0, f"{words.rule(analysis.decision.rule)}, measured on {rows}.", styles["note"]
    )
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, len(columns) + 2, 14)
    sheet.set_row(3, 32)
    sheet.freeze_panes(4, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_string(
        3, 0, (found.period or "").title() or analysis.sweep.about.segment, styles["left header"]
    )
    for place, label in enumerate(["Rows", *(column.label for column in columns)], 1):
        sheet.write_string(3, place, label, styles["header"])
    for index, name in enumerate(found.names):
        row = 4 + index
        sheet.write_string(row, 0, name)
        write_figure(sheet, styles, row, 1, "rows", float(found.rows[index]))
        for place, column in enumerate(columns, 2):
            cells = np.broadcast_to(values[column.slot], len(found))
            write_figure(sheet, styles, row, place, column.slot, float(cells[index]))
        if found.is_small[index]:
            sheet.write_string(row, len(columns) + 2, " too few to judge", styles["note"])
