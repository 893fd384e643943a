"""A score that is the confidence in whichever class was predicted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Ints
from metrics_core.data.class_names import polarity
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import CONFIDENCE, EITHER_CLASS, LABEL, PREDICTION
from metrics_core.reading.columns.classes import Classes, find_class, read_classes, renaming
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles import proposing
from metrics_core.reading.roles.labels import LIKE_A_PREDICTION, doubt_label
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.shares import Confidence

# In fewer rows, a plain score can stay above a half by chance.
MIN_ROWS_TO_INFER = 12


@dataclass(frozen=True)
class _Evidence:
    # False where a plain score could look the same by chance.
    is_clear: bool
    is_percent: bool


def scale_of(values: Floats) -> int | None:
    """1 or 100, where the values lie between 0 and that."""
    if np.fmin.reduce(values, initial=0) < 0:
        return None
    return next((whole for whole in (1, 100) if np.fmax.reduce(values, initial=0) <= whole), None)


def split_predicted(table: Table, predicted: str) -> tuple[str, str | None]:
    """`label=SPAM` names a column, and the class in it that stands for the positive one."""
    column, _, name = predicted.partition("=")
    is_pair = name and predicted not in table.columns
    return (table.find(column), name) if is_pair else (table.find(predicted), None)


def _counterpart(said: Classes, labels: Classes, positive: str) -> str | None:
    """The predicted class that stands for the positive one: by name, or by clear agreement."""
    if any(find_class(name, labels.names) for name in said.names):
        return find_class(positive, said.names) or positive
    known = (said.codes >= 0) & (labels.codes >= 0)
    second, truth = said.codes[known] == 1, labels.rows_of(positive)[known]
    if len(said.names) != 2 or not second.size or not second.std() * truth.std():
        return None
    # The square of this is Pearson's chi-squared.
    z = np.corrcoef(second, truth)[0, 1] * np.sqrt(len(truth))
    return said.names[int(z > 0)] if abs(z) > 3 else None


def confidence_in(
    table: Table, column: str, predicted: str, labels: Classes, positive: str, decimal: str | None
) -> Conversion:
    predicted, name = split_predicted(table, predicted)
    said = read_classes(table, predicted)
    name = find_class(name, said.names) if name else _counterpart(said, labels, positive)
    if name is None:
        raise NeedsChoice(
            f'If "{column}" is the confidence in the class in "{predicted}", which class there '
            f'stands for "{positive}"?',
            "predicted",
            [*(f"{predicted}={each}" for each in said.names), NO_COLUMN],
        )
    is_of_100 = scale_of(read_numbers(table, column, decimal)) == 100
    return Confidence(predicted=predicted, positive=name, out_of=100 if is_of_100 else None)


def find_confidence(
    table: Table, profile: Profile, labels: Classes, positive: str, options: ReadOptions
) -> Conversion | None:
    """Converts where both names and values suggest a confidence. Asks where only values do."""
    in_use = [table.find(name) for role, name in options.role_columns.items() if role != "current"]
    others = proposing.free_columns(table, [profile.name, labels.column, *in_use])
    is_named = CONFIDENCE.is_in(profile.words)
    # Names matter, because a column of human decisions can pass the same test of the values.
    predicted = [
        c
        for c in proposing.predicted_columns(others, labels.names)
        if is_named or PREDICTION.is_in(c.words) or LABEL.is_in(c.words)
    ]
    # Any feature can hold 0 and 1, but only a prediction holds the classes' own names.
    has_own_names = not any(polarity(name) is not None or name.isdigit() for name in labels.names)
    if not predicted and (has_own_names or is_named):
        predicted = [other for other in others if proposing.holds_classes(other, labels.names)]
    if not predicted and len(labels.names) == 2 and not options.alert_log:
        # A model may have words of its own for the classes.
        named = [c for c in others if PREDICTION.is_in(c.words) or EITHER_CLASS.is_all(c.words)]
        predicted = [c for c in named if len(c.classes) in (1, 2) and not c.is_fractional]
    if predicted:
        # Among several models, a confidence goes with the prediction that shares its name.
        nearest = max(predicted, key=lambda other: len({*other.words} & {*profile.words}))
        evidence = _evidence(table, profile, nearest, labels, positive, options.decimal)
        if evidence is None:
            return None
        if len(labels.names) > 2:
            raise InputError(
                f'"{profile.name}" is the confidence in whichever class "{nearest.name}" names, '
                f'and so no score for "{positive}". Export a probability for each class.'
            )
        _check_roles(table, labels, [nearest], options)
        # A column that never errs may be the labels over again.
        is_copy = not proposing.holds_classes(nearest, labels.names) and renaming(
            labels, read_classes(table, nearest.name)
        )
        if evidence.is_clear and (is_named or not evidence.is_percent) and not is_copy:
            return confidence_in(
                table, profile.name, nearest.name, labels, positive, options.decimal
            )
        likely = [nearest]
    elif options.alert_log or len(labels.names) != 2 or len(labels.codes) < MIN_ROWS_TO_INFER:
        return None
    else:
        truth = labels.rows_of(positive)
        likely = [
            other
            for other in others
            if 0 < other.distinct <= 4
            and (evidence := _evidence(table, profile, other, labels, positive, options.decimal))
            and evidence.is_clear
            and (name := _counterpart(said := read_classes(table, other.name), labels, positive))
            and np.mean(said.rows_of(name) == truth) > 0.5
        ]
    if not likely:
        return None
    _check_roles(table, labels, likely, options)
    raise NeedsChoice(
        f'"{profile.name}" is high for both classes, as a confidence in a predicted class is. '
        "Which column holds that predicted class, if any?",
        "predicted",
        [*(other.name for other in likely), NO_COLUMN],
    )


def _check_roles(
    table: Table, labels: Classes, prediction: list[Profile], options: ReadOptions
) -> None:
    """Beside a confidence, `label` is as likely to be the prediction as the truth."""
    is_open = options.label is None and table.profile(labels.column).words == ("label",)
    if is_open and not any(map(proposing.says_prediction, prediction)):
        ranks = {other.name: 1 for other in prediction}
        raise doubt_label(table, labels.column, LIKE_A_PREDICTION, ranks)


def _sum_of_minimums(codes: Ints, values: Floats) -> float:
    """The sum of each predicted class's lowest value, which for a confidence is at least 1."""
    lowest = [np.fmin.reduce(values[codes == code], initial=np.inf) for code in np.unique(codes)]
    return float(sum(sorted([*lowest, np.inf])[:2]))


