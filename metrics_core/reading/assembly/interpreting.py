"""From a table to predictions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.data.class_names import opposite, polarity
from metrics_core.data.directions import main_name, with_directions
from metrics_core.data.predictions import ClassPredictions, Model, Predictions
from metrics_core.errors import InputError
from metrics_core.language import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.about import About
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly import counted, multiclass
from metrics_core.reading.assembly.side_columns import complete
from metrics_core.reading.assembly.today import find_today, without_today
from metrics_core.reading.cells.words import quoted
from metrics_core.reading.columns.classes import Classes, read_classes, two_of
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles import proposing
from metrics_core.reading.roles.confidence import split_predicted
from metrics_core.reading.roles.identifiers import id_to_check, repeated_ids
from metrics_core.reading.roles.labels import (
    check_proposed,
    choose_label,
    doubt_top_class,
    label_candidates,
)
from metrics_core.reading.roles.no_labels import (
    NO_LABELS,
    declines_labels,
    doubt_no_labels,
    is_empty,
    named_label,
    stand_in_classes,
)
from metrics_core.reading.roles.planning import (
    HardClasses,
    OneScore,
    PerClass,
    choose_score,
    make_plan,
)
from metrics_core.reading.roles.scores import explain, find_conversion, find_score, read_scores
from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.text.words import fold

_NO_OPTIONS = ReadOptions()


def interpret(table: Table, options: ReadOptions = _NO_OPTIONS) -> Predictions | ClassPredictions:
    """The table's labels and scores. Raises NeedsChoice where two readings are plausible."""
    texts = [table.find(name) for name in options.side_texts]
    numbers = [table.find(name) for name in _unpriced(table, options).side_numbers]
    rivals = [find_score(table, name)[0] for name in options.rivals]
    score = [] if options.score is None else [find_score(table, options.score)[0]]
    label = named_label(table, options)
    if options.predicted and options.predicted != NO_COLUMN:
        texts.append(split_predicted(table, options.predicted)[0])
    # A cost or a segment may be the score itself, but only when the user says so.
    today = find_today(table, options)
    texts += today.texts
    columns = proposing.free_columns(table, [*texts, *numbers, *rivals])
    columns = without_today(columns, today)
    numbers += today.numbers
    count_columns = counted.find_count_columns(columns)
    ranks = {} if label else label_candidates(columns, options)
    ranks = {name: rank for name, rank in ranks.items() if name not in score}
    if count_columns and label in (None, count_columns.positives) and max([0, *ranks.values()]) < 2:
        return _read_counts(table, options, count_columns, columns)

    # In a later file, only a column that is named as a label is taken for one.
    may_propose = not options.labels_may_be_late or max([0, *ranks.values()]) >= 2
    if options.label is None and may_propose:
        label = choose_label(table, ranks, options.score)
    if label is None or is_empty(table, label):
        return _read_scores_alone(table, options, columns, ranks)
    columns = proposing.for_label([c for c in columns if c.name != label], label)
    likely = score or [name for name, rank in proposing.rank_scores(columns).items() if rank][:1]
    table.load([label, *texts, *id_to_check(table)], [*likely, *numbers, *rivals])
    labels = read_classes(table, label)
    about = _about(table, options, label)
    if options.negative is not None:
        labels, positive = two_of(labels, options.positive, options.negative)
        options = replace(options, positive=positive)
    if likely and not (options.label or options.predicted or options.alert_log):
        doubt_top_class(table, labels, table.profile(likely[0]), ranks, options.decimal)
    plan = make_plan(table, labels, columns, options)
    used = [label, *texts, *numbers, *rivals, *(find_score(table, name)[0] for name in plan.used)]
    spare = [profile for name, profile in table.sample.profiles.items() if name not in used]
    options, about = counted.detect_count(spare, options, about)
    found: Predictions | ClassPredictions
    if isinstance(plan, PerClass):
        found = multiclass.read_per_class(table, options, labels, plan, about)
    elif isinstance(plan, HardClasses):
        found = multiclass.read_hard_classes(table, options, labels, plan, about)
    else:
        found = _read_binary(table, options, labels, plan, about)
    if options.label is None:
        check_proposed(table, found, ranks)
    if notices := counted.unused_weights(table, spare, labels, options):
        found = replace(found, about=replace(found.about, warnings=found.about.warnings + notices))
    return found


def _unpriced(table: Table, options: ReadOptions) -> ReadOptions:
    """Without the cost columns that the file lacks, since with no labels nothing is priced."""
    present = {*map(fold, table.columns)}
    amounts = tuple(name for name in options.amounts if fold(name) in present)
    return replace(options, amounts=amounts, needs=())


