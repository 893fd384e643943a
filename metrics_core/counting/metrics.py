"""Every metric, each defined once.

Menus, goals, intervals, guarantees and the invariance tests all read `METRICS`, and work out what
they need to know from the formula. The search relies on one property, which those tests hold for
every entry: with the catches fixed, one more false alarm never makes a metric better.
"""

import copyreg
import re
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import Cells, ratio
from metrics_core.counting.metric_definition import Formula, Metric, Share, Unit
from metrics_core.errors import InputError
from metrics_core.language import msg

METRICS: dict[str, Metric] = {}
_NO_ALERTS = "nothing is flagged"
_NO_POSITIVES = "there are no positives"
_NO_NEGATIVES = "there are no negatives"
_NO_PASSES = "everything is flagged"
_ONE_CLASS = "one class is absent"


def metric(
    label: str,
    formula: str,
    best: Literal["high", "low"],
    unit: Unit = "share",
    undefined_when: str = "there are no rows",
    *,
    aliases: tuple[str, ...] = (),
    as_share: str | None = None,
    ratio_of: tuple[str, str] | None = None,
) -> Callable[[Formula], Formula]:
    def register(definition: Formula) -> Formula:
        name, question = definition.__name__, definition.__doc__ or ""
        METRICS[name] = Metric(
            name,
            msg(label),
            msg(question),
            msg(formula),
            best,
            unit,
            msg(undefined_when),
            definition,
            aliases,
            as_share,
            ratio_of,
        )
        return METRICS[name].compute

    return register


