"""The Excel workbook: a summary, the table with live costs, and native charts."""

import io
from typing import Any

import numpy as np
import xlsxwriter

from dashboard.analysis.analysis import Analysis
from dashboard.content.chart import COST, POSITIVE, PRECISION
from dashboard.content.editable_costs import editable_costs
from dashboard.reports.sheet_styles import Styles
from dashboard.reports.summary_sheets import write_breakdown, write_summary
from dashboard.reports.table_sheet import FIRST_ROW, TableSheet
from metrics_core import InputError
from metrics_core import text as show

_MOST_ROWS = 100_000
_LISTED_BESTS = 30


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
        write_summary(book.add_worksheet("Summary"), styles, analysis)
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
        for name, breakdown in (("Segments", analysis.segments), ("Periods", analysis.periods)):
            if breakdown is not None and not isinstance(breakdown, str):
                write_breakdown(book.add_worksheet(name), styles, analysis, breakdown)
    return out.getvalue()


def _charts(book: Any, sheet: Any, table: TableSheet) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 1)
    money = [(name, COST) for name in ("cost", "saving") if name in table.places][:1]
    shares = [
        line for line in (("precision", PRECISION), ("recall", POSITIVE)) if line[0] in table.places
    ]
    charts = [lines for lines in (money, shares) if lines]
    rising = {} if table.analysis.sweep.about.lower_is_positive else {"reverse": True}
    for index, lines in enumerate(charts):
        # Each row gets the same room, so that scores crowded near 0 still spread out.
        chart = book.add_chart({"type": "line"})
        # Precision is undefined where nothing is flagged, and a chart would draw that as zero.
        first = FIRST_ROW + (
            0
            if lines is money
            else int(np.argmax(table.values["caught"] + table.values["false_alarms"] > 0))
        )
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
        chart.set_x_axis(
            {
                "name": "Threshold",
                "label_position": "low",
                **rising,
                **({"crossing": "max"} if rising else {}),
            }
        )
        chart.set_y_axis(y)
        chart.set_legend({"position": "bottom"} if len(lines) > 1 else {"none": True})
        chart.set_size({"width": 960, "height": 340})
        sheet.insert_chart(1 + 18 * index, 1, chart)
