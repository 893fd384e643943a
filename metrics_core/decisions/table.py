"""The threshold table: what each threshold catches and costs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import ScoredCounts
from metrics_core.counting.proportions import Interval, share_intervals
from metrics_core.counting.spacing import finite_threshold, spaced_thresholds, stepped_thresholds
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import cellwise
from metrics_core.data.rows_or_sweep import has_column, sweeps_by
from metrics_core.decisions.deciding import choose, propose
from metrics_core.decisions.decision import Decision
from metrics_core.decisions.limits import meets_limits
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.rules.rule import Rule, rows_under

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Numbers]

ROWS = 20


@dataclass(frozen=True, eq=False)
class ThresholdTable:
    """Thresholds from strict to loose, for the rows that share one of a rule's sets of cuts."""

    # None where the rule has no segments.
    segment: str | None
    columns: Columns
    outcome: Outcome
    # Empty with weights, with groups, and in a table of every threshold.
    intervals: dict[str, Interval]

    @property
    def thresholds(self) -> Floats:
        thresholds: Floats = self.columns["threshold"]
        return thresholds


def table_frame(
    sweep: Sweep, goal: Goal | None, *, step: float | None, every: bool
) -> "pd.DataFrame":
    import pandas as pd

    goal = goal or Goal()
    has_choice = goal.objective is not None or goal.threshold is not None
    decision = choose(sweep, goal) if has_choice else propose(sweep, goal)
    return pd.DataFrame(stacked_columns(threshold_tables(decision, step=step, every=every)))


def threshold_tables(
    decision: Decision,
    *,
    step: float | None = None,
    every: bool = False,
    also: Sequence[float] = (),
    around: float | None = None,
    marks_rule: bool = True,
) -> list[ThresholdTable]:
    """One table, or one for each segment of the rule, with the rule's threshold marked in it.

    Every threshold is finite, so that a spreadsheet can hold it: flagging nothing or everything
    is a round number just outside the scores. The rows are thresholds at which to act, and the
    rule's other cuts stay where they are. `also` adds thresholds of the caller's own. The
    rows are closest together at the marked rule, or else `around` the threshold given.
    """
    goal, whole = decision.goal, decision.outcome.measured.totals
    if step is not None and every:
        raise InputError("Ask for a fixed step or for every threshold, not both.")
    refuse_conflicts({Feature.EVERY_THRESHOLD: every, Feature.SUMMARY: decision.sweep.bounds})
    marks_rule = marks_rule and decision.is_chosen
    has_intervals = not (every or decision.about.group)
    tables = []
    for segment, sweep, rule in _parts(decision):
        chosen = [finite_threshold(sweep, rule.threshold)] if marks_rule else []
        wanted = np.unique([*chosen, *(finite_threshold(sweep, t) for t in also)])
        middle = next(iter(chosen), None) if around is None else around
        thresholds = _listed(sweep, wanted, step, every, middle)
        totals = overall = rule.totals_along(sweep, thresholds)
        if segment is not None:
            # Requirements and the projection are those of the whole, so that the parts add up.
            overall = cellwise(lambda a, b, c: a - b + c, whole, rule.totals(sweep), totals)
            totals = replace(totals, positives=whole.positives, negatives=whole.negatives)
        outcome = goal.outcome(totals)
        # A segment's own share of positives in production is not known.
        is_known = has_intervals and (segment is None or goal.prevalence is None)
        intervals = share_intervals(sweep, totals.counts, goal.true_prevalence) if is_known else {}
        columns: Columns = {"threshold": thresholds}
        if rule.review_threshold is not None:
            review = finite_threshold(sweep, rule.review_threshold)
            columns["review_threshold"] = rule.looser(thresholds, review)
        columns |= _outcome_columns(outcome, intervals, goal)
        if goal.has_limits:
            columns["allowed"] = meets_limits(goal, goal.outcome(overall).planned)
        if marks_rule:
            columns["chosen"] = np.isin(thresholds, chosen)
        tables.append(ThresholdTable(segment, columns, outcome, intervals))
    return tables


