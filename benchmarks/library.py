"""The library beside scikit-learn, rapidstats and scors, and each of its features alone."""

import tracemalloc
from functools import partial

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


def our_auc(y, s, w):
    return mc.sweep(y, s, weights=w).roc_auc


def beside_peers(sizes):
    """Each of Cutline's times is followed by its peers' times over it."""
    cases = [(rows, USUAL) for rows in sizes[:2]] + [(sizes[-1], shape) for shape in SHAPES]
    table(
        "The library beside its peers",
        *("Rows", "Sweep, AUC, AP and cheapest cut", "rapidstats", "scikit-learn"),
        *("AUC alone", "rapidstats or scors", "Counts at every threshold", "rapidstats"),
    )
    timed = partial(seconds, budget=1.5)
    for rows, shape in cases:
        y, s, w = data = shape.make(rows)
        small = [None if part is None else part[:: max(1, rows // 100_000)] for part in data]
        np.testing.assert_allclose(ours(*small)[:2], scikit_learn(*small)[:2], rtol=1e-9)
        targets = (6, 20, 3, 2.5) if rows == 10_000_000 and w is None else (2, 2, 2, 2)
        own, auc, counts = (timed(work, *data) for work in (ours, our_auc, our_counts))
        peer_auc = min(
            timed(rapid.roc_auc, *data), timed(partial(scors.roc_auc, weights=w), y.astype(bool), s)
        )
        row(
            f"{rows:,}, {shape.name}",
            duration(own),
            ratio(timed(rapidstats_all, *data), own, targets[0]),
            ratio(timed(scikit_learn, *data), own, targets[1]),
            duration(auc),
            ratio(peer_auc, auc, targets[2]),
            duration(counts),
            ratio(timed(rapid_counts, *data), counts, targets[3]),
        )


def counts_repeated(sizes, runs=5):
    """With half of the rows positive, the ratio depends on how fast new memory can be had."""
    data = next(shape for shape in SHAPES if shape.prevalence == 0.5).make(sizes[-1])
    table("Counts at every threshold, 50% positive", "", *(f"Run {n + 1}" for n in range(runs)))
    pairs = [
        [seconds(f, *data, budget=1.5) for f in (rapid_counts, our_counts)] for _ in range(runs)
    ]
    row("rapidstats over Cutline", *(ratio(*pair, 2.5) for pair in pairs))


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

    found = []
    for shape in SHAPES:
        small, large = shape.make(sizes[-1] // 10), shape.make(sizes[-1])
        times = [seconds(ours, *data, budget=1) for data in (large, small)]
        found.append((times[0] / times[1], (most := peak(large)) / peak(small), most))
    *growths, most = np.max(found, axis=0)
    title = "Ten times the rows, on the worst shape"
    table(title, "Time (at most 13x)", "Memory (at most 10x)", "Peak")
    cells = (
        f"{g:.1f}x" + " **(miss)**" * bool(round(g, 1) > limit)
        for g, limit in zip(growths, (13, 10), strict=True)
    )
    row(*cells, f"{most / 1e6:.0f} MB")
