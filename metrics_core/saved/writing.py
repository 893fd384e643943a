"""A decision as strict JSON. Writing needs no schema library, so that commands start fast."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from metrics_core.counting.cells import CELLS
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import size_of, sweep_of
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.measured import RowSet
from metrics_core.decisions.swaps import Swap, swaps_of
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.options import SAVED_READING
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Account
from metrics_core.rules.rule import Rule
from metrics_core.rules.written import rule_json
from metrics_core.saved.fit import fallback_of, scores_json
from metrics_core.saved.loading import FORMAT

Json = dict[str, Any]


def to_json(value: Json) -> str:
    """Numbers are written in full, and an undefined one is `null`."""
    return json.dumps(strict(value), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def strict(value: Any) -> Any:
    """In plain JSON types, which any serializer takes."""
    if isinstance(value, str):
        # A message is a subclass, which YAML would refuse.
        return str.__str__(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {strict(key): strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def operating_point(decision: Decision) -> Json:
    """The parts that every operating point has, and those that its goal and holdout add."""
    goal, sweep = decision.goal, decision.sweep
    point: Json = {
        "format": FORMAT,
        "rule": rule_json(decision.rule),
        "data": data_json(sweep),
        "scores": scores_json(decision),
        "goal": goal.with_plain_limits().given,
        **outcome_json(decision.outcome, goal, sweep),
        **_baseline_json(decision.chosen_on, decision.rule),
    }
    if decision.holdout and decision.holdout_data is not None:
        held = sweep_of(decision.holdout_data)
        point["holdout"] = {"data": data_json(held), **outcome_json(decision.holdout, goal, held)}
        point["holdout"] |= _baseline_json(decision.reported_on, decision.rule)
    if took := fallback_of(decision):
        point["fallback_rows"] = took.rows
    if decision.current:
        point["current"] = outcome_json(decision.current, goal)
    if choice := decision.choice:
        rules = {"rule": rule_json(choice.rule), "proposed": rule_json(choice.proposed)}
        point["choice"] = vars(choice) | rules
    if limits := {r.asked: r.limit for r in goal.requirements if r.is_today}:
        point["today"] = limits
    point["warnings"] = [asdict(warning) for warning in decision.warnings]
    reading = decision.about.reading.items()
    point["reading"] = {name: value for name, value in reading if name in SAVED_READING}
    return point


def _baseline_json(rows: RowSet, rule: Rule) -> Json:
    written: Json = {}
    if rows.goal.costs is not None:
        written["baseline"] = {"kind": rows.baseline.name.lower(), "gain": rows.measure(rule).gain}
    if swaps := swaps_of(rows, rule):
        written["swaps"] = {side: _swap_json(swap) for side, swap in swaps._asdict().items()}
    return written


def _swap_json(swap: Swap) -> Json:
    written = {"cases": swap.cases, "positives": swap.positives, "negatives": swap.negatives}
    money = {} if swap.saving is None else {"saving": swap.saving}
    return written | money | ({"projected": _swap_json(swap.projected)} if swap.projected else {})


def about_json(about: About) -> Json:
    return {
        "file": about.file,
        "sha256": about.sha256,
        **{
            name: getattr(about, name) if about.has_labels else None
            for name in ("label", "positive", "negative")
        },
        "excluded": asdict(about.excluded),
        "account": _account_json(about.account),
        "notes": about.notes,
    }


def _account_json(account: Account) -> Json:
    left_out = [asdict(part) | {"reason": part.reason.name.lower()} for part in account.left_out]
    return {"in_file": account.in_file, **asdict(account), "left_out": left_out}


def data_json(sweep: Sweep) -> Json:
    about = sweep.about
    return {
        **about_json(about),
        "score": about.score,
        "lower_is_positive": about.lower_is_positive,
        "rows": sweep.rows,
        "positives": sweep.positive_rows if about.has_labels else None,
        **({"total_weight": size_of(sweep)} if sweep.is_weighted else {}),
    }


def areas_json(sweep: Sweep) -> Json:
    return {"roc_auc": sweep.roc_auc, "average_precision": sweep.average_precision}


def outcome_json(outcome: Outcome, goal: Goal, sweep: Sweep | None = None) -> Json:
    written = figures_json(outcome.measured, goal)
    if sweep is not None:
        written["metrics"] |= areas_json(sweep)
        if sweep.bounds:
            written["bounds"] = sweep.bounds
    if outcome.projected is not None:
        period = goal.production.period if goal.production else None
        written["projected"] = {"period": period, **figures_json(outcome.projected, goal)}
    return written


def figures_json(figures: Figures, goal: Goal) -> Json:
    counts, reviewed = figures.counts, figures.totals.reviewed
    metrics = {metric.name: figures.value(metric) for metric in (*METRICS.values(), *goal.metrics)}
    metrics["majority_accuracy"] = counts.majority_accuracy
    if figures.costs:
        metrics["saving"] = figures.saving
    if figures.costs and figures.costs.acting:
        metrics |= {"spent": figures.spent, "loss_prevented": figures.prevented}
    written: Json = {"counts": {cell: getattr(counts, cell) for cell in CELLS}, "metrics": metrics}
    if amounts := figures.totals.amounts:
        written["amounts"] = {name: asdict(sums) for name, sums in amounts.items()}
    if reviewed is not None:
        written["bands"] = {
            name: {"positives": positives, "negatives": negatives}
            for name, (positives, negatives) in figures.totals.bands().items()
        }
    return written