def stacked_columns(tables: Sequence[ThresholdTable]) -> Columns:
    """The tables one under another. Those of segments get a first column that names them."""
    if tables[0].segment is None:
        return tables[0].columns
    names = np.array([table.segment for table in tables], object)
    return {"segment": names.repeat([len(table.thresholds) for table in tables])} | {
        name: np.concatenate([table.columns[name] for table in tables])
        for name in tables[0].columns
    }


def _parts(decision: Decision) -> list[tuple[str | None, Sweep, Rule]]:
    rule = decision.rule
    if not (rule.segments and has_column(decision.data, "segment")):
        return [(None, decision.sweep, rule)]
    rows = rows_under(decision.data, "A table by segment", rule)
    by = rule.grouped(rows.segments)
    return [
        (name, sweep, rule.for_segment(name if name in rule.segments else None))
        for name, sweep in sweeps_by(rows, by)
    ]


def _listed(
    sweep: Sweep, wanted: Floats, step: float | None, every: bool, around: float | None
) -> Floats:
    if every:
        others = np.append(sweep.nothing.threshold(finite=True), sweep.thresholds[1:])
    else:
        others = (
            spaced_thresholds(sweep, ROWS, around)
            if step is None
            else stepped_thresholds(sweep, step)
        )
    sweep = sweep.exact_at(wanted if every else np.append(wanted, others))
    ranks = sweep.cuts_at(others).rank
    # A fixed step keeps all its rows. Otherwise a wanted row replaces one with the same counts.
    same = np.isin(others, wanted) if step else np.isin(ranks, sweep.cuts_at(wanted).rank)
    keys = np.sort(sweep.to_score(np.append(others[~same], wanted)), kind="stable")
    return np.asarray(sweep.to_score(keys))


def _outcome_columns(outcome: Outcome, intervals: dict[str, Interval], goal: Goal) -> Columns:
    def of(figures: Figures) -> Columns:
        named = {m.name: figures.value(m) for m in goal.metrics if m.unit in ("share", "number")}
        return figure_columns(figures, has_band=goal.has_band) | named

    columns = of(outcome.measured)
    planned = "projected_" * goal.is_projected
    if outcome.projected is not None:
        projected = of(outcome.projected)
        columns |= {f"{planned}{name}": values for name, values in projected.items()}
    shares = ("flag_rate",) if "flag_rate" in columns else ("precision", "recall")
    for name in shares if intervals else ():
        columns[f"{planned}{name}_low"], columns[f"{planned}{name}_high"] = intervals[name]
    return columns


def figure_columns(figures: Figures, *, has_band: bool) -> Columns:
    counts, costs = figures.counts, figures.costs
    if isinstance(counts, ScoredCounts) and np.isnan(counts.tp).all():
        return {"alerts": counts.flagged, "flag_rate": counts.flag_rate}
    more_alerts, more_catches = (np.diff(np.append(0, c)) for c in (counts.flagged, counts.tp))
    extra = ratio(more_alerts, more_catches)
    columns = {
        **(
            {"acted": figures.acted, "reviews": figures.reviews}
            if has_band
            else {"alerts": counts.flagged}
        ),
        "caught": counts.tp,
        "missed": counts.fn,
        "false_alarms": counts.fp,
        "cleared": counts.tn,
        "precision": counts.precision,
        "recall": counts.recall,
        # Against the row above; undefined where the row catches no more than that one.
        "extra_alerts_per_catch": np.where(np.isinf(extra), np.nan, extra),
    }
    if costs is None:
        return columns
    if costs.columns:
        amounts = figures.totals.amounts[costs.columns[0]]
        columns |= {"amount_caught": amounts.tp, "amount_missed": amounts.fn}
    if costs.acting:
        columns |= {"spent": figures.spent, "loss_prevented": figures.prevented}
    return columns | {"cost": figures.cost, "saving": figures.saving}
