"""Files in which a row stands for many cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.language import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.role_columns import read_counts
from metrics_core.reading.cells.words import (
    COUNT,
    FREQUENCY,
    MEASUREMENT,
    NEGATIVES,
    OF_A_SAMPLE,
    POSITIVES,
    SAMPLING_WEIGHT,
    WEIGHT,
)
from metrics_core.reading.columns.classes import Classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import refuse
from metrics_core.text.words import Vocabulary


@dataclass(frozen=True)
class CountColumns:
    """The positives at each score, and either the negatives or all the cases."""

    positives: str
    others: str
    others_are_total: bool


def _named(columns: Sequence[Profile], vocabulary: Vocabulary) -> list[str]:
    return [
        column.name
        for column in columns
        if column.numbers is not None
        and not column.is_probability
        and vocabulary.is_all(column.words if vocabulary is COUNT else COUNT.strip(column.words))
    ]


def find_count_columns(columns: Sequence[Profile]) -> CountColumns | None:
    positives, negatives = _named(columns, POSITIVES), _named(columns, NEGATIVES)
    others = negatives or _named(columns, COUNT)
    if len(positives) != 1 or len(others) != 1:
        return None
    # A 0/1 column called "positive" beside a count is a label.
    (profile,) = [column for column in columns if column.name == positives[0]]
    if not negatives and profile.words == ("positive",) and profile.present.max(initial=0) <= 1:
        return None
    return CountColumns(positives[0], others[0], not negatives)


def read_repeats(table: Table, columns: CountColumns, options: ReadOptions) -> Ints:
    """The positives of every row, then the negatives of every row."""
    if options.count is not None:
        raise InputError(f"{table.name} already holds counts by class. Leave out --count.")
    positives, others = (
        np.nan_to_num(read_counts(table, name, options.decimal)).astype(np.int64)
        for name in (columns.positives, columns.others)
    )
    if columns.others_are_total:
        problem = f'is less than "{columns.positives}". Give the number of all cases.'
        refuse(table, columns.others, others < positives, problem)
        others = others - positives
    return np.concatenate([positives, others])


def detect_count(
    columns: Sequence[Profile], options: ReadOptions, about: About
) -> tuple[ReadOptions, About]:
    """Uses a count column unasked if it is the only other one, as after GROUP BY label, score."""
    counts = [
        column.name
        for column in columns
        if FREQUENCY.is_all(column.words) and column.present.size and not column.is_fractional
    ]
    if not counts or options.count is not None:
        return options, about
    if len(columns) == 1:
        note = msg('Each row stands for as many cases as "{counts}" says.', counts=counts[0])
        return replace(options, count=counts[0]), replace(about, notes=(*about.notes, note))
    message = msg(
        'Each row was counted once. If "{counts}" says how many cases a row stands '
        "for, name it with --count.",
        counts=counts[0],
    )
    return options, replace(about, warnings=(*about.warnings, Notice("count_unused", message)))


def unused_weights(
    table: Table, columns: Sequence[Profile], labels: Classes, options: ReadOptions
) -> tuple[Notice, ...]:
    """Asks about a column of weights. A bare "weight" that changes little gets only a warning."""
    notices = []
    for column in columns if options.weight is None else ():
        is_plain = OF_A_SAMPLE.is_in(column.words) or SAMPLING_WEIGHT.is_in(column.words)
        if not WEIGHT.is_all(OF_A_SAMPLE.strip(column.words)) or column.numbers is None:
            continue
        # Beside a height or a length, a bare "weight" is another measurement.
        if not is_plain and any(MEASUREMENT.is_in(other.words) for other in columns):
            continue
        values = table.floats(column.name)
        values = column.numbers if values is None else values
        codes = labels.codes[: len(values)]
        known = (codes >= 0) & np.isfinite(values)
        codes, values = codes[known], values[known]
        if not len(values) or values.min() < 0 or values.min() == values.max():
            continue
        expected = np.bincount(codes) * values.mean()
        if is_plain or not np.allclose(np.bincount(codes, values), expected, rtol=0.1):
            question = msg(
                'Should each row count as much as its weight in "{name}"?', name=column.name
            )
            raise NeedsChoice(question, "weight", [column.name, NO_COLUMN])
        message = msg(
            'Each row was counted once. If "{name}" holds sampling weights, name it with '
            "--weight; if not, give --weight none.",
            name=column.name,
        )
        notices.append(Notice("weight_unused", message))
    return tuple(notices)
