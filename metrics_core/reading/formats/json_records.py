"""JSON and JSON Lines: records, columns, or either inside a wrapper."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.reading.cells.buffers import from_values, spell
from metrics_core.reading.cells.words import SCORE
from metrics_core.reading.formats import limits
from metrics_core.reading.formats.layout import distinct_names
from metrics_core.reading.formats.sources import InMemory, Progress
from metrics_core.reading.formats.unpacking import Bytes
from metrics_core.text.words import words

_BETWEEN = r"(?:[\s,\ufeff]|(?://|```)[^\r\n]*+)*+"
_GAP = re.compile(_BETWEEN)
_START = re.compile(_BETWEEN + r'(\{\s*["}]|\[\s*[\[{\]])')


def is_json(data: bytes) -> bool:
    return _START.match(data[:4096].decode(errors="ignore")) is not None


def read_json(data: Bytes, name: str, progress: Progress) -> InMemory:
    limits.check_size(len(data), limits.MAX_DOCUMENT_BYTES, f"{name}, as JSON,")
    text = data[:].decode()
    try:
        columns = _columns(_records(text, progress), name)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, character {error.colno}: not valid JSON "
            f"({error.msg}). Mend that line or export the file again."
        ) from error
    except InputError:
        raise
    except (RecursionError, ValueError) as error:
        raise InputError(f"{name} is not a table in JSON. Write one object per row.") from error
    cells = pa.table(list(map(from_values, columns.values())), names=distinct_names(list(columns)))
    return InMemory(
        cells,
        place=lambda row: f"record {row + 1}",
        records=lambda: _records(data[:].decode(), lambda _: None),
        written=list(columns),
    )


def top_level(text: str) -> Iterator[tuple[Any, int]]:
    """Each value that no other holds, and where it ends."""
    decode, position = json.JSONDecoder().raw_decode, 0
    while (position := _skip(text, position)) < len(text):
        value, position = decode(text, position)
        yield value, position


def _records(text: str, progress: Progress) -> Iterator[Any]:
    for count, (value, position) in enumerate(top_level(text), start=1):
        if count % 50_000 == 0:
            progress(position / len(text))
        if count == 1 and _skip(text, position) == len(text):
            yield from _unwrap(value)
        else:
            yield value


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _unwrap(document: Any) -> Iterable[Any]:
    """The rows of a file that is one JSON value."""
    if isinstance(document, list):
        if document and all(isinstance(row, list) for row in document):
            named = all(isinstance(cell, str) for cell in document[0])
            names = document[0] if named else [f"column {i + 1}" for i in range(len(document[0]))]
            return (dict(zip(names, row, strict=True)) for row in document[named:])
        return document
    if scores := _scores_by_class(document):
        return ({"true class": key, "score": score} for key in scores for score in scores[key])
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if "columns" in lists and "data" in lists:
        return _unwrap([list(map(spell, lists["columns"])), *lists["data"]])
    tables = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if len(lists) > 1:
        longest = max(map(len, lists.values()))
        names = [key for key in lists if len(lists[key]) == longest]
        return _unwrap([names, *map(list, zip(*(lists[key] for key in names), strict=True))])
    if document and all(isinstance(value, dict) for value in document.values()):
        # pandas writes {column: {row: cell}} and {row: {column: cell}}. Rows outnumber columns.
        inner = dict.fromkeys(key for value in document.values() for key in value)
        if all(map(str.isdigit, document)) or (
            len(document) > len(inner) and not all(map(str.isdigit, inner))
        ):
            return list(document.values())
        return ({name: cells.get(row) for name, cells in document.items()} for row in inner)
    return [document]


def _scores_by_class(document: dict[str, Any]) -> dict[str, list[float]]:
    """An object that holds nothing but a list of fractions for each of two classes."""
    lists = [value for value in document.values() if isinstance(value, list)]
    is_scores = len(lists) == len(document) == 2 and all(
        set(map(type, values)) <= {int, float} and any(value % 1 for value in values)
        for values in lists
    )
    # Two columns of scores would have one length, and a score's name.
    if is_scores and (
        len(lists[0]) != len(lists[1]) or not any(SCORE.is_in(words(key)) for key in document)
    ):
        return document
    inner = [_scores_by_class(value) for value in document.values() if isinstance(value, dict)]
    found = [each for each in inner if each]
    return found[0] if len(found) == 1 else {}


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        # Spark's vector stays one cell, as it is in Parquet.
        if type(value) is dict and not {"type", "values"} <= value.keys():
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _columns(records: Iterable[Any], name: str) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for rows, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(
                f"{name}, record {rows + 1}: found {spell(record)[:40]}, not an object. "
                'Write one object per row, such as {"label": 1, "score": 0.9}.'
            )
        cells = dict(_flat(record))
        if cells.keys() != columns.keys():
            limits.check_columns(len(cells.keys() | columns.keys()), name)
            limits.check_cells(len(cells.keys() | columns.keys()) * rows, name)
            columns |= {key: [None] * rows for key in cells if key not in columns}
        for key, column in columns.items():
            column.append(cells.get(key))
    return columns
