"""The workbook's native charts, each with a bar at the chosen threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from dashboard.content.chart import COST, POSITIVE, PRECISION
from dashboard.content.threshold_table import segment_labels
from dashboard.reports.excel.sheets import THRESHOLDS, add_sheet
from dashboard.reports.excel.table_sheet import FIRST_ROW, TableSheet
from metrics_core import METRICS
from metrics_core.decisions import ThresholdTable
from metrics_core.language import joined, msg
from metrics_core.text import printable

_CHARTED_SEGMENTS = 12


_MARK_COLOUR = "#a9b8cc"


def write_charts(
    book: Any, sheet: Any, table_sheet: TableSheet, tables: Sequence[ThresholdTable]
) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_print_scale(65)
    money = [(name, COST) for name in ("cost", "saving") if name in table_sheet.places][:1]
    lead = table_sheet.analysis.words.leading or ("precision", "recall")
    lead = lead if table_sheet.analysis.words.has_labels else ("flag_rate",)
    shares = [
        s for s in zip(lead, (PRECISION, POSITIVE), strict=False) if s[0] in table_sheet.places
    ]
    marks = _write_marks(book, table_sheet, [name for name, _ in money])
    start, place, page_ends, labels = FIRST_ROW, 1, [], segment_labels(tables)
    for table in tables[:_CHARTED_SEGMENTS]:
        last = start + len(table.thresholds) - 1
        # Precision is undefined where nothing is flagged, and a chart would draw that as zero.
        flagging = start + int(np.argmax(table.outcome.planned.counts.flagged > 0))
        for lines, first in ((money, start), (shares, flagging)):
            if lines:
                chart = _chart(
                    book,
                    table_sheet,
                    marks,
                    lines,
                    (first, last),
                    labels[table.segment or ""],
                    lines is money,
                )
                sheet.insert_chart(place, 1, chart)
                place += 18
        start = last + 1
        page_ends.append(place)
    sheet.set_h_pagebreaks(page_ends[:-1])


def _chart(
    book: Any,
    table_sheet: TableSheet,
    marks: str,
    lines: Sequence[tuple[str, str]],
    rows: tuple[int, int],
    segment: str,
    is_money: bool,
) -> Any:
    def cells(place: int) -> list[Any]:
        return [table_sheet.sheet.name, rows[0], place, rows[1], place]

    voice = table_sheet.sheet.voice
    # Each row gets the same room, so that scores crowded near 0 still spread out.
    chart = book.add_chart({"type": "line"})
    for name, colour in lines:
        chart.add_series(
            {
                "name": [table_sheet.sheet.name, FIRST_ROW - 1, table_sheet.places[name]],
                "categories": cells(table_sheet.threshold_place),
                "values": cells(table_sheet.places[name]),
                "line": {"color": colour, "width": 2.25},
            }
        )
    bar, place = book.add_chart({"type": "column"}), int(is_money)
    bar.add_series(
        {
            "name": voice(msg("Chosen")),
            "categories": cells(table_sheet.threshold_place),
            "values": [marks, rows[0], place, rows[1], place],
            "fill": {"color": _MARK_COLOUR},
        }
    )
    chart.combine(bar)
    words = table_sheet.analysis.words
    labels = {"cost": words.total_label, "saving": words.gain_label}
    names = [labels.get(name) or METRICS[name].label for name, _ in lines]
    title = voice(
        msg(
            "{figures} by threshold",
            figures=joined([names[0], *(n.lower() for n in names[1:])], " and "),
        )
    )
    # The brackets keep a segment's name from being taken for a reference to a cell.
    title += f" ({printable(segment)})" if segment else ""
    chart.set_title({"name": title, "name_font": {"size": 13}})
    is_rising = table_sheet.analysis.sweep.about.lower_is_positive
    order = {} if is_rising else {"reverse": True, "crossing": "max"}
    chart.set_x_axis({"name": voice(msg("Threshold")), "label_position": "low", **order})
    share = {"min": 0, "max": 1, "num_format": "0%"}
    chart.set_y_axis(
        {"major_gridlines": {"visible": True, "line": {"color": "#e3e3e3"}}}
        | ({"num_format": table_sheet.styles.money_format} if is_money else share)
    )
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 960, "height": 340})
    return chart


def _write_marks(book: Any, table_sheet: TableSheet, money: Sequence[str]) -> str:
    """A hidden sheet with the bars' heights: on a chart of shares, and on the chart of money."""
    sheet = add_sheet(book, "Marks", table_sheet.sheet.voice)
    sheet.hide()
    for index, is_chosen in enumerate(table_sheet.is_chosen.tolist()):
        row = FIRST_ROW + index
        test = (
            f'(LEFT({sheet.cell_of(THRESHOLDS, xl_rowcol_to_cell(row, table_sheet.note))},1)="◀")'
        )
        sheet.write_formula(row, 0, f"={test}*1", None, int(is_chosen))
        for name in money:
            height = (
                f"N({sheet.cell_of(THRESHOLDS, xl_rowcol_to_cell(row, table_sheet.places[name]))})"
            )
            value = float(np.nan_to_num(table_sheet.values[name][index])) * is_chosen
            sheet.write_formula(row, 1, f"={test}*{height}", None, value)
    return str(sheet.name)
