"""Settles what a file holds: a score, a probability per class, or a predicted class."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from metrics_core.data.class_names import class_key
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.reading.cells.words import PREDICTION, SCORE
from metrics_core.reading.columns.classes import (
    ask_positive,
    find_class,
    read_classes,
)
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles import proposing
from metrics_core.reading.roles.confidence import top_confidence
from metrics_core.reading.roles.families import Family, by_prediction, find_families
from metrics_core.reading.roles.items import class_items
from metrics_core.reading.roles.proposing import EVIDENT, LAST_RESORT, LIKELY, POSSIBLE, Ranks
from metrics_core.reading.roles.scores import find_score, positive_of
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import Conversion

_WHICH_SCORE = "Which column holds the model's scores?"


@dataclass(frozen=True)
class Plan:
    """One `score`, probabilities `per_class`, or a `predicted` class with its confidence."""

    positive: str = ""
    score: str = ""
    predicted: str = ""
    # Each class's column, and its item where the column holds several.
    per_class: Mapping[str, tuple[str, Conversion | None]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        named = [self.score, self.predicted, *(column for column, _ in self.per_class.values())]
        return list(dict.fromkeys(filter(None, named)))


def choose_score(table: Table, ranks: Ranks) -> str:
    best = proposing.best_of(ranks)
    if len(best) == 1:
        return best[0]
    if ranks:
        raise NeedsChoice(_WHICH_SCORE, "score", list(ranks))
    raise InputError(
        f"{table.name} has no scores among {quoted(table.columns)}. Add a column with the model's "
        "probability for each row, or name it with --score."
    )


def make_plan(task: Task, columns: list[Profile]) -> Plan:
    """`columns` are those that have no other use."""
    table, options, names = task.table, task.options, task.labels.names
    others = proposing.for_label(task.other_columns(), task.labels.column)
    predicted = proposing.predicted_columns(others, names)
    ranks = proposing.rank_scores([column for column in columns if column not in predicted])
    if len(ranks) > 1:
        # A cell whose keys are not the classes holds a feature, not a score.
        keys = {name: table.profile(name).keys for name in ranks}
        ranks |= {n: LAST_RESORT for n in ranks if keys[n] and not find_class(names[0], keys[n])}
    families = find_families(columns, names)
    if not families and predicted and len(names) > 1 and options.predicted is None:
        families = by_prediction(columns, names, predicted[0])
    if options.score is None and families:
        return _from_families(task, families, ranks)
    is_multiclass = len(names) > 2 and not task.positive
    has_vector = any(column.vectors is not None for column in columns)
    if options.score is None and is_multiclass and ranks and not (predicted or has_vector):
        raise ask_positive(table, task.labels)
    score = options.score or _proposed_score(task, ranks, predicted)
    column, item = find_score(table, score)
    if column == task.labels.column:
        raise InputError(f'Column "{column}" cannot be both the label and the score. Name another.')
    profile = table.profile(column)
    # A column of 0 and 1 is an ordinary feature, unless it is named as a prediction.
    has_class_names = profile.numbers is None and proposing.holds_classes(profile, names)
    if item is None and (has_class_names or profile in predicted) and not options.rivals:
        confidence = top_confidence(columns, len(names)) if len(names) > 2 else ""
        return Plan(positive_of(task), confidence, column)
    if is_multiclass and item is None:
        return _multiclass(task, profile, families, predicted)
    if not (positive := positive_of(task, column)):
        raise ask_positive(table, task.labels)
    return Plan(positive, score)


def _per_class(family: Family) -> Plan:
    return Plan(per_class={name: (column, None) for name, column in family.items()})


def _multiclass(
    task: Task, score: Profile, families: list[Family], predicted: list[Profile]
) -> Plan:
    """For more than two classes, of which none was named as positive."""
    size = len(task.labels.names)
    if score.vectors is not None:
        if len(items := class_items(task, score, predicted)) >= size:
            return Plan(per_class={name: (score.name, item) for name, item in items.items()})
    elif own := [family for family in families if score.name in family.values()]:
        return _per_class(own[0])
    elif predicted and top_confidence([score], size):
        return Plan(score=score.name, predicted=proposing.closest_name(predicted, score).name)
    raise ask_positive(task.table, task.labels)


def _from_families(task: Task, families: list[Family], ranks: Ranks) -> Plan:
    family, names, positive = families[0], task.labels.names, positive_of(task)
    if len(families) > 1:
        candidates = [each.get(positive, each[names[-1]]) for each in families]
        raise NeedsChoice("Which model's probabilities?", "score", candidates)
    if len(family) > 2 and not task.positive:
        return _per_class(family)
    if len(family) == 2 and (others := _other_models(task.table, family, ranks)):
        raise NeedsChoice(_WHICH_SCORE, "score", [*reversed(list(family.values())), *others])
    if not positive:
        raise ask_positive(task.table, task.labels)
    own = [column for name, column in family.items() if class_key(name) == class_key(positive)]
    # A file of negatives only may spell the positive class in its own way.
    unclaimed = [column for name, column in family.items() if name not in names]
    return Plan(positive, (*own, *unclaimed, *family.values())[0])


def _other_models(table: Table, family: Family, ranks: Ranks) -> list[str]:
    """The scores, such as a calibrated one, that repeat none of the family nor its largest."""
    shares = np.array([table.profile(column).numbers for column in family.values()])
    known = np.vstack([shares, shares.max(axis=0)])
    return [
        name
        for name, rank in ranks.items()
        if rank == EVIDENT and (numbers := table.profile(name).numbers) is not None
        if not np.isclose(numbers, known, atol=0.006, equal_nan=True).all(axis=1).any()
    ]


def _proposed_score(task: Task, ranks: Ranks, predicted: list[Profile]) -> str:
    """The scores, or else the predicted classes. Beside those, a number may be a feature."""
    table, names = task.table, task.labels.names
    if not predicted:
        unnamed = (c.name for c in task.other_columns() if proposing.holds_classes(c, names))
        if not ranks and (candidates := list(unnamed)):
            question = f"{table.name} has no scores. Which column holds the predicted classes?"
            raise NeedsChoice(question, "score", candidates)
        return choose_score(table, ranks)
    said, profiles = predicted[0], [table.profile(name) for name in ranks]
    if len(names) > 2:
        # One number cannot score several classes: it is the confidence in the predicted one.
        kept = {p.name: ranks[p.name] for p in profiles if p.vectors is not None}
        if not kept and len(read_classes(table, said.name).names) <= 2:
            kept = ranks
    else:
        kept = {p.name: ranks[p.name] for p in profiles if p.keys or p.mentions(SCORE, PREDICTION)}
        if EVIDENT not in kept.values():
            cuts = [p.name for p in profiles if ranks[p.name] and proposing.is_cut_of(said, p)]
            if len(cuts) == 1:
                return cuts[0]
            if unsure := [name for name in ranks if ranks[name] >= LIKELY or name in cuts]:
                question = "Which column holds the model's scores, or else its predicted classes?"
                raise NeedsChoice(question, "score", [*unsure, said.name])
    return choose_score(table, kept or {column.name: POSSIBLE for column in predicted})
