"""Files as people save them, read into predictions.

`open_table` gives the cells, `interpret` says what they mean, and `read` does both.
"""

from typing import Any

from metrics_core.data.categories import BLANK
from metrics_core.data.class_names import class_key, polarity
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.interpreting import interpret
from metrics_core.reading.assembly.joining import join_tables, sheet_of_each
from metrics_core.reading.cells.buffers import from_codes, from_strings, to_text
from metrics_core.reading.cells.keyed import by_class, parsed
from metrics_core.reading.cells.numerals import MISSING_WORDS
from metrics_core.reading.columns.classes import label_values
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_categories
from metrics_core.reading.opening import open_table
from metrics_core.reading.roles.proposing import score_candidates
from metrics_core.reading.roles.scores import read_scores
from metrics_core.reading.writing import write_with_column

__all__ = [
    "BLANK",
    "MISSING_WORDS",
    "ReadOptions",
    "Table",
    "by_class",
    "class_key",
    "from_codes",
    "from_strings",
    "interpret",
    "join_tables",
    "label_values",
    "open_table",
    "parsed",
    "polarity",
    "read",
    "read_categories",
    "read_scores",
    "score_candidates",
    "sheet_of_each",
    "to_text",
    "write_with_column",
]


def read(
    source: object, *, sheet: str | None = None, id: str | None = None, **options: Any
) -> Predictions | ClassPredictions:
    """Reads a file, or a list of files joined on `id`. The options are those of `ReadOptions`."""
    chosen = ReadOptions.of_keywords(options)
    sources = source if isinstance(source, list | tuple) else [source]
    sheets = sheet_of_each(sheet, len(sources))
    tables = [open_table(each, sheet=own) for each, own in zip(sources, sheets, strict=True)]
    return interpret(join_tables(tables, id), chosen)
