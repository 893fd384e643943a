"""Any number of classes: the matrix, averages, one class against the rest, and automation."""

from metrics_core.multiclass.confidence import Automation, AutomationPoint, automation
from metrics_core.multiclass.in_memory import classes
from metrics_core.multiclass.probabilities import one_vs_rest
from metrics_core.multiclass.report import ClassReport, evaluate_classes

__all__ = [
    "Automation",
    "AutomationPoint",
    "ClassReport",
    "automation",
    "classes",
    "evaluate_classes",
    "one_vs_rest",
]
