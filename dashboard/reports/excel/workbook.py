"""The Excel workbook: a summary, the table with live costs, and native charts."""

import io
from functools import partial

import numpy as np
import xlsxwriter

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import Table
from dashboard.content.editable_costs import editable_costs
from dashboard.content.value import value_blocks
from dashboard.reports.excel.breakdown_sheet import write_breakdown
from dashboard.reports.excel.charts import write_charts
from dashboard.reports.excel.choice import Choice
from dashboard.reports.excel.field_sheets import write_field_sheets
from dashboard.reports.excel.sheets import SUMMARY, THRESHOLDS, add_sheet
from dashboard.reports.excel.styles import Styles
from dashboard.reports.excel.summary_sheet import write_summary
from dashboard.reports.excel.table_sheet import TableSheet
from dashboard.reports.excel.value_sheet import write_by_amount
from metrics_core import InputError
from metrics_core.language import msg

_MOST_ROWS = 100_000
_LISTED_BESTS = 30


def workbook(analysis: Analysis, *, step: float | None = None, every: bool = False) -> bytes:
    editable = editable_costs(analysis)
    bests = analysis.hull.thresholds if editable and analysis.hull else np.zeros(0)
    # With these rows in the table, its best row stays at or near the true best for any costs.
    spread = np.linspace(0, len(bests) - 1, 0 if step else min(len(bests), _LISTED_BESTS))
    also = [*bests[spread.round().astype(int)], *([analysis.base.threshold] if editable else [])]
    also += [analysis.decision.threshold] * analysis.has_slider
    tables = analysis.tables(step=step, every=every, also=also)
    if (size := sum(len(table.thresholds) for table in tables)) > _MOST_ROWS:
        raise InputError(
            f"The table has {size:,} rows, and a workbook takes at most "
            f"{_MOST_ROWS:,}. Write a .csv file, or use a step."
        )
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = Styles(book, analysis.words.currency)
        add = partial(add_sheet, book, voice=analysis.settings.report_voice)
        summary, thresholds, charts = map(add, (SUMMARY, THRESHOLDS, msg("Charts")))
        choice = None
        if analysis.has_slider:
            choice = Choice(add("Lookup"), styles, analysis, tables[0], editable)
            choice.write()
        write_summary(summary, styles, analysis, editable, choice)
        table_sheet = TableSheet(thresholds, styles, analysis, tables, editable, choice)
        write_charts(book, charts, table_sheet, tables)
        table_sheet.write()
        exact = table_sheet
        if len(spread) < len(bests):
            sheet, everything = (
                add(msg("Best for any costs")),
                analysis.tables(also=bests, marks_rule=False),
            )
            exact = TableSheet(sheet, styles, analysis, everything, editable)
            exact.write()
        if editable:
            table_sheet.write_inputs(exact)
        for table in (block for block in value_blocks(analysis) if isinstance(block, Table)):
            write_by_amount(add(msg("By amount")), styles, table)
        write_field_sheets(book, add, styles, analysis)
        for name, breakdown in (
            (msg("Segments"), analysis.segments),
            (msg("Periods"), analysis.periods),
        ):
            if breakdown is not None and not isinstance(breakdown, str):
                write_breakdown(add(name), styles, analysis, breakdown)
    return out.getvalue()
