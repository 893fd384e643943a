"""Every metric, each defined once.

Menus, help, goals, the reference page and the invariance tests all read `METRICS`. The search
relies on one property, which those tests hold for every entry: with the catches fixed, one more
false alarm never makes a metric better.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.errors import InputError

if TYPE_CHECKING:
    from metrics_core.counts import Counts

Formula = Callable[["Counts"], Numbers]
Unit = Literal["share", "count", "number", "money"]


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    question: str
    formula: str
    best: Literal["high", "low"]
    unit: Unit
    undefined_when: str
    compute: Formula


METRICS: dict[str, Metric] = {}
_ALIASES = {"sensitivity": "recall", "tpr": "recall", "ppv": "precision", "alerts": "flagged"}
_NO_ALERTS = "nothing is flagged"
_NO_POSITIVES = "there are no positives"
_NO_NEGATIVES = "there are no negatives"
_ONE_CLASS = "one class is absent"


def metric(
    label: str,
    formula: str,
    best: Literal["high", "low"],
    unit: Unit = "share",
    undefined_when: str = "there are no rows",
) -> Callable[[Formula], Formula]:
    def register(compute: Formula) -> Formula:
        name, question = compute.__name__, compute.__doc__ or ""
        METRICS[name] = Metric(name, label, question, formula, best, unit, undefined_when, compute)
        return compute

    return register


def find_metric(name: str) -> Metric:
    """The metric with this name. `f2`, `f0.5` and so on name F-beta."""
    key = re.sub(r"[\s-]+", "_", name.strip().lower())
    key = _ALIASES.get(key, key)
    if key in METRICS:
        return METRICS[key]
    if re.fullmatch(r"f\d{1,3}(\.\d+)?", key, re.ASCII) and (beta := float(key[1:])) > 0:
        return Metric(
            key,
            f"F{beta:g} score",
            f"How good are recall and precision, when recall matters {beta:g} times as much?",
            f"(1 + β²) TP / ((1 + β²) TP + β² FN + FP), β = {beta:g}",
            "high",
            "number",
            METRICS["f1"].undefined_when,
            partial(fbeta, beta=beta),
        )
    raise InputError(
        f'There is no metric "{name}". Use one of: {", ".join(METRICS)}, '
        "or f2, f0.5 and so on for F-beta."
    )


def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """A quotient in float64, where 0/0 is NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(numerator, denominator, dtype=np.float64)


def _product(a: Numbers, b: Numbers) -> Numbers:
    # In float64, because products of large counts overflow int64.
    return np.multiply(a, b, dtype=np.float64)


def fbeta(c: "Counts", beta: float) -> Numbers:
    caught = (1.0 + beta**2) * c.tp
    return ratio(caught, caught + beta**2 * c.fn + c.fp)


@metric("Alerts that are real", "TP / (TP + FP)", "high", undefined_when=_NO_ALERTS)
def precision(c: "Counts") -> Numbers:
    """Of the rows flagged, how many are positive?"""
    return ratio(c.tp, c.flagged)


@metric("Share caught", "TP / (TP + FN)", "high", undefined_when=_NO_POSITIVES)
def recall(c: "Counts") -> Numbers:
    """Of the positives, how many are flagged?"""
    return ratio(c.tp, c.positives)


@metric("Negatives left alone", "TN / (TN + FP)", "high", undefined_when=_NO_NEGATIVES)
def specificity(c: "Counts") -> Numbers:
    """Of the negatives, how many are not flagged?"""
    return ratio(c.tn, c.negatives)


@metric("Passes that are right", "TN / (TN + FN)", "high", undefined_when="everything is flagged")
def npv(c: "Counts") -> Numbers:
    """Of the rows not flagged, how many are negative?"""
    return ratio(c.tn, c.tn + c.fn)


@metric("False positive rate", "FP / (FP + TN)", "low", undefined_when=_NO_NEGATIVES)
def fpr(c: "Counts") -> Numbers:
    """Of the negatives, how many are flagged?"""
    return ratio(c.fp, c.negatives)


@metric("Share missed", "FN / (TP + FN)", "low", undefined_when=_NO_POSITIVES)
def fnr(c: "Counts") -> Numbers:
    """Of the positives, how many are not flagged?"""
    return ratio(c.fn, c.positives)


