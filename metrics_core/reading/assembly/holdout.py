"""Which rows are for choosing the threshold, which are for reporting on it, and which neither."""

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Bools
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.language import msg
from metrics_core.reading.cells.words import TEST, TRAINING, VALIDATION
from metrics_core.reading.columns.classes import Classes, evident_positive, find_class
from metrics_core.reading.columns.dates import parse_date
from metrics_core.text.words import words


def after_date(times: NDArray[np.datetime64], date: str, order: str | None) -> Bools:
    held_out = times >= parse_date(date, order)
    known = times[~np.isnat(times)]
    if len(known) and held_out.sum() in (0, len(known)):
        first, last = np.datetime_as_string([known.min(), known.max()], "D")
        raise InputError(
            f"The split date {date} leaves every row on one side. "
            f"Give a date between {first} and {last}."
        )
    return held_out


def _evident_test(marks: Classes, usable: list[str]) -> str | None:
    tests = [name for name in marks.names if TEST.is_in(words(name))]
    if not tests and len(marks.names) == 2 and TEST.is_in(words(marks.column)):
        return evident_positive(marks)
    if not tests and len(usable) == 2:
        tests = [name for name in usable if not VALIDATION.is_in(words(name))]
    return tests[0] if len(tests) == 1 and len(usable) > 1 else None


def by_mark(marks: Classes, wanted: str | None) -> tuple[Bools, Bools, str]:
    """The held-out rows, the rows for training or with no mark, and a note that says so."""
    column, names = marks.column, marks.names
    if len(names) < 2:
        raise InputError(
            f'Column "{column}" holds only {quoted(names) or "blanks"}. It needs one value for the '
            "rows to choose on and another for the rows to report on."
        )
    usable = [name for name in names if not TRAINING.is_in(words(name))]
    test = _evident_test(marks, usable) if wanted is None else find_class(wanted, names)
    if test is None:
        question = f'Which value of "{column}" marks the rows to report on?'
        if len(usable) < 2:
            question = (
                f'Without its training rows, "{column}" leaves no rows to choose on. Mark some as '
                f"validation rows, or choose on the training rows all the same. {question}"
            )
        raise NeedsChoice(question, "test_value", usable if len(usable) == 1 else names)
    choosing = [name for name in usable if name != test] or [n for n in names if n != test]
    used = [names.index(name) for name in (*choosing, test)]
    note = msg(
        'In "{column}", {choosing} chooses the threshold and "{test}" is held out.',
        column=column,
        choosing=quoted(choosing),
        test=test,
    )
    return marks.rows_of(test), ~np.isin(marks.codes, used), note
