"""The cases that change sides when a rule replaces today's."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from metrics_core.arrays import Ints
from metrics_core.counting.totals import Totals, cellwise
from metrics_core.data.predictions import Predictions
from metrics_core.decisions.measured import Baseline, RowSet
from metrics_core.decisions.today import today_verdicts
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.rules.rule import Cut, Rule, rows_under
from metrics_core.rules.verdicts import is_handled, verdict_totals

Side = Literal["added", "dropped"]


@dataclass(frozen=True)
class Swap:
    """Cases on one side of the change: rows, or their weights."""

    cases: float
    # NaN where there are no labels.
    positives: float
    negatives: float
    # What the change does to the money, negative for a loss. None without costs.
    saving: float | None
    # At the production prevalence and volume, where the goal gives either.
    projected: "Swap | None" = None

    @property
    def planned(self) -> "Swap":
        return self.projected or self


class Swaps(NamedTuple):
    """Newly flagged, and no longer flagged. A case that is sent to review counts as flagged."""

    added: Swap
    dropped: Swap


def swaps_of(rows: RowSet, rule: Rule) -> Swaps | None:
    """None where today's rule is not known."""
    if rows.baseline is not Baseline.TODAY:
        return None
    today = rows.baseline_rule
    if today is not None and today.conversion == rule.conversion and not rule.segments:
        added, dropped = _beyond(rows, rule, today), _beyond(rows, today, rule)
    else:
        data = rows_under(rows.data, "Today's decisions", rule, *filter(None, [today]))
        new, old = rule.verdicts(data), today_verdicts(data, rows.goal)
        added, dropped = (
            verdict_totals(data.take(only := _only(own, other)), own[only])
            for own, other in ((new, old), (old, new))
        )
    return Swaps(_swap(rows, added, 1), _swap(rows, dropped, -1))


def swapped_rows(data: Predictions, goal: Goal, rule: Rule, side: Side) -> Ints:
    """Their positions in the source table, the most suspect first."""
    new, old = rule.verdicts(data), today_verdicts(data, goal)
    only = _only(new, old) if side == "added" else _only(old, new)
    return data.source_positions(only, descending=not rule.lower_is_positive)


def _only(own: Ints, other: Ints) -> Ints:
    return np.flatnonzero(is_handled(own) & ~is_handled(other))


def _beyond(rows: RowSet, own: Rule, other: Rule) -> Totals:
    """What one rule flags past the other's loosest cut. On one score this needs only the sweep."""
    stricter = min if own.lower_is_positive else max
    edge = other.cuts[-1].threshold
    shared = replace(own, cuts=tuple(Cut(stricter(at, edge), does) for at, does in own.cuts))
    return cellwise(np.subtract, own.totals(rows.data), shared.totals(rows.data))


def _swap(rows: RowSet, totals: Totals, sign: int) -> Swap:
    def swap(figures: Figures) -> Swap:
        counts, reviewed = figures.counts, figures.totals.reviewed
        saving = None if figures.costs is None else float(sign * figures.saving) + 0.0
        cleared = 0 if reviewed is None else reviewed.fp
        sizes = np.array([counts.flagged + cleared, counts.tp, counts.fp + cleared])
        cases, positives, negatives = sizes.tolist()
        return Swap(cases, positives, negatives, saving)

    # A projection scales by the classes' sizes in all the rows.
    whole = rows.baseline_totals
    outcome = rows.goal.outcome(
        replace(totals, positives=whole.positives, negatives=whole.negatives)
    )
    projected = None if outcome.projected is None else swap(outcome.projected)
    return replace(swap(outcome.measured), projected=projected)
