import numpy as np
import pandas as pd
import pytest

import metrics_core as mc


@pytest.mark.parametrize("sign", [1, -1])
def test_labels_only_beyond_a_score_make_an_alert_log(sign):
    rng = np.random.default_rng(0)
    score = rng.random(400)
    label = (rng.random(400) < score).astype(float)

    def recall(checked):
        frame = pd.DataFrame({"label": np.where(checked, label, np.nan), "score": sign * score})
        return mc.read(frame, lower_is_positive=sign < 0).sweep.at(sign * 0.8).recall

    assert np.isnan(recall(score >= 0.6))
    at_random = rng.random(400) < 0.4
    assert recall(at_random) == pytest.approx((score >= 0.8)[at_random & (label == 1)].mean())
