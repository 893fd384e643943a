"""Do the intervals cover, the guarantees hold and the corrected figures come true?

    python -m benchmarks.simulation [--runs N] [--only STUDY ...] [--scores FILE]

Each study draws samples from populations whose true figures are known, and gives one average for
each population and column. They are synthetic, except for those of a file of real scores.
"""

import argparse
import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

import metrics_core as mc
from benchmarks.populations import POPULATIONS, Population, real
from metrics_core.choosing.guarantees import guaranteed_threshold
from metrics_core.choosing.search import losses
from metrics_core.uncertainty import area_intervals, decision_intervals
from metrics_core.uncertainty.new_data import expect

Findings = Iterator[tuple[str, float]]
Study = Callable[[Population, mc.Predictions, int], Findings]
CONFIDENCE = 0.95
TRUE_PREVALENCE = 0.01
SHOWN_SHARES = ("recall", "precision", "fpr", "flag_rate")
_ROUNDING = 1e-9


def _goals(population: Population) -> dict[str, mc.Goal]:
    costs = mc.Goal(cost_fp=1, cost_fn=population.miss)
    return {
        "costs": costs,
        "per-row costs": replace(costs, cost_fn=f"{population.miss}*amount"),
        "at 1%": replace(costs, cost_fn=50, prevalence=TRUE_PREVALENCE, volume=population.rows),
        "F1": mc.Goal(maximize="f1"),
        "recall floor": replace(costs, require="recall>=0.8"),
    }


@lru_cache(maxsize=8)
def _true_losses(population: Population, goal: mc.Goal) -> np.ndarray:
    """At each of the population's thresholds, whatever the requirements."""
    return losses(replace(goal, require=()), population.totals(population.thresholds))


