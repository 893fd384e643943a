"""A Parquet folder, glob or large file: read into memory if it fits, and else counted on disk."""

from pathlib import Path

from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines.dataset import Dataset, Part
from metrics_core.engines.finding import is_glob, is_parquet
from metrics_core.engines.frames import MAX_STEPS
from metrics_core.errors import InputError
from metrics_core.reading import ReadOptions, Table, interpret, open_table
from metrics_core.reading.formats.sources import Progress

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
    """The rows where they fit in memory, and otherwise their sweep, counted block by block.

    `progress` is called with the share of the work that is done.
    """
    dataset = Dataset(path_or_glob)
    table = _table(dataset, path_or_glob, progress)
    if dataset.rows <= MAX_ROWS_IN_MEMORY:
        return interpret(table, options)
    # Imported here so that a command on a small file starts fast.
    from metrics_core.engines.on_disk import count_on_disk

    return count_on_disk(_whole(dataset, path_or_glob, None), table, options, MAX_STEPS, progress)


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
