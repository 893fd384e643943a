"""Whether a file has no labels, or only labels that were not recognised."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.data.class_names import opposite
from metrics_core.data.in_memory import sweep
from metrics_core.errors import LabelsInDoubt, NeedsChoice, quoted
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
from metrics_core.reading.roles.labels import auc_error
from metrics_core.reading.roles.proposing import (
    LIKELY,
    Ranks,
    beyond_chance,
    is_cut_of,
    records_action,
    says_prediction,
)
from metrics_core.reading.roles.task import Task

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


def is_empty(table: Table, column: str) -> bool:
    return not table.profile(column).distinct and not read_classes(table, column).names


def doubt_no_labels(
    table: Table, columns: Sequence[Profile], ranks: Ranks, score: Profile, *, is_later: bool
) -> None:
    """Asks about any column that is named as a label, or whose values the scores predict."""

    def may_be_label(column: Profile) -> bool:
        if column is score or says_prediction(column) or column.mentions(w.SCORE):
            return False
        if not column.distinct:
            # The first rows may be the latest, whose labels are still to come.
            has_few = 0 < len(table.coded(column.name).values) <= 4
            return has_few and not is_empty(table, column.name)
        is_named = column.mentions(w.TRUTH) or w.LABEL.is_all(column.words)
        if is_named or ranks.get(column.name, 0) >= LIKELY:
            return True
        # Once a rule is in production, its decisions are expected beside the scores.
        follows_score = beyond_chance(list(column.classes.values())) and is_cut_of(column, score)
        is_expected = is_later and (follows_score or records_action(column))
        return not is_expected and _is_predicted(column, score)

    if doubted := [column.name for column in columns if may_be_label(column)]:
        raise LabelsInDoubt(
            f"{table.name} seems to have no true labels among {quoted(table.columns)}. Does a "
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
        error = auc_error(int(np.count_nonzero(is_member := values == key)), len(values))
        if math.isfinite(error):
            distance = abs(sweep(is_member, score.numbers[scored]).roc_auc - 0.5)
            # Too few rows cannot show that a two-valued column is not the label.
            is_open = len(column.classes) == 2 and distance + 2 * error > _LEAST_SEPARATION
            if is_open or distance > max(_LEAST_SEPARATION, 2 * error):
                return True
    return False


def unlabelled_task(
    table: Table, options: ReadOptions, columns: Sequence[Profile], score: Profile
) -> Task:
    """The classes that say how the score is made: the predicted ones, or else made-up ones."""
    if options.predicted and options.predicted != NO_COLUMN and options.conversion is None:
        classes = read_classes(table, split_predicted(table, options.predicted)[0])
        if (positive := options.positive or evident_positive(classes)) is None:
            raise ask_positive(table, classes)
        return Task(table, options, classes, given_class(classes, positive, "positive"))
    said = [column.name for column in columns if len(column.classes) == 2 and column is not score]
    is_high = score.is_probability and score.present.min() >= 0.5
    if said and is_high and options.predicted is None and not options.labels_may_be_late:
        question = f'No "{score.name}" is below 0.5. Is it the confidence in a predicted class?'
        raise NeedsChoice(question, "predicted", [*said, NO_COLUMN])
    positive = options.positive or "1"
    classes = Classes("", np.zeros(0, np.int8), (opposite(positive), positive))
    return Task(table, replace(options, predicted=NO_COLUMN), classes, positive)
