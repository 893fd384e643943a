import numpy as np

import metrics_core as mc
from dashboard.analysis.cache import Cache
from dashboard.analysis.choosing import analyse
from dashboard.analysis.source import Source
from dashboard.web.explorer import build_explorer
from metrics_core.options import Settings


def test_texts_kept_from_earlier_goals_are_those_of_a_fresh_start():
    rng = np.random.default_rng(0)
    y = rng.random(120) < 0.3
    source, kept = Source(mc.from_arrays(y, rng.normal(size=len(y)) + y), None), Cache()
    costs = {"cost_fp": 1, "cost_fn": 9}
    for goal in (
        {"cost_fp": 1, "cost_fn": 2},
        costs,
        costs | {"cost_tn": -3},
        {"maximize": "f1"},
        costs | {"volume": "500/day"},
        costs | {"volume": "900/day"},
        costs | {"volume": "900/day", "prevalence": 0.1},
        costs | {"require": ["npv>=0.5"]},
        costs | {"review_cost": 0.3},
        costs | {"review_cost": 0.5},
    ):
        warm, fresh = (
            build_explorer(analyse(source, mc.Goal(**goal), Settings(), cache)).data
            for cache in (kept, Cache())
        )
        assert warm == fresh
