import numpy as np
import pytest
from scipy import stats

import metrics_core as mc
from metrics_core.counting.proportions import count_intervals, wilson
from tests import brute


@pytest.mark.parametrize(("successes", "trials"), [(25, 30), (0, 7), (7, 7), (1, 10**7)])
def test_wilson_matches_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_each_interval_holds_its_figure_and_is_undefined_with_it(prevalence):
    goal = mc.Goal(prevalence=prevalence)
    for seed in range(20):
        p = brute.problem(seed)
        cuts = mc.sweep(p.y, p.s).candidates
        planned = goal.outcome(cuts.totals).planned.counts
        intervals = count_intervals(cuts.counts, goal.true_prevalence)
        assert len(intervals) == 12
        for name, (low, high) in intervals.items():
            value = planned.metric(name)
            assert np.array_equal(np.isnan(low), np.isnan(value))
            assert np.array_equal(np.isnan(high), np.isnan(value))
            assert not np.any((value < low - 1e-12) | (value > high + 1e-12) | (low >= high))


@pytest.mark.parametrize(("recall", "fpr"), [(0.8, 0.02), (0.5, 0.3), (0.95, 0.1)])
def test_projected_intervals_cover(recall, fpr):
    rng, q = np.random.default_rng(0), 0.01
    tp, fp = rng.binomial(120, recall, 20_000), rng.binomial(300, fpr, 20_000)
    intervals = count_intervals(mc.Counts(tp, fp, 120 - tp, 300 - fp), q)
    cells = q * recall, (1 - q) * fpr, q * (1 - recall), (1 - q) * (1 - fpr)
    for name, (low, high) in intervals.items():
        truth = brute.metric(name, *cells)
        assert 0.93 < np.mean((low <= truth) & (truth <= high)) < 0.98, name


def test_an_alert_log_has_only_what_it_saw():
    intervals = count_intervals(mc.Counts(20, 5, np.nan, np.nan))
    known = {name for name, ends in intervals.items() if not np.isnan(ends).any()}
    assert known == {"precision", "fdr"}
