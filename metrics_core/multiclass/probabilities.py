"""Metrics that need a probability for each class: areas, log loss and top-k accuracy."""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints
from metrics_core.counting.cells import ratio
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.errors import InputError, quoted
from metrics_core.parallel import each
from metrics_core.provenance.about import About, Excluded


def needed_probabilities(predictions: ClassPredictions, what: str) -> Floats:
    if predictions.probabilities is None:
        raise InputError(
            f"{what} needs a probability for each class, and these data hold only predicted labels."
        )
    return one_column_each(predictions.probabilities, len(predictions.classes))


def one_column_each(table: Floats, classes: int) -> Floats:
    """Classes that the model has no column for come last, and have a probability of 0."""
    lacking = classes - table.shape[1]
    return np.pad(table, [(0, 0), (0, lacking)]) if lacking else table


def holds_counts(predictions: ClassPredictions) -> bool:
    """Whether the weights only say how many identical rows each entry stands for."""
    about = predictions.about
    return predictions.weights is not None and about.count is not None and about.weight is None


def two_classes(
    predictions: ClassPredictions, is_positive: Bools, scores: Floats, about: About
) -> Predictions:
    weights = predictions.weights
    if weights is not None and holds_counts(predictions):
        return Predictions(is_positive, scores, about, repeats=weights.astype(np.int64))
    return Predictions(is_positive, scores, about, weights)


def one_vs_rest(predictions: ClassPredictions, name: object) -> Predictions:
    """One class as positive and all others as negative, scored by that class's probability."""
    table = needed_probabilities(predictions, "A threshold for one class")
    names, name = predictions.classes, str(name)
    if name not in names:
        raise InputError(f'There is no class "{name}". The classes are {quoted(names)}.')
    index = names.index(name)
    score, conversion = predictions.sources.get(name, (f"probability of {name}", None))
    about = replace(
        predictions.about,
        positive=name,
        negative=names[1 - index] if len(names) == 2 else f"not {name}",
        score=score,
        conversion=conversion,
        lower_is_positive=False,
        excluded=Excluded(unlabelled=predictions.about.excluded.total),
    )
    scores = np.ascontiguousarray(table[:, index])
    return two_classes(predictions, predictions.truth == index, scores, about)


@dataclass(frozen=True, eq=False)
class Areas:
    """For each class against the rest."""

    roc_auc: Floats
    average_precision: Floats
    # The mean of the class's AUC against each other class in turn.
    one_vs_one: Floats


def class_areas(predictions: ClassPredictions, support: Floats) -> Areas:
    # The mean AUC against each other class is one AUC in which all classes weigh the same, so
    # K sweeps do the work of K² (Hand and Till's measure).
    mass = 1.0 if predictions.weights is None else predictions.weights
    balanced = ratio(mass, np.where(support > 0, support, 1)[predictions.truth])

    def areas(name: str) -> tuple[float, float, float]:
        rows = one_vs_rest(predictions, name)
        evened = replace(rows, weights=balanced, repeats=None).sweep
        return rows.sweep.roc_auc, rows.sweep.average_precision, evened.roc_auc

    return Areas(*np.array(each(areas, predictions.classes, len(predictions))).T)


def probability_of(table: Floats, codes: Ints) -> Floats:
    """Each row's probability for one class."""
    return table[np.arange(len(codes)), codes]


def row_sums(table: Floats) -> Floats:
    return np.asarray(np.einsum("ij->i", table, dtype=np.float64))


def log_loss(table: Floats, truth: Ints, weights: Floats | None) -> float:
    """Rows are scaled to add up to 1, and then clipped as scikit-learn clips them."""
    tiny = float(np.finfo(table.dtype).eps)
    # A row of zeros gave the true class no chance.
    chance = np.nan_to_num(ratio(probability_of(table, truth), row_sums(table)))
    return float(np.average(-np.log(chance.clip(tiny, 1 - tiny)), weights=weights))


def rank_totals(table: Floats, truth: Ints, weights: Floats | None) -> Floats:
    """Item k - 1 counts the rows whose true class is in the top k. A tie goes in its favour."""
    ahead = np.count_nonzero(table > probability_of(table, truth)[:, None], axis=1)
    return np.cumsum(np.bincount(ahead, weights, minlength=table.shape[1]))
