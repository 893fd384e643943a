"""Exact threshold analysis for classifiers: sweep the scores, state a goal, choose."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metrics_core.comparison import (
        by_period,
        by_segment,
        choose_per_segment,
        compare_models,
        value_offer,
    )
    from metrics_core.counting.counts import Counts
    from metrics_core.counting.metrics import METRICS
    from metrics_core.counting.sweep import Sweep
    from metrics_core.data.in_memory import from_arrays, sweep
    from metrics_core.data.predictions import ClassPredictions, Predictions
    from metrics_core.decisions.alternatives import shortlist
    from metrics_core.decisions.deciding import choose
    from metrics_core.decisions.decision import Decision
    from metrics_core.decisions.good_range import good_range
    from metrics_core.engines import sweep_frame
    from metrics_core.engines.files import read
    from metrics_core.errors import CutlineError, GoalNotMet, InputError, NeedsChoice, NoLabels
    from metrics_core.goals.goal import Goal
    from metrics_core.multiclass import automation, classes, evaluate_classes, one_vs_rest
    from metrics_core.rules.rule import Rule
    from metrics_core.rules.verdicts import Verdict
    from metrics_core.saved.applying import apply_point
    from metrics_core.saved.checking import check_point
    from metrics_core.saved.loading import load_point
    from metrics_core.saved.reply import load_reply
    from metrics_core.uncertainty.new_data import expect
    from metrics_core.uncertainty.of_decision import intervals
    from metrics_core.uncertainty.reliability import calibration

# These load on first use, so that a program pays only for what it uses.
_LATER = {
    "counting.counts": ("Counts",),
    "counting.metrics": ("METRICS",),
    "counting.sweep": ("Sweep",),
    "data.in_memory": ("from_arrays", "sweep"),
    "data.predictions": ("ClassPredictions", "Predictions"),
    "decisions.decision": ("Decision",),
    "decisions.deciding": ("choose",),
    "errors": ("CutlineError", "GoalNotMet", "InputError", "NeedsChoice", "NoLabels"),
    "goals.goal": ("Goal",),
    "rules.rule": ("Rule",),
    "rules.verdicts": ("Verdict",),
    "decisions.alternatives": ("shortlist",),
    "decisions.good_range": ("good_range",),
    "comparison": (
        "by_period",
        "by_segment",
        "choose_per_segment",
        "compare_models",
        "value_offer",
    ),
    "engines": ("sweep_frame",),
    "multiclass": ("automation", "classes", "evaluate_classes", "one_vs_rest"),
    "engines.files": ("read",),
    "saved.applying": ("apply_point",),
    "saved.checking": ("check_point",),
    "saved.loading": ("load_point",),
    "saved.reply": ("load_reply",),
    "uncertainty.reliability": ("calibration",),
    "uncertainty.new_data": ("expect",),
    "uncertainty.of_decision": ("intervals",),
}

__all__ = [
    "METRICS",
    "ClassPredictions",
    "Counts",
    "CutlineError",
    "Decision",
    "Goal",
    "GoalNotMet",
    "InputError",
    "NeedsChoice",
    "NoLabels",
    "Predictions",
    "Rule",
    "Sweep",
    "Verdict",
    "apply_point",
    "automation",
    "by_period",
    "by_segment",
    "calibration",
    "check_point",
    "choose",
    "choose_per_segment",
    "classes",
    "compare_models",
    "evaluate_classes",
    "expect",
    "from_arrays",
    "good_range",
    "intervals",
    "load_point",
    "load_reply",
    "one_vs_rest",
    "read",
    "shortlist",
    "sweep",
    "sweep_frame",
    "value_offer",
]


def __getattr__(name: str) -> Any:
    for module, names in _LATER.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
