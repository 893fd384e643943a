"""Slow, obvious answers to compare the library with, and small random problems to ask them."""

import math
from dataclasses import dataclass

import numpy as np

import metrics_core as mc


@dataclass
class Problem:
    y: np.ndarray
    s: np.ndarray
    w: np.ndarray | None
    amount: np.ndarray
    lower: bool

    @property
    def sweep(self):
        return mc.sweep(
            self.y,
            self.s,
            weights=self.w,
            lower_is_positive=self.lower,
            amounts={"amount": self.amount},
        )

    @property
    def mass(self):
        return np.ones(len(self.y)) if self.w is None else self.w

    def flagged(self, threshold):
        scores = self.s.astype(float)
        return scores <= threshold if self.lower else scores >= threshold

    def candidates(self):
        scores = sorted(set(self.s[self.mass > 0].astype(float)), reverse=not self.lower)
        return [-math.inf if self.lower else math.inf, *scores]

    def masses(self, prevalence=None, volume=None):
        """What each row stands for in production."""
        mass = self.mass.astype(float)
        total = mass.sum()
        if prevalence:
            share = mass[self.y].sum() / total
            mass = mass * np.where(self.y, prevalence / share, (1 - prevalence) / (1 - share))
        return mass * (volume / total if volume else 1)


def problem(seed, most=40):
    """Both classes, often with ties, weights (some zero), float32 or lower-is-positive."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, most))
    y = rng.random(n) < rng.uniform(0.15, 0.7)
    y[:2] = True, False
    lower = bool(rng.random() < 0.4)
    s = (rng.normal(size=n) + y * rng.uniform(-0.5, 2)) * (-1 if lower else 1)
    s = s.round(int(rng.choice([0, 1, 6]))).astype(rng.choice([np.float32, np.float64]))
    w = None
    if rng.random() < 0.5:
        w = rng.integers(0, 5, n) / 2
        w[:2] = 1.5
    return Problem(y, s, w, rng.integers(-3, 30, n).astype(float), lower)


def cells(y, flagged, mass):
    return tuple(
        float(mass[rows].sum()) for rows in (y & flagged, ~y & flagged, y & ~flagged, ~y & ~flagged)
    )


def four(counts):
    return counts.tp, counts.fp, counts.fn, counts.tn


def metric(name, tp, fp, fn, tn):
    """From the textbook definitions, one number at a time."""

    def div(a, b):
        return a / b if b else math.nan

    n = tp + fp + fn + tn
    recall, fpr, precision = div(tp, tp + fn), div(fp, fp + tn), div(tp, tp + fp)
    chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / n**2
    return {
        "precision": precision,
        "recall": recall,
        "specificity": div(tn, tn + fp),
        "npv": div(tn, tn + fn),
        "fpr": fpr,
        "fnr": div(fn, tp + fn),
        "fdr": div(fp, tp + fp),
        "accuracy": (tp + tn) / n,
        "error_rate": (fp + fn) / n,
        "balanced_accuracy": (recall + 1 - fpr) / 2,
        "f1": div(2 * tp, 2 * tp + fp + fn),
        "f2": div(5 * tp, 5 * tp + fp + 4 * fn),
        "mcc": div(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "kappa": div((tp + tn) / n - chance, 1 - chance),
        "youden": recall - fpr,
        "roc_distance": math.hypot(1 - recall, fpr),
        "lift": div(precision, (tp + fn) / n),
        "false_omission_rate": div(fn, fn + tn),
        "lr_positive": math.inf if tp and tn and not fp else div(recall, fpr),
        "lr_negative": math.inf if fn and fp and not tn else div(1 - recall, 1 - fpr),
        "pass_rate": (fn + tn) / n,
        "flagged": tp + fp,
        "flag_rate": (tp + fp) / n,
        "false_alarms": fp,
        "missed": fn,
    }[name]


def best(options):
    """The rule for ties, word for word, over (loss, cells) pairs."""
    options = [(loss, c) for loss, c in options if not math.isnan(loss)]
    if not options:
        return None
    least = min(loss for loss, _ in options)
    tied = [
        c for loss, c in options if loss == least or loss <= least + 1e-11 * max(abs(least), 1e-3)
    ]
    kept = [c for c in tied if not any(o != c and o[1] <= c[1] and o[2] <= c[2] for o in tied)]
    return min(kept, key=lambda c: c[0] + c[1])
