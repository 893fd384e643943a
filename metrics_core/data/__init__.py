"""Validated rows, from a reader or from arrays."""

from metrics_core.data.directions import main_name
from metrics_core.data.rows_or_sweep import Data, scored_as, size_of, split_holdout, sweep_of

__all__ = ["Data", "main_name", "scored_as", "size_of", "split_holdout", "sweep_of"]
