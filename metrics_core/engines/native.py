"""The two things that each engine does in its own way: naming columns and running a query."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, TypeAlias

import narwhals as nw
import pyarrow as pa

from metrics_core.errors import InputError, quoted

Frame: TypeAlias = nw.LazyFrame[Any]


def select_columns(frame: object, columns: Mapping[str, str]) -> Frame:
    """A lazy frame with each of the user's columns under the plain name that is its key.

    The user's names never reach an expression, where a dot, a star or a quote would be syntax.
    """
    try:
        lazy: Frame = nw.from_native(frame).lazy()  # type: ignore[call-overload]
    except TypeError:
        raise InputError(
            "The data must be a DuckDB relation, a Polars frame or a PySpark frame, not "
            f"{type(frame).__name__}. For arrays, use metrics_core.sweep."
        ) from None
    native = lazy.to_native()
    by_place = lazy.implementation.is_duckdb() or lazy.implementation.is_spark_like()
    # These two allow a name twice, which a schema would hide.
    names = list(native.columns) if by_place else lazy.collect_schema().names()
    for name in columns.values():
        if names.count(name) != 1:
            shown = quoted(names, 20)
            found = "more than one" if name in names else "no"
            raise InputError(f'The data have {found} column "{name}". Their columns are {shown}.')
    plain = [f"column{place}" for place in range(len(names))]
    if lazy.implementation.is_duckdb():
        renamed = (f"#{place + 1} AS {name}" for place, name in enumerate(plain))
        lazy = nw.from_native(native.project(", ".join(renamed)))
    elif lazy.implementation.is_spark_like():
        lazy = nw.from_native(native.toDF(*plain))
    else:
        lazy = lazy.rename(dict(zip(names, plain, strict=True)))
    return lazy.select(**{role: nw.col(plain[names.index(name)]) for role, name in columns.items()})


def fetch(query: Frame) -> pa.Table:
    """Run a query whose result is small."""
    options = {"engine": "streaming"} if query.implementation.is_polars() else {}
    with duckdb_errors() if query.implementation.is_duckdb() else nullcontext():
        return query.collect(backend="pyarrow", **options).to_native()


@contextmanager
def duckdb_errors() -> Iterator[None]:
    """DuckDB reads files for the command line too, where a failure needs a message."""
    import duckdb

    try:
        yield
    except duckdb.Error as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(f"DuckDB could not count the rows. {reason}") from error
