"""Figures whose money follows the two cost cells."""

from typing import Any

import numpy as np

from dashboard.analysis.words import Words
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.figures import figure_values
from dashboard.reports.excel.sheets import THRESHOLDS
from dashboard.reports.excel.styles import Styles, write_figure
from metrics_core.decisions import Measured


def cost_cells(sheet: Any) -> tuple[str, str]:
    """What a miss costs, and what a false alarm or acting costs."""
    return sheet.cell_of(THRESHOLDS, "$C$1"), sheet.cell_of(THRESHOLDS, "$C$2")


class LiveFigures:
    """One rule's figures, or those of many thresholds."""

    def __init__(self, measured: Measured, words: Words, editable: EditableCosts | None) -> None:
        self.values = {n: np.atleast_1d(v) for n, v in figure_values(measured, words).items()}
        self._terms = editable.coefficients(measured) if editable else {}

    def write(
        self, sheet: Any, styles: Styles, row: int, column: int, name: str, index: int = 0
    ) -> None:
        value = float(self.values[name][index])
        if name not in self._terms or np.isnan(value):
            write_figure(sheet, styles, row, column, name, value)
            return
        cells = cost_cells(sheet)
        base, first, second = (float(np.atleast_1d(term)[index]) for term in self._terms[name])
        formula = f"={base!r}+({first!r})*{cells[0]}+({second!r})*{cells[1]}"
        sheet.write_formula(row, column, formula, styles.of(name, value), value)