@metric("Share of alerts that are wrong", "FP / (TP + FP)", "low", undefined_when=_NO_ALERTS)
def fdr(c: "Counts") -> Numbers:
    """Of the rows flagged, how many are negative?"""
    return ratio(c.fp, c.flagged)


@metric("Share correct", "(TP + TN) / all", "high")
def accuracy(c: "Counts") -> Numbers:
    """Of all rows, how many get the right decision?"""
    return ratio(c.tp + c.tn, c.total)


@metric("Share wrong", "(FP + FN) / all", "low")
def error_rate(c: "Counts") -> Numbers:
    """Of all rows, how many get the wrong decision?"""
    return ratio(c.fp + c.fn, c.total)


@metric("Balanced accuracy", "(recall + specificity) / 2", "high")
def balanced_accuracy(c: "Counts") -> Numbers:
    """What share is correct, on average over the classes that are present?"""
    caught, cleared = recall(c), specificity(c)
    both = (caught + cleared) / 2
    return np.where(c.positives == 0, cleared, np.where(c.negatives == 0, caught, both))


@metric("F1 score", "2 TP / (2 TP + FN + FP)", "high", "number", "nothing is positive or flagged")
def f1(c: "Counts") -> Numbers:
    """How good are recall and precision together?"""
    return fbeta(c, 1.0)


@metric(
    "Matthews correlation",
    "(TP·TN − FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
    "high",
    "number",
    "the labels or the decisions are all the same",
)
def mcc(c: "Counts") -> Numbers:
    """How closely do the decisions follow the labels, from -1 to 1?"""
    spread = _product(c.flagged, c.tn + c.fn) * _product(c.positives, c.negatives)
    return ratio(_product(c.tp, c.tn) - _product(c.fp, c.fn), np.sqrt(spread))


@metric(
    "Agreement beyond chance",
    "2 (TP·TN − FP·FN) / ((TP + FP)(FP + TN) + (TP + FN)(FN + TN))",
    "high",
    "number",
    "the labels and the decisions are all the same",
)
def kappa(c: "Counts") -> Numbers:
    """How much better than chance do decisions and labels agree (Cohen's kappa)?"""
    by_chance = _product(c.flagged, c.negatives) + _product(c.positives, c.fn + c.tn)
    return ratio(2 * (_product(c.tp, c.tn) - _product(c.fp, c.fn)), by_chance)


@metric("Youden's J", "recall − FPR", "high", "number", _ONE_CLASS)
def youden(c: "Counts") -> Numbers:
    """How much more often is a positive flagged than a negative?"""
    return recall(c) - fpr(c)


@metric("Distance from perfect", "√(FNR² + FPR²)", "low", "number", _ONE_CLASS)
def roc_distance(c: "Counts") -> Numbers:
    """How far is this point from the top left corner of the ROC chart?"""
    return np.hypot(fnr(c), fpr(c))


@metric("Times better than random", "precision / prevalence", "high", "number", _NO_ALERTS)
def lift(c: "Counts") -> Numbers:
    """How many times likelier is a flagged row to be positive than a random one?"""
    return ratio(precision(c), c.prevalence)


@metric("Alerts", "TP + FP", "low", "count")
def flagged(c: "Counts") -> Numbers:
    """How many rows are flagged?"""
    return c.flagged


@metric("Share flagged", "(TP + FP) / all", "low")
def flag_rate(c: "Counts") -> Numbers:
    """Of all rows, how many are flagged?"""
    return ratio(c.flagged, c.total)


@metric("False alarms", "FP", "low", "count")
def false_alarms(c: "Counts") -> Numbers:
    """How many negatives are flagged?"""
    return c.fp


@metric("Missed", "FN", "low", "count")
def missed(c: "Counts") -> Numbers:
    """How many positives are not flagged?"""
    return c.fn


@metric("Cost", "the sum of each cell's count × its cost", "low", "money", "no costs are given")
def cost(c: "Counts") -> Numbers:
    """What do all the outcomes cost together?"""
    # A metric in money is given the money in each cell, not the rows.
    return c.total
