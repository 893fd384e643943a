"""One call to read anything on disk or in memory."""

from os import PathLike, fspath
from typing import Any

from metrics_core import engines, reading
from metrics_core.predictions import ClassPredictions, Predictions
from metrics_core.sweeps import Sweep


def read(source: object, **options: Any) -> Predictions | ClassPredictions | Sweep:
    """A file, several to join, a frame, or a Parquet folder or glob.

    Parquet that is too large for memory comes back as its sweep.
    """
    if isinstance(source, str | PathLike) and engines.is_dataset(path := fspath(source)):
        return engines.open_parquet(path, reading.ReadOptions(**options))
    return reading.read(source, **options)
