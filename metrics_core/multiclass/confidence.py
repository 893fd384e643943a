"""A confidence threshold, below which a case goes to a person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.arrays import Numbers
from metrics_core.choosing.search import best_cut
from metrics_core.counting.cells import plain
from metrics_core.counting.proportions import Interval, wilson
from metrics_core.counting.spacing import spaced_thresholds
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import ClassPredictions
from metrics_core.decisions.table import ROWS, Columns
from metrics_core.errors import GoalNotMet
from metrics_core.goals.goal import Goal
from metrics_core.goals.quantities import parse_share
from metrics_core.multiclass.probabilities import needed_probabilities, probability_of, two_classes
from metrics_core.provenance.about import About
from metrics_core.text.printing import aligned, number


@dataclass(frozen=True)
class AutomationPoint:
    """What happens when the model's answer stands wherever its confidence reaches `threshold`."""

    threshold: Numbers
    share_automated: Numbers
    # Among the cases handled automatically.
    accuracy: Numbers
    automated: Numbers
    mistakes: Numbers
    to_person: Numbers
    accuracy_interval: Interval | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Automation:
    """In `sweep`, a positive is a correct answer and a flagged row is handled automatically."""

    sweep: Sweep

    def at(self, threshold: ArrayLike) -> AutomationPoint:
        """At one threshold, or at each of an array of them."""
        counts = self.sweep.at(threshold)
        return AutomationPoint(
            plain(np.asarray(threshold, np.float64)),
            counts.flag_rate,
            counts.precision,
            counts.flagged,
            counts.fp,
            counts.fn + counts.tn,
            None if self.sweep.is_weighted else wilson(counts.tp, counts.flagged),
        )

    def table(self) -> Columns:
        """Columns for about 20 round thresholds, from strict to loose."""
        columns = vars(self.at(spaced_thresholds(self.sweep, ROWS)))
        return {name: values for name, values in columns.items() if name != "accuracy_interval"}

    def for_accuracy(self, target: float | str) -> AutomationPoint:
        """The threshold that automates most with at least this accuracy, on these rows."""
        share = parse_share(target, "The accuracy", may_be_one=True)
        try:
            best = best_cut(self.sweep, Goal(maximize="flagged", require=[f"precision>={share!r}"]))
        except GoalNotMet as unmet:
            raise GoalNotMet(
                f"No confidence threshold makes {share * 100:g}% of the automatic answers right. "
                f"The best that can be had is {np.nanmax(self.sweep.counts.precision):.1%}.",
                unmet.nearest,
            ) from None
        return self.at(best.cut.threshold(finite=True))

    def __repr__(self) -> str:
        columns = self.table()
        rows = zip(*columns.values(), strict=True)
        return aligned([list(columns), *([str(t), *map(number, rest)] for t, *rest in rows)])


def automation(predictions: ClassPredictions) -> Automation:
    """Accuracy against the share handled automatically. Confidence is the answer's probability."""
    if (confidence := predictions.confidence) is None:
        table = needed_probabilities(predictions, "A confidence threshold")
        confidence = probability_of(table, predictions.predicted)
    about = About(
        label=predictions.about.label,
        positive="correct",
        negative="wrong",
        score="confidence",
        weight=predictions.about.weight,
    )
    is_correct = predictions.truth == predictions.predicted
    return Automation(two_classes(predictions, is_correct, confidence, about).sweep)
