"""Who chose a rule, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from metrics_core.rules.rule import Rule

# In characters.
LONGEST = {"name": 100, "reason": 1000}


@dataclass(frozen=True)
class Choice:
    """A reader's answer to a report. The name is as they typed it, and proves nothing."""

    rule: Rule
    # The analyst's, which the report showed.
    proposed: Rule
    name: str
    reason: str
    date: str
    # The costs that the reader changed, by the goal's names for them.
    costs: Mapping[str, float] = field(default_factory=dict)
