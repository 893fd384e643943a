"""Files with a probability for each of several classes, or with predicted classes only."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Floats, Ints
from metrics_core.data.class_names import opposite
from metrics_core.data.predictions import ClassPredictions
from metrics_core.errors import InputError
from metrics_core.language import joined, msg
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.role_columns import read_counts, read_weights
from metrics_core.reading.assembly.side_columns import leave_out
from metrics_core.reading.cells.words import quoted
from metrics_core.reading.columns.classes import Classes, find_class, read_classes
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import refuse
from metrics_core.reading.roles.planning import HardClasses, PerClass
from metrics_core.reading.roles.scores import read_scores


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


def read_per_class(
    table: Table, options: ReadOptions, labels: Classes, plan: PerClass, about: About
) -> ClassPredictions:
    places = {name: place for place, name in enumerate(table.columns)}
    sources = {name: (column, plan.items.get(name)) for name, column in plan.family.items()}
    classes = sorted(sources, key=lambda name: places[sources[name][0]])
    columns = list(dict.fromkeys(sources[name][0] for name in classes))
    table.load(numbers=columns)
    scores = []
    for name in classes:
        scores.append(read_scores(table, *sources[name], decimal=options.decimal))
        problem = "is negative, so it is not a probability. Give probabilities, or use --positive."
        refuse(table, sources[name][0], scores[-1] < 0, problem)
    probabilities = np.column_stack(scores)
    predicted = np.where(np.isnan(probabilities).any(axis=1), -1, probabilities.argmax(axis=1))
    shown = {**plan.family, **{n: how.option(plan.family[n]) for n, how in plan.items.items()}}
    pairs = [msg('"{column}" for "{name}"', column=shown[n], name=n) for n in classes[:12]]
    note = msg(
        "The probabilities are {pairs}.", pairs=joined([*pairs, "..." * (len(classes) > 12)], ", ")
    )
    about = replace(about, score=", ".join(columns), notes=(*about.notes, note))
    found = _complete(table, options, about, classes, labels, predicted, probabilities, None)
    return replace(found, sources=sources)


def read_hard_classes(
    table: Table, options: ReadOptions, labels: Classes, plan: HardClasses, about: About
) -> ClassPredictions:
    classes = list(labels.names)
    said = read_classes(table, plan.predicted)
    predicted = _recode(said, classes)
    if len(labels.names) > 1 and len(classes) == len(labels.names) + len(said.names):
        raise InputError(
            f'Column "{said.column}" holds {quoted(said.names)}, but the labels are '
            f"{quoted(labels.names)}. Write the classes the same way in both."
        )
    note = msg(
        '"{column}" holds predicted classes, not scores, so there is no threshold to '
        "choose. Export the model's probabilities to choose one.",
        column=said.column,
    )
    confidence = None
    if plan.confidence is not None:
        note = msg(
            '"{confidence}" is the confidence in the class in "{column}".',
            confidence=plan.confidence,
            column=said.column,
        )
        # A case with no confidence is the last to be handled automatically.
        confidence = np.nan_to_num(read_scores(table, plan.confidence, decimal=options.decimal))
    about = replace(about, score=said.column, notes=(*about.notes, note))
    positive = plan.positive and find_class(plan.positive, classes)
    if positive:
        others = [name for name in classes if name != positive]
        negative = others[0] if len(others) == 1 else opposite(positive)
        about = replace(about, positive=positive, negative=negative)
    return _complete(table, options, about, classes, labels, predicted, None, positive, confidence)


def _complete(
    table: Table,
    options: ReadOptions,
    about: About,
    classes: list[str],
    labels: Classes,
    predicted: Ints,
    probabilities: Floats | None,
    positive: str | None,
    confidence: Floats | None = None,
) -> ClassPredictions:
    truth = _recode(labels, classes)
    flags = ["--alert-log"] * about.alert_log + ["--lower-is-positive"] * about.lower_is_positive
    about = replace(about, alert_log=False, known_misses=None, lower_is_positive=False)
    if unused := [
        *options.side_texts,
        *filter(None, [options.current]),
        *options.amounts,
        *options.rivals,
        *flags,
    ]:
        message = msg(
            "{quoted} had no effect, and every row was used: these need scores for one "
            "positive class. Name it with --positive, in a file that has probabilities.",
            quoted=quoted(unused),
        )
        about = replace(about, warnings=(*about.warnings, Notice("columns_unused", message)))
    lacking = {about.score: predicted < 0}
    weights = None
    if weight := options.role_columns.get("weight"):
        about = replace(about, weight=table.find(weight))
        weights = read_weights(table, table.find(weight), options.decimal)
    if options.count is not None:
        about = replace(about, count=table.find(options.count))
        counts = read_counts(table, table.find(options.count), options.decimal)
        weights = counts if weights is None else weights * counts
    if weights is not None:
        lacking[about.weight or about.count or ""] = np.isnan(weights)
    is_positive = truth == (classes.index(positive) if positive else -2)
    kept = leave_out(table, about, is_positive, truth < 0, lacking, labels.set_aside, weights)
    rows = slice(None) if kept.used is None else kept.used
    return ClassPredictions(
        classes=tuple(classes),
        truth=truth[rows].astype(np.int64),
        predicted=predicted[rows].astype(np.int64),
        about=kept.about,
        probabilities=None if probabilities is None else probabilities[rows],
        weights=None if weights is None else weights[rows],
        confidence=None if confidence is None else confidence[rows],
    )
