"""Synthetic loans with several scores, for tests that change how a file is read."""

import numpy as np
import pandas as pd


def outcomes(seed=0, rows=400):
    rng = np.random.default_rng(seed)
    is_bad = rng.random(rows) < 0.25
    a, b = (1 / (1 + np.exp(1 - rng.normal(size=rows) - gap * is_bad)) for gap in (2, 1.2))
    return pd.DataFrame(
        {
            "id": [f"L{number}" for number in range(rows)],
            "outcome": np.where(is_bad, "bad", "good"),
            "score_a": a.round(3),
            "score_b": b.round(3),
            "points": (800 - 500 * a).round(),
            "region": rng.choice(["north", "south"], rows),
            "date": pd.date_range("2026-01-01", periods=rows).strftime("%Y-%m-%d"),
            "part": rng.choice(["validation", "test"], rows),
        }
    )


def upload(frame, name):
    return name, frame.to_csv(index=False).encode()
