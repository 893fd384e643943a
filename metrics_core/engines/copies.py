"""Counts, on disk, what shows whether rows were repeated. Only a guarantee asks."""

from functools import partial
from itertools import compress

from metrics_core.engines.block_rows import BlockReader
from metrics_core.engines.dataset import Dataset
from metrics_core.provenance.copies import Copies, Distinct
from metrics_core.reading import Table
from metrics_core.reading.roles.identifiers import id_column


def find_copies(dataset: Dataset, sample: Table, reader: BlockReader) -> Copies | None:
    if reader.labels is None or (column := id_column(sample)) is None:
        return None
    positive, other, missing = reader.sides
    values = reader.labels.distinct.to_pylist()
    classes = [list(compress(values, side)) for side in (positive, ~(positive | other | missing))]
    columns = {"id": column, "label": reader.about.label, "score": reader.about.score}
    return Copies(column, partial(_distinct_by_class, dataset, columns, classes))


def _distinct_by_class(
    dataset: Dataset, columns: dict[str, str], classes: list[list[object]]
) -> list[Distinct]:
    """One count at a time, so that each can spill to disk."""
    # Imported here because they load Narwhals.
    from metrics_core.engines.database import Database
    from metrics_core.engines.native import duckdb_errors

    rows = Database(dataset).relation(columns)
    from duckdb import ColumnExpression, ConstantExpression

    is_scored = "coalesce(isfinite(TRY_CAST(score::VARCHAR AS DOUBLE)), score::VARCHAR <> '')"
    named = rows.filter(f"id::VARCHAR <> '' AND {is_scored}")
    found = []
    with duckdb_errors():
        for labels in filter(None, classes):
            own = named.filter(ColumnExpression("label").isin(*map(ConstantExpression, labels)))
            ids, scores, pairs = (
                len(own.project(columns).distinct()) for columns in ("id", "score", "id, score")
            )
            found.append(Distinct(len(own), ids, scores, pairs))
    return found