def _about(table: Table, options: ReadOptions, label: str) -> About:
    return About(
        label=label,
        positive="",
        negative="",
        lower_is_positive=options.lower_is_positive,
        alert_log=options.alert_log,
        known_misses=options.known_misses,
        file=table.name,
        sha256=table.sha256,
        header=table.header,
        notes=table.notes,
        warnings=table.warnings + repeated_ids(table, options),
        reading={**table.opened_with, **options.given},
        files=table.files,
    )


def _read_model(
    table: Table,
    options: ReadOptions,
    name: str,
    conversion: Conversion | None,
    labels: Classes | None,
    about: About,
) -> Model:
    column, item = find_score(table, name)
    is_as_written = conversion == PLAIN
    conversion = item if is_as_written else conversion or item
    if conversion is None and labels is not None and not is_as_written:
        conversion = find_conversion(table, column, labels, about.positive, options)
    scores = read_scores(table, column, conversion, decimal=options.decimal)
    return Model(scores, replace(about, score=column, conversion=conversion))


def _read_binary(
    table: Table, options: ReadOptions, labels: Classes, plan: OneScore, about: About
) -> Predictions:
    others = [name for name in labels.names if name != plan.positive]
    negative = others[0] if len(others) == 1 else options.negative or opposite(plan.positive)
    if len(others) > 1:
        negative = f"not {plan.positive}"
        note = msg(
            '"{positive}" is compared with all of {others}.',
            positive=plan.positive,
            others=quoted(others),
        )
        about = replace(about, notes=(*about.notes, note))
    about = replace(about, positive=plan.positive, negative=negative)
    model = _read_model(table, options, plan.score, options.conversion, labels, about)
    # `predicted` applies to the first model only.
    rivals, others_options = {}, replace(options, predicted=options.predicted and NO_COLUMN)
    for name in options.rivals:
        column, item = find_score(table, name)
        rivals[name if item else column] = _read_model(
            table, others_options, name, None, labels, about
        )
    notes = [
        note
        for each in (model, *rivals.values())
        for note in explain(each.about.score, each.about.conversion, plan.positive)
    ]
    about = replace(model.about, notes=(*about.notes, *notes))
    found = Predictions(labels.rows_of(plan.positive), model.scores, about, rivals=rivals)
    found = complete(table, options, found, labels.codes < 0, other_labels=labels.set_aside)
    return _directed(table, options, found)


def _read_scores_alone(
    table: Table, options: ReadOptions, columns: Sequence[Profile], ranks: dict[str, int]
) -> Predictions:
    numeric = proposing.rank_scores([column for column in columns if column.distinct])
    score = options.score or choose_score(table, numeric)
    profile = table.profile(find_score(table, score)[0])
    if not (declines_labels(table, options) or named_label(table, options)):
        doubt_no_labels(table, columns, ranks, profile)
    refuse_conflicts({Feature.NO_LABELS: True} | options.declared_features)
    options = _unpriced(table, options)
    texts, numbers = (list(map(table.find, n)) for n in (options.side_texts, options.side_numbers))
    today = find_today(table, options)
    texts, numbers = [*texts, *today.texts], [*numbers, *today.numbers]
    table.load([*texts, *id_to_check(table)], [profile.name, *numbers])
    spare = [
        each
        for each in table.sample.profiles.values()
        if each.name not in (profile.name, *texts, *numbers)
    ]
    options, about = counted.detect_count(spare, options, _about(table, options, ""))
    classes, positive, predicted = stand_in_classes(table, options, columns, profile)
    about = replace(
        about,
        has_labels=False,
        positive=positive,
        negative=f"not {positive}",
        warnings=(NO_LABELS, *about.warnings),
    )
    model = _read_model(
        table, replace(options, predicted=predicted), score, options.conversion, classes, about
    )
    nobody = np.zeros(len(model.scores), np.bool_)
    counted.unused_weights(table, spare, replace(classes, codes=nobody.view(np.int8)), options)
    return complete(table, options, Predictions(nobody, model.scores, model.about), nobody)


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
    about = replace(about, positive="positive", negative="negative", notes=(*about.notes, note))
    model = _read_model(table, options, score, options.conversion, None, about)
    origin = np.tile(np.arange(len(model.scores)), 2)
    found = Predictions(
        is_positive=np.arange(len(origin)) < len(model.scores),
        scores=model.scores[origin],
        about=model.about,
        repeats=counted.read_repeats(table, counts, options),
    )
    return complete(table, options, found, np.zeros(len(origin), np.bool_), origin)
