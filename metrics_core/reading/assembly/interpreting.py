"""From a table to predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.data.class_names import opposite, polarity
from metrics_core.data.directions import main_name, with_directions
from metrics_core.data.predictions import ClassPredictions, Model, Predictions
from metrics_core.errors import InputError, quoted
from metrics_core.language import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.about import About
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly import counted
from metrics_core.reading.assembly.multiclass import read_hard_classes, read_per_class
from metrics_core.reading.assembly.side_columns import complete
from metrics_core.reading.assembly.today import find_today, without_today
from metrics_core.reading.columns.classes import Classes, given_class, read_classes, two_of
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles import no_labels, proposing
from metrics_core.reading.roles.confidence import split_predicted
from metrics_core.reading.roles.identifiers import id_to_check, repeated_ids
from metrics_core.reading.roles.labels import (
    check_proposed,
    choose_label,
    doubt_top_class,
    given_label,
    label_candidates,
)
from metrics_core.reading.roles.planning import choose_score, make_plan
from metrics_core.reading.roles.proposing import LIKELY, Ranks
from metrics_core.reading.roles.scores import find_conversion, find_score, read_scores
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.text.words import fold

_NO_OPTIONS = ReadOptions()


class _Given(NamedTuple):
    """The columns that the options name besides the label and the score, and the columns left."""

    texts: list[str]
    numbers: list[str]
    free: list[Profile]


def interpret(table: Table, options: ReadOptions = _NO_OPTIONS) -> Predictions | ClassPredictions:
    """The table's labels and scores. Raises NeedsChoice where two readings are plausible."""
    if options.saved_group and options.group is None and table.has(options.saved_group):
        options = replace(options, group=options.saved_group)
    given = _given_columns(table, options)
    score = options.score and find_score(table, options.score)[0]
    label = named = given_label(table, options)
    ranks = {} if label else label_candidates(given.free, options)
    ranks.pop(score or "", None)
    has_likely = max(ranks.values(), default=0) >= LIKELY
    counts = counted.find_count_columns(given.free)
    if counts and (not label or label == counts.positives) and not has_likely:
        return _read_counts(table, options, counts, given.free)
    # In a later file, only a column that is named as a label is taken for one.
    if options.label is None and (has_likely or not options.labels_may_be_late):
        label = choose_label(table, ranks, options.score)
    if label and not no_labels.is_empty(table, label):
        return _read_labelled(table, options, given, label, ranks)
    return _read_unlabelled(table, options, given, ranks if named is None else None)


def _given_columns(table: Table, options: ReadOptions) -> _Given:
    texts = [table.find(name) for name in options.side_texts]
    numbers = [table.find(name) for name in _unpriced(table, options).side_numbers]
    numbers += [find_score(table, name)[0] for name in options.rivals]
    if options.predicted and options.predicted != NO_COLUMN:
        texts.append(split_predicted(table, options.predicted)[0])
    today = find_today(table, options)
    # A cost or a segment may be the score itself, but only when the user says so.
    free = without_today(proposing.free_columns(table, [*texts, *today.texts, *numbers]), today)
    return _Given([*texts, *today.texts], [*numbers, *today.numbers], free)


def _load(
    table: Table, options: ReadOptions, given: _Given, labels: list[str], scores: list[str]
) -> None:
    """Every column that is likely to be needed, in one pass over the file."""
    times = [table.find(name) for name in [options.named_columns.get("time")] if name]
    texts = [name for name in given.texts if name not in times]
    table.load([*labels, *texts, *id_to_check(table)], [*scores, *given.numbers], times)


def _spare(table: Table, given: _Given, *used: str) -> list[Profile]:
    taken = {*given.texts, *given.numbers, *used}
    return [profile for name, profile in table.sample.profiles.items() if name not in taken]


def _read_labelled(
    table: Table, options: ReadOptions, given: _Given, label: str, ranks: Ranks
) -> Predictions | ClassPredictions:
    columns = proposing.for_label([c for c in given.free if c.name != label], label)
    likely = proposing.best_of(proposing.rank_scores(columns))[:1]
    likely = [find_score(table, options.score)[0]] if options.score else likely
    _load(table, options, given, [label], likely)
    labels, about = read_classes(table, label), _about(table, options, label)
    if options.negative is not None:
        labels, positive = two_of(labels, options.positive, options.negative)
        options = replace(options, positive=positive)
    if not labels.names:
        raise InputError(f'Column "{label}" is empty, so there are no true labels. Fill it in.')
    if likely and not (options.label or options.predicted or options.alert_log):
        doubt_top_class(Task(table, options, labels), table.profile(likely[0]), ranks)
    positive = "" if options.positive is None else given_class(labels, options.positive, "positive")
    plan = make_plan(Task(table, options, labels, positive), columns)
    spare = _spare(table, given, label, *(find_score(table, name)[0] for name in plan.columns))
    options, about = counted.detect_count(spare, options, about)
    task = Task(table, options, labels, plan.positive)
    found: Predictions | ClassPredictions
    if plan.per_class or plan.predicted:
        found = (read_per_class if plan.per_class else read_hard_classes)(task, plan, about)
    else:
        found = _read_binary(task, plan.score, about)
    if options.label is None:
        check_proposed(table, found, ranks)
    counted.ask_about_weights(table, options, spare)
    return found


def _unpriced(table: Table, options: ReadOptions) -> ReadOptions:
    """Without the cost columns that the file lacks, since with no labels nothing is priced."""
    return replace(options, amounts=tuple(filter(table.has, options.amounts)), needs=())


