"""Validated rows, from a reader or from arrays."""

from metrics_core.data.class_names import polarity
from metrics_core.data.directions import main_name
from metrics_core.data.rows_or_sweep import (
    Data,
    has_column,
    scored_as,
    size_of,
    split_holdout,
    sweep_of,
)

__all__ = [
    "Data",
    "has_column",
    "main_name",
    "polarity",
    "scored_as",
    "size_of",
    "split_holdout",
    "sweep_of",
]
