"""Files as people save them, read into predictions.

`open_table` gives the cells, `interpret` says what they mean, and `read` does both.
"""

from typing import Any

from metrics_core.predictions import ClassPredictions, Predictions
from metrics_core.reading.classes import label_values
from metrics_core.reading.columns import read_categories
from metrics_core.reading.interpreting import interpret
from metrics_core.reading.joining import join_tables
from metrics_core.reading.opening import open_table
from metrics_core.reading.options import ReadOptions
from metrics_core.reading.proposing import score_candidates
from metrics_core.reading.scores import read_scores
from metrics_core.reading.table import Table
from metrics_core.reading.writing import write_with_column

__all__ = [
    "ReadOptions",
    "Table",
    "interpret",
    "join_tables",
    "label_values",
    "open_table",
    "read",
    "read_categories",
    "read_scores",
    "score_candidates",
    "write_with_column",
]


def read(
    source: object, *, sheet: str | None = None, id: str | None = None, **options: Any
) -> Predictions | ClassPredictions:
    """Reads a file, or a list of files joined on `id`. The options are those of `ReadOptions`."""
    chosen = ReadOptions(**options)
    sources = source if isinstance(source, list | tuple) else [source]
    return interpret(join_tables([open_table(each, sheet=sheet) for each in sources], id), chosen)
