"""What production runs."""

from metrics_core.rules.by_amount import Boundary, boundary
from metrics_core.rules.cell_rows import rows_in_cell
from metrics_core.rules.rule import ANY_OTHER, Cut, rows_under
from metrics_core.rules.segments import BOOLEANS, names_by_value, segment_value
from metrics_core.rules.verdicts import verdict_totals
from metrics_core.rules.written import rule_in

__all__ = [
    "ANY_OTHER",
    "BOOLEANS",
    "Boundary",
    "Cut",
    "boundary",
    "names_by_value",
    "rows_in_cell",
    "rows_under",
    "rule_in",
    "segment_value",
    "verdict_totals",
]
