"""Data larger than memory: an engine counts the rows, and only a summary comes back."""

from metrics_core.engines.finding import find_files, refuse_adding_to
from metrics_core.engines.frames import sweep_frame
from metrics_core.engines.parquet import is_dataset, open_parquet, sample_table, whole_table
from metrics_core.engines.streaming import StreamedColumn

__all__ = [
    "StreamedColumn",
    "find_files",
    "is_dataset",
    "open_parquet",
    "refuse_adding_to",
    "sample_table",
    "sweep_frame",
    "whole_table",
]
