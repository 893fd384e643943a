"""Synthetic cases scored by an old model and by a better new one."""

import numpy as np
import pandas as pd


def retrained(size=3000, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.random(size) < 0.15

    def scores(skill):
        return np.round(1 / (1 + np.exp(2.5 - skill * y - rng.normal(size=size))), 5)

    old = scores(1.3)
    return pd.DataFrame(
        {
            "id": np.arange(size),
            "label": y.astype(int),
            "old model": old,
            "score": scores(2.2),
            "approved": (old < 0.2).astype(int),
            "action": np.where(old >= 0.4, "decline", np.where(old >= 0.2, "refer", "accept")),
            "amount": rng.integers(5, 200, size),
            "region": rng.choice(["north", "south"], size),
            "w": rng.integers(1, 5, size) / 2,
            "part": rng.choice(["validation", "test"], size, p=[0.6, 0.4]),
        }
    )
