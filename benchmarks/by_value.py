"""Ranking by value: what it saves on held-out rows, how often it is offered, and its time."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import metrics_core as mc
from benchmarks.measuring import USUAL, duration, row, table, within

ROOT = Path(__file__).resolve().parent.parent
FRAUD = ROOT / "sample_data" / "fraud.csv"
# Bank Marketing's outcomes with four models' scores, which lie beside the checkout.
BANK = ROOT.parent / "shared" / "data" / "scores" / "bank.csv.gz"
SAVINGS = (
    (FRAUD, "p_fraud", {"action_cost": 10}, 1.8),
    (BANK, "forest", {"action_cost": 306}, 1.2),
    (BANK, "forest", {"action_cost": 128, "capacity": "5%"}, 1.9),
)
# Rows, share positive, the spread of the amounts' logarithm, and the rest of the goal.
BARELY_VARYING = (
    (500, 0.2, 0.06, {}),
    (2_000, 0.1, 0.02, {}),
    (2_000, 0.1, 0.06, {}),
    (2_000, 0.1, 0.06, {"capacity": "5%"}),
    (2_000, 0.1, 0.06, {"require": ["recall>=0.8"]}),
    (2_000, 0.3, 0.06, {"prevalence": "5%"}),
    (20_000, 0.03, 0.06, {}),
    (2_000, 0.1, 0.1, {}),
)


def saving_ratio(path, score, given, splits=240, choosing=5000):
    """The saving on the other rows, as a multiple of that of the best threshold on the score."""
    rows = mc.read(path, score=score, amounts=["amount"])
    goal, savings = mc.Goal(loss="amount", effectiveness="100%", **given), np.zeros(2)
    for seed in range(splits):
        order = np.random.default_rng(seed).permutation(len(rows))
        seen, unseen = rows.take(order[:choosing]), rows.take(order[choosing:])
        for by_value in (False, True):
            decision = mc.choose(seen, replace(goal, by_value=by_value), holdout=unseen)
            savings[int(by_value)] += decision.holdout.measured.saving
    return savings[1] / savings[0]


def offer_rate(rows, prevalence, spread, given, samples, held_out=False):
    """On synthetic scores, with amounts around 100 that have nothing to do with the label."""
    goal, offers = mc.Goal(action_cost=15, loss="amount", **given), 0
    for seed in range(samples):
        y, s, _ = replace(USUAL, prevalence=prevalence).make(rows, seed)
        amounts = np.random.default_rng([seed, 1]).lognormal(np.log(100), spread, rows)
        data = mc.from_arrays(y, s, amounts={"amount": amounts}).noting(no_alert_log=True)
        data = replace(data, held_out=np.arange(rows) % 2 == 1) if held_out else data
        offers += mc.value_offer(mc.choose(data, goal), seed) is not None
    return offers / samples


def cpu_seconds(work):
    """The least of three runs, over all threads."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def savings(_sizes):
    table("Held-out saving, over the best threshold", "Data", "Goal", "Target", "Measured")
    for path, score, given, target in (each for each in SAVINGS if each[0].exists()):
        found = saving_ratio(path, score, given)
        goal = ", ".join(f"{name} {value}" for name, value in given.items())
        measured = f"{found:.2f}x" + " **(miss)**" * bool(found < target)
        row(f"{path.name}, {score}", goal, f"{target}x", measured)


def offers(_sizes, samples=200):
    heads = ("Rows", "Positive", "Spread", "Goal", "Cross-fitted", "Held out")
    table(f"Offers where amounts barely vary, of {samples} samples", *heads)
    for case in BARELY_VARYING:
        rates = (offer_rate(*case, samples, held_out) for held_out in (False, True))
        shown = (f"{rate:.1%}" + " **(miss)**" * (rate > 0.05) for rate in rates)
        row(case[0], f"{case[1]:.0%}", f"{case[2]:.0%}", str(case[3] or ""), *shown)


def speed(sizes):
    table("CPU time from arrays", "Rows", "Plain choice", "By value", "Ratio", "The offer")
    for rows in sizes[-2:]:
        _time(rows)


def _time(rows):
    y, s, _ = USUAL.make(rows)
    amounts = {"amount": np.random.default_rng(1).lognormal(4, 1, rows).round(2)}
    goal = mc.Goal(action_cost=10, loss="amount")

    def chosen(by_value):
        return mc.choose(mc.from_arrays(y, s, amounts=amounts), replace(goal, by_value=by_value))

    plain, valued = cpu_seconds(lambda: chosen(False)), cpu_seconds(lambda: chosen(True))
    decision = chosen(False)
    offer = cpu_seconds(lambda: mc.value_offer(decision))
    times = f"{valued / plain:.1f}x" + " **(miss)**" * (valued > 2 * plain)
    row(rows, duration(plain), duration(valued), times, within(offer, 0.5))
