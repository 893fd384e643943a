"""The reader's proposal for data too large to read: made on a sample, and checked for all rows."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.engines.dataset import Dataset
from metrics_core.engines.labels import Sides
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.language import msg
from metrics_core.provenance.about import About
from metrics_core.reading import ReadOptions, Table, interpret, label_values, open_table
from metrics_core.reading.cells.words import quoted
from metrics_core.reading.columns.classes import read_classes
from metrics_core.reading.formats.sources import InMemory


def propose_label(sample: Table, options: ReadOptions) -> str:
    try:
        about = interpret(sample, options).about
    except NeedsChoice as choice:
        if choice.option != "positive":
            raise
        # Any positive class gives the same label column. It is asked for once all are known.
        return interpret(sample, replace(options, positive=choice.candidates[0])).about.label
    refuse_conflicts({Feature.NO_LABELS: not about.has_labels, Feature.ON_DISK: True})
    return about.label


def propose(
    dataset: Dataset, sample: Table, options: ReadOptions, label: str, labels: list[Any]
) -> About:
    """The reading of the sample, once it holds each of the `labels` that occur in any row."""
    table = _with_labels(sample, label, labels)
    classes = label_values(table, label)
    if options.positive is None and options.negative is None and len(classes) > 2:
        raise NeedsChoice(
            f'Column "{label}" has {len(classes)} values: {quoted(classes)}. With this many rows, '
            "one class is compared with all the others. Which is positive?",
            "positive",
            classes,
        )
    found = interpret(table, replace(options, label=label))
    _refuse_other_than_scores(dataset, found)
    note = msg(
        "The {rows:,} rows were counted on disk. The columns were recognised from a "
        "sample of them.",
        rows=dataset.rows,
    )
    # The reader's warnings are dropped, because they describe only the sample.
    return replace(
        found.about, notes=(*found.about.notes, note), warnings=(), reading=options.given
    )


def classify_as_read(values: list[Any], about: About) -> Sides:
    """As the reader would: `Yes` and `yes` are one class, and a blank is none."""
    positives, negatives, others = [], [], []
    if values:
        classes = read_classes(open_table({"label": values}), "label")
        is_positive = classes.rows_of(about.positive)
        positives = list(compress(values, is_positive))
        is_negative = (classes.codes >= 0) & ~is_positive
        if "negative" in about.reading:
            is_negative = classes.rows_of(about.negative)
        negatives = list(compress(values, is_negative))
        others = list(compress(values, (classes.codes >= 0) & ~is_positive & ~is_negative))
    return Sides(positives, negatives, about.positive, about.negative, others)


def _with_labels(sample: Table, label: str, labels: list[Any]) -> Table:
    """A rare class may miss the sample, so each absent label gets a copy of the first row."""
    source = sample.source
    assert isinstance(source, InMemory)
    cells = source.cells
    seen = set(cells[label].to_pylist())
    absent = [value for value in labels if value not in seen]
    copies = cells.take(np.zeros(len(absent), np.int64)).set_column(
        cells.column_names.index(label), label, pa.array(absent, cells[label].type)
    )
    whole = InMemory(
        pa.concat_tables([copies, cells]),
        place=lambda row: source.place(max(row - len(absent), 0)),
        written=source.header,
    )
    return Table(whole, sample.name, sha256=lambda: sample.sha256, files=sample.files)


def _refuse_other_than_scores(dataset: Dataset, found: Predictions | ClassPredictions) -> None:
    if isinstance(found, ClassPredictions):
        remedy = "Name a column of scores with --score, and its class with --positive."
        raise _too_large(dataset, "An evaluation of predicted classes", remedy)
    if found.repeats is not None:
        remedy = "Round the scores to fewer digits when you group them."
        raise _too_large(dataset, "A file of counts", remedy)
    if (conversion := found.about.conversion) is not None:
        raise _too_large(dataset, f'Making a score from "{found.about.score}"', conversion.remedy)


def _too_large(dataset: Dataset, what: str, remedy: str) -> InputError:
    return InputError(
        f"{what} needs the rows in memory, and the {dataset.rows:,} rows of {dataset.name} are "
        f"too many. {remedy}"
    )
