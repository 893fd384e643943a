"""The library beside scikit-learn, rapidstats and scors, and each of its features alone."""

import tracemalloc

import numpy as np
import polars as pl
import rapidstats
import scors
from rapidstats import metrics as rapid
from sklearn import metrics as sk

import metrics_core as mc
from benchmarks.measuring import SHAPES, USUAL, duration, ratio, row, seconds, table

GOAL = mc.Goal(cost_fp=1, cost_fn=10)


def ours(y, s, w):
    sweep = mc.sweep(y, s, weights=w)
    return sweep.roc_auc, sweep.average_precision, mc.choose(sweep, GOAL).cost


def scikit_learn(y, s, w):
    _, fp, fn, _, _ = sk.confusion_matrix_at_thresholds(y, s, sample_weight=w)
    areas = (area(y, s, sample_weight=w) for area in (sk.roc_auc_score, sk.average_precision_score))
    return *areas, (fp + 10 * fn).min()


def rapid_counts(y, s, w, cells=("tp", "fp", "fn", "tn")):
    return rapid.confusion_matrix_at_thresholds(y, s, metrics=cells, sample_weight=w)


def rapidstats_all(y, s, w):
    cells = rapid_counts(y, s, w, ("fp", "fn"))
    fp, fn = (cells.filter(pl.col("metric") == name)["value"] for name in ("fp", "fn"))
    return rapid.roc_auc(y, s, w), rapid.average_precision(y, s, w), (fp + 10 * fn).min()


def our_counts(y, s, w):
    sweep = mc.sweep(y, s, weights=w)
    return sweep.thresholds, sweep.counts


def beside_peers(sizes):
    cases = [(rows, USUAL) for rows in sizes[:-1]] + [(sizes[-1], shape) for shape in SHAPES]
    lines = []
    table(
        "Sweep, AUC, AP and cheapest cut", "Rows", "Shape", "Cutline", "rapidstats", "scikit-learn"
    )
    for rows, shape in cases:
        data, is_full = shape.make(rows), rows == 10_000_000
        small = [None if part is None else part[:: max(1, rows // 100_000)] for part in data]
        np.testing.assert_allclose(ours(*small)[:2], scikit_learn(*small)[:2], rtol=1e-9)
        own, rapid_time, sk_time = (seconds(f, *data) for f in (ours, rapidstats_all, scikit_learn))
        targets = (6, 20) if is_full and not shape.is_weighted else (2, 2)
        row(
            rows,
            shape.name,
            duration(own),
            ratio(rapid_time, own, targets[0]),
            ratio(sk_time, own, targets[1]),
        )

        y, s, w = data
        auc = seconds(lambda y, s, w: mc.sweep(y, s, weights=w).roc_auc, *data)
        flags = y.astype(bool)
        peers = (
            seconds(rapid.roc_auc, *data),
            seconds(lambda y, s, w: scors.roc_auc(y, s, weights=w), flags, s, w),
        )
        counts = seconds(our_counts, *data)
        targets = (3, 2.5) if is_full and not shape.is_weighted else (2, 2)
        lines.append(
            (
                rows,
                shape.name,
                duration(auc),
                *(ratio(peer, auc, targets[0]) for peer in peers),
                duration(counts),
                ratio(seconds(rapid_counts, *data), counts, targets[1]),
            )
        )
    table(
        "AUC alone, and counts at every threshold",
        "Rows",
        "Shape",
        "AUC",
        "rapidstats",
        "scors",
        "Counts",
        "rapidstats",
    )
    for line in lines:
        row(*line)


def resampling(_):
    y, s, _ = USUAL.make(100_000)
    own = seconds(lambda: mc.expect(mc.choose(mc.sweep(y, s), GOAL), resamples=1000))
    peer = seconds(lambda: rapidstats.Bootstrap(iterations=1000).roc_auc(y, s))
    table("1,000 resamples of 100,000 rows", "Cutline, the whole choice", "rapidstats, AUC")
    row(duration(own), ratio(peer, own, 20))


def growth(sizes):
    def peak(data):
        tracemalloc.start()
        ours(*data)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    table("Ten times the rows", "Shape", "Time (at most 13x)", "Memory (at most 10x)", "Peak")
    for shape in SHAPES:
        small, large = shape.make(sizes[-1] // 10), shape.make(sizes[-1])
        growths = seconds(ours, *large) / seconds(ours, *small), peak(large) / peak(small)
        cells = (
            f"{g:.1f}x" + " **(miss)**" * (round(g, 1) > most)
            for g, most in zip(growths, (13, 10), strict=True)
        )
        row(shape.name, *cells, f"{peak(large) / 1e6:.0f} MB")
