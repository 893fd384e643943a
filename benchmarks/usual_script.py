"""What people write without Cutline: pandas and scikit-learn, from a CSV to the cheapest cut."""

import sys

import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve


def analyse(frame):
    y, s = frame["label"], frame["score"]
    fpr, tpr, thresholds = roc_curve(y, s)
    cost = fpr * (len(y) - y.sum()) + 10 * (1 - tpr) * y.sum()
    return roc_auc_score(y, s), average_precision_score(y, s), thresholds[cost.argmin()], fpr, tpr


if __name__ == "__main__":
    print(*analyse(pd.read_csv(sys.argv[1]))[:3])
