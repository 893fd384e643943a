"""When a rule is said to beat another by more than chance, is it so, and does the range cover?

    python -m benchmarks.gains [--runs N] [--only STUDY ...]

The scores are synthetic and normal in each class, so the true cost of any threshold is known. The
true gain is that of the rules which the sample chose.
"""

import argparse
from functools import partial

import numpy as np
from scipy.special import ndtr

import metrics_core as mc
from metrics_core.comparison.offering import value_gain
from metrics_core.uncertainty import decision_intervals

PREVALENCE, SEPARATION, MISS, REVIEW = 0.2, 1.5, 5, 0.3
COSTS = mc.Goal(cost_fp=1, cost_fn=MISS)


def _draw(rng, rows):
    labels = rng.random(rows) < PREVALENCE
    return labels, rng.normal(size=rows) + SEPARATION * labels


def _cost(thresholds, separation=SEPARATION):
    """For one case, on average over the thresholds."""
    missed, alarms = ndtr(thresholds - separation), ndtr(-thresholds)
    return np.mean(MISS * PREVALENCE * missed + (1 - PREVALENCE) * alarms)


def band(rng, rows, **limits):
    """Its saving over flagging nothing."""
    goal = mc.Goal(**COSTS.given, review_cost=REVIEW, **limits)
    decision = mc.choose(mc.from_arrays(*_draw(rng, rows)), goal)
    cuts = np.array([decision.threshold, decision.rule.review_threshold])
    caught, alarms = PREVALENCE * ndtr(SEPARATION - cuts), (1 - PREVALENCE) * ndtr(-cuts)
    saving = MISS * caught[1] - alarms[0] - REVIEW * np.diff(caught + alarms).item()
    return decision_intervals(decision)["saving"], rows * saving


def segments(rng, rows, count, spread, over_nothing=False):
    """Each segment's scores are offset, by up to `spread` either way."""
    (labels, scores), codes = _draw(rng, rows), rng.integers(count, size=rows)
    offsets = np.linspace(-spread, spread, count)
    data = mc.from_arrays(labels, scores + offsets[codes], segments=codes)
    found = mc.choose_per_segment(mc.choose(data, mc.Goal(**COSTS.given, per_segment=True)))
    rule = found.decision.rule
    own = np.array([rule.for_segment(str(code)).threshold for code in range(count)])
    if over_nothing:
        saving = _cost(np.inf) - _cost(own - offsets)
        return decision_intervals(found.decision)["saving"], rows * saving
    return found.interval, rows * (_cost(rule.threshold - offsets) - _cost(own - offsets))


def models(rng, rows, correlation, step=None, separation=SEPARATION):
    """With a `step`, the rival's scores are rounded, which leaves it less to overfit."""
    labels, scores = _draw(rng, rows)
    noise = correlation * (scores - SEPARATION * labels)
    rival = noise + np.sqrt(1 - correlation**2) * rng.normal(size=rows) + separation * labels
    rival = rival if step is None else step * np.floor(rival / step)
    found = mc.compare_models(mc.from_arrays(labels, scores, rivals={"rival": rival}), COSTS)
    own, other = (model.decision.threshold for model in found.models)
    other = other if step is None else step * np.ceil(other / step)
    return found.pairs[0].cost_interval, rows * (_cost(own) - _cost(other, separation))


def value(rng, rows, spread):
    """A miss costs the row's amount, which is log-normal with this `spread`."""
    amounts = MISS * np.exp(spread * np.linspace(-2, 2, 41))
    data = mc.from_arrays(*_draw(rng, rows), amounts={"amount": rng.choice(amounts, rows)})
    plain = mc.choose(data, mc.Goal(cost_fp=1, cost_fn="amount"))
    valued = mc.choose(data, mc.Goal(cost_fp=1, cost_fn="amount", by_value=True))
    grid = np.linspace(-3, 5, 801)
    flags = valued.rule.apply(np.tile(grid, 41), amounts={"amount": np.repeat(amounts, 801)})
    own = 5.005 - 0.01 * np.reshape(flags, (41, -1)).sum(axis=1)

    def cost(thresholds):
        missed, alarms = ndtr(thresholds - SEPARATION), ndtr(-thresholds)
        return np.mean(amounts * PREVALENCE * missed + (1 - PREVALENCE) * alarms)

    return value_gain(plain)[0].interval, rows * (cost(plain.threshold) - cost(own))


STUDIES = {
    "savings": {
        "a band on 300 rows": partial(band, rows=300),
        "a band on 3,000 rows": partial(band, rows=3000),
        "a band with a capacity": partial(band, rows=1000, review_capacity="10%"),
        "3 segments in 600 rows": partial(segments, rows=600, count=3, spread=0, over_nothing=True),
        "10 segments in 2,000 rows": partial(
            segments, rows=2000, count=10, spread=0, over_nothing=True
        ),
    },
    "segments": {
        f"{rows:,} rows, {count} segments, offsets to {spread}": partial(
            segments, rows=rows, count=count, spread=spread
        )
        for rows, count in ((1000, 2), (4000, 20), (20_000, 5), (400_000, 4))
        for spread in (0, 0.2, 1)
    },
    "models": {
        f"{rows:,} rows, {name}": partial(models, rows=rows, **options)
        for rows in (300, 3000, 30_000)
        for name, options in {
            "equal": {"correlation": 0.5},
            "near copies": {"correlation": 0.99},
            "a rounded copy": {"correlation": 1, "step": 0.7},
            "a better rival": {"correlation": 0.8, "separation": 1.7},
        }.items()
    },
    "value": {
        f"{rows:,} rows, spread {spread}": partial(value, rows=rows, spread=spread)
        for rows in (1000, 5000, 40_000)
        for spread in (0.06, 0.3, 1)
    },
}


def simulate(study, runs):
    """The shares of samples whose range covers, that make a claim, and whose claim is wrong."""
    rng = np.random.default_rng(0)
    low, high, true = np.transpose([(*ends, gain) for ends, gain in map(study, [rng] * runs)])
    return {
        "covers": np.mean((low <= true) & (true <= high)),
        "claims": np.mean((low > 0) | (high < 0)),
        "wrong": np.mean((low > 0) & (true <= 0) | (high < 0) & (true >= 0)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--only", choices=STUDIES, nargs="+", default=STUDIES)
    options = parser.parse_args()
    print("| Study | Covers, % | Claims | Wrong claims |\n|---|--:|--:|--:|")
    for kind in options.only:
        for name, study in STUDIES[kind].items():
            shares = (f"{100 * share:.1f}" for share in simulate(study, options.runs).values())
            print(f"| {kind}: {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
