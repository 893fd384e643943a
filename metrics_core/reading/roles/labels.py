"""Which column holds the true labels, and when to doubt it."""

import math
from collections.abc import Sequence

import numpy as np

from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.errors import LabelsInDoubt, NeedsChoice
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.cells import words as w
from metrics_core.reading.columns.classes import evident_positive, read_classes, renaming
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.formats import limits
from metrics_core.reading.roles.families import find_families
from metrics_core.reading.roles.proposing import (
    EVIDENT,
    LAST_RESORT,
    LIKELY,
    POSSIBLE,
    Ranks,
    best_first,
    best_of,
    beyond_chance,
    is_cut,
    is_two_valued,
    records_action,
    says_prediction,
    score_rank,
)
from metrics_core.reading.roles.task import Task

LIKE_A_PREDICTION = "looks like a prediction, with its confidence as the score"


def _label_rank(column: Profile, scores: Sequence[Profile], said: Sequence[Profile]) -> int | None:
    """Evident if it is named as the truth, and likely if named as a label or by a score."""
    # A last "y" marks a coordinate or the second of a pair, as in `file_y`, but not in `test_y`.
    start = column.words[:-1]
    is_suffix = column.words[-1:] == ("y",) and start and not w.marks_a_split(start)
    is_named = column.mentions(w.TRUTH) or w.LABEL.is_in(start if is_suffix else column.words)
    if column.is_fractional and not (is_named and is_two_valued(column) and column.distinct > 2):
        return None
    if column.vectors is not None or column.distinct > limits.MAX_CLASSES:
        return None
    if says_prediction(column) or column.mentions(w.ATTRIBUTE) or w.marks_a_split(column.words):
        return LAST_RESORT if is_two_valued(column) or (is_named and column.classes) else None
    if column.mentions(w.TRUTH) and not w.LABEL.strip(w.TRUTH.strip(column.words)):
        return EVIDENT
    if not column.distinct and w.LABEL.is_all(column.words):
        return LIKELY
    name = "".join(word for word in column.words if word not in ("is", "has"))
    others = [score for score in scores if score is not column]
    is_mentioned = len(name) > 2 and any(name in "".join(score.words) for score in others)
    if is_two_valued(column):
        is_score = w.SCORE.is_all(column.words)
        return LAST_RESORT if is_score else LIKELY if is_named or is_mentioned else POSSIBLE
    if column.classes and find_families(others, sorted(column.classes)):
        return LIKELY
    if any(p.classes.keys() <= column.classes.keys() for p in said):
        return LIKELY if is_named or column.numbers is None else POSSIBLE
    return POSSIBLE if is_named or (is_mentioned and column.classes) else None


def label_candidates(columns: Sequence[Profile], options: ReadOptions) -> Ranks:
    given = {w.class_key(name) for name in (options.positive, options.negative) if name}
    scores = [c for c in columns if c.is_fractional and (score_rank(c) or 0) >= LIKELY]
    scores = [c for c in scores if len(scores) < 50 or score_rank(c) == EVIDENT]
    scores = scores[: limits.MAX_CLASSES]
    named = [c for c in scores if c.mentions(w.SCORE, w.PREDICTION)]
    said = [c for c in columns if len(c.classes) > 2 and says_prediction(c)]

    def rank(column: Profile) -> int | None:
        found = _label_rank(column, named if is_two_valued(column) else scores, said)
        if found is None and len(given) == 2 and given <= column.classes.keys():
            return LAST_RESORT if says_prediction(column) or column.mentions(w.SCORE) else POSSIBLE
        return found

    return best_first({column.name: rank(column) for column in columns})


def given_label(table: Table, options: ReadOptions) -> str | None:
    """The column that was named, "" for no labels, or None where it is still to be found."""
    if options.label is None:
        return None
    if options.label == NO_COLUMN and NO_COLUMN not in table.columns:
        return ""
    if options.labels_may_be_late and not table.has(options.label):
        return None
    column = table.find(options.label)
    # Where joined files share the name, the label is the one that holds classes.
    namesakes = [c for c in table.columns if w.fold(c).startswith(f"{w.fold(column)} (")]
    return namesakes[0] if len(namesakes) == 1 and table.profile(column).is_fractional else column


def choose_label(table: Table, ranks: Ranks, score: str | None) -> str | None:
    """None where no column stands out as the label."""
    best = best_of(ranks)
    if len(best) > 1 and len(best := _narrowed(table, best, score)) > 1:
        raise NeedsChoice("Which column holds the true labels?", "label", list(ranks))
    if not best and (predicted := [n for n in ranks if says_prediction(table.profile(n))]):
        raise doubt_label(table, predicted[0], "is named as a prediction", ranks)
    if best and ranks[best[0]] < LIKELY and records_action(table.profile(best[0])):
        raise doubt_label(table, best[0], "looks like a decision, not an outcome", ranks)
    return best[0] if best else None


