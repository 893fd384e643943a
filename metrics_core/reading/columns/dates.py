"""Dates and times in the usual spellings. Day and month are never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Floats, Times
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.parallel import looked_up
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.plain import MISSING_TIME, plain_floats, plain_times
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import refuse
from metrics_core.text.words import fold

_UNIT = "datetime64[us]"
_NONE = np.datetime64("NaT", "us")
_PARTS = (
    r"^(?P<day>.*?)(?:(?:T|,?\s+)(?P<clock>\d\d?:\d\d)"
    r"(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?(?P<rest>.*))?$"
)
# dateutil knows the English names.
_OTHER_MONTHS = {
    "jan": "ene|jän|janv|janu|janei", "feb": "fév|fev|febr", "mar": "mär|mrz|mar[sz]",
    "apr": "avr|abr", "may": "ma[iy]", "jun": "juin|jun", "jul": "juil|jul", "aug": "aoû|ago",
    "sep": "sept", "oct": "o[ck]t", "nov": "nov", "dec": "d[eéi][cz]",
}  # fmt: skip
# What a text leaves out comes from here. Year 4 is a leap year that no data set has.
_DEFAULT = datetime(4, 1, 1)


def read_times(table: Table, column: str, order: str | None) -> Times:
    """One time per row, NaT where missing. A time with an offset is given in UTC."""
    return table.keep(("times", column, order), lambda: _read(table, column, order))


def _read(table: Table, column: str, order: str | None) -> Times:
    if (plain := table.times(column)) is not None:
        return plain
    coded = table.coded(column)
    missing = buffers.matches(coded.values, MISSING_TIME)
    times = np.full(len(missing), _NONE)
    times[~missing] = _parse(
        coded.values.filter(buffers.from_numpy(~missing)), order, f'column "{column}"'
    )
    wrong = looked_up(np.isnat(times) & ~missing, coded.codes)
    refuse(table, column, wrong, "is not a date like the others. Write it as 2024-01-31.")
    return looked_up(times, coded.codes)


def parse_date(text: str, order: str | None) -> np.datetime64:
    """A date that the user typed."""
    time: np.datetime64 = _parse(buffers.from_strings([text.strip()]), order, "the split date")[0]
    if np.isnat(time):
        raise InputError(f'The split date "{text}" is not a date. Write it as 2024-01-31.')
    return time


def _parse(text: pa.Array, order: str | None, what: str) -> Times:
    if (numbers := plain_floats(text)) is not None:
        return _from_numbers(numbers)
    if (times := plain_times(text)) is not None:
        return times
    # dateutil is slow, so it gets each distinct day and each distinct minute of the day once.
    parts = pc.extract_regex(
        pc.replace_substring_regex(text.cast(pa.string()), r"\s+", " "), _PARTS
    )
    day, clock, seconds, rest = parts.flatten()
    days = day.dictionary_encode()
    minutes = pc.binary_join_element_wise(
        clock, rest, buffers.from_strings([""])[0]
    ).dictionary_encode()
    midnights = _days(days.dictionary.to_pylist(), order, what)[buffers.to_numpy(days.indices)]
    since = np.array(list(map(_since_midnight, minutes.dictionary.to_pylist())), "timedelta64[us]")
    extra = plain_floats(seconds)
    assert extra is not None
    micros = np.rint(np.nan_to_num(extra) * 1e6).astype("timedelta64[us]")
    return np.asarray(midnights + since[buffers.to_numpy(minutes.indices)] + micros)


def _parsed(text: str, dayfirst: bool = False) -> datetime | None:
    from dateutil import parser

    def offset(name: str | None, seconds: int | None) -> int:
        if name and seconds is None:
            raise ValueError("A zone's name can stand for several offsets.")
        return seconds or 0

    try:
        # To dateutil, as to POSIX, GMT+1 is an hour behind.
        text = re.sub(r"(GMT|UTC)(?=[-+])", "", text)
        found: datetime = parser.parse(text, default=_DEFAULT, dayfirst=dayfirst, tzinfos=offset)
    except (ValueError, ArithmeticError):
        return None
    return found


def _since_midnight(text: str) -> timedelta | None:
    time = _parsed(text or "0:00")
    if time is None or time.date() != _DEFAULT.date():
        return None
    return time - _DEFAULT.replace(tzinfo=UTC)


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
    text = re.sub(r"[年月日]|\bde\b", " ", fold(text))
    with suppress(ValueError):
        if period := re.fullmatch(r"(\d{4})\W*([wq])(\d\d?)|([wq])(\d\d?)\W+(\d{4})", text):
            year, n = int(period[1] or period[6]), int(period[3] or period[5])
            return date.fromisocalendar(year, n, 1) if "w" in text else date(year, n * 3 - 2, 1)
    for month, starts in _OTHER_MONTHS.items():
        text = re.sub(rf"\b({starts})[^\W\d]*", month, text)
    numbers = re.findall(r"\d+", text := text.replace(".", " "))
    if len(numbers) == 1 and len(numbers[0]) == 2:
        # Excel writes a month as Jan-24.
        text = f"1 {text}"
    is_ordered = len(numbers) == 3 and len(numbers[0]) < 4
    found = _parsed(text, dayfirst=is_ordered and order == "dmy")
    if found is None or found.year == _DEFAULT.year:
        return None
    # dateutil swaps the day and the month where the order that it was given is impossible.
    if is_ordered and int(numbers[0]) != (found.day if order == "dmy" else found.month):
        return None
    return found.date()
