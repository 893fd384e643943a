"""Exact threshold analysis for classifiers: sweep the scores, state a goal, choose."""

from metrics_core.counts import Counts
from metrics_core.decision import Decision, choose
from metrics_core.errors import CutlineError, GoalNotMet, InputError, NeedsChoice
from metrics_core.goal import Goal
from metrics_core.in_memory import from_arrays, sweep
from metrics_core.metrics import METRICS
from metrics_core.predictions import ClassPredictions, Predictions
from metrics_core.rule import Rule, Verdict
from metrics_core.sweeps import Sweep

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
    "Predictions",
    "Rule",
    "Sweep",
    "Verdict",
    "choose",
    "from_arrays",
    "sweep",
]
