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
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import refuse


@dataclass(frozen=True)
class CountColumns:
    """The positives at each score, and either the negatives or all the cases."""

    positives: str
    others: str
    others_are_total: bool


def find_count_columns(columns: Sequence[Profile]) -> CountColumns | None:
    numeric = [c for c in columns if c.numbers is not None and not c.is_probability]
    positives = [c for c in numeric if w.POSITIVES.is_all(w.COUNT.strip(c.words))]
    negatives = [c for c in numeric if w.NEGATIVES.is_all(w.COUNT.strip(c.words))]
    others = negatives or [c for c in numeric if w.COUNT.is_all(c.words)]
    if len(positives) != 1 or len(others) != 1:
        return None
    # A 0/1 column called "positive" beside a count is a label.
    is_label = positives[0].words == ("positive",) and positives[0].present.max(initial=0) <= 1
    if is_label and not negatives:
        return None
    return CountColumns(positives[0].name, others[0].name, not negatives)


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
    named = [column for column in columns if w.FREQUENCY.is_all(column.words)]
    counts = [column.name for column in named if column.present.size and not column.is_fractional]
    if not counts or options.count is not None:
        return options, about
    if len(columns) == 1:
        note = msg('Each row stands for as many cases as "{counts}" says.', counts=counts[0])
        return replace(options, count=counts[0]), about.with_messages(note)
    message = msg(
        'Each row was counted once. If "{counts}" says how many cases a row stands '
        "for, name it with --count.",
        counts=counts[0],
    )
    return options, about.with_messages(Notice("count_unused", message))


def ask_about_weights(table: Table, options: ReadOptions, columns: Sequence[Profile]) -> None:
    for column in columns if options.weight is None else ():
        if not w.WEIGHT.is_all(w.OF_A_SAMPLE.strip(column.words)) or column.numbers is None:
            continue
        # Beside a height or a length, a bare "weight" is another measurement.
        is_bare = not column.mentions(w.OF_A_SAMPLE, w.SAMPLING_WEIGHT)
        if is_bare and any(other.mentions(w.MEASUREMENT) for other in columns):
            continue
        values = column.numbers if (whole := table.floats(column.name)) is None else whole
        if 0 <= np.fmin.reduce(values) < np.fmax.reduce(values):
            question = msg('Should each row count as much as its weight in "{name}"?')
            raise NeedsChoice(question.format(name=column.name), "weight", [column.name, NO_COLUMN])
