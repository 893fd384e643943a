"""The threshold table: what each threshold catches and costs."""

from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.cuts import Cuts, round_between
from metrics_core.counting.proportions import count_intervals, why_no_intervals
from metrics_core.counting.sweep import Sweep
from metrics_core.decisions.decision import check_fit, choose, review_thresholds, totals_at
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures
from metrics_core.rules.rule import Rule

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Numbers]

ROWS = 20
MAX_STEPS = 100_000


def table_frame(
    sweep: Sweep, goal: Goal | None, *, step: float | None, every: bool
) -> "pd.DataFrame":
    import pandas as pd

    goal = goal or Goal()
    has_choice = goal.objective is not None or goal.threshold is not None
    rule = choose(sweep, goal).rule if has_choice else None
    return pd.DataFrame(threshold_table(sweep, goal, rule, step=step, every=every))


def threshold_table(
    sweep: Sweep,
    goal: Goal,
    rule: Rule | None = None,
    *,
    step: float | None = None,
    every: bool = False,
    also: Sequence[float] = (),
    review: float | None = None,
    intervals: bool = True,
) -> Columns:
    """Columns from strict to loose, with the rule's threshold among them and marked.

    Every threshold is finite, so that a spreadsheet can hold it: flagging nothing or everything
    is a round number just outside the scores. Under a band the rows are thresholds at which to
    act, with the review threshold held at `review`, or else where the rule has it.
    `also` adds thresholds of the caller's own. Intervals come with unweighted rows, except in a
    table of every threshold.
    """
    check_fit(sweep, goal)
    if step is not None and every:
        raise InputError("Ask for a fixed step or for every threshold, not both.")
    if every and sweep.bounds:
        raise InputError(
            "These data have too many distinct scores to list every threshold. Ask for "
            "a fixed step."
        )
    chosen = [] if rule is None else [finite_threshold(sweep, rule.threshold)]
    if review is None and rule is not None:
        review = rule.review_threshold
    if every:
        others = np.append(sweep.nothing.threshold(finite=True), sweep.thresholds[1:])
    else:
        others = spaced_thresholds(sweep, ROWS) if step is None else stepped_thresholds(sweep, step)
    wanted = np.unique([*chosen, *(finite_threshold(sweep, t) for t in also)])
    sweep = sweep.exact_at(wanted if every else np.append(wanted, others))

    ranks = sweep.cuts_at(others).rank
    # A fixed step keeps all its rows. Otherwise a wanted row replaces one with the same counts.
    same = np.isin(others, wanted) if step else np.isin(ranks, sweep.cuts_at(wanted).rank)
    keys = np.sort(sweep.to_score(np.append(others[~same], wanted)), kind="stable")
    thresholds = sweep.to_score(keys)

    outcome = goal.outcome(totals_at(sweep, thresholds, review))
    columns = {"threshold": thresholds}
    if review is not None:
        columns["review_threshold"] = review_thresholds(
            sweep, thresholds, finite_threshold(sweep, review)
        )
    columns |= figure_columns(outcome.measured, has_band=review is not None)
    if outcome.projected is not None:
        projected = figure_columns(outcome.projected, has_band=review is not None)
        columns |= {f"projected_{name}": values for name, values in projected.items()}
    if intervals and not every and not why_no_intervals(sweep):
        found, planned = (
            count_intervals(outcome.measured.counts, goal.true_prevalence),
            "projected_" * goal.is_projected,
        )
        for name in ("precision", "recall"):
            columns[f"{planned}{name}_low"], columns[f"{planned}{name}_high"] = found[name]
    if goal.requirements:
        columns["allowed"] = goal.allows(outcome.planned)
    if rule is not None:
        columns["chosen"] = np.isin(thresholds, chosen)
    return columns


def finite_threshold(sweep: Sweep, threshold: float) -> float:
    return threshold if np.isfinite(threshold) else sweep.cuts_at(threshold).threshold(finite=True)


def figure_columns(figures: Figures, *, has_band: bool) -> Columns:
    counts, costs = figures.counts, figures.costs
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


def progress(cuts: Cuts) -> Floats:
    """How far along cuts are, from 0 to 1, by their catches and their alerts.

    The root gives the first alerts, among which most decisions lie, more room than the last.
    """
    counts, end = cuts.counts, cuts.sweep.everything.counts
    alerts = np.sqrt(counts.flagged / end.flagged)
    return np.asarray(0.6 * counts.tp / end.tp + 0.4 * alerts if end.tp else alerts)


def spaced_thresholds(sweep: Sweep, count: int) -> Floats:
    """About `count` round thresholds at even steps of `progress`, from nothing to everything."""
    outline = sweep.outline
    strict = loose = np.arange(len(outline))
    if len(outline) > count + 5:
        along = progress(outline)
        targets, reach = np.linspace(0, 1, count)[1:-1], 0.4 / (count - 1)
        inside = (1, len(outline) - 2)
        nearest = np.rint(np.interp(targets, along, strict)).astype(np.int64).clip(*inside)
        first = np.minimum(np.searchsorted(along, targets - reach), nearest).clip(*inside)
        last = np.maximum(np.searchsorted(along, targets + reach) - 1, nearest).clip(*inside)
        strict, loose = (np.r_[0, part, len(outline) - 1] for part in (first, last))
    gaps = zip(outline[strict].last_key, sweep.next_key(outline[loose]), strict=True)
    rounded = [round_between(sweep, flagged, passed, finite=True) for flagged, passed in gaps]
    thresholds = np.array(rounded)
    _, distinct = np.unique(sweep.cuts_at_keys(sweep.to_score(thresholds)).rank, return_index=True)
    return thresholds[distinct]


def stepped_thresholds(sweep: Sweep, step: float) -> Floats:
    if not 0 < step < np.inf:
        raise InputError(f"The step must be a number above 0, not {step}.")
    lowest, highest = sorted(float(sweep.to_score(key)) for key in sweep.key_range)
    if not (highest - lowest) / step <= MAX_STEPS:
        raise InputError(
            f"A step of {step} gives more than {MAX_STEPS:,} rows. Use a larger one, or ask for "
            "every threshold."
        )
    # In decimal, so that three steps of 0.1 are 0.3.
    size = Decimal(repr(float(step)))
    first, last = (Decimal(repr(score)) / size for score in (lowest, highest))
    return np.array([float(size * n) for n in range(first.__floor__(), last.__ceil__() + 1)])
