"""A score that is the confidence in whichever class was predicted."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from metrics_core.arrays import Floats, Ints
from metrics_core.data.class_names import polarity
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import CONFIDENCE, EITHER_CLASS, LABEL, PREDICTION
from metrics_core.reading.columns.classes import Classes, find_class, read_classes, renaming
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles import proposing
from metrics_core.reading.roles.labels import LIKE_A_PREDICTION, doubt_label
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.shares import Confidence

# In fewer rows, a plain score can stay above a half by chance.
MIN_ROWS_TO_INFER = 12


_Evidence = Literal["none", "weak", "clear"]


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


def _predicted_positive(task: Task, said: Classes) -> str | None:
    """The predicted class that stands for the positive one: by name, or by clear agreement."""
    labels, positive = task.labels, task.positive
    if any(find_class(name, labels.names) for name in said.names):
        return find_class(positive, said.names) or positive
    is_pair = len(said.names) == 2 or proposing.is_two_valued(task.table.profile(said.column))
    if len(said.names) < 2 or not is_pair:
        return None
    pair = np.argsort(np.bincount(said.codes[said.codes >= 0]))[-2:]
    known = ((said.codes == pair[0]) | (said.codes == pair[1])) & (labels.codes >= 0)
    second, truth = said.codes[known] == pair[1], labels.rows_of(positive)[known]
    if not second.size or not second.std() * truth.std():
        return None
    # The square of this is Pearson's chi-squared.
    z = np.corrcoef(second, truth)[0, 1] * np.sqrt(len(truth))
    return said.names[pair[int(z > 0)]] if abs(z) > 3 else None


def confidence_in(task: Task, column: str, predicted: str) -> Conversion:
    predicted, name = split_predicted(task.table, predicted)
    said = read_classes(task.table, predicted)
    name = find_class(name, said.names) if name else _predicted_positive(task, said)
    if name is None:
        raise NeedsChoice(
            f'If "{column}" is the confidence in the class in "{predicted}", which class there '
            f'stands for "{task.positive}"?',
            "predicted",
            [*(f"{predicted}={each}" for each in said.names), NO_COLUMN],
        )
    is_of_100 = scale_of(task.numbers(column)) == 100
    other = next((each for each in said.names if each != name), None)
    return Confidence(
        predicted=predicted, positive=name, other=other, out_of=100 if is_of_100 else None
    )


def find_confidence(task: Task, score: Profile) -> Conversion | None:
    """Converts where both names and values suggest a confidence. Asks where only values do."""
    table, labels, options = task.table, task.labels, task.options
    others = task.other_columns(score.name, *map(table.find, options.named_columns.values()))
    if named := _named_predictions(task, score, others):
        said = proposing.closest_name(named, score)
        if (evidence := _evidence(task, score, said)) == "none":
            return None
        if len(labels.names) > 2:
            raise InputError(
                f'"{score.name}" is the confidence in whichever class "{said.name}" names, '
                f'and so no score for "{task.positive}". Export a probability for each class.'
            )
        _check_label_is_truth(task, [said])
        # A column that is never wrong may be a copy of the labels in other words.
        has_other_words = not proposing.holds_classes(said, labels.names)
        is_copy = has_other_words and renaming(labels, read_classes(table, said.name))
        looks_right = score.mentions(CONFIDENCE) or scale_of(task.numbers(score.name)) != 100
        if evidence == "clear" and looks_right and not is_copy:
            return confidence_in(task, score.name, said.name)
        likely = [said]
    elif options.alert_log or len(labels.names) != 2 or len(labels.codes) < MIN_ROWS_TO_INFER:
        return None
    elif likely := [other for other in others if _acts_as_prediction(task, score, other)]:
        _check_label_is_truth(task, likely)
    else:
        return None
    raise NeedsChoice(
        f'"{score.name}" is high for both classes, as a confidence in a predicted class is. '
        "Which column holds that predicted class, if any?",
        "predicted",
        [*(other.name for other in likely), NO_COLUMN],
    )


def _named_predictions(task: Task, score: Profile, others: list[Profile]) -> list[Profile]:
    """Names matter, because a column of human decisions can pass the same test of the values."""
    classes, is_named = task.labels.names, score.mentions(CONFIDENCE)
    found = proposing.predicted_columns(others, classes)
    found = [column for column in found if is_named or column.mentions(PREDICTION, LABEL)]
    # Any feature can hold 0 and 1, but only a prediction holds the classes' own names.
    has_own_names = not any(polarity(name) is not None or name.isdigit() for name in classes)
    if not found and (has_own_names or is_named):
        found = [column for column in others if proposing.holds_classes(column, classes)]
    if not found and len(classes) == 2 and not task.options.alert_log:
        # A model may have words of its own for the classes.
        named = [c for c in others if c.mentions(PREDICTION) or EITHER_CLASS.is_all(c.words)]
        found = [c for c in named if proposing.is_two_valued(c) and not c.is_fractional]
    return found


def _acts_as_prediction(task: Task, score: Profile, column: Profile) -> bool:
    if not 0 < column.distinct <= 4 or _evidence(task, score, column) != "clear":
        return False
    name = _predicted_positive(task, said := read_classes(task.table, column.name))
    return bool(name and np.mean(said.rows_of(name) == task.labels.rows_of(task.positive)) > 0.5)


def _check_label_is_truth(task: Task, predictions: list[Profile]) -> None:
    """Beside a confidence, `label` is as likely to be the prediction as the truth."""
    table, label = task.table, task.labels.column
    is_open = task.options.label is None and table.profile(label).words == ("label",)
    if is_open and not any(map(proposing.says_prediction, predictions)):
        ranks = {other.name: proposing.POSSIBLE for other in predictions}
        raise doubt_label(table, label, LIKE_A_PREDICTION, ranks)


def _sum_of_minimums(codes: Ints, values: Floats) -> float:
    """The sum of each predicted class's lowest value, which for a confidence is at least 1."""
    lowest = [np.fmin.reduce(values[codes == code], initial=np.inf) for code in np.unique(codes)]
    return float(sum(sorted([*lowest, np.inf])[:2]))


