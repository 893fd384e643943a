"""Files with a probability for each of several classes, or with predicted classes only."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.data.class_names import opposite
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.errors import InputError, quoted
from metrics_core.language import joined, msg
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.side_columns import complete
from metrics_core.reading.columns.classes import Classes, find_class, read_classes
from metrics_core.reading.columns.values import refuse
from metrics_core.reading.roles.planning import Plan
from metrics_core.reading.roles.scores import read_scores
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import PLAIN


def _recode(column: Classes, classes: list[str]) -> Ints:
    """The column's codes into `classes`, which gains any class that it lacks."""
    known = tuple(classes)
    codes = []
    for name in column.names:
        found = name if name in known else find_class(name, known)
        if found is None:
            classes.append(name)
        codes.append(classes.index(found or name))
    return np.array([*codes, -1], np.int32)[column.codes]


def read_per_class(task: Task, plan: Plan, about: About) -> ClassPredictions:
    table, sources = task.table, plan.per_class
    classes = sorted(sources, key=lambda name: table.columns.index(sources[name][0]))
    columns = list(dict.fromkeys(sources[name][0] for name in classes))
    table.load(numbers=columns)
    scores, pairs = [], []
    for name in classes:
        column, item = sources[name]
        scores.append(read_scores(table, column, item, decimal=task.options.decimal))
        problem = "is negative, so it is not a probability. Give probabilities, or use --positive."
        refuse(table, column, scores[-1] < 0, problem)
        option = (item or PLAIN).option(column)
        pairs.append(msg('"{column}" for "{name}"', column=option, name=name))
    probabilities = np.column_stack(scores)
    predicted = np.where(np.isnan(probabilities).any(axis=1), -1, probabilities.argmax(axis=1))
    shown = joined([*pairs[:12], "..." * (len(pairs) > 12)], ", ")
    about = about.with_messages(msg("The probabilities are {pairs}.", pairs=shown))
    found, rows = _usable(task, replace(about, score=", ".join(columns)), classes, predicted)
    return replace(found, probabilities=probabilities[rows], sources=sources)


def read_hard_classes(task: Task, plan: Plan, about: About) -> ClassPredictions:
    table, labels = task.table, task.labels
    classes = list(labels.names)
    said = read_classes(table, plan.predicted)
    predicted = _recode(said, classes)
    if len(labels.names) > 1 and len(classes) == len(labels.names) + len(said.names):
        raise InputError(
            f'Column "{said.column}" holds {quoted(said.names)}, but the labels are '
            f"{quoted(labels.names)}. Write the classes the same way in both."
        )
    note = msg('"{column}" holds predicted classes, not scores.', column=said.column)
    if plan.score:
        note = msg(
            '"{confidence}" is the confidence in the class in "{column}".',
            confidence=plan.score,
            column=said.column,
        )
    about = replace(about, score=said.column).with_messages(note)
    if positive := plan.positive and find_class(plan.positive, classes):
        others = [name for name in classes if name != positive]
        negative = others[0] if len(others) == 1 else opposite(positive)
        about = replace(about, positive=positive, negative=negative)
    found, rows = _usable(task, about, classes, predicted)
    # A case with no confidence is the last to be handled automatically.
    confidence = np.nan_to_num(task.numbers(plan.score))[rows] if plan.score else None
    return replace(found, confidence=confidence)


def _usable(
    task: Task, about: About, classes: list[str], predicted: Ints
) -> tuple[ClassPredictions, Ints | slice]:
    """The rows that have a label, a predicted class and any weight, and their places."""
    options, truth = task.options, _recode(task.labels, classes)
    flags = ["--alert-log"] * about.alert_log + ["--lower-is-positive"] * about.lower_is_positive
    about = replace(about, alert_log=False, known_misses=None, lower_is_positive=False)
    columns = [*options.side_texts, options.current, *options.amounts, *options.rivals]
    if unused := [name for name in (*columns, *flags) if name]:
        message = msg(
            "{quoted} had no effect, and every row was used: these need scores for one "
            "positive class. Name it with --positive, in a file that has probabilities.",
            quoted=quoted(unused),
        )
        about = about.with_messages(Notice("columns_unused", message))
    # Rows are left out as they are with two classes, so a stand-in score marks the predicted ones.
    stand_in = np.where(predicted < 0, np.nan, np.float32(0))
    is_positive = truth == (classes.index(about.positive) if about.positive else -2)
    weighing = ReadOptions(weight=options.weight, count=options.count, decimal=options.decimal)
    kept = complete(task.table, weighing, Predictions(is_positive, stand_in, about), task.labels)
    rows = slice(None) if kept.source_rows is None else kept.source_rows
    codes = truth[rows].astype(np.int64), predicted[rows].astype(np.int64)
    weights = None if kept.mass is None else kept.mass.astype(np.float64)
    about = replace(kept.about, copies=None)
    return ClassPredictions(tuple(classes), *codes, about, weights=weights), rows
