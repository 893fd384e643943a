"""The two costs that a reader may change in a report or a workbook.

Every sum of money is linear in them, so a page needs no formula but counts times costs.
"""

from dataclasses import dataclass, replace

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content.figures import sums
from metrics_core import Goal
from metrics_core.arrays import Numbers
from metrics_core.decisions import Measured
from metrics_core.language import msg


@dataclass(frozen=True)
class CostInput:
    # The goal's field, which is also the command line's option.
    name: str
    label: str
    value: float


@dataclass(frozen=True)
class EditableCosts:
    goal: Goal
    words: Words
    inputs: tuple[CostInput, CostInput]
    # Each input must lie above its floor, or a mistake would be a gain.
    floors: tuple[float, float]

    def coefficients(self, measured: Measured) -> dict[str, tuple[Numbers, Numbers, Numbers]]:
        """For each sum: its value with both inputs at 0, and what a unit of each input adds."""

        def at(first: float, second: float) -> dict[str, Numbers]:
            given: dict[str, Numbers] = {self.inputs[0].name: first, self.inputs[1].name: second}
            return sums(measured.under(replace(self.goal, **given)), self.words)

        base, first, second = at(0, 0), at(1, 0), at(0, 1)
        return {name: (b, first[name] - b, second[name] - b) for name, b in base.items()}

    @property
    def gain_per_catch(self) -> tuple[float, float, float]:
        """Its coefficients. It must stay above 0 for the hull to hold the best threshold."""
        costs = self.goal.costs
        assert costs is not None
        if costs.acting:
            return 0, costs.acting.effectiveness, -1
        return -costs.tp.fixed, 1, 0


def editable_costs(analysis: Analysis) -> EditableCosts | None:
    """None where the costs are shown fixed, because no one ratio of them decides."""
    goal, objective = analysis.goal, analysis.goal.objective
    if goal.costs is None or objective is None or analysis.base.recommended is None:
        return None
    if objective.metric.unit != "money" or objective.maximize:
        return None
    costs = goal.costs
    if (
        analysis.hull is None
        or min(costs.gain_per_catch.fixed, costs.loss_per_false_alarm.fixed) <= 0
    ):
        return None
    if costs.acting:
        loss = CostInput("loss", msg("A miss loses"), costs.acting.loss.fixed)
        action = CostInput(
            "action_cost", msg("Acting on an alert costs"), costs.acting.action.fixed
        )
        return EditableCosts(goal, analysis.words, (loss, action), (0, 0))
    miss = CostInput("cost_fn", msg("A miss costs"), costs.fn.fixed)
    false_alarm = CostInput("cost_fp", msg("A false alarm costs"), costs.fp.fixed)
    return EditableCosts(
        goal, analysis.words, (miss, false_alarm), (costs.tp.fixed, costs.tn.fixed)
    )
