"""Synthetic months from one model, for checks of a saved rule."""

import numpy as np
import pandas as pd
from scipy.special import expit

import metrics_core as mc
from metrics_core.saved import operating_point, to_json

COSTS = {"cost_fp": 1, "cost_fn": 10}
GOALS = {
    "threshold": mc.Goal(**COSTS),
    "band": mc.Goal(cost_fp=4, cost_fn=10, review_cost=0.5, review_capacity="30%"),
    "segments": mc.Goal(**COSTS, per_segment=True),
    "value": mc.Goal(cost_fp=5, cost_fn="amount", by_value=True),
}


def month(seed, rows=3000, drift=0.0, start="2026-01-01"):
    """`drift` is added to every score's log odds, and leaves the labels as they are."""
    rng = np.random.default_rng(seed)
    odds = rng.normal(-3, 1.8, rows)
    return pd.DataFrame(
        {
            "date": np.datetime64(start) + np.sort(rng.integers(0, 28, rows)),
            "region": rng.choice(["north", "south", "east"], rows),
            "amount": rng.lognormal(3, 1, rows).round(2),
            "label": pd.array(rng.random(rows) < expit(odds), "Int64"),
            "score": expit(odds + drift).round(6),
        }
    )


def saved(rows, goal):
    return mc.load_point(to_json(operating_point(mc.choose(rows, goal))).encode())


def point_of(frame, goal):
    segment = "region" if goal.per_segment else None
    return saved(mc.read(frame, segment=segment, amounts=goal.columns), goal)


def check(point, frame, time=None, **options):
    rows = mc.read(frame, **point.reading_for_check, amounts=point.goal.columns, time=time)
    return mc.check_point(point, rows, **options)


def verdicts(rule, frame):
    segments = frame.region if rule.segments else None
    return rule.apply(frame.score, segments, amounts={"amount": frame.amount.to_numpy()})
