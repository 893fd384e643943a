"""Which columns could be the score and the predicted class, likeliest first."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from metrics_core.arrays import Bools, Floats
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.classes import find_class, read_classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.roles.families import find_families

# With fewer permutations (about 50 rows in two classes), labels can separate perfectly by chance.
_LOG_PERMUTATIONS = math.log(1e15)


# How well a column fits a role.
LAST_RESORT, POSSIBLE, LIKELY, EVIDENT = range(4)
Ranks = dict[str, int]


def best_first(ranks: Mapping[str, int | None]) -> Ranks:
    known = [(name, rank) for name, rank in ranks.items() if rank is not None]
    return dict(sorted(known, key=lambda entry: -entry[1]))


def best_of(ranks: Ranks) -> list[str]:
    return [name for name, rank in ranks.items() if rank == max(ranks.values()) > LAST_RESORT]


def free_columns(table: Table, taken: Collection[str]) -> list[Profile]:
    profiles = table.sample.profiles.values()
    return [p for p in profiles if p.name not in taken and not p.is_identifier]


def is_two_valued(column: Profile) -> bool:
    """Also with a few stray values, so that a flawed column is refused and not passed over."""
    counts = sorted(column.classes.values(), reverse=True)
    is_text = column.numbers is None or {"0", "1"} <= column.classes.keys()
    strays = sum(counts[2:])
    return bool(counts) and (not strays or (is_text and strays <= max(sum(counts) // 10, 1)))


def says_prediction(column: Profile) -> bool:
    """SAS writes the predicted class as I_target."""
    is_decision = column.mentions(w.DECISION) and not column.mentions(w.TRUTH)
    return column.mentions(w.PREDICTION) or is_decision or column.name.startswith("I_")


def records_action(column: Profile) -> bool:
    """Whether the name or the values say what was done about a case, as `approved` does."""
    has_actions = any(w.ACTION.is_all(w.words(value)) for value in column.classes)
    return (column.mentions(w.ACTION) or has_actions) and not column.mentions(w.TRUTH, w.LABEL)


def closest_name(columns: Sequence[Profile], score: Profile) -> Profile:
    """Among several models, a score goes with the prediction that shares most of its name."""
    return max(columns, key=lambda column: len({*column.words} & {*score.words}))


def is_cut(flagged: Bools, scores: Floats) -> bool:
    """Whether the flagged rows are exactly those at or above some score."""
    for rows in (slice(2_000), slice(None)):
        low = np.min(scores[rows], where=flagged[rows], initial=np.inf)
        if low <= np.max(scores[rows], where=~flagged[rows], initial=-np.inf):
            return False
    return bool(flagged.any() and not flagged.all())


def is_cut_of(column: Profile, score: Profile) -> bool:
    """Whether, in the first rows, a threshold on the score gives one of the column's classes."""
    if score.numbers is None:
        return False
    keys = np.array([w.class_key(value) for value in column.text.to_pylist()])
    known = ~np.isnan(score.numbers) & np.isin(keys, list(column.classes))
    return any(is_cut(keys[known] == key, score.numbers[known]) for key in column.classes)


def beyond_chance(counts: Sequence[int]) -> bool:
    """Whether classes of these sizes are too large to be perfectly separated by chance."""
    log_permutations = math.lgamma(sum(counts) + 1) - sum(math.lgamma(n + 1) for n in counts)
    return log_permutations > _LOG_PERMUTATIONS


def score_rank(column: Profile) -> int | None:
    """Any number is possible. A score's name or a probability's range makes it likely."""
    name, is_named = column.words, column.mentions(w.SCORE, w.PREDICTION)
    if column.keys:
        return EVIDENT
    if column.numbers is None and column.vectors is None:
        # A score column that is blank at first, or mostly text, is judged when it is read.
        return (POSSIBLE if column.distinct else EVIDENT) if w.SCORE.is_all(name) else None
    if not column.is_fractional and column.distinct <= 2 and not column.mentions(w.SCORE):
        return None if says_prediction(column) or len(column.text) > 2 else LAST_RESORT
    if is_named and (column.is_probability or not w.PREDICTION.strip(w.SCORE.strip(name))):
        return EVIDENT if column.is_probability or column.mentions(w.SCORE) else LIKELY
    if column.mentions(w.ATTRIBUTE) and not is_named:
        return LAST_RESORT
    return LIKELY if is_named or column.is_probability else POSSIBLE


def rank_scores(columns: Sequence[Profile]) -> Ranks:
    return best_first({column.name: score_rank(column) for column in columns})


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
    named.sort(key=lambda column: not column.mentions(w.PREDICTION))
    named += [c for c in columns if c.words == ("label",)]
    return [column for column in named if holds_classes(column, classes)]


def score_candidates(table: Table, label: str) -> list[str]:
    """The columns that could be other models' scores, likeliest first."""
    label = table.find(label)
    columns = free_columns(table, [label])
    classes = read_classes(table, label).names if table.profile(label).distinct <= 2 else ()
    families = find_families(columns, classes) if classes else []
    # The probability of "no" comes from the same model as that of "yes".
    negatives = {c for each in families for name, c in each.items() if w.polarity(name) is False}
    return [name for name in rank_scores(columns) if name not in negatives]


def for_label(columns: Sequence[Profile], label: str) -> list[Profile]:
    """In a file of several labels that each have a score, drops the other labels' columns."""
    own = w.topic(label)
    scored = (c for c in columns if own and own[0] in c.words and c.is_fractional)
    if not any(w.topic(column.name) == own for column in scored):
        return list(columns)
    labels = [c for c in columns if c.classes and not (c.is_fractional or says_prediction(c))]
    others = {w.topic(column.name) for column in labels} - {own, ()}
    return [column for column in columns if w.topic(column.name) not in others]