def _evidence(task: Task, score: Profile, prediction: Profile) -> _Evidence:
    """A confidence is high for both predicted classes, so that no threshold on it divides them.

    The evidence is weak where a plain score could look the same by chance.
    """
    if score.numbers is None or not score.present.size:
        return "none"
    is_named, classes = score.mentions(CONFIDENCE), max(len(task.labels.names), 2)

    def fits(codes: Ints, values: Floats) -> bool:
        whole = scale_of(values)
        if whole is None or not len(values):
            return False
        is_high = np.fmin.reduce(values) >= whole / classes and (whole == 1 or is_named)
        least = whole * (1 - 1e-6)
        return bool(is_high or (classes == 2 and _sum_of_minimums(codes, values) >= least))

    # The first rows rule most columns out, without a pass over the file.
    filled = buffers.matches(prediction.text, ".")
    first = buffers.to_numpy(prediction.text.dictionary_encode().indices)
    if filled.any() and not fits(first[filled], score.numbers[filled]):
        return "none"
    values, said = task.numbers(score.name), read_classes(task.table, prediction.name)
    known = (said.codes >= 0) & ~np.isnan(values)
    name = _predicted_positive(task, said) or (*said.names, task.positive)[0]
    values, flagged = values[known], said.rows_of(name)[known]
    if flagged.all() or not fits(flagged.view(np.int8), values):
        return "none"
    whole, is_large = scale_of(values) or 1, proposing.beyond_chance(np.bincount(flagged).tolist())
    # A model whose threshold is not 0.5 predicts some classes with less than even confidence.
    has_low_values = bool(values.min() < whole / classes)
    is_plain = proposing.is_cut(flagged, values) and (not is_named or is_large or has_low_values)
    if is_plain or (has_low_values and not flagged.any()):
        return "none"
    is_tight = is_large and _sum_of_minimums(flagged.view(np.int8), values) < 1.1 * whole
    return "clear" if is_tight or not has_low_values else "weak"


def top_confidence(columns: Sequence[Profile], classes: int) -> str:
    """Beside a prediction among several classes, the column of its confidence, if there is one."""
    numeric = [c for c in columns if c.numbers is not None and c.present.size]
    named = [c.name for c in numeric if c.mentions(CONFIDENCE) and scale_of(c.present)]
    shares = [c for c in numeric if c.is_probability and c.present.min() >= 1 / classes - 0.005]
    found = named or [c.name for c in shares if proposing.score_rank(c) == proposing.EVIDENT]
    if len(found) > 1:
        question = "Which column holds the confidence in the predicted class?"
        raise NeedsChoice(question, "score", found)
    return found[0] if found else ""
