"""Ranking by value: rows scored by what flagging them is expected to gain."""

from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.choosing.chance import fit_chance
from metrics_core.choosing.features import goal_features
from metrics_core.combinations import Feature
from metrics_core.counting.rounding import shortest_key
from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data
from metrics_core.errors import InputError
from metrics_core.goals.costs import Cost
from metrics_core.goals.goal import Goal
from metrics_core.provenance.account import Reason
from metrics_core.rules.rule import Cut, Rule
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.value import ExpectedGain, Sum

# A column leaks the label where it is empty in this much more of one class than of the other.
_LEAK = 0.5
# Engines' EXP and LN differ in the last digits, which moves a gain by about 1e-14 of its terms.
_MARGIN = 1e-12
_NEIGHBOURS = 50


def value_features(data: Data, goal: Goal) -> dict[Feature, object]:
    """The features of these data and this goal, were they ranked by value."""
    rows = data if isinstance(data, Predictions) else None
    late = (name for name in goal.columns if rows is not None and _leaks_label(rows, name))
    return goal_features(goal) | {
        Feature.BY_VALUE: True,
        Feature.FIXED_COSTS: not any(each.per for each in _sums(goal)),
        Feature.NO_ROWS: rows is None,
        Feature.ALERT_LOG: data.about.alert_log,
        Feature.LATE_COST: next(late, None),
    }


def _leaks_label(rows: Predictions, column: str) -> bool:
    """Whether it is empty mostly in one class. A blank is 0 by now, or its row was left out."""
    if column not in rows.amounts:
        return False
    account, is_zero = rows.about.account, rows.amounts[column] == 0

    def cases(entries: Bools) -> int:
        return int(np.count_nonzero(entries) if rows.repeats is None else rows.repeats @ entries)

    classes = (~rows.is_positive, rows.is_positive)
    empty, sizes = np.array([(cases(own & is_zero), cases(own)) for own in classes], float).T
    for part in account.left_out:
        if part.reason is Reason.NO_VALUE and part.column == column:
            # The account covers the held-out rows too.
            share = account.used / (account.used + account.held_out)
            blank = share * np.array([max(part.rows - part.positives, 0), part.positives])
            empty, sizes = empty + blank, sizes + blank
    return bool(sizes.all() and np.ptp(empty / sizes) >= _LEAK)


def _sums(goal: Goal) -> tuple[Sum, Sum]:
    """The stake, and what a false alarm loses."""
    gain, loss = Cost(), Cost()
    if goal.costs is not None:
        gain, loss = goal.costs.gain_per_catch, goal.costs.loss_per_false_alarm

    def tidy(cost: Cost) -> Sum:
        """To 15 digits, which undoes the rounding in 1 - (1 - 0.3)."""
        per = {name: float(f"{times:.15g}") for name, times in cost.per}
        return Sum(float(f"{cost.fixed:.15g}"), per)

    return tidy(gain + loss), tidy(loss)


def has_costs_of(conversion: Conversion | None, goal: Goal) -> bool:
    """Whether this score is the expected gain at the goal's costs."""
    if not isinstance(conversion, ExpectedGain):
        return False
    return (conversion.stake, conversion.false_alarm) == _sums(goal)


def own_sweep(rows: Predictions) -> Sweep:
    """Of the file's own scores. Without the amounts, they sort several times as fast."""
    return replace(rows.scored_as(None), amounts={}).sweep


def expected_gain(own: Sweep, goal: Goal) -> ExpectedGain:
    """Fitted on the sweep of the file's own scores."""
    about = own.about
    if (absent := own.absent_class) is not None:
        raise InputError(
            f'Ranking by value needs both classes, and none of the rows is "{absent}". '
            "Add such cases, or leave it out."
        )
    inner: Any = about.conversion
    stake, false_alarm = _sums(goal)
    return ExpectedGain(
        inner=inner,
        inner_lower_is_positive=about.lower_is_positive,
        **fit_chance(own, goal)._asdict(),
        stake=stake,
        false_alarm=false_alarm,
    )


def with_margin(rule: Rule, rows: Predictions, goal: Goal) -> Rule:
    """The rule with each threshold clear of every row's gain, so that all engines flag alike.

    Where two rows are too close to separate, both go the same way, within the goal's requirements.
    """
    gain, sweep = rule.conversion, rows.sweep
    assert isinstance(gain, ExpectedGain)
    largest = {name: np.abs(rows.amounts[name]).max() for name in gain.false_alarm.per}
    loss = abs(gain.false_alarm.fixed) + sum(
        abs(times) * largest[name] for name, times in gain.false_alarm.per.items()
    )

    def clear(threshold: float) -> float:
        if not np.isfinite(threshold):
            return threshold
        margin, key = _MARGIN * (abs(threshold) + loss), sweep.to_score(threshold)
        cut, sides = sweep.cuts_at(threshold), (sweep.positive, sweep.negative)
        if cut.last_key + margin < key < sweep.next_key(cut) - margin:
            return threshold
        near = [
            side.keys[max(taken - _NEIGHBOURS, 0) : taken + _NEIGHBOURS]
            for side, taken in zip(sides, (cut.positives, cut.negatives), strict=True)
        ]
        keys = np.unique(np.concatenate(near))
        # The gaps that are wide enough, the threshold's own first.
        wide = np.flatnonzero(np.diff(keys) > 3 * margin)
        wide = wide[np.argsort(np.abs(wide + 1 - np.searchsorted(keys, key, "right")))]
        found = [
            float(sweep.to_score(shortest_key(keys[i] + margin, keys[i + 1] - margin)))
            for i in wide[:2]
        ]
        allowed = (t for t in found if goal.allows(goal.outcome(sweep.cuts_at(t).totals).planned))
        return next(iter(found) if rule.segments else allowed, threshold)

    def cleared(cuts: tuple[Cut, ...]) -> tuple[Cut, ...]:
        return tuple(Cut(clear(cut.threshold), cut.verdict) for cut in cuts)

    segments = {name: cleared(cuts) for name, cuts in rule.segments.items()}
    return replace(rule, cuts=cleared(rule.cuts), segments=segments)
