"""The Excel workbook: a summary, the table with live costs, and native charts."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import xlsxwriter

from dashboard.analysis.analysis import Analysis
from dashboard.content.chart import COST, POSITIVE, PRECISION
from dashboard.content.editable_costs import editable_costs
from dashboard.content.threshold_table import segment_labels
from dashboard.reports.sheet_styles import Styles
from dashboard.reports.summary_sheets import write_breakdown, write_summary
from dashboard.reports.table_sheet import FIRST_ROW, TableSheet
from metrics_core import InputError
from metrics_core import text as show
from metrics_core.decisions import ThresholdTable
from metrics_core.text import printable

_MOST_ROWS = 100_000
_LISTED_BESTS = 30
_CHARTED_SEGMENTS = 12


def workbook(analysis: Analysis, *, step: float | None = None, every: bool = False) -> bytes:
    editable = editable_costs(analysis)
    bests = analysis.hull.thresholds if editable and analysis.hull else np.zeros(0)
    # With these rows in the table, its best row stays at or near the true best for any costs.
    spread = np.linspace(0, len(bests) - 1, 0 if step else min(len(bests), _LISTED_BESTS))
    also = [*bests[spread.round().astype(int)], *([analysis.base.threshold] if editable else [])]
    tables = analysis.tables(step=step, every=every, also=also)
    if (size := sum(len(table.thresholds) for table in tables)) > _MOST_ROWS:
        raise InputError(
            f"The table has {size:,} rows, and a workbook takes at most "
            f"{_MOST_ROWS:,}. Write a .csv file, or use a step."
        )
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = Styles(book, analysis.words.currency)
        write_summary(book.add_worksheet("Summary"), styles, analysis)
        listed = TableSheet(book.add_worksheet("Thresholds"), styles, analysis, tables, editable)
        _charts(book, book.add_worksheet("Charts"), listed, tables)
        listed.write()
        exact = listed
        if len(spread) < len(bests):
            sheet, everything = (
                book.add_worksheet("Best for any costs"),
                analysis.tables(also=bests, marks_rule=False),
            )
            exact = TableSheet(sheet, styles, analysis, everything, editable)
            exact.write()
        if editable:
            listed.write_inputs(exact)
        for name, breakdown in (("Segments", analysis.segments), ("Periods", analysis.periods)):
            if breakdown is not None and not isinstance(breakdown, str):
                write_breakdown(book.add_worksheet(name), styles, analysis, breakdown)
    return out.getvalue()


def _charts(book: Any, sheet: Any, listed: TableSheet, tables: Sequence[ThresholdTable]) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_print_scale(80)
    money = [(name, COST) for name in ("cost", "saving") if name in listed.places][:1]
    shares = [s for s in (("precision", PRECISION), ("recall", POSITIVE)) if s[0] in listed.places]
    start, place, page_ends, labels = FIRST_ROW, 1, [], segment_labels(tables)
    for table in tables[:_CHARTED_SEGMENTS]:
        last = start + len(table.thresholds) - 1
        # Precision is undefined where nothing is flagged, and a chart would draw that as zero.
        flagging = start + int(np.argmax(table.outcome.planned.counts.flagged > 0))
        for lines, first in ((money, start), (shares, flagging)):
            if lines:
                chart = _chart(
                    book, listed, lines, (first, last), labels[table.segment or ""], lines is money
                )
                sheet.insert_chart(place, 1, chart)
                place += 18
        start = last + 1
        page_ends.append(place)
    sheet.set_h_pagebreaks(page_ends[:-1])


def _chart(
    book: Any,
    listed: TableSheet,
    lines: Sequence[tuple[str, str]],
    rows: tuple[int, int],
    segment: str,
    is_money: bool,
) -> Any:
    def cells(place: int) -> list[Any]:
        return ["Thresholds", rows[0], place, rows[1], place]

    # Each row gets the same room, so that scores crowded near 0 still spread out.
    chart = book.add_chart({"type": "line"})
    for name, colour in lines:
        chart.add_series(
            {
                "name": ["Thresholds", FIRST_ROW - 1, listed.places[name]],
                "categories": cells(listed.threshold_place),
                "values": cells(listed.places[name]),
                "line": {"color": colour, "width": 2.25},
            }
        )
    words = listed.analysis.words
    money = {"cost": words.total_label, "saving": words.gain_label}
    names = [money.get(name, name) for name, _ in lines]
    title = f"{show.capital(' and '.join(names))} by threshold"
    # The brackets keep a segment's name from being taken for a reference to a cell.
    title += f" ({printable(segment)})" if segment else ""
    chart.set_title({"name": title, "name_font": {"size": 13}})
    is_rising = listed.analysis.sweep.about.lower_is_positive
    order = {} if is_rising else {"reverse": True, "crossing": "max"}
    chart.set_x_axis({"name": "Threshold", "label_position": "low", **order})
    share = {"min": 0, "max": 1, "num_format": "0%"}
    chart.set_y_axis(
        {"major_gridlines": {"visible": True, "line": {"color": "#e3e3e3"}}}
        | ({"num_format": listed.styles.money_format} if is_money else share)
    )
    chart.set_legend({"position": "bottom"} if len(lines) > 1 else {"none": True})
    chart.set_size({"width": 960, "height": 340})
    return chart
