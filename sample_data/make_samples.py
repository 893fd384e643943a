"""Makes every sample: `python sample_data/make_samples.py`. It needs scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent


def out_of_fold(features, labels, strength):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=2000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(model, features, labels, cv=folds, method="predict_proba")


def breast_cancer():
    data = load_breast_cancer()
    # The ten mean measurements only, which leaves mistakes to trade off.
    chances = out_of_fold(data.data[:, :10], data.target, 1.0)
    return pd.DataFrame(
        {"diagnosis": data.target_names[data.target], "p_malignant": chances[:, 0].round(5)}
    )


def digits():
    data = load_digits()
    chances = out_of_fold(data.data, data.target, 0.05).round(4)
    return pd.DataFrame({"digit": data.target} | {f"p_{k}": chances[:, k] for k in range(10)})


def fraud(rows=10_000, seed=7, start="2026-01-01", span=181, first_id=1, drift=0.0):
    rng = np.random.default_rng(seed)
    region = rng.choice(["North", "South", "East", "West"], rows, p=[0.35, 0.3, 0.2, 0.15])
    seen, hidden = rng.normal(size=(2, rows))
    is_fraud = rng.random(rows) < expit(-6.9 + 2.6 * seen + 0.9 * hidden)
    # The model sees less of what matters in the West.
    blur = np.where(region == "West", 0.55, 1.0)
    view = blur * seen + np.sqrt(1 - blur**2) * rng.normal(size=rows)
    days = np.sort(rng.integers(0, span, rows))
    return pd.DataFrame(
        {
            "transaction_id": [f"T{number:05}" for number in range(first_id, first_id + rows)],
            "date": np.datetime64(start) + days,
            "region": region,
            "amount": rng.lognormal(4.0 + 0.7 * is_fraud, 0.9).round(2),
            "is_fraud": is_fraud.astype(int),
            "p_fraud": expit(-6.2 + drift + 2.3 * view).round(5),
            "old_model": expit(-5.3 + 1.4 * view + 1.0 * rng.normal(size=rows)).round(5),
        }
    )


def fraud_later():
    """The month after `fraud`. The scores have slipped, and the last week has no labels yet."""
    month = fraud(6_000, seed=8, start="2026-07-01", span=31, first_id=10_001, drift=-1.4)
    labels = month["is_fraud"].astype("Int64").mask(month["date"] >= "2026-07-27")
    return month.assign(is_fraud=labels).drop(columns="old_model")


def apples():
    """30 among 970 bananas: (TP, FP) is (25, 79) at 0.5, (17, 16) at 0.8, (15, 1) at 0.95."""
    rng = np.random.default_rng(3)
    bands = [
        (0.955, 0.999, 15, 1),
        (0.805, 0.945, 2, 15),
        (0.505, 0.795, 8, 63),
        (0.001, 0.495, 5, 891),
    ]
    rows = [
        (fruit, round(low + (high - low) * share, 3))
        for low, high, apple_count, banana_count in bands
        for fruit, count, shape in (
            ("apple", apple_count, (2, 2)),
            ("banana", banana_count, (1, 2)),
        )
        for share in rng.beta(*shape, count)
    ]
    return pd.DataFrame(rows, columns=["fruit", "p_apple"]).sample(frac=1, random_state=0)


if __name__ == "__main__":
    for make in (breast_cancer, digits, fraud, fraud_later, apples):
        make().to_csv(HERE / f"{make.__name__}.csv", index=False, lineterminator="\n")
