"""CSV that opens correctly in Excel, and in which a user's text stays text."""

import codecs
import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.names import score_name
from dashboard.content.threshold_table import table_measured
from metrics_core.decisions import Baseline, ThresholdTable, stacked_columns
from metrics_core.goals import NUMBER
from metrics_core.reading import from_strings, to_text


def table_csv(analysis: Analysis, tables: Sequence[ThresholdTable]) -> bytes:
    """Each row carries the reading, since a CSV has nowhere else to state it."""
    table = stacked_columns(tables)
    about, size = analysis.sweep.about, len(table["threshold"])
    same = {
        "rule": f"flag when {score_name(about)} {analysis.decision.rule.operator} threshold",
        "positive_class": about.positive,
    }
    if analysis.holdout is not None:
        same["rows"] = f"{analysis.chosen_on.name}, not the held-out ones"
    if (
        "saving" in table
        and analysis.has_slider
        and analysis.words.baseline is not Baseline.NOTHING
    ):
        # Programs read `saving`, which is always against flagging nothing.
        table = table | {"gain_over_baseline": table_measured(analysis, tables[0]).gain}
        same["baseline"] = analysis.words.baseline_name
    if about.excluded.total:
        same |= {f"left_out_{name}": str(rows) for name, rows in vars(about.excluded).items()}
    if account := about.account.sentence():
        same["rows_read"] = account
    arrays = {name: pa.array(values, from_pandas=True) for name, values in table.items()}
    if "segment" in arrays:
        arrays["segment"] = _as_text(arrays["segment"])
    first = pa.array(np.zeros(size, np.int8))
    texts = pa.table({name: [value] for name, value in same.items()})
    repeated = {
        name: pa.DictionaryArray.from_arrays(first, _as_text(texts[name]).combine_chunks())
        for name in same
    }
    return _written(pa.table(arrays | repeated))


def rows_csv(rows: pa.Table) -> bytes:
    """Rows of the user's own file, to read in a spreadsheet."""
    names = _as_text(from_strings(rows.column_names)).to_pylist()
    return _written(pa.Table.from_arrays([_as_text(column) for column in rows.columns], names))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    text = pa.chunked_array(
        [to_text(chunk) for chunk in pa.chunked_array(column).chunks], pa.string()
    )
    starts_like_one = pc.match_substring_regex(text, r"^\s*[=+\-@]|^[\t\r]")
    if not pc.any(starts_like_one).as_py():
        return text
    is_formula = pc.and_not(starts_like_one, pc.match_substring_regex(text, f"^{NUMBER}$"))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)


def _written(table: pa.Table) -> bytes:
    out = io.BytesIO()
    csv.write_csv(table, out)
    content = out.getvalue()
    # Without the mark, Excel reads the file in the machine's own code page.
    return content if content.isascii() else codecs.BOM_UTF8 + content
