"""From a column to the positive class's score."""

import re

import numpy as np

from metrics_core.about import Conversion
from metrics_core.arrays import Floats
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading.classes import Classes, evident_positive, find_class, read_classes
from metrics_core.reading.columns import read_numbers, read_vectors, refuse
from metrics_core.reading.families import class_of, vector_order
from metrics_core.reading.options import NO_COLUMN, ReadOptions
from metrics_core.reading.profiles import Profile
from metrics_core.reading.proposing import (
    beyond_chance,
    free_columns,
    holds_classes,
    is_cut,
    predicted_columns,
)
from metrics_core.reading.table import Table
from metrics_core.reading.words import CONFIDENCE, LABEL, PREDICTION, polarity

# In fewer rows, a plain score can stay above a half by chance.
_FEWEST_TO_DOUBT = 12


def find_score(table: Table, name: str) -> tuple[str, Conversion | None]:
    """The column that a user means. `probability[1]` is an item of a vector."""
    if name not in table.columns and (item := re.fullmatch(r"(.+)\[(\d{1,4})\]", name)):
        return table.find(item[1]), Conversion("vector", index=int(item[2]))
    return table.find(name), None


def read_scores(
    table: Table, score: str, conversion: Conversion | None = None, *, decimal: str | None = None
) -> Floats:
    """One score per row of the table, with NaN where it is missing."""
    column = table.find(score)
    if conversion is not None and conversion.kind == "vector":
        items, index = read_vectors(table, column), conversion.index or 0
        if not 0 <= index < items.shape[1]:
            raise InputError(
                f'The lists in column "{column}" have no item {index}: they hold '
                f"{items.shape[1]}, counted from 0."
            )
        return np.ascontiguousarray(items[:, index])
    values = read_numbers(table, column, decimal)
    if conversion is None:
        return values
    if conversion.kind == "percent":
        if not table.profile(column).percent:
            refuse(table, column, values > 1, "should be a percentage. Add the % sign.")
        return values
    wrong = (values < 0) | (values > 1)
    refuse(table, column, wrong, "is not a probability. Give it as a number from 0 to 1.")
    if conversion.kind == "complement":
        return _complement(values)
    predicted = read_classes(table, table.find(conversion.predicted or ""))
    positive = conversion.positive or ""
    if len(predicted.names) > 1 + (find_class(positive, predicted.names) is not None):
        raise InputError(
            f'Column "{predicted.column}" should hold "{positive}" and one other class, but holds '
            f"{', '.join(predicted.names[:6])}. Correct the stray values."
        )
    scores = np.where(predicted.rows_of(positive), values, _complement(values))
    scores[predicted.codes < 0] = np.nan
    return scores


def _complement(values: Floats) -> Floats:
    """In float64, as SQL and Python would work it out from the column."""
    return 1 - values.astype(np.float64, copy=False)


def _named_class(table: Table, column: str, labels: Classes) -> tuple[str, bool] | None:
    others = free_columns(table, [labels.column])
    return class_of(table.profile(column), labels.names, labels.column, others)


def find_conversion(
    table: Table, column: str, labels: Classes, positive: str, options: ReadOptions
) -> Conversion | None:
    """How a column gives the positive class's score."""
    profile, decimal = table.profile(column), options.decimal
    if options.predicted not in (None, NO_COLUMN):
        said = read_classes(table, table.find(options.predicted or ""))
        return Conversion("confidence", said.column, find_class(positive, said.names) or positive)
    others = free_columns(table, [column, labels.column])
    predicted = predicted_columns(others, labels.names)
    if profile.vectors is not None:
        return _item(profile, labels, positive, predicted[0] if predicted else None)
    named = _named_class(table, column, labels)
    if named is not None and len(labels.names) <= 2:
        is_negative = (named[0] == positive) == named[1]
        if is_negative and not options.lower_is_positive and profile.is_probability:
            return Conversion("complement")
    elif named is None and options.predicted is None:
        if not CONFIDENCE.is_in(profile.words):
            # A person's decisions on high scores are no cut of them either.
            predicted = [c for c in predicted if PREDICTION.is_in(c.words) or LABEL.is_in(c.words)]
        # Any feature can hold 0 and 1, but only a prediction holds the classes' own names.
        has_own_names = not any(
            polarity(name) is not None or name.isdigit() for name in labels.names
        )
        if not predicted and (has_own_names or CONFIDENCE.is_in(profile.words)):
            predicted = [other for other in others if holds_classes(other, labels.names)]
        if found := _confidence(table, profile, predicted, labels, positive, decimal):
            return found
        if not predicted and not options.alert_log:
            _ask_if_confidence(table, profile, others, labels, positive, decimal)
    return Conversion("percent") if profile.percent else None


