"""What production runs."""

from metrics_core.rules.cell_rows import rows_in_cell
from metrics_core.rules.rule import ANY_OTHER
from metrics_core.rules.verdicts import verdict_totals

__all__ = ["ANY_OTHER", "rows_in_cell", "verdict_totals"]
