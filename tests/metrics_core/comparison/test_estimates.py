import numpy as np
import pytest
from scipy.stats import beta

from metrics_core.comparison.estimates import bonferroni, clopper_pearson


@pytest.mark.parametrize("looks", [2, 50, 1000])
@pytest.mark.parametrize("trials", [5, 30, 1000, 10**7])
def test_the_tail_interval_reaches_as_far_as_clopper_and_pearsons(trials, looks):
    few = np.r_[np.arange(0, 5, 0.25), np.geomspace(5, trials, 30).round()]
    successes, confidence = np.r_[few, trials - few], bonferroni(looks)
    found = clopper_pearson(successes, trials, confidence)
    for some, end in ((successes, found.low), (trials - successes, 1 - found.high)):
        assert not end[some == 0].any()
        some, end = some[some > 0], end[some > 0]
        exact = beta.ppf((1 - confidence) / 2, some, trials - some + 1)
        reach = (some / trials - end) / (some / trials - exact)
        assert reach.min() > 0.998 and reach.max() < 1.07
