"""The Excel workbook: a summary, the table with live costs, and native charts."""

import io
import math
from typing import Any

import numpy as np
import xlsxwriter

from dashboard.analysis import Analysis
from dashboard.content import decide, memo
from dashboard.content.blocks import Text
from dashboard.content.chart import COST, POSITIVE, PRECISION
from dashboard.content.editable_costs import editable_costs
from dashboard.content.figures import figure_columns
from dashboard.reports.sheet_styles import Styles, write_figure, write_threshold
from dashboard.reports.table_sheet import FIRST_ROW, TableSheet
from metrics_core import InputError, Rule
from metrics_core.outcome import Outcome
from metrics_core.table import figure_columns as figure_values
from metrics_core.text import formatting as show

_MOST_ROWS = 100_000
_LISTED_BESTS = 30
_WIDTH = 8
_CHARACTERS_PER_LINE = 125


def workbook(analysis: Analysis, *, step: float | None = None, every: bool = False) -> bytes:
    editable = editable_costs(analysis)
    bests = analysis.hull.thresholds if editable and analysis.hull else np.zeros(0)
    # With these rows in the table, its best row stays at or near the true best for any costs.
    spread = np.linspace(0, len(bests) - 1, 0 if step else min(len(bests), _LISTED_BESTS))
    also = [*bests[spread.round().astype(int)], *([analysis.base.threshold] if editable else [])]
    table = analysis.table(analysis.chosen_rule, step=step, every=every, also=also)
    if len(table["threshold"]) > _MOST_ROWS:
        raise InputError(
            f"The table has {len(table['threshold']):,} rows, and a workbook takes at most "
            f"{_MOST_ROWS:,}. Write a .csv file, or use a step."
        )
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = Styles(book, analysis.words.currency)
        _summary(book.add_worksheet("Summary"), styles, analysis)
        listed = TableSheet(book.add_worksheet("Thresholds"), styles, analysis, table, editable)
        _charts(book, book.add_worksheet("Charts"), listed)
        listed.write()
        exact = listed
        if len(spread) < len(bests):
            sheet, everything = (
                book.add_worksheet("Best for any costs"),
                analysis.table(None, also=bests),
            )
            exact = TableSheet(sheet, styles, analysis, everything, editable)
            exact.write()
        if editable:
            listed.write_inputs(exact)
    return out.getvalue()


def _summary(sheet: Any, styles: Styles, analysis: Analysis) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 26)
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

    def options(title: str, named: dict[str, Rule | Outcome]) -> None:
        nonlocal row
        row += 1
        paragraph(title, "heading", 1.2)
        names = [*decide.COUNTS, "precision", "cost", "saving"]
        columns = figure_columns(names, analysis.goal, analysis.words)
        sheet.set_row(row, 32)
        sheet.write_string(row, 0, "Rule", styles["left header"])
        for place, label in enumerate(["Threshold", *(column.label for column in columns)], 1):
            sheet.write_string(row, place, label, styles["header"])
        for name, option in named.items():
            row += 1
            sheet.write_string(row, 0, name)
            if isinstance(option, Rule):
                write_threshold(
                    sheet,
                    styles,
                    row,
                    1,
                    option.threshold if option.kind == "threshold" else decide.rule_label(option),
                )
            values = figure_values(
                analysis.outcome_of(option).planned if isinstance(option, Rule) else option.planned
            )
            for place, column in enumerate(columns, 2):
                write_figure(sheet, styles, row, place, column.slot, values[column.slot])
        row += 1

    paragraph(memo.title(analysis), "title", 1.6)
    for block in memo.memo(analysis):
        if isinstance(block, Text):
            paragraph(block.text, *(("lead", 1.3) if block.tone == "lead" else ("text", 1)))
    options(
        "Against the alternatives",
        {"This choice": analysis.decision.rule, **decide.baselines(analysis)},
    )
    if len(analysis.shortlist) > 1:
        options("Shortlist", dict(analysis.shortlist))
    for title, lines in (
        ("Assumptions", memo.assumptions(analysis)),
        ("Caveats", memo.caveats(analysis)),
    ):
        row += 1
        paragraph(title, "heading", 1.2)
        for line in lines:
            paragraph(line)


def _charts(book: Any, sheet: Any, table: TableSheet) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 1)
    money = [(name, COST) for name in ("cost", "saving") if name in table.places][:1]
    charts = [money] * bool(money) + [[("precision", PRECISION), ("recall", POSITIVE)]]
    for index, lines in enumerate(charts):
        # Each row gets the same room, so that scores crowded near 0 still spread out.
        chart = book.add_chart({"type": "line"})
        # Precision is undefined where nothing is flagged, and a chart would draw that as zero.
        first = FIRST_ROW + (0 if lines is money else int(np.argmax(table.values["alerts"] > 0)))
        for name, colour in lines:
            chart.add_series(
                {
                    "name": ["Thresholds", FIRST_ROW - 1, table.places[name]],
                    "categories": ["Thresholds", first, 0, table.last_row, 0],
                    "values": [
                        "Thresholds",
                        first,
                        table.places[name],
                        table.last_row,
                        table.places[name],
                    ],
                    "line": {"color": colour, "width": 2.25},
                }
            )
        title = show.capital(" and ".join(name for name, _ in lines))
        y: dict[str, Any] = {"major_gridlines": {"visible": True, "line": {"color": "#e3e3e3"}}}
        y["num_format"] = table.styles.money_format
        if lines is not money:
            y |= {"min": 0, "max": 1, "num_format": "0%"}
        chart.set_title({"name": f"{title} by threshold", "name_font": {"size": 13}})
        chart.set_x_axis({"name": "Threshold, from strict to loose", "label_position": "low"})
        chart.set_y_axis(y)
        chart.set_legend({"position": "bottom"} if len(lines) > 1 else {"none": True})
        chart.set_size({"width": 960, "height": 340})
        sheet.insert_chart(1 + 18 * index, 1, chart)