def _narrowed(table: Table, names: list[str], score: str | None) -> list[str]:
    """Those of several equally likely labels that the rest of the file does not rule out."""
    # A column can be constant in the first rows because the file is sorted by it.
    constant = [name for name in names if table.profile(name).distinct < 2]
    table.load(texts=constant)
    names = [n for n in names if n not in constant or len(table.coded(n).values) > 1] or names
    scored = {w.topic(c.name) for c in table.sample.profiles.values() if c.is_fractional} - {()}
    if score and scored.issuperset(map(w.topic, names)):
        names = [name for name in names if w.topic(name) == w.topic(score)] or names
    if len(names) != 2 or any(sum(table.profile(name).classes.values()) < 20 for name in names):
        return names
    # The same labels twice, as codes and as words, are one choice unless they differ on "positive".
    table.load(texts=names)
    one, other = pair = [read_classes(table, name) for name in names]
    if (same := renaming(one, other)) and np.array_equal(one.codes < 0, other.codes < 0):
        first, second = map(evident_positive, pair)
        if not (first and second) or same.get(first) == second:
            return [names[bool(second and not first)]]
    return names


def doubt_label(table: Table, label: str, reason: str, ranks: Ranks) -> NeedsChoice:
    others = [name for name in ranks if name != label]
    if any(ranks[name] > 0 for name in others):
        question = f'Column "{label}" {reason}. Which column holds the true labels?'
        return NeedsChoice(question, "label", [*others, label])
    question = (
        f'{table.name} seems to have no true labels: column "{label}" {reason}. Add what '
        "really happened, or name the column if it is the truth after all."
    )
    return LabelsInDoubt(question, "label", [*others, label, NO_COLUMN])


def _has_alternative(table: Table, label: str, ranks: Ranks) -> bool:
    others = (name for name, rank in ranks.items() if rank and name != label)
    is_open = not w.TRUTH.is_in(w.words(label))
    return is_open and any(table.profile(name).distinct > 1 for name in others)


def doubt_top_class(task: Task, score: Profile, ranks: Ranks) -> None:
    """Asks about a `label` whose score is high in every class, as a model's confidence in it is."""
    table, labels = task.table, task.labels
    label, size, is_named = labels.column, len(labels.names), score.mentions(w.CONFIDENCE)
    name = w.words(label)
    is_open = w.EITHER_CLASS.is_in(name) or (is_named and not w.LABEL.is_in(name))
    is_scored = score.numbers is not None and score.present.size > 0
    if not is_open or w.TRUTH.is_in(name) or size < 2 or not is_scored:
        return
    whole = 100 if is_named and score.present.max() > 1 else 1
    if score.present.min() < whole / size or score.present.max() > whole:
        return
    scores = task.numbers(score.name) / whole
    lowest = np.nanmin(scores)
    if lowest < 1 / size or task.predicted_columns():
        return
    # An alert log's scores are high too, but its negatives gather near the lowest.
    others = ~labels.rows_of(evident_positive(labels) or labels.names[-1])
    is_top_heavy = np.mean(scores[others] > lowest + 0.4 * (1 - lowest)) > 0.5
    is_high = len(scores) >= 50 and (size > 2 or is_top_heavy)
    is_from_pipeline = any(w.PIPELINE_CLASS.fullmatch(each) for each in labels.names)
    if is_named or is_high or is_from_pipeline or _has_alternative(table, label, ranks):
        raise doubt_label(table, label, LIKE_A_PREDICTION, ranks)


def check_proposed(table: Table, found: Predictions | ClassPredictions, ranks: Ranks) -> None:
    """Asks about a proposed label that copies the scores, or is unrelated to them."""
    label = found.about.label
    if isinstance(found, ClassPredictions):
        is_copy = found.probabilities is not None and np.array_equal(found.truth, found.predicted)
        sizes = np.bincount(found.truth).tolist()
    else:
        flagged, scores = found.is_positive, found.scores
        is_copy = is_cut(flagged, scores) or is_cut(~flagged, scores)
        sizes = [positives := int(np.count_nonzero(flagged)), len(found) - positives]
        if ranks[label] < LIKELY and not found.about.alert_log and _is_unrelated(found.sweep):
            reason = "is not named as a label, and the scores predict it no better than chance"
            raise doubt_label(table, label, reason, ranks)
    if is_copy and (_has_alternative(table, label, ranks) or beyond_chance(sizes)):
        raise doubt_label(table, label, "follows the scores exactly, as a prediction does", ranks)


def _is_unrelated(sweep: Sweep) -> bool:
    """Whether the 99% interval of the AUC is narrow and includes 0.5."""
    error = auc_error(sweep.positive_rows, sweep.rows)
    return error < 0.05 and abs(sweep.roc_auc - 0.5) < 2.58 * error


def auc_error(positives: int, rows: int) -> float:
    """The standard error of the AUC where the scores are unrelated to the labels."""
    pairs = positives * (rows - positives)
    return math.sqrt((rows + 1) / (12 * pairs)) if pairs else math.inf
