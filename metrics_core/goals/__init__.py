"""What the business wants: costs, requirements, and the outcomes that they judge."""

from metrics_core.goals.costs import Cost, parse_cost
from metrics_core.goals.needs import for_goal, needs_of
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.goals.quantities import DAYS, NUMBER, THOUSANDS, parse_number, parse_share
from metrics_core.goals.requirements import Requirement

__all__ = [
    "DAYS",
    "NUMBER",
    "THOUSANDS",
    "Cost",
    "Figures",
    "Outcome",
    "Requirement",
    "for_goal",
    "needs_of",
    "parse_cost",
    "parse_number",
    "parse_share",
]
