"""Settles what a file holds: a score, a probability per class, or a predicted class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from metrics_core.data.class_names import class_key
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells.words import PREDICTION, SCORE, quoted
from metrics_core.reading.columns.classes import (
    Classes,
    ask_positive,
    find_class,
    given_class,
    read_classes,
)
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles import proposing
from metrics_core.reading.roles.confidence import top_confidence
from metrics_core.reading.roles.families import Family, by_prediction, find_families
from metrics_core.reading.roles.items import class_items
from metrics_core.reading.roles.scores import find_score, positive_of
from metrics_core.scoring.conversion import Conversion


@dataclass(frozen=True)
class OneScore:
    score: str
    positive: str

    @property
    def used(self) -> list[str]:
        return [self.score]


@dataclass(frozen=True)
class PerClass:
    """Each class's column, and its item where the column holds several."""

    family: Family
    items: Mapping[str, Conversion] = field(default_factory=dict)

    @property
    def used(self) -> list[str]:
        return list(self.family.values())


@dataclass(frozen=True)
class HardClasses:
    predicted: str
    positive: str | None
    confidence: str | None = None

    @property
    def used(self) -> list[str]:
        return [self.predicted, *filter(None, [self.confidence])]


Plan = OneScore | PerClass | HardClasses

_WHICH_SCORE = "Which column holds the model's scores?"


def choose_score(table: Table, ranks: dict[str, int]) -> str:
    best = [name for name, rank in ranks.items() if rank == max(ranks.values()) > 0]
    if len(best) == 1:
        return best[0]
    if ranks:
        raise NeedsChoice(_WHICH_SCORE, "score", list(ranks))
    raise InputError(
        f"{table.name} has no scores among {quoted(table.columns)}. Add a column with the model's "
        "probability for each row, or name it with --score."
    )


def make_plan(
    table: Table, labels: Classes, columns: Sequence[Profile], options: ReadOptions
) -> Plan:
    """`columns` are those that have no other use."""
    names = labels.names
    if not names:
        raise InputError(
            f'Column "{labels.column}" is empty, so there are no true labels. Fill it in.'
        )
    given = None if options.positive is None else given_class(labels, options.positive, "positive")
    everything = proposing.for_label(proposing.free_columns(table, [labels.column]), labels.column)
    predicted = proposing.predicted_columns(everything, names)
    ranks = proposing.rank_scores([column for column in columns if column not in predicted])
    if len(ranks) > 1:
        # A cell whose keys are not the classes holds a feature, not a score.
        keys = {name: table.profile(name).keys for name in ranks}
        ranks |= {n: 0 for n in ranks if keys[n] and not find_class(names[0], keys[n])}
    scored = [column for column in columns if column.name in ranks or column.numbers is not None]
    families = find_families(scored, names)
    if not families and predicted and len(names) > 1 and options.predicted is None:
        families = by_prediction(scored, names, predicted[0])
    score = options.score
    if score is None and families:
        if len(families) > 1:
            shown = given or positive_of(table, labels, None) or names[-1]
            candidates = [family.get(shown, family[names[-1]]) for family in families]
            raise NeedsChoice("Which model's probabilities?", "score", candidates)
        _check_only_model(table, families[0], ranks)
        return _from_family(table, labels, families[0], given)
    if score is None:
        has_vector = any(column.vectors is not None for column in columns)
        if len(names) > 2 and given is None and ranks and not (predicted or has_vector):
            raise ask_positive(table, labels)
        score = _beside_predictions(table, labels, ranks, predicted)
    column, item = find_score(table, score)
    profile = table.profile(column)
    if column == labels.column:
        raise InputError(f'Column "{column}" cannot be both the label and the score. Name another.')
    if item is None and _is_hard(profile, names, predicted) and not options.rivals:
        sure = top_confidence(columns, len(names)) if len(names) > 2 else None
        return HardClasses(column, given or positive_of(table, labels, None), sure)
    if given is None and len(names) > 2 and item is None:
        if profile.vectors is not None:
            return _from_vector(table, labels, profile, predicted)
        for family in families:
            if column in family.values():
                return PerClass(family)
        if predicted and top_confidence([profile], len(names)):
            nearest = max(predicted, key=lambda other: len({*other.words} & {*profile.words}))
            return HardClasses(nearest.name, None, column)
    positive = given or positive_of(table, labels, column)
    if positive is None:
        raise ask_positive(table, labels)
    return OneScore(score, positive)


