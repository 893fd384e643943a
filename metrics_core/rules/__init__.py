"""What production runs."""

from metrics_core.rules.cell_rows import rows_in_cell

__all__ = [
    "rows_in_cell",
]
