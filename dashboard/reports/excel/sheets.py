"""Sheets that write every message in the workbook's wording and language."""

from typing import Any

from xlsxwriter.utility import quote_sheetname
from xlsxwriter.worksheet import Worksheet

from metrics_core.language import Voice, msg

SUMMARY, THRESHOLDS = msg("Summary"), msg("Thresholds")


class _Sheet(Worksheet):  # type: ignore[misc]
    voice: Voice

    def write_string(self, row: int, column: int, text: str, *style: Any) -> Any:
        return super().write_string(row, column, self.voice(text), *style)

    def write_formula(self, row: int, column: int, formula: str, style: Any, value: Any) -> Any:
        return super().write_formula(row, column, formula, style, self.voice(value))

    def cell_of(self, sheet: str, cell: str) -> str:
        """A reference to a cell of another sheet."""
        return f"{quote_sheetname(self.voice(sheet))}!{cell}"

    def literal(self, text: str) -> str:
        """A message as a string in a formula."""
        return '"' + self.voice(text).replace('"', '""') + '"'


def add_sheet(book: Any, name: str, voice: Voice) -> Any:
    sheet = book.add_worksheet(voice(name), worksheet_class=_Sheet)
    sheet.voice = voice
    return sheet
