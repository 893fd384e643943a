"""Which columns could be the label, the score and the predicted class, likeliest first."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from metrics_core.arrays import Bools, Floats
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.classes import find_class, read_classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.formats import limits
from metrics_core.reading.roles.families import find_families

# With fewer permutations (about 50 rows in two classes), labels can separate perfectly by chance.
_LOG_PERMUTATIONS = math.log(1e15)

LIKE_A_PREDICTION = "looks like a prediction, with its confidence as the score"


def free_columns(table: Table, taken: Collection[str]) -> list[Profile]:
    profiles = table.sample.profiles.values()
    return [p for p in profiles if p.name not in taken and not p.is_identifier]


def says_prediction(column: Profile) -> bool:
    """SAS writes the predicted class as I_target."""
    is_decision = w.DECISION.is_in(column.words) and not w.TRUTH.is_in(column.words)
    return w.PREDICTION.is_in(column.words) or is_decision or column.name.startswith("I_")


def _is_two_valued(column: Profile) -> bool:
    """Also with a few stray values, so that a flawed label is not passed over for a feature."""
    counts = sorted(column.classes.values(), reverse=True)
    is_text = column.numbers is None or {"0", "1"} <= column.classes.keys()
    strays = sum(counts[2:])
    return bool(counts) and (not strays or (is_text and strays <= max(sum(counts) // 10, 1)))


def _label_rank(column: Profile, scores: Sequence[Profile]) -> int | None:
    """3: named as the truth. 2: named as a label, or by a score. 1: possible. 0: last resort."""
    is_named = w.TRUTH.is_in(column.words) or w.LABEL.is_in(column.words)
    if column.is_fractional and not (is_named and _is_two_valued(column) and column.distinct > 2):
        return None
    if column.vectors is not None or column.distinct > limits.MAX_CLASSES:
        return None
    if says_prediction(column) or w.ATTRIBUTE.is_in(column.words) or w.marks_a_split(column.words):
        return 0 if _is_two_valued(column) or (is_named and column.classes) else None
    if w.TRUTH.is_in(column.words) and not w.LABEL.strip(w.TRUTH.strip(column.words)):
        return 3
    name = "".join(word for word in column.words if word not in ("is", "has"))
    others = [score for score in scores if score is not column]
    is_mentioned = len(name) > 2 and any(name in "".join(score.words) for score in others)
    if _is_two_valued(column):
        is_score = w.SCORE.is_all(column.words)
        return 0 if is_score else 2 if is_named or is_mentioned else 1
    if column.classes and find_families(others, sorted(column.classes)):
        return 2
    return 1 if is_named or (is_mentioned and column.classes) else None


def label_candidates(columns: Sequence[Profile]) -> dict[str, int]:
    scores = [c for c in columns if c.is_fractional and (score_rank(c) or 0) >= 2]
    scores = [c for c in scores if len(scores) < 50 or score_rank(c) == 3][: limits.MAX_CLASSES]
    named = [c for c in scores if w.SCORE.is_in(c.words) or w.PREDICTION.is_in(c.words)]
    ranks = {}
    for column in columns:
        rank = _label_rank(column, named if _is_two_valued(column) else scores)
        if rank is not None:
            ranks[column.name] = rank
    return dict(sorted(ranks.items(), key=lambda entry: -entry[1]))


def choose_label(table: Table, ranks: dict[str, int]) -> str:
    best = [name for name, rank in ranks.items() if rank == max(ranks.values()) > 0]
    if len(best) > 1:
        # A column can be constant in the first rows because the file is sorted by it.
        constant = [name for name in best if table.profile(name).distinct < 2]
        table.load(texts=constant)
        best = [n for n in best if n not in constant or len(table.coded(n).values) > 1] or best
    if len(best) == 1:
        return best[0]
    if best:
        raise NeedsChoice("Which column holds the true labels?", "label", list(ranks))
    if predicted := [name for name in ranks if says_prediction(table.profile(name))]:
        raise doubt_label(table, predicted[0], "is named as a prediction", ranks)
    others = [p.name for p in free_columns(table, ()) if p.classes and not p.is_fractional]
    problem = f"{table.name} seems to have no true labels among {w.quoted(table.columns)}."
    if others:
        raise NeedsChoice(f"{problem} Does a column say what really happened?", "label", others)
    raise InputError(
        f"{problem} Add a column that says what really happened, or give the labels in a second "
        "file with the same ids."
    )


def doubt_label(table: Table, label: str, reason: str, ranks: dict[str, int]) -> NeedsChoice:
    others = [name for name in ranks if name != label]
    if any(ranks[name] > 0 for name in others):
        question = f'Column "{label}" {reason}. Which column holds the true labels?'
    else:
        question = (
            f'{table.name} seems to have no true labels: column "{label}" {reason}. Add what '
            "really happened, or name the column if it is the truth after all."
        )
    return NeedsChoice(question, "label", [*others, label])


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


def is_unrelated(auc: float, positives: float, negatives: float) -> bool:
    """Whether the 99% interval of the AUC is narrow and includes 0.5."""
    if not positives or not negatives:
        return False
    error = math.sqrt((positives + negatives + 1) / (12 * positives * negatives))
    return error < 0.05 and abs(auc - 0.5) < 2.58 * error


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
