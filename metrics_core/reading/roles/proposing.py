"""Which columns could be the score and the predicted class, likeliest first."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from metrics_core.arrays import Bools, Floats
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.classes import find_class, read_classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles.families import find_families

# With fewer permutations (about 50 rows in two classes), labels can separate perfectly by chance.
_LOG_PERMUTATIONS = math.log(1e15)


def free_columns(table: Table, taken: Collection[str]) -> list[Profile]:
    profiles = table.sample.profiles.values()
    return [p for p in profiles if p.name not in taken and not p.is_identifier]


def says_prediction(column: Profile) -> bool:
    """SAS writes the predicted class as I_target."""
    is_decision = w.DECISION.is_in(column.words) and not w.TRUTH.is_in(column.words)
    return w.PREDICTION.is_in(column.words) or is_decision or column.name.startswith("I_")


def is_cut(flagged: Bools, scores: Floats) -> bool:
    """Whether the flagged rows are exactly those at or above some score."""
    for rows in (slice(2_000), slice(None)):
        low = np.min(scores[rows], where=flagged[rows], initial=np.inf)
        if low <= np.max(scores[rows], where=~flagged[rows], initial=-np.inf):
            return False
    return bool(flagged.any() and not flagged.all())


def beyond_chance(counts: Sequence[int]) -> bool:
    """Whether classes of these sizes are too large to be perfectly separated by chance."""
    return (
        math.lgamma(sum(counts) + 1) - sum(math.lgamma(n + 1) for n in counts) > _LOG_PERMUTATIONS
    )


def score_rank(column: Profile) -> int | None:
    """3: plainly a score. 2: by its name or its range. 1: a number. 0: last resort."""
    name = column.words
    is_named = w.SCORE.is_in(name)
    if column.keys:
        return 3
    if column.numbers is None and column.vectors is None:
        # A score column that is blank at first, or mostly text, is judged when it is read.
        return (1 if column.distinct else 3) if w.SCORE.is_all(name) else None
    if not column.is_fractional and column.distinct <= 2 and not is_named:
        return None if says_prediction(column) or len(column.text) > 2 else 0
    is_named |= w.PREDICTION.is_in(name)
    if is_named and (column.is_probability or not w.PREDICTION.strip(w.SCORE.strip(name))):
        return 3 if column.is_probability or w.SCORE.is_in(name) else 2
    if w.ATTRIBUTE.is_in(name) and not is_named:
        return 0
    return 2 if is_named or column.is_probability else 1


def rank_scores(columns: Sequence[Profile]) -> dict[str, int]:
    ranks = {c.name: rank for c in columns if (rank := score_rank(c)) is not None}
    return dict(sorted(ranks.items(), key=lambda entry: -entry[1]))


def holds_classes(column: Profile, classes: Sequence[str]) -> bool:
    """Whether a column's values are, for the most part, the label's classes."""
    if column.is_fractional or column.vectors is not None or not column.distinct:
        return False
    values = [value for value in column.text.unique().to_pylist() if value]
    known = sum(find_class(value, classes) is not None for value in values[:50])
    # Extra values are allowed, except that ratings of 0 to 3 beside two classes are a score.
    most = 2 if len(classes) <= 2 and column.numbers is not None else 2 * len(classes)
    return known * 2 >= min(len(values), 50) and column.distinct <= most


def predicted_columns(columns: Sequence[Profile], classes: Sequence[str]) -> list[Profile]:
    """Columns of predicted classes. Beside the truth, a second `label` is the model's."""
    named = [c for c in columns if says_prediction(c)]
    named.sort(key=lambda column: not w.PREDICTION.is_in(column.words))
    named += [c for c in columns if c.words == ("label",)]
    return [column for column in named if holds_classes(column, classes)]


def score_candidates(table: Table, label: str) -> list[str]:
    """The columns that could be other models' scores, likeliest first."""
    label = table.find(label)
    columns = free_columns(table, [label])
    ranks = rank_scores(columns)
    classes = read_classes(table, label).names if table.profile(label).distinct <= 2 else ()
    families = find_families(columns, classes) if classes else []
    # The probability of "no" is the same model over again.
    mirrors = {c for family in families for name, c in family.items() if w.polarity(name) is False}
    return [name for name in ranks if name not in mirrors]


def for_label(columns: Sequence[Profile], label: str) -> list[Profile]:
    """In a file of several labels that each have a score, drops the other labels' columns."""
    own = w.topic(label)
    if not own or not any(
        own[0] in c.words and c.is_fractional and w.topic(c.name) == own for c in columns
    ):
        return list(columns)
    rivals = {
        w.topic(c.name)
        for c in columns
        if c.classes and not (c.is_fractional or says_prediction(c))
    }
    rivals -= {own, ()}
    return [column for column in columns if w.topic(column.name) not in rivals]
