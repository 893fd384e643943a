"""A rule by value, amount by amount, at the analyst's threshold."""

from typing import Any

from dashboard.content.blocks import Table
from dashboard.reports.excel.styles import Styles


def write_by_amount(sheet: Any, styles: Styles, table: Table) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, len(table.columns) - 1, 24)
    sheet.set_row(0, 32)
    for place, column in enumerate(table.columns):
        sheet.write_string(0, place, column.label, styles["left header"])
    for line, row in enumerate(table.rows, 1):
        for place, cell in enumerate(row.cells):
            sheet.write_string(line, place, cell.text)
    sheet.write_string(len(table.rows) + 2, 0, table.caption, styles["note"])
