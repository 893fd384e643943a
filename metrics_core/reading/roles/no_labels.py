"""Whether a file has no labels, or only labels that were not recognised."""

import math
from collections.abc import Sequence

import numpy as np

from metrics_core.data.class_names import opposite
from metrics_core.data.in_memory import sweep
from metrics_core.errors import InputError, LabelsInDoubt, NeedsChoice
from metrics_core.language.messages import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.about import Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.classes import (
    Classes,
    ask_positive,
    evident_positive,
    given_class,
    read_classes,
)
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles.confidence import split_predicted
from metrics_core.reading.roles.labels import find_label
from metrics_core.reading.roles.proposing import says_prediction

# An AUC nearer than this to 0.5 is that of a region or a channel, not of the outcome.
_LEAST_SEPARATION = 0.15

NO_LABELS = Notice(
    "no_labels",
    msg(
        "These scores have no true labels. They tell how many cases a threshold flags, but not "
        "whether it flags the right ones. If a column says what really happened, name it as the "
        "label."
    ),
)


def named_label(table: Table, options: ReadOptions) -> str | None:
    """The label column that was asked for. A later file may lack it."""
    if options.label is None or declines_labels(table, options):
        return None
    try:
        return find_label(table, options.label)
    except InputError:
        if not options.labels_may_be_late:
            raise
        return None


def declines_labels(table: Table, options: ReadOptions) -> bool:
    return options.label == NO_COLUMN and NO_COLUMN not in table.columns


def is_empty(table: Table, column: str) -> bool:
    return not table.profile(column).distinct and not read_classes(table, column).names


def doubt_no_labels(
    table: Table, columns: Sequence[Profile], ranks: dict[str, int], score: Profile
) -> None:
    """Asks about any column that is named as a label, or whose values the scores predict."""

    def may_be_label(column: Profile) -> bool:
        if column is score or says_prediction(column) or w.SCORE.is_in(column.words):
            return False
        is_named = w.TRUTH.is_in(column.words) or w.LABEL.is_all(column.words)
        if not column.distinct:
            # The first rows may be the latest, whose labels are still to come.
            return 0 < len(table.coded(column.name).values) <= 4 and not is_empty(
                table, column.name
            )
        return is_named or ranks.get(column.name, 0) >= 2 or _is_predicted(column, score)

    if doubted := [column.name for column in columns if may_be_label(column)]:
        raise LabelsInDoubt(
            f"{table.name} seems to have no true labels among {w.quoted(table.columns)}. Does a "
            "column say what really happened?",
            "label",
            [*doubted, NO_COLUMN],
        )


def _is_predicted(column: Profile, score: Profile) -> bool:
    """Whether the first rows leave it open that the scores tell one value from the others."""
    if not column.classes or column.is_fractional:
        return False
    if score.numbers is None:
        return True
    scored = np.isfinite(score.numbers)
    values = np.array([w.class_key(value or "") for value in column.text.to_pylist()])[scored]
    for key in column.classes:
        size = np.count_nonzero(is_member := values == key)
        if pairs := size * (len(values) - size):
            error = math.sqrt((len(values) + 1) / (12 * pairs))
            distance = abs(sweep(is_member, score.numbers[scored]).roc_auc - 0.5)
            # Too few rows cannot show that a two-valued column is not the label.
            is_open = len(column.classes) == 2 and distance + 2 * error > _LEAST_SEPARATION
            if is_open or distance > max(_LEAST_SEPARATION, 2 * error):
                return True
    return False


def stand_in_classes(
    table: Table, options: ReadOptions, columns: Sequence[Profile], score: Profile
) -> tuple[Classes, str, str]:
    """What says how the score is made: the classes, the positive one, and the predicted column."""
    if options.predicted and options.predicted != NO_COLUMN and options.conversion is None:
        classes = read_classes(table, split_predicted(table, options.predicted)[0])
        positive = options.positive or evident_positive(classes)
        if positive is None:
            raise ask_positive(table, classes)
        return classes, given_class(classes, positive, "positive"), options.predicted
    said = [column.name for column in columns if len(column.classes) == 2 and column is not score]
    is_high = score.is_probability and score.present.min() >= 0.5
    if said and is_high and options.predicted is None and not options.labels_may_be_late:
        question = f'No "{score.name}" is below 0.5. Is it the confidence in a predicted class?'
        raise NeedsChoice(question, "predicted", [*said, NO_COLUMN])
    positive = options.positive or "1"
    classes = Classes("", np.zeros(0, np.int8), (opposite(positive), positive))
    return classes, positive, NO_COLUMN
