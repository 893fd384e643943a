"""What is known of each model, and of each pair."""

from dataclasses import dataclass

from metrics_core.comparison.winners import Winner
from metrics_core.counting.proportions import Interval
from metrics_core.counting.sweep import Sweep
from metrics_core.decisions.decision import Decision
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Outcome


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    # Of the rows that choose the threshold.
    sweep: Sweep
    auc_interval: Interval
    decision: Decision | None = None
    # Why there is no decision.
    reason: str | None = None

    @property
    def outcome(self) -> Outcome | None:
        """What the model is judged on: the held-out rows where there are some."""
        return (self.decision.holdout or self.decision.outcome) if self.decision else None


@dataclass(frozen=True)
class ModelPair:
    """Every difference is `a` less `b`. A figure that cannot be known is NaN."""

    a: str
    b: str
    auc_difference: float
    auc_interval: Interval
    z: float
    p_value: float
    # On the planned scale. None without costs, or unless both models have a decision.
    cost_difference: float | None = None
    cost_interval: Interval | None = None
    # In the goal's objective, which may be the cost.
    objective_difference: float | None = None
    objective_interval: Interval | None = None


@dataclass(frozen=True, eq=False, repr=False)
class ComparedModels:
    goal: Goal
    models: tuple[ModelResult, ...]
    pairs: tuple[ModelPair, ...]
    winners: tuple[Winner, ...]
    # Whether costs and objectives are judged on held-out rows.
    held_out: bool
