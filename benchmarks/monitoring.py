"""How often `check` calls a steady month changed."""

import numpy as np
from scipy.special import expit

import metrics_core as mc
from benchmarks.measuring import row, table
from metrics_core.saved import operating_point, to_json


def false_calls(_, files=500):
    """Each file gets a point of its own, so the optimism of the saved figures counts too."""
    rng = np.random.default_rng(0)
    goals = {
        "Costs": mc.Goal(cost_fp=1, cost_fn=10),
        "Recall of 90%": mc.Goal(require=["recall>=0.9"]),
        "Precision of 60%": mc.Goal(require=["precision>=0.6"]),
        "A band": mc.Goal(cost_fp=4, cost_fn=10, review_cost=0.5),
    }

    def draw(rows):
        scores = expit(rng.normal(-3, 1.8, rows))
        return mc.sweep(rng.random(rows) < scores, scores)

    def called(goal, rows):
        calls = []
        while len(calls) < files:
            try:
                point = to_json(operating_point(mc.choose(draw(rows), goal))).encode()
            except mc.GoalNotMet:
                continue
            calls.append(mc.check_point(mc.load_point(point), draw(rows)).has_changed)
        return f"{np.mean(calls):.1%}"

    sizes = (300, 3000, 20_000)
    table(f"Steady months called changed, of {files}", "Goal", *(f"{n:,} rows" for n in sizes))
    for name, goal in goals.items():
        row(name, *(called(goal, rows) for rows in sizes))