def _ask_if_confidence(
    table: Table,
    profile: Profile,
    others: list[Profile],
    labels: Classes,
    positive: str,
    decimal: str | None,
) -> None:
    """No name says so, yet the score behaves as the confidence in some column of classes."""
    if len(labels.names) != 2 or len(labels.codes) < _FEWEST_TO_DOUBT:
        return
    truth = labels.rows_of(positive)
    likely = [
        other.name
        for other in (others if profile.present.size and profile.present.min() >= 0.5 else ())
        if holds_classes(other, labels.names)
        and _confidence(table, profile, [other], labels, positive, decimal)
        and np.mean(read_classes(table, other.name).rows_of(positive) == truth) > 0.5
    ]
    if likely:
        raise NeedsChoice(
            f'"{profile.name}" never falls below 0.5, as a confidence in a predicted class does. '
            "Which column holds that predicted class, if any?",
            "predicted",
            [*likely, NO_COLUMN],
        )


def _item(vector: Profile, labels: Classes, positive: str, predicted: Profile | None) -> Conversion:
    assert vector.vectors is not None
    size = vector.vectors.shape[1]
    order = vector_order(vector, labels.names, predicted) or ()
    found = find_class(positive, order)
    if size > 1 and found is None:
        raise NeedsChoice(
            f'Which item of the lists in "{vector.name}", counted from 0, is for "{positive}"?',
            "score",
            [f"{vector.name}[{index}]" for index in range(size)],
        )
    return Conversion("vector", index=order.index(found) if found else 0)


def _confidence(
    table: Table,
    profile: Profile,
    predicted: list[Profile],
    labels: Classes,
    positive: str,
    decimal: str | None,
) -> Conversion | None:
    """A confidence never falls below an even share, and the predicted class is no cut of it."""
    least = 1 / max(len(labels.names), 2)
    if not predicted or not profile.present.size or profile.present.min() < least:
        return None
    is_named = CONFIDENCE.is_in(profile.words)
    values = read_numbers(table, profile.name, decimal)
    low, high = np.nanmin(values), np.nanmax(values)
    if not any(
        least * whole <= low and high <= whole for whole in ((1, 100) if is_named else (1,))
    ):
        return None
    # Among several models, a confidence goes with the prediction that shares its name.
    nearest = max(predicted, key=lambda other: len({*other.words} & {*profile.words}))
    said = read_classes(table, nearest.name)
    known = (said.codes >= 0) & ~np.isnan(values)
    flagged = said.rows_of(positive)[known]
    sizes = np.bincount(flagged).tolist()
    if flagged.all() or (is_cut(flagged, values[known]) and (not is_named or beyond_chance(sizes))):
        return None
    if len(labels.names) > 2:
        raise InputError(
            f'"{profile.name}" is the confidence in whichever class "{said.column}" names, and so '
            f'no score for "{positive}". Export a probability for each class.'
        )
    return Conversion("confidence", said.column, find_class(positive, said.names) or positive)


def positive_of(table: Table, labels: Classes, score: str | None) -> str | None:
    """The positive class, where the names of the classes or of the score say which it is."""
    if len(labels.names) > 2:
        return None
    evident = evident_positive(labels)
    if evident is not None or score is None:
        return evident
    named = _named_class(table, score, labels)
    if named is None or (named[1] and len(labels.names) == 1):
        return None
    return next(name for name in labels.names if (name == named[0]) != named[1])


def explain(column: str, conversion: Conversion | None, positive: str) -> tuple[str, ...]:
    if conversion is None:
        return ()
    return (
        {
            "confidence": f'"{column}" is the confidence in the class in "{conversion.predicted}",'
            f' so the score is that where "{positive}" is predicted, and 1 minus it elsewhere.',
            "vector": f'The score is item {conversion.index}, counted from 0, of "{column}".',
            "complement": f'"{column}" is the probability of the other class, so the score for '
            f'"{positive}" is 1 minus it.',
            "percent": f'"{column}" holds percentages, so 85% is read as 0.85.',
        }[conversion.kind],
    )
