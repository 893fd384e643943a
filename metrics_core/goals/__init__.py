"""What the business wants: costs, requirements, and the outcomes that they judge."""

from metrics_core.goals.costs import Cost, parse_cost
from metrics_core.goals.needs import needs_of
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.goals.quantities import DAYS, NUMBER, THOUSANDS, parse_number, parse_share
from metrics_core.goals.requirements import TODAY, Requirement, is_today
from metrics_core.goals.today import (
    is_point_file,
    is_threshold,
    parse_comparison,
    parse_point,
    today_columns,
)

__all__ = [
    "DAYS",
    "NUMBER",
    "THOUSANDS",
    "TODAY",
    "Cost",
    "Figures",
    "Outcome",
    "Requirement",
    "is_point_file",
    "is_threshold",
    "is_today",
    "needs_of",
    "parse_comparison",
    "parse_cost",
    "parse_number",
    "parse_point",
    "parse_share",
    "today_columns",
]
