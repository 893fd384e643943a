"""A Parquet folder, glob or large file: read into memory if it fits, and else counted on disk."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines import proposal
from metrics_core.engines.dataset import Dataset, Part, is_glob, is_parquet
from metrics_core.engines.frames import MAX_STEPS, count_frame
from metrics_core.errors import InputError
from metrics_core.provenance.copies import Copies
from metrics_core.reading import ReadOptions, Table, interpret, open_table
from metrics_core.reading.formats.sources import Progress
from metrics_core.reading.roles.identifiers import id_column

MAX_ROWS_IN_MEMORY = 30_000_000
# The ordinary reader holds a file's bytes, while a dataset reads only the columns in use.
MAX_FILE_BYTES = 1024**3


def is_dataset(path: str) -> bool:
    """Whether this is a folder, a glob, or a Parquet file of over 30 million rows or 1 GB."""
    file = Path(path)
    try:
        if is_glob(path) or (path and file.is_dir()):
            return True
        return is_parquet(file) and (
            file.stat().st_size > MAX_FILE_BYTES
            or sum(Part.of(file).row_groups) > MAX_ROWS_IN_MEMORY
        )
    except (InputError, OSError):
        # The reader says what is wrong with it.
        return False


def sample_table(path_or_glob: str) -> Table:
    """The table on which columns are proposed: all the rows if they fit, and else a sample."""
    return _table(Dataset(path_or_glob), path_or_glob, None)


def whole_table(path_or_glob: str, progress: Progress | None = None) -> Table:
    """Every row, however many: a table reads a column only when it is used."""
    return _whole(Dataset(path_or_glob), path_or_glob, progress)


def open_parquet(
    path_or_glob: str, options: ReadOptions, progress: Progress | None = None
) -> Predictions | ClassPredictions | Sweep:
    """The rows where they fit in memory, and otherwise their sweep, which DuckDB counts.

    `progress` is called with the share of the work that is done.
    """
    dataset = Dataset(path_or_glob)
    table = _table(dataset, path_or_glob, progress)
    if dataset.rows <= MAX_ROWS_IN_MEMORY:
        return interpret(table, options)
    return _count_on_disk(dataset, table, options, progress or (lambda _: None))


def _table(dataset: Dataset, path: str, progress: Progress | None) -> Table:
    if dataset.rows > MAX_ROWS_IN_MEMORY:
        return Table(dataset.sample(), dataset.name, sha256=lambda: dataset.sha256, files=(path,))
    if not is_dataset(path):
        return open_table(path, progress=progress)
    return _whole(dataset, path, progress)


def _whole(dataset: Dataset, path: str, progress: Progress | None) -> Table:
    return Table(
        dataset,
        dataset.name,
        sha256=lambda: dataset.sha256,
        size=dataset.size,
        progress=progress,
        files=(path,),
    )


def _count_on_disk(
    dataset: Dataset, sample: Table, options: ReadOptions, progress: Progress
) -> Sweep:
    # Imported here because they load Narwhals.
    from metrics_core.engines.copies import distinct_by_class
    from metrics_core.engines.database import Database
    from metrics_core.engines.survey import distinct_labels

    refuse_conflicts({Feature.ON_DISK: True} | options.declared_features)
    database = Database(dataset)
    label = proposal.propose_label(sample, options)
    progress(0.05)
    labels = distinct_labels(database.relation({label: label}), label)
    about = proposal.propose(dataset, sample, options, label, labels)
    progress(0.15)
    names = [name for name in (label, about.score, about.weight) if name is not None]
    relation = database.relation({name: sample.find(name) for name in (*names, *options.amounts)})
    classify = partial(proposal.classify_as_read, about=about)
    copies = None
    if (column := id_column(sample)) is not None:
        ids = database.relation({"id": column, "label": label, "score": about.score})
        copies = Copies(column, partial(distinct_by_class, ids, classify(labels)))
    about = replace(about, copies=copies)
    needs = options.needs or None
    sweep = count_frame(relation, about, options.amounts, classify, MAX_STEPS, needs)
    progress(1.0)
    return sweep
