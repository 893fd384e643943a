"""Counts, on disk, what shows whether rows were repeated."""

from typing import TYPE_CHECKING

from metrics_core.engines.labels import Sides
from metrics_core.engines.native import duckdb_errors
from metrics_core.provenance.copies import Distinct

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


def distinct_by_class(rows: "DuckDBPyRelation", sides: Sides) -> list[Distinct]:
    """`rows` has `id`, `label` and `score`. One count at a time, so that each can spill to disk."""
    from duckdb import ColumnExpression, ConstantExpression

    named = rows.filter("id::VARCHAR <> '' AND isfinite(score::DOUBLE)")
    found = []
    with duckdb_errors():
        for labels in filter(None, (sides.positives, sides.negatives)):
            own = named.filter(ColumnExpression("label").isin(*map(ConstantExpression, labels)))
            parts = (own.project(columns).distinct() for columns in ("id", "score", "id, score"))
            found.append(Distinct(len(own), *map(len, parts)))
    return found