def _about(table: Table, options: ReadOptions, label: str) -> About:
    return About(
        label=label,
        positive="",
        negative="",
        lower_is_positive=options.lower_is_positive,
        alert_log=options.alert_log,
        no_alert_log=options.no_alert_log,
        known_misses=options.known_misses,
        file=table.name,
        sha256=table.sha256,
        header=table.header,
        notes=table.notes,
        warnings=table.warnings + repeated_ids(table, options),
        thousands_points=table.sample.thousands_points(options.decimal),
        reading={**table.opened_with, **options.given},
        files=table.files,
    )


def _read_model(task: Task, name: str, conversion: Conversion | None, about: About) -> Model:
    """With no `conversion` one is inferred, and with `PLAIN` the column is taken as it is."""
    column, item = find_score(task.table, name)
    if conversion is None:
        conversion = item or find_conversion(task, column)
    elif conversion == PLAIN:
        conversion = item
    scores = read_scores(task.table, column, conversion, decimal=task.options.decimal)
    return Model(scores, replace(about, score=column, conversion=conversion))


def _read_binary(task: Task, score: str, about: About) -> Predictions:
    table, options, positive = task.table, task.options, task.positive
    others = [name for name in task.labels.names if name != positive]
    negative = others[0] if len(others) == 1 else options.negative or opposite(positive)
    if len(others) > 1:
        negative, note = f"not {positive}", msg('"{positive}" is compared with all of {others}.')
        about = about.with_messages(note.format(positive=positive, others=quoted(others)))
    about = replace(about, positive=positive, negative=negative)
    model, rivals = _read_model(task, score, options.conversion, about), {}
    # `predicted` applies to the first model only.
    rest = replace(task, options=replace(options, predicted=options.predicted and NO_COLUMN))
    for name in options.rivals:
        column, item = find_score(table, name)
        rivals[name if item else column] = _read_model(rest, name, None, about)
    about = model.about
    for each in (model.about, *(rival.about for rival in rivals.values())):
        about = about.with_messages(*(each.conversion or PLAIN).notes(each.score, positive))
    found = Predictions(task.labels.rows_of(positive), model.scores, about, rivals=rivals)
    return _directed(table, options, complete(table, options, found, task.labels))


def _read_unlabelled(
    table: Table, options: ReadOptions, given: _Given, label_ranks: Ranks | None
) -> Predictions:
    """`label_ranks` is None where the options leave no doubt that there are no labels."""
    filled = [column for column in given.free if column.distinct]
    score = options.score or choose_score(table, proposing.rank_scores(filled))
    profile = table.profile(find_score(table, score)[0])
    if label_ranks is not None:
        is_later = options.labels_may_be_late
        no_labels.doubt_no_labels(table, given.free, label_ranks, profile, is_later=is_later)
    refuse_conflicts({Feature.NO_LABELS: True} | options.declared_features)
    _load(table, options, given, [], [profile.name])
    options, spare = _unpriced(table, options), _spare(table, given, profile.name)
    options, about = counted.detect_count(spare, options, _about(table, options, ""))
    task = no_labels.unlabelled_task(table, options, given.free, profile)
    about = replace(about, positive=task.positive, negative=f"not {task.positive}")
    about = replace(about, has_labels=False, warnings=(no_labels.NO_LABELS, *about.warnings))
    model = _read_model(task, score, options.conversion, about)
    counted.ask_about_weights(table, options, spare)
    found = Predictions(np.zeros(len(model.scores), np.bool_), model.scores, model.about)
    return complete(table, options, found)


def _directed(table: Table, options: ReadOptions, found: Predictions) -> Predictions:
    """A direction may be given for a column that is no longer compared."""
    models = {find_score(table, name): name for name in (main_name(found.about), *found.rivals)}
    lower, higher = (
        [models[score] for name in names if (score := find_score(table, name)) in models]
        for names in (options.lower_for, options.higher_for)
    )
    return with_directions(found, lower, higher)


def _read_counts(
    table: Table, options: ReadOptions, counts: counted.CountColumns, columns: Sequence[Profile]
) -> Predictions:
    refuse_conflicts({Feature.COUNTS_FILE: True} | options.declared_features)
    given = options.positive
    if given is not None and not polarity(given) and fold(given) != fold(counts.positives):
        raise InputError(
            f'In a file of counts, "{counts.positives}" counts the positive class. Leave out '
            "--positive, or swap the names of the columns."
        )
    rest = [column for column in columns if column.name not in (counts.positives, counts.others)]
    score = options.score or choose_score(table, proposing.rank_scores(rest))
    table.load(numbers=[find_score(table, score)[0], counts.positives, counts.others])
    about = _about(table, options, counts.positives)
    note = msg(
        'Each row counts the cases at one score, in "{positives}" and "{others}".',
        positives=counts.positives,
        others=counts.others,
    )
    about = replace(about, positive="positive", negative="negative").with_messages(note)
    task = Task(table, options, Classes("", np.zeros(0, np.int8), ()))
    model = _read_model(task, score, options.conversion or PLAIN, about)
    rows, repeats = len(model.scores), counted.read_repeats(table, counts, options)
    is_positive, origin = np.repeat([True, False], rows), np.tile(np.arange(rows), 2)
    found = Predictions(is_positive, model.scores[origin], model.about, repeats=repeats)
    return complete(table, options, replace(found, source_rows=origin))
