"""One call to read anything on disk or in memory."""

from inspect import Parameter, signature
from os import PathLike, fspath
from typing import Unpack

from metrics_core import reading
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines.keywords import ReadKeywords
from metrics_core.engines.parquet import is_dataset, open_parquet
from metrics_core.options.declaring import declared
from metrics_core.options.reading import READING_OPTIONS
from metrics_core.saved.loading import resolved_current


def read(source: object, **options: Unpack[ReadKeywords]) -> Predictions | ClassPredictions | Sweep:
    """A file, several to join, a frame, or a Parquet folder or glob.

    Parquet that is too large for memory comes back as its sweep.
    """
    options["current"] = resolved_current(options.get("current"))
    if isinstance(source, str | PathLike) and is_dataset(path := fspath(source)):
        return open_parquet(path, reading.ReadOptions.of_keywords(options))
    return reading.read(source, **options)


# For `help` and a notebook's completion, which look at the function and not at its source.
read.__signature__ = signature(read).replace(  # type: ignore[attr-defined]
    parameters=[
        signature(read).parameters["source"],
        *(
            Parameter(name, Parameter.KEYWORD_ONLY, default=each.default)
            for name, each in (READING_OPTIONS | declared(reading.ReadOptions)).items()
        ),
    ]
)
