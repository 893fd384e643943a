"""The workbook's sheet for a breakdown by segment or by period."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide
from dashboard.content.compare import labels_note
from dashboard.content.figures import figure_columns, figure_values
from dashboard.reports.excel.styles import Styles, write_figure
from metrics_core.decisions import Measured
from metrics_core.goals import Outcome
from metrics_core.language import msg

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_PERIODS: dict[str | None, str] = {"day": msg("Day"), "week": msg("Week"), "month": msg("Month")}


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