def find_metric(name: str) -> Metric:
    """The metric with this name. `f2`, `f0.5` and so on name F-beta."""
    key = name if name in METRICS else re.sub(r"[\s-]+", "_", name.strip().lower())
    if key in METRICS:
        return METRICS[key]
    for known in METRICS.values():
        if key in known.aliases:
            return known
    if re.fullmatch(r"f\d{1,3}(\.\d+)?", key, re.ASCII) and (beta := float(key[1:])) > 0:
        return Metric(
            key,
            msg("F{beta:g} score", beta=beta),
            msg(
                "How good are recall and precision, when recall matters {beta:g} times as much?",
                beta=beta,
            ),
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


# By name, because the decorator leaves pickle no way to find a formula.
copyreg.pickle(Metric, lambda known: (find_metric, (known.name,)))


def _product(a: Numbers, b: Numbers) -> Numbers:
    # In float64, because products of large counts overflow int64.
    return np.multiply(a, b, dtype=np.float64)


def fbeta(c: Cells, beta: float) -> Numbers:
    caught = (1.0 + beta**2) * c.tp
    return ratio(caught, caught + beta**2 * c.fn + c.fp)


@metric(
    "Alerts that are real", "TP / (TP + FP)", "high", undefined_when=_NO_ALERTS, aliases=("ppv",)
)
def precision(c: Cells) -> Numbers:
    """Of the rows flagged, how many are positive?"""
    return Share(c.tp, c.flagged)


@metric(
    "Share caught",
    "TP / (TP + FN)",
    "high",
    undefined_when=_NO_POSITIVES,
    aliases=("sensitivity", "tpr"),
)
def recall(c: Cells) -> Numbers:
    """Of the positives, how many are flagged?"""
    return Share(c.tp, c.positives)


@metric("Negatives left alone", "TN / (TN + FP)", "high", undefined_when=_NO_NEGATIVES)
def specificity(c: Cells) -> Numbers:
    """Of the negatives, how many are not flagged?"""
    return Share(c.tn, c.negatives)


@metric("Passes that are right", "TN / (TN + FN)", "high", undefined_when=_NO_PASSES)
def npv(c: Cells) -> Numbers:
    """Of the rows not flagged, how many are negative?"""
    return Share(c.tn, c.tn + c.fn)


@metric(
    "False positive rate", "FP / (FP + TN)", "low", undefined_when=_NO_NEGATIVES, aliases=("far",)
)
def fpr(c: Cells) -> Numbers:
    """Of the negatives, how many are flagged?"""
    return Share(c.fp, c.negatives)


@metric("Share missed", "FN / (TP + FN)", "low", undefined_when=_NO_POSITIVES, aliases=("frr",))
def fnr(c: Cells) -> Numbers:
    """Of the positives, how many are not flagged?"""
    return Share(c.fn, c.positives)


@metric("Share of alerts that are wrong", "FP / (TP + FP)", "low", undefined_when=_NO_ALERTS)
def fdr(c: Cells) -> Numbers:
    """Of the rows flagged, how many are negative?"""
    return Share(c.fp, c.flagged)


@metric("Passes that are wrong", "FN / (TN + FN)", "low", undefined_when=_NO_PASSES)
def false_omission_rate(c: Cells) -> Numbers:
    """Of the rows not flagged, how many are positive?"""
    return Share(c.fn, c.tn + c.fn)


@metric("Share correct", "(TP + TN) / all", "high")
def accuracy(c: Cells) -> Numbers:
    """Of all rows, how many get the right decision?"""
    return Share(c.tp + c.tn, c.total)


@metric("Share wrong", "(FP + FN) / all", "low")
def error_rate(c: Cells) -> Numbers:
    """Of all rows, how many get the wrong decision?"""
    return Share(c.fp + c.fn, c.total)


@metric("Balanced accuracy", "(recall + specificity) / 2", "high")
def balanced_accuracy(c: Cells) -> Numbers:
    """What share is correct, on average over the classes that are present?"""
    caught, cleared = recall(c), specificity(c)
    both = (caught + cleared) / 2
    return np.where(c.positives == 0, cleared, np.where(c.negatives == 0, caught, both))


@metric("F1 score", "2 TP / (2 TP + FN + FP)", "high", "number", "nothing is positive or flagged")
def f1(c: Cells) -> Numbers:
    """How good are recall and precision together?"""
    return fbeta(c, 1.0)


@metric(
    "Matthews correlation",
    "(TP·TN − FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
    "high",
    "number",
    "the labels or the decisions are all the same",
)
def mcc(c: Cells) -> Numbers:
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
def kappa(c: Cells) -> Numbers:
    """How much better than chance do decisions and labels agree (Cohen's kappa)?"""
    by_chance = _product(c.flagged, c.negatives) + _product(c.positives, c.fn + c.tn)
    return ratio(2 * (_product(c.tp, c.tn) - _product(c.fp, c.fn)), by_chance)


@metric("Youden's J", "recall − FPR", "high", "number", _ONE_CLASS)
def youden(c: Cells) -> Numbers:
    """How much more often is a positive flagged than a negative?"""
    return recall(c) - fpr(c)


@metric("Distance from perfect", "√(FNR² + FPR²)", "low", "number", _ONE_CLASS)
def roc_distance(c: Cells) -> Numbers:
    """How far is this point from the top left corner of the ROC chart?"""
    return np.hypot(fnr(c), fpr(c))


@metric("Times better than random", "precision / prevalence", "high", "number", _NO_ALERTS)
def lift(c: Cells) -> Numbers:
    """How many times likelier is a flagged row to be positive than a random one?"""
    return ratio(precision(c), c.prevalence)


@metric(
    "Positive likelihood ratio",
    "recall / FPR",
    "high",
    "number",
    _NO_ALERTS,
    ratio_of=("recall", "fpr"),
)
def lr_positive(c: Cells) -> Numbers:
    """By what factor does a flag multiply the odds of being positive?"""
    return ratio(recall(c), fpr(c))


@metric(
    "Negative likelihood ratio",
    "FNR / specificity",
    "low",
    "number",
    _NO_PASSES,
    ratio_of=("fnr", "specificity"),
)
def lr_negative(c: Cells) -> Numbers:
    """By what factor does a pass multiply the odds of being positive?"""
    return ratio(fnr(c), specificity(c))


@metric("Alerts", "TP + FP", "low", "count", aliases=("alerts",), as_share="flag_rate")
def flagged(c: Cells) -> Numbers:
    """How many rows are flagged?"""
    return c.flagged


@metric("Share flagged", "(TP + FP) / all", "low")
def flag_rate(c: Cells) -> Numbers:
    """Of all rows, how many are flagged?"""
    return Share(c.flagged, c.total)


@metric("Share passed", "(TN + FN) / all", "high")
def pass_rate(c: Cells) -> Numbers:
    """Of all rows, how many are not flagged?"""
    return Share(c.tn + c.fn, c.total)


@metric("False alarms", "FP", "low", "count", as_share="fpr")
def false_alarms(c: Cells) -> Numbers:
    """How many negatives are flagged?"""
    return c.fp


@metric("Missed", "FN", "low", "count", as_share="fnr")
def missed(c: Cells) -> Numbers:
    """How many positives are not flagged?"""
    return c.fn


@metric("Cost", "the sum of each cell's count × its cost", "low", "money", "no costs are given")
def cost(c: Cells) -> Numbers:
    """What do all the outcomes cost together?"""
    # A metric in money is given the money in each cell, not the rows.
    return c.total