def _is_hard(column: Profile, classes: Sequence[str], predicted: Sequence[Profile]) -> bool:
    """A column of 0 and 1 is an ordinary feature, unless it is named as a prediction."""
    is_text = column.numbers is None and proposing.holds_classes(column, classes)
    return is_text or column in predicted


def _check_only_model(table: Table, family: Family, ranks: dict[str, int]) -> None:
    """Asks where a pair of probabilities stands beside another score, such as a calibrated one."""
    shares = np.array([table.profile(column).numbers for column in family.values()])
    others = [
        name
        for name, rank in ranks.items()
        if rank == 3
        and (numbers := table.profile(name).numbers) is not None
        and not any(
            np.allclose(numbers, same, atol=0.006, equal_nan=True)
            for same in (*shares, shares.max(axis=0))
        )
    ]
    if others and len(family) == 2:
        raise NeedsChoice(_WHICH_SCORE, "score", [*reversed(list(family.values())), *others])


def _from_family(table: Table, labels: Classes, family: Family, given: str | None) -> Plan:
    if given is None and len(family) > 2:
        return PerClass(family)
    positive = given or positive_of(table, labels, None)
    if positive is None:
        raise ask_positive(table, labels)
    columns = {class_key(name): column for name, column in family.items()}
    # A file of negatives only may spell the positive class in its own way.
    unclaimed = [column for name, column in family.items() if name not in labels.names]
    return OneScore(
        columns.get(class_key(positive)) or (unclaimed or [*family.values()])[0], positive
    )


def _from_vector(
    table: Table, labels: Classes, vector: Profile, predicted: Sequence[Profile]
) -> Plan:
    items = class_items(table, vector, labels, predicted[0] if predicted else None)
    if len(items) < len(labels.names):
        raise ask_positive(table, labels)
    return PerClass(dict.fromkeys(items, vector.name), items)


def _beside_predictions(
    table: Table,
    labels: Classes,
    ranks: dict[str, int],
    predicted: Sequence[Profile],
) -> str:
    """The score column. Beside predicted classes, an unnamed number may be a feature."""
    if not predicted:
        if not ranks:
            others = proposing.free_columns(table, [labels.column])
            if same := [c.name for c in others if proposing.holds_classes(c, labels.names)]:
                raise NeedsChoice(
                    f"{table.name} has no scores. Which column holds the predicted classes?",
                    "score",
                    same,
                )
        return choose_score(table, ranks)
    profiles = {name: table.profile(name) for name in ranks}
    if len(labels.names) > 2:
        # One number cannot score several classes: it is the confidence in the predicted one.
        kept = [name for name, profile in profiles.items() if profile.vectors is not None]
        if not kept and len(read_classes(table, predicted[0].name).names) <= 2:
            kept = list(ranks)
    else:
        kept = [
            n
            for n, p in profiles.items()
            if p.keys or SCORE.is_in(p.words) or PREDICTION.is_in(p.words)
        ]
        if not any(ranks[name] == 3 for name in kept):
            cuts = [
                name for name in ranks if ranks[name] and _explains(profiles[name], predicted[0])
            ]
            if len(cuts) == 1:
                return cuts[0]
            if unsure := [name for name in ranks if ranks[name] >= 2 or name in cuts]:
                question = "Which column holds the model's scores, or else its predicted classes?"
                raise NeedsChoice(question, "score", [*unsure, predicted[0].name])
    if kept:
        return choose_score(table, {name: ranks[name] for name in kept})
    return choose_score(table, {column.name: 1 for column in predicted})


def _explains(score: Profile, predicted: Profile) -> bool:
    """Whether a threshold on that column gives the predicted class."""
    if score.numbers is None:
        return False
    said = np.array([class_key(value) for value in predicted.text.to_pylist()])
    known = ~np.isnan(score.numbers) & np.isin(said, list(predicted.classes))
    return any(
        proposing.is_cut(said[known] == key, score.numbers[known]) for key in predicted.classes
    )
