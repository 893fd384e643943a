"""Dates and times in the usual spellings. Day and month are never guessed."""

import re
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.arrays import Floats
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.numerals import MISSING, plain_floats
from metrics_core.reading.cells.words import fold
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import refuse

Times = NDArray[np.datetime64]

_UNIT = "datetime64[us]"
_NONE = np.datetime64("NaT", "us")
_PARTS = (
    r"(?i)^(?P<day>.*?)(?:(?:T|,?\s+)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d+)?))?\s*(?P<half>[ap]m)?\s*(?:Z|UTC|GMT)?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?$"
)
_MONTH_NAMES = (
    "jan ene jän", "feb fév", "mar mär mrz", "apr avr abr", "may mai", "jun juin",
    "jul juil", "aug aoû ago", "sep", "oct okt", "nov", "dec dez déc dic",
)  # fmt: skip
_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+"


def read_times(table: Table, column: str, order: str | None) -> Times:
    """One time per row, NaT where missing. A time with an offset is given in UTC."""
    return table.keep(("times", column, order), lambda: _read(table, column, order))


def _read(table: Table, column: str, order: str | None) -> Times:
    coded = table.coded(column)
    missing = buffers.matches(coded.values, MISSING + "|^nat$")
    times = np.full(len(missing), _NONE)
    times[~missing] = _parse(
        coded.values.filter(buffers.from_numpy(~missing)), order, f'column "{column}"'
    )
    wrong = (np.isnat(times) & ~missing)[coded.codes]
    refuse(table, column, wrong, "is not a date like the others. Write it as 2024-01-31.")
    return times[coded.codes]


def parse_date(text: str, order: str | None) -> np.datetime64:
    """A date that the user typed."""
    time: np.datetime64 = _parse(buffers.from_strings([text.strip()]), order, "the split date")[0]
    if np.isnat(time):
        raise InputError(f'The split date "{text}" is not a date. Write it as 2024-01-31.')
    return time


def _parse(text: pa.Array, order: str | None, what: str) -> Times:
    if (numbers := plain_floats(text, ".")) is not None:
        return _from_numbers(numbers)
    try:
        return buffers.to_numpy(text.cast(pa.timestamp("us")).cast(pa.int64())).view(_UNIT)
    except pa.ArrowInvalid:
        parts = pc.extract_regex(pc.replace_substring_regex(text, r"\s+", " "), _PARTS)
    days = parts.field("day").dictionary_encode()
    midnights = _days(days.dictionary.to_pylist(), order, what)[buffers.to_numpy(days.indices)]

    def number(field: str) -> Floats:
        values = plain_floats(parts.field(field), ".")
        assert values is not None
        return np.nan_to_num(values)

    hour, minute, second = number("hour"), number("minute"), number("second")
    is_valid = (hour <= 24) & (minute < 60) & (second < 61)
    half = parts.field("half")
    hour = np.where(buffers.matches(half, "."), hour % 12, hour)
    hour = hour + 12 * buffers.matches(half, "[pP]")
    offset = number("hours") * 60 + number("minutes")
    offset = np.where(buffers.matches(parts.field("sign"), "-"), -offset, offset)
    since = np.rint(((hour * 60 + minute - offset) * 60 + second) * 1e6).astype("timedelta64[us]")
    return np.where(is_valid, midnights + since, _NONE)


def _from_numbers(numbers: Floats) -> Times:
    """Years, 20240131, a spreadsheet's days or Unix time: their ranges do not overlap."""
    times = np.full(len(numbers), _NONE)
    for low, high, microseconds, start in (
        (10_000, 80_000, 86_400e6, "1899-12-30"),
        (1e8, 5e9, 1e6, "1970"),
        (1e11, 5e12, 1e3, "1970"),
        (1e14, 5e15, 1, "1970"),
        (1e17, 5e18, 1e-3, "1970"),
    ):
        rows = (numbers >= low) & (numbers < high)
        since = np.rint(numbers[rows] * microseconds / 1e3).astype("timedelta64[ms]")
        times[rows] = np.datetime64(start, "us") + since
    for scale in (1, 100, 10_000):
        rows = (numbers >= 1900 * scale) & (numbers < 2200 * scale) & (np.floor(numbers) == numbers)
        days = [_day(re.sub(r"(?<=\d{4})(\d\d)", r"-\1", f"{n:.0f}"), "dmy") for n in numbers[rows]]
        times[rows] = np.array(days, _UNIT)
    return times


def _days(texts: list[str], order: str | None, what: str) -> Times:
    readings = {
        each: np.array([_day(text, each) for text in texts], _UNIT)
        for each in ([order] if order else ["dmy", "mdy"])
    }
    first, *others = sorted(readings.values(), key=lambda days: int(np.isnat(days).sum()))
    for other in others:
        differ = ~np.isnat(first) & (first != other)
        if differ.any() and not np.isnat(first).any() and not np.isnat(other).any():
            raise NeedsChoice(
                f'In {what}, is "{texts[int(differ.argmax())]}" day first (dmy) or month first '
                "(mdy)?",
                "date_order",
                list(readings),
            )
    return first


def _day(text: str, order: str) -> date | None:
    text = re.sub(_WEEKDAY, "", fold(text))
    digits = re.findall(r"\d+", text)
    names = re.findall(r"[^\W\d_]{3,}", text)
    if not digits or max(map(len, digits)) > 4:
        return None
    numbers = [int(part) for part in digits]
    year_first = len(digits[0]) == 4
    year = numbers.pop(0 if year_first else -1)
    if len(digits[0 if year_first else -1]) == 2:
        year += 2000 if year < 69 else 1900
    elif not year_first and len(digits[-1]) != 4:
        return None
    if names:
        starts = (tuple(spellings.split()) for spellings in _MONTH_NAMES)
        numbers.insert(0, next((i for i, s in enumerate(starts, 1) if names[0].startswith(s)), 0))
    elif order == "dmy" and not year_first:
        numbers.reverse()
    try:
        if len(numbers) == 1 and "w" in text and not names:
            return date.fromisocalendar(year, numbers[0], 1)
        if len(numbers) == 1 and "q" in text:
            return date(year, numbers[0] * 3 - 2, 1)
        month, day = numbers if len(numbers) != 1 else (numbers[0], 1)
        return date(year, month, day)
    except ValueError:
        return None