def good_range(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often the good range holds the truly best threshold of those that the sample allows."""
    for name, goal in _goals(population).items():
        good, loss = mc.good_range(mc.choose(data, goal)), _true_losses(population, goal)
        if goal.requirements:
            # Where the requirement decides the threshold, no range is shown.
            if good.strict == good.loose:
                continue
            seen = goal.outcome(data.sweep.cuts_at(population.thresholds).totals).planned
            loss = np.where(goal.allows(seen), loss, np.inf)
        # Thresholds that flag the same rows of the sample are one choice.
        best = population.thresholds[np.argmin(loss)]
        strict, true, loose = data.sweep.cuts_at([good.strict, best, good.loose]).rank
        yield name, strict <= true <= loose


def coverage(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often each 95% interval holds the true figure, at the threshold that the sample chose."""
    # The goals take turns. Each figure is given for each goal, and over them all.
    goals = _goals(population)
    name = list(goals)[seed % len(goals)]
    goal, scores = goals[name], population.scores
    # Today's rule flags two thirds as many as the best, so the saving over it is small.
    today = float(scores[np.count_nonzero(scores >= population.best_threshold) * 2 // 3])
    decision = mc.choose(data, replace(goal, current=today))
    found = decision_intervals(decision, seed=seed)
    true, now, everything = (
        goal.outcome(population.totals(threshold)).planned
        for threshold in (decision.threshold, today, -np.inf)
    )
    values = {share: true.value(share) for share in SHOWN_SHARES}
    if goal.costs:
        # Without a volume, money is for the sample's own total weight.
        scale = decision.outcome.planned.counts.total / true.counts.total
        values |= {
            "cost": scale * true.cost,
            "saving": scale * true.saving,
            "saving_over_today": scale * (true.saving - now.saving),
            "saving_over_everything": scale * (true.saving - everything.saving),
        }
    for figure, value in values.items():
        low, high = found[figure]
        if not math.isnan(low):
            holds = low - _ROUNDING <= value <= high + _ROUNDING
            yield from ((figure, holds), (f"{name}: {figure}", holds))


def areas(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often the 95% interval of each area holds the true one."""
    for name, (low, high) in area_intervals(data, seed).items():
        yield name, low <= population.areas[name] <= high


def guarantees(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often a 95% guarantee is given and is untrue, and how often one is found."""
    if data.groups is not None or data.weights is not None:
        return
    precision = f"precision>={population.precision}"
    goals = {
        "recall": {"require": "recall>=0.9"},
        "fpr": {"require": "fpr<=0.1"},
        "precision": {"require": precision},
        "alerts": {"capacity": population.rows // 10},
        "alerts at 1%": {
            "capacity": "500/day",
            "volume": "5000/day",
            "prevalence": TRUE_PREVALENCE,
        },
        "recall and alerts": {"require": "recall>=0.3", "capacity": "40%"},
        "precision and recall": {"require": [precision, "recall>=0.1"]},
    }
    for name, options in goals.items():
        goal = mc.Goal(**options, guarantee=CONFIDENCE)
        threshold = _guaranteed(data, goal)
        yield f"{name}: fails", threshold is not None and not _holds(population, goal, threshold)
        yield f"{name}: found", threshold is not None


def mapie(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """The true recall that each precision guarantee keeps, as 0 where it finds no threshold."""
    from mapie.risk_control import BinaryClassificationController

    if data.groups is not None or data.weights is not None:
        return
    controller = BinaryClassificationController(
        lambda scores: np.column_stack([1 - scores, scores]),
        "precision",
        population.precision,
        confidence_level=CONFIDENCE,
    )
    with warnings.catch_warnings(action="ignore"):
        controller.calibrate(data.scores, data.is_positive.astype(int))
    goal = mc.Goal(require=f"precision>={population.precision}", guarantee=CONFIDENCE)
    found = {"Cutline": _guaranteed(data, goal), "MAPIE": controller.best_predict_param}
    for name, threshold in found.items():
        yield name, 0 if threshold is None else population.counts(threshold).recall


def new_data(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """The bias of each estimate: a share of the lowest true cost, or points of a share."""
    best, miss = population.best_threshold, population.miss
    least = population.cost(best)
    for name, cost_fn in (("cost", miss), ("per-row cost", f"{miss}*amount")):
        goal = mc.Goal(cost_fp=1, cost_fn=cost_fn)
        decision = mc.choose(data, goal)
        found = expect(decision, seed=seed, resamples=100)
        # The sample's luck at a fixed threshold averages 0, and taking it off steadies the mean.
        luck = goal.outcome(data.sweep.cuts_at(best).totals).planned.cost - least
        true = population.cost(decision.threshold) + luck
        apparent, corrected = found.apparent["cost"], found.corrected["cost"]
        yield f"{name}: apparent", (apparent - true) / least
        yield f"{name}: corrected", (corrected - true) / least
        if name == "cost":
            for metric in ("recall", "precision"):
                share = population.counts(decision.threshold).metric(metric)
                yield f"its {metric}: apparent", found.apparent[metric] - share
                yield f"its {metric}: corrected", found.corrected[metric] - share

    for metric, floor in (("recall", 0.9), ("precision", population.precision)):
        try:
            decision = mc.choose(data, mc.Goal(require=f"{metric}>={floor}"))
            found = expect(decision, seed=seed, resamples=100)
        except mc.CutlineError:
            continue
        true = population.counts(decision.threshold).metric(metric)
        yield f"{metric} floor: apparent", found.apparent[metric] - true
        yield f"{metric} floor: corrected", found.corrected[metric] - true
        yield f"{metric} floor: said to hold", found.requirements_hold
        yield f"{metric} floor: holds", true >= floor


STUDIES: dict[str, Study] = {
    study.__name__: study for study in (good_range, coverage, areas, guarantees, mapie, new_data)
}


def _guaranteed(data: mc.Predictions, goal: mc.Goal) -> float | None:
    try:
        return guaranteed_threshold(data, goal)
    except mc.GoalNotMet:
        return None


def _holds(population: Population, goal: mc.Goal, threshold: float) -> bool:
    return bool(goal.allows(goal.outcome(population.totals(threshold)).planned))


def simulate(study: Study, population: Population, runs: int) -> dict[str, float]:
    """The average of each finding. Every study sees the same samples."""
    # Seeded by name, so that the populations do not all share one run of luck.
    rng, findings = np.random.default_rng(list(population.name.encode())), defaultdict(list)
    for seed in range(runs):
        for name, value in study(population, population.sample(rng), seed):
            findings[name].append(value)
    return {name: float(np.nanmean(values)) for name, values in findings.items()}


def _table(study: Study, populations: list[Population], runs: int) -> str:
    results = {p.name: found for p in populations if (found := simulate(study, p, runs))}
    lines = [["%", *results], ["---", *["--:"] * len(results)]]
    for name in dict.fromkeys(name for found in results.values() for name in found):
        values = (found.get(name, math.nan) for found in results.values())
        lines.append([name, *(f"{round(100 * value, 1) + 0:.1f}" for value in values)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--only", choices=STUDIES, nargs="+", default=STUDIES)
    parser.add_argument("--scores", type=Path, help="a CSV file: label, amount and score columns")
    options = parser.parse_args()
    populations = [*(real(options.scores) if options.scores else ()), *POPULATIONS]
    error = math.sqrt(CONFIDENCE * (1 - CONFIDENCE) / options.runs)
    print(f"{options.runs:,} samples each: a rate near 5% or 95% is good to ±{196 * error:.1f}.")
    for name, study in STUDIES.items():
        if name in options.only:
            print(f"\n{study.__doc__}\n\n{_table(study, populations, options.runs)}", flush=True)


if __name__ == "__main__":
    main()