def _evidence(
    table: Table,
    profile: Profile,
    prediction: Profile,
    labels: Classes,
    positive: str,
    decimal: str | None,
) -> _Evidence | None:
    """None unless the score is high for both predicted classes, and no threshold divides them."""
    if profile.numbers is None or not profile.present.size:
        return None
    is_named, classes = CONFIDENCE.is_in(profile.words), max(len(labels.names), 2)

    def fits(codes: Ints, values: Floats) -> bool:
        whole = scale_of(values)
        if whole is None or not len(values):
            return False
        is_high = np.fmin.reduce(values) >= whole / classes
        return bool(is_high and (whole == 1 or is_named)) or (
            classes == 2 and _sum_of_minimums(codes, values) >= whole * (1 - 1e-6)
        )

    # The first rows rule most columns out, without a pass over the file.
    filled = buffers.matches(prediction.text, ".")
    first = buffers.to_numpy(prediction.text.dictionary_encode().indices)
    if filled.any() and not fits(first[filled], profile.numbers[filled]):
        return None
    values, column = (
        read_numbers(table, profile.name, decimal),
        read_classes(table, prediction.name),
    )
    known = (column.codes >= 0) & ~np.isnan(values)
    name = _counterpart(column, labels, positive) or (*column.names, positive)[0]
    values, flagged = values[known], column.rows_of(name)[known]
    if flagged.all() or not fits(flagged.view(np.int8), values):
        return None
    whole, is_large = scale_of(values) or 1, proposing.beyond_chance(np.bincount(flagged).tolist())
    # A model whose threshold is not 0.5 predicts some classes with less than even confidence.
    has_low_values = bool(values.min() < whole / classes)
    if has_low_values and not flagged.any():
        return None
    if proposing.is_cut(flagged, values) and (not is_named or is_large or has_low_values):
        return None
    is_tight = is_large and _sum_of_minimums(flagged.view(np.int8), values) < 1.1 * whole
    return _Evidence(is_tight or not has_low_values, whole == 100)


def top_confidence(columns: Sequence[Profile], classes: int) -> str | None:
    """Beside a prediction among several classes, the column that says how sure the model was."""
    shares = [
        c for c in columns if c.numbers is not None and c.present.size and scale_of(c.present)
    ]
    named = [c.name for c in shares if CONFIDENCE.is_in(c.words)]
    high = [
        c.name
        for c in shares
        if proposing.score_rank(c) == 3
        and c.is_probability
        and c.present.min() >= 1 / classes - 0.005
    ]
    if len(found := named or high) > 1:
        raise NeedsChoice(
            "Which column holds the confidence in the predicted class?", "score", found
        )
    return found[0] if found else None
