"""Functions whose source goes into the exported Python. They give NaN for a missing cell."""

import math
import re
import unicodedata
from typing import Any

from metrics_core.reading import MISSING_WORDS, by_class, class_key, parsed
from metrics_core.rules import segment_value


def is_missing(cell: Any) -> bool:
    return str(cell).strip().lower() in MISSING_WORDS


def read_number(cell: Any) -> float:
    return math.nan if is_missing(cell) else float(cell)


def read_ungrouped(cell: Any) -> float:
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}", str(cell).strip()):
        raise ValueError(f"Expected a number with no point between thousands, but found {cell!r}")
    return read_number(cell)


def read_text(cell: Any) -> str:
    if cell is None or str(cell == cell) != "True":
        return ""
    return unicodedata.normalize("NFC", str(cell).strip())


def read_written(cell: Any) -> float:
    if is_missing(cell) or not isinstance(cell, str):
        return read_number(cell)
    return float("".join(cell.split()).replace(",", ".").replace("%", "e-2"))


def read_percentage(cell: Any) -> float:
    number = read_written(cell)
    if number > 1 and "%" not in str(cell):
        raise ValueError(f"Expected a percentage, but found {cell!r}")
    return number


def read_share(cell: Any, whole: int) -> float:
    number = read_written(cell)
    if number < 0 or number > whole or (whole > 1 and "%" in str(cell)):
        raise ValueError(f"Expected a number from 0 to {whole}, but found {cell!r}")
    return number


def read_list(cell: Any) -> list[float]:
    items = cell["values"] if isinstance(cell, dict) else cell
    if isinstance(items, str):
        items = items[items.rindex("[") + 1 : items.rindex("]")]
        items = items.replace(",", " ").replace(";", " ").split()
    return [float(item) for item in items]


def read_item(cell: Any, index: int, length: int | None) -> float:
    if is_missing(cell):
        return math.nan
    items = read_list(cell)
    if length not in (None, len(items)):
        raise ValueError(f"Expected {length} numbers, but found {cell!r}")
    return items[index]


def score_of_class(pairs: Any, name: str) -> float:
    (score,) = [score for other, score in pairs if class_key(str(other)) == class_key(name)]
    return float(score)


def read_keyed(cell: Any, name: str) -> float:
    if is_missing(cell):
        return math.nan
    return score_of_class(by_class(parsed(cell)).items(), name)


def read_listed(cell: Any, classes: Any, name: str) -> float:
    if is_missing(cell):
        return math.nan
    return score_of_class(zip(parsed(classes), read_list(cell), strict=True), name)


def if_class(cell: Any, name: str, then: float, otherwise: float, other: str = "") -> float:
    key = class_key(read_text(cell))
    if not key:
        return math.nan
    if other and key not in (class_key(name), class_key(other)):
        raise ValueError(f"Expected {name!r} or {other!r}, but found {cell!r}")
    return then if key == class_key(name) else otherwise


def if_class_or_value(
    cell: Any, name: str, value: float, needs_value: bool, then: float, otherwise: float
) -> float:
    if is_missing(cell):
        return math.nan
    found = segment_value(class_key(read_text(cell)))
    if found is None and needs_value:
        raise ValueError(f"Expected a class such as {name!r}, but found {cell!r}")
    return then if found == value else if_class(cell, name, then, otherwise)
