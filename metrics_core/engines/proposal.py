"""The reader's proposal for data too large to read: made on a sample that holds every class."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines.values import Values
from metrics_core.errors import NeedsChoice, quoted
from metrics_core.language import msg
from metrics_core.provenance.about import About
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading import Table, interpret, label_values
from metrics_core.reading.formats.sources import InMemory, with_plain_strings
from metrics_core.reading.roles.labels import given_label

# These describe only the sample.
_DROPPED_WARNINGS = ("rows_left_out", "repeated_ids", "alert_log")


class Proposal(NamedTuple):
    about: About
    # Each cost column in the dataset, by the name that was asked for.
    amounts: dict[str, str]
    # The values of the label and of the split column.
    labels: Values | None
    splits: Values | None


def propose(
    sample: Table, options: ReadOptions, rows: int, values_of: Callable[[str], Values]
) -> Proposal:
    # A sample can lack the rows after a date, and those that have a cost.
    asked = replace(options, split_date=None, needs=(), saved_group=None)
    splits = labels = None
    if split := options.named_columns.get("split"):
        sample = _with_every_value(sample, splits := values_of(sample.find(split)))
    if label := given_label(sample, asked) or _proposed_label(sample, asked):
        sample = _with_every_value(sample, labels := values_of(label))
        asked = replace(asked, label=label)
        classes = label_values(sample, label)
        if options.positive is None and options.negative is None and len(classes) > 2:
            raise NeedsChoice(
                f'Column "{label}" has {len(classes)} values: {quoted(classes)}. With this many '
                "rows, one class is compared with all the others. Which is positive?",
                "positive",
                classes,
            )
    found = _interpreted(sample, asked)
    refuse_conflicts({Feature.ON_DISK: True, Feature.CLASSES: not isinstance(found, Predictions)})
    assert isinstance(found, Predictions)
    about, notes = found.about, [*found.about.notes]
    if options.split_date is not None:
        notes.append(
            msg("The rows on or after {split_date} are held out.", split_date=options.split_date)
        )
    notes.append(
        msg(
            "The {rows:,} rows were counted on disk. The columns were recognised from a "
            "sample of them.",
            rows=rows,
        )
    )
    about = replace(
        about,
        notes=tuple(notes),
        warnings=tuple(each for each in about.warnings if each.code not in _DROPPED_WARNINGS),
        alert_log=options.alert_log,
        reading=options.given,
    )
    amounts = {name: sample.find(name) for name in found.amounts}
    return Proposal(about, amounts, labels if about.has_labels else None, splits)


def _interpreted(sample: Table, options: ReadOptions) -> Predictions | ClassPredictions:
    found = interpret(sample, options)
    is_counted = isinstance(found, Predictions) and found.repeats is not None
    refuse_conflicts({Feature.ON_DISK: True, Feature.COUNTS_FILE: is_counted})
    return found


def _proposed_label(sample: Table, options: ReadOptions) -> str:
    """Empty where there is none."""
    try:
        found = _interpreted(sample, options)
    except NeedsChoice as choice:
        if choice.option != "positive":
            raise
        # Any positive class gives the same label column. It is asked for once all are known.
        found = _interpreted(sample, replace(options, positive=choice.candidates[0]))
    return found.about.label


def _with_every_value(sample: Table, values: Values) -> Table:
    """A rare value may miss the sample, so each absent one gets a copy of the first row."""
    source, column = sample.source, values.column
    assert isinstance(source, InMemory)
    cells = pa.Table.from_batches(map(with_plain_strings, source.cells.to_batches()))
    written = values.distinct[1:]
    absent = written.filter(pc.invert(pc.is_in(written, cells[column])))
    if not len(absent):
        return sample
    copies = cells.take(np.zeros(len(absent), np.int64))
    copies = copies.set_column(cells.column_names.index(column), cells.field(column), absent)
    whole = InMemory(
        pa.concat_tables([copies, cells]),
        place=lambda row: source.place(max(row - len(absent), 0)),
        written=source.header,
    )
    return Table(whole, sample.name, sha256=lambda: sample.sha256, files=sample.files)
