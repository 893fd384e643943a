"""A score that is the confidence in whichever class was predicted."""

from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats, Ints
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.provenance.options import NO_COLUMN, ReadOptions
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import CONFIDENCE, LABEL, PREDICTION, polarity
from metrics_core.reading.columns.classes import Classes, find_class, read_classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles import proposing
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.shares import Confidence

# In fewer rows, a plain score can stay above a half by chance.
FEWEST_TO_DOUBT = 12


@dataclass(frozen=True)
class _Signs:
    # False where a plain score could look the same by chance.
    is_clear: bool
    is_percent: bool


def scale_of(values: Floats) -> int | None:
    """1 or 100, where the values lie between 0 and that."""
    if np.fmin.reduce(values, initial=0) < 0:
        return None
    return next((whole for whole in (1, 100) if np.fmax.reduce(values, initial=0) <= whole), None)


def confidence_in(
    table: Table, column: str, predicted: str, positive: str, decimal: str | None
) -> Conversion:
    said = read_classes(table, predicted)
    is_of_100 = scale_of(read_numbers(table, column, decimal)) == 100
    name = find_class(positive, said.names) or positive
    return Confidence(predicted=said.column, positive=name, out_of=100 if is_of_100 else None)


def find_confidence(
    table: Table, profile: Profile, labels: Classes, positive: str, options: ReadOptions
) -> Conversion | None:
    """Converts where the names and the values agree, and asks where only the values tell."""
    others = proposing.free_columns(table, [profile.name, labels.column])
    is_named = CONFIDENCE.is_in(profile.words)
    # A person's decisions on high scores are no cut of them either.
    predicted = [
        c
        for c in proposing.predicted_columns(others, labels.names)
        if is_named or PREDICTION.is_in(c.words) or LABEL.is_in(c.words)
    ]
    # Any feature can hold 0 and 1, but only a prediction holds the classes' own names.
    has_own_names = not any(polarity(name) is not None or name.isdigit() for name in labels.names)
    if not predicted and (has_own_names or is_named):
        predicted = [other for other in others if proposing.holds_classes(other, labels.names)]
    if predicted:
        # Among several models, a confidence goes with the prediction that shares its name.
        nearest = max(predicted, key=lambda other: len({*other.words} & {*profile.words}))
        signs = _signs(table, profile, nearest, labels, positive, options.decimal)
        if signs is None:
            return None
        if len(labels.names) > 2:
            raise InputError(
                f'"{profile.name}" is the confidence in whichever class "{nearest.name}" names, '
                f'and so no score for "{positive}". Export a probability for each class.'
            )
        _check_roles(table, labels, [nearest], options)
        if signs.is_clear and (is_named or not signs.is_percent):
            return confidence_in(table, profile.name, nearest.name, positive, options.decimal)
        likely = [nearest]
    elif options.alert_log or len(labels.names) != 2 or len(labels.codes) < FEWEST_TO_DOUBT:
        return None
    else:
        truth = labels.rows_of(positive)
        likely = [
            other
            for other in others
            if 0 < other.distinct <= 4
            and (signs := _signs(table, profile, other, labels, positive, options.decimal))
            and signs.is_clear
            and proposing.holds_classes(other, labels.names)
            and np.mean(read_classes(table, other.name).rows_of(positive) == truth) > 0.5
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


def _check_roles(table: Table, labels: Classes, said: list[Profile], options: ReadOptions) -> None:
    """Beside a confidence, `label` is as likely to be the prediction as the truth."""
    is_open = options.label is None and table.profile(labels.column).words == ("label",)
    if is_open and not any(map(proposing.says_prediction, said)):
        ranks = {other.name: 1 for other in said}
        raise proposing.doubt_label(table, labels.column, proposing.LIKE_A_PREDICTION, ranks)


def _floors(codes: Ints, values: Floats) -> float:
    """The sum of two classes' lowest values. A confidence at threshold t has t and 1 minus t."""
    lowest = [np.fmin.reduce(values[codes == code], initial=np.inf) for code in np.unique(codes)]
    return float(sum(sorted([*lowest, np.inf])[:2]))


def _signs(
    table: Table,
    profile: Profile,
    said: Profile,
    labels: Classes,
    positive: str,
    decimal: str | None,
) -> _Signs | None:
    """None unless the score mirrors about the predicted class, which is no cut of it."""
    if profile.numbers is None or not profile.present.size:
        return None
    is_named, classes = CONFIDENCE.is_in(profile.words), max(len(labels.names), 2)

    def fits(codes: Ints, values: Floats) -> bool:
        whole = scale_of(values)
        if whole is None or not len(values):
            return False
        is_high = np.fmin.reduce(values) >= whole / classes
        return bool(is_high and (whole == 1 or is_named)) or (
            classes == 2 and _floors(codes, values) >= whole * (1 - 1e-6)
        )

    # The first rows rule most columns out, without a pass over the file.
    filled = buffers.matches(said.text, ".")
    first = buffers.to_numpy(said.text.dictionary_encode().indices)
    if filled.any() and not fits(first[filled], profile.numbers[filled]):
        return None
    values, column = read_numbers(table, profile.name, decimal), read_classes(table, said.name)
    known = (column.codes >= 0) & ~np.isnan(values)
    values, flagged = values[known], column.rows_of(positive)[known]
    if flagged.all() or not fits(flagged.view(np.int8), values):
        return None
    whole, is_large = scale_of(values) or 1, proposing.beyond_chance(np.bincount(flagged).tolist())
    # A model whose threshold is not 0.5 predicts some classes with less than even confidence.
    dips = bool(values.min() < whole / classes)
    if dips and not flagged.any():
        return None
    if proposing.is_cut(flagged, values) and (not is_named or is_large or dips):
        return None
    is_tight = is_large and _floors(flagged.view(np.int8), values) < 1.1 * whole
    return _Signs(is_tight or not dips, whole == 100)
