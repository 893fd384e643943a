"""What is known of each model, and of each pair."""

from dataclasses import dataclass

from metrics_core.comparison.winners import Winner
from metrics_core.counting.proportions import Interval
from metrics_core.counting.sweep import Sweep
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.measured import Part
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Outcome
from metrics_core.language import msg


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    # Of the rows that choose the threshold.
    sweep: Sweep
    auc_interval: Interval
    decision: Decision | None = None
    # Why there is no decision.
    reason: str | None = None
    holdout_sweep: Sweep | None = None
    holdout_auc_interval: Interval | None = None

    @property
    def reported(self) -> Sweep:
        """The scores that the model is judged on: the held-out ones where there are some."""
        return self.sweep if self.holdout_sweep is None else self.holdout_sweep

    @property
    def reported_auc_interval(self) -> Interval:
        return self.holdout_auc_interval or self.auc_interval

    @property
    def outcome(self) -> Outcome | None:
        """What the model is judged on: the held-out rows where there are some."""
        return (self.decision.holdout or self.decision.outcome) if self.decision else None


@dataclass(frozen=True)
class ModelPair:
    """Each difference is `a` less `b`, on any held-out rows. What cannot be known is NaN."""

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
    # Whether the models are judged on held-out rows.
    held_out: bool
    # Rows that some model did not score, held out or not.
    left_out: int = 0
    # Models below chance whose direction nobody gave. While there is one, none is named best.
    unclear_direction: tuple[str, ...] = ()

    @property
    def rows_name(self) -> str:
        """The rows that the models are judged on, for a sentence."""
        rows = self.models[0].reported.rows
        if self.left_out:
            if self.held_out:
                return msg("the {rows:,} held-out rows that every model scored", rows=rows)
            return msg("the {rows:,} rows that every model scored", rows=rows)
        name: str = (Part.HELD_OUT if self.held_out else Part.ALL).value
        return name.format(rows=rows)
