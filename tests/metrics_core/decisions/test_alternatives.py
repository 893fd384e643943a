import numpy as np
import pytest

import metrics_core as mc
from metrics_core.choosing.hull import cost_hull
from metrics_core.decisions.alternatives import shortlist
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


def test_the_shortlist_halves_each_mistake():
    rng = np.random.default_rng(0)
    y = rng.random(4000) < 0.2
    sweep = mc.sweep(y, rng.normal(size=len(y)) + 2 * y)
    decision = mc.choose(sweep, mc.Goal(cost_fp=1, cost_fn=3))
    options = {name: sweep.at(r.threshold) for name, r in shortlist(decision, {"Mine": 1}).items()}
    assert list(options) == ["Cheapest", "Cautious", "Aggressive", "Mine"]
    assert 0.45 < options["Cautious"].fp / decision.counts.fp <= 0.5
    assert 0.45 < options["Aggressive"].fn / decision.counts.fn <= 0.5
