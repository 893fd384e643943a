import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import metrics_core as mc
from metrics_core.counting.curves import average_precision
from metrics_core.decisions.warnings import data_warnings

RNG = np.random.default_rng(0)
Y = RNG.random(3000) < 0.3
S = 1 / (1 + np.exp(1 - 2 * Y - RNG.normal(size=3000)))


@pytest.mark.parametrize(
    ("y", "s", "codes"),
    [
        (Y, S, []),
        (Y, 0.5 + np.log(S / (1 - S)) / 40, []),
        (Y, -S, ["low_auc"]),
        (Y, Y + S, ["perfect_separation"]),
        (Y[:100], S[:100], ["few_positives"]),
        (Y, S.round(), ["heavy_ties"]),
        (Y[S > 0.6], S[S > 0.6], ["maybe_alert_log"]),
        (Y[Y], S[Y], ["one_class"]),
    ],
)
def test_each_check_fires_on_its_own_case_only(y, s, codes):
    assert [warning.code for warning in data_warnings(mc.sweep(y, s))] == codes


def test_average_precision_at_another_prevalence():
    expected = average_precision_score(Y, S, sample_weight=np.where(Y, 0.1, 3))
    assert average_precision(mc.sweep(Y, S), (0.1, 3)) == pytest.approx(expected)
