import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard.analysis.nearby import EACH_SIDE, Nearby
from metrics_core.reading import open_table


@pytest.mark.parametrize("lower", [False, True])
def test_the_nearest_rows_on_each_side_with_ties_and_weights(tmp_path, lower):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "label": rng.integers(2, size=300),
            "score": rng.random(300).round(2),
            "w": rng.integers(3, size=300) * 0.5,
            "note": [f"case {row}" for row in range(300)],
        }
    )
    frame.to_csv(path := tmp_path / "cases.csv", index=False)
    data = mc.read(path, label="label", score="score", weight="w", lower_is_positive=lower)
    kept = frame[(frame.w > 0) & (frame.score < 0.9)]
    nearby = Nearby(data.take(data.scores < 0.9), open_table(path))
    for threshold in (-1, 0.0, 0.305, 0.5, 0.99, 2):
        above, below = nearby.around(threshold, np.array([0.5]))
        is_above = kept.score > threshold if lower else kept.score >= threshold
        assert [c.score for c in above] == list(kept.score[is_above].nsmallest(EACH_SIDE))[::-1]
        assert [c.score for c in below] == list(kept.score[~is_above].nlargest(EACH_SIDE))
        for case in above + below:
            row = kept.loc[case.row]
            assert (case.score, case.is_positive, case.cells[-1]) == (
                row.score,
                row.label,
                row.note,
            )
