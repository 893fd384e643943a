"""Do the intervals cover, the guarantees hold and the corrected figures come true?

    python -m benchmarks.simulation [--runs N] [--only coverage|guarantees|mapie|new_data]

Each study draws samples from synthetic populations whose true figures are known, and gives one
average for each population and column.
"""

import argparse
import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

import metrics_core as mc
from benchmarks.populations import POPULATIONS, Population
from metrics_core.choosing.guarantees import guaranteed_threshold
from metrics_core.counting.proportions import z_score
from metrics_core.uncertainty.delong import auc_variance
from metrics_core.uncertainty.new_data import WHOLE_TO_HALF, expect
from metrics_core.uncertainty.summary import area_intervals, rule_intervals

Findings = Iterator[tuple[str, float]]
Study = Callable[[Population, mc.Predictions, int], Findings]
CONFIDENCE = 0.95
TRUE_PREVALENCE = 0.01


def coverage(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often each 95% interval holds the true figure, at a threshold fixed beforehand."""
    threshold, miss = population.best_threshold, population.miss
    rule, true = mc.Rule.on(data.about, threshold), population.counts(threshold)
    projected = true.scaled(
        TRUE_PREVALENCE / true.positives, (1 - TRUE_PREVALENCE) / true.negatives
    )

    def intervals(**goal):
        return rule_intervals(data, mc.Goal(**goal), rule, seed)

    plain = intervals(cost_fp=1, cost_fn=miss)
    per_row = intervals(cost_fp=1, cost_fn=f"{miss}*amount")
    shifted = intervals(prevalence=TRUE_PREVALENCE)
    checks = [
        (name, ends, population.areas[name]) for name, ends in area_intervals(data, seed).items()
    ]
    if data.groups is None:
        reach = z_score() * math.sqrt(auc_variance(data.sweep)) * np.array([-1, 1])
        checks.append(
            ("roc_auc, never widened", data.sweep.roc_auc + reach, population.areas["roc_auc"])
        )
    for name in ("recall", "precision", "specificity", "npv", "accuracy", "flag_rate"):
        checks.append((name, plain[name], true.metric(name)))
    for name in ("precision", "npv", "accuracy", "flag_rate"):
        checks.append((f"{name} at 1% positive", shifted[name], projected.metric(name)))
    for name, value in (("cost", population.cost(threshold)), ("saving", miss * true.tp - true.fp)):
        checks += [(name, plain[name], value), (f"{name}, per-row", per_row[name], value)]
    for name, (low, high), value in checks:
        if not math.isnan(low):
            yield name, low <= value <= high


def guarantees(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """How often a 95% guarantee is given and is untrue, and how often one is found."""
    if data.groups is not None:
        return
    precision = f"precision>={population.precision}"
    goals = {
        "recall>=0.9": ["recall>=0.9"],
        "fpr<=0.1": ["fpr<=0.1"],
        "precision": [precision],
        "recall>=0.5, fpr<=0.4": ["recall>=0.5", "fpr<=0.4"],
        "precision, recall>=0.1": [precision, "recall>=0.1"],
    }
    for name, require in goals.items():
        goal = mc.Goal(require=require, guarantee=CONFIDENCE)
        threshold = _guaranteed(data, goal)
        yield f"{name}: fails", threshold is not None and not _holds(population, goal, threshold)
        yield f"{name}: found", threshold is not None


def mapie(population: Population, data: mc.Predictions, seed: int) -> Findings:
    """The true recall that each precision guarantee keeps, as 0 where it finds no threshold."""
    from mapie.risk_control import BinaryClassificationController

    if data.groups is not None:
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
            unscaled = apparent + (corrected - apparent) / WHOLE_TO_HALF
            yield "cost: less a half's whole optimism", (unscaled - true) / least
            for metric in ("recall", "precision"):
                share = population.counts(decision.threshold).metric(metric)
                yield f"its {metric}: apparent", found.apparent[metric] - share
                yield f"its {metric}: corrected", found.corrected[metric] - share
            strict, loose = population.counts(np.array(found.indistinguishable)[::-1]).flagged
            yield "best is indistinguishable", strict <= population.counts(best).flagged <= loose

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
    study.__name__: study for study in (coverage, guarantees, mapie, new_data)
}


def _guaranteed(data: mc.Predictions, goal: mc.Goal) -> float | None:
    try:
        return guaranteed_threshold(data.sweep, goal)
    except mc.GoalNotMet:
        return None


def _holds(population: Population, goal: mc.Goal, threshold: float) -> bool:
    true = population.counts(threshold)
    return all(r.is_met(true.metric(r.metric.name)) for r in goal.requirements)


def simulate(study: Study, population: Population, runs: int) -> dict[str, float]:
    """The average of each finding. Every study sees the same samples."""
    # Seeded by name, so that the populations do not all share one run of luck.
    rng, findings = np.random.default_rng(list(population.name.encode())), defaultdict(list)
    for seed in range(runs):
        for name, value in study(population, population.sample(rng), seed):
            findings[name].append(value)
    return {name: float(np.nanmean(values)) for name, values in findings.items()}


def _table(study: Study, runs: int) -> str:
    results = {p.name: found for p in POPULATIONS if (found := simulate(study, p, runs))}
    lines = [["%", *results], ["---", *["--:"] * len(results)]]
    for name in dict.fromkeys(name for found in results.values() for name in found):
        values = (found.get(name, math.nan) for found in results.values())
        lines.append([name, *(f"{round(100 * value, 1) + 0:.1f}" for value in values)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--only", choices=STUDIES)
    options = parser.parse_args()
    error = math.sqrt(CONFIDENCE * (1 - CONFIDENCE) / options.runs)
    print(f"{options.runs:,} samples each: a rate near 5% or 95% is good to ±{196 * error:.1f}.")
    for name, study in STUDIES.items():
        if options.only in (None, name):
            print(f"\n{study.__doc__}\n\n{_table(study, options.runs)}", flush=True)


if __name__ == "__main__":
    main()
