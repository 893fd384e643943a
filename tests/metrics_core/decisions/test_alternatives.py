import numpy as np
import pytest

import metrics_core as mc
from metrics_core.choosing.hull import cost_hull
from metrics_core.decisions.alternatives import good_range, shortlist
from tests import brute


@pytest.mark.parametrize("require", [[], ["precision>=0.5"], ["flagged<=9"], ["flag_rate>=0.4"]])
def test_the_hull_gives_the_optimum_for_any_ratio(require):
    for seed in range(30):
        sweep = brute.problem(seed).sweep
        options = {"require": require, "prevalence": 0.3 if seed % 2 else None}
        hull = cost_hull(sweep, mc.Goal(**options))
        if hull is None:
            with pytest.raises(mc.GoalNotMet):
                mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=1, **options))
            continue
        near_edges = np.outer(hull.ratios[1:-1], [0.9999, 1.0001]).ravel()
        for ratio in [1e-3, 1e3, *near_edges]:
            decision = mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=ratio, **options))
            assert decision.threshold == hull.thresholds[np.searchsorted(hull.ratios, ratio) - 1]
            low, high = hull.ratio_range(sweep.cuts_at(decision.threshold))
            assert low < ratio < high


@pytest.mark.parametrize("seed", range(8))
def test_the_good_range_is_the_unbroken_run_that_keeps_99_percent(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(4000) < 0.2
    s = (rng.normal(size=len(y)) + 2 * y).round(3)
    decision = mc.choose(mc.sweep(y, s), mc.Goal(cost_fp=1, cost_fn=3))
    scores = np.unique(s)
    cost = np.array([(~y & (s >= t)).sum() + 3 * (y & (s < t)).sum() for t in scores])
    trivial = min(3 * y.sum(), (~y).sum())
    keeps = trivial - cost >= 0.99 * (trivial - cost.min())
    found = good_range(decision)
    first, last = np.searchsorted(scores, [found.loose, found.strict])
    assert found.loose <= decision.threshold <= found.strict
    assert keeps[first : last + 1].all()
    assert not keeps[first - 1]
    assert not keeps[last + 1]


def test_the_shortlist_halves_each_mistake():
    rng = np.random.default_rng(0)
    y = rng.random(4000) < 0.2
    sweep = mc.sweep(y, rng.normal(size=len(y)) + 2 * y)
    decision = mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=3))
    options = {name: sweep.at(r.threshold) for name, r in shortlist(decision, {"Mine": 1}).items()}
    assert list(options) == ["Cheapest", "Cautious", "Aggressive", "Mine"]
    assert 0.45 < options["Cautious"].fp / decision.counts.fp <= 0.5
    assert 0.45 < options["Aggressive"].fn / decision.counts.fn <= 0.5
