"""One call to read anything on disk or in memory."""

from os import PathLike, fspath
from typing import Any

from metrics_core import reading
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines.parquet import is_dataset, open_parquet
from metrics_core.saved.loading import resolved_current


def read(source: object, **options: Any) -> Predictions | ClassPredictions | Sweep:
    """A file, several to join, a frame, or a Parquet folder or glob.

    Parquet that is too large for memory comes back as its sweep.
    """
    options["current"] = resolved_current(options.get("current"))
    if isinstance(source, str | PathLike) and is_dataset(path := fspath(source)):
        return open_parquet(path, reading.ReadOptions.of_keywords(options))
    return reading.read(source, **options)
