"""Data larger than memory: an engine counts the rows, and only a summary comes back."""

from metrics_core.engines.frames import sweep_frame
from metrics_core.engines.parquet import is_dataset, open_parquet, sample_table, whole_table

__all__ = ["is_dataset", "open_parquet", "sample_table", "sweep_frame", "whole_table"]
