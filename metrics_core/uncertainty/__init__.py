"""How far a figure can be trusted: intervals, results on new data, guarantees and calibration."""

from metrics_core.uncertainty.new_data import Expectation
from metrics_core.uncertainty.of_decision import decision_intervals
from metrics_core.uncertainty.reliability import Calibration
from metrics_core.uncertainty.summary import area_intervals, rule_intervals

__all__ = ["Calibration", "Expectation", "area_intervals", "decision_intervals", "rule_intervals"]
