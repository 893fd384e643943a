"""A threshold whose requirements hold on the population, at a stated confidence."""

import math
from dataclasses import replace

import numpy as np

from metrics_core.choosing.certified import Floor, certified, floors_of, row_counts
from metrics_core.choosing.features import data_features
from metrics_core.choosing.scope import guarantee_scope, provable
from metrics_core.choosing.search import best_among, best_cut, cut_losses
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.requirements import all_phrases
from metrics_core.language import joined, msg
from metrics_core.provenance.about import Notice

# A guarantee is of little use once it gives up this share of the catches or of the rows cleared,
# or doubles the false alarms.
_HIGH_PRICE = 0.25
# The floors that a message may offer: whole percents, and finer steps towards 1.
_ROUND_FLOORS = [percent / 100 for percent in range(1, 100)] + [
    1 - step / 10**digits for digits in range(3, 7) for step in (5, 2, 1)
]
_GROWTHS = np.geomspace(1.1, 1000, 72)


def guaranteed_threshold(data: Data, goal: Goal) -> float:
    """The best threshold for the goal among those that are certified at its confidence.

    Those that `guarantee_scope` names share the risk of being wrong.
    """
    sweep, floors = sweep_of(data), _floors(data, goal)
    cut = _best(sweep, goal, floors)
    if cut is None:
        raise _why_not(sweep, goal, floors)
    return _threshold(cut, floors)


def guarantee_notices(data: Data, goal: Goal, threshold: float) -> tuple[Notice, ...]:
    """A warning where the sample is so small that the guaranteed threshold is of little use."""
    sweep, floors = sweep_of(data), _floors(data, goal)
    observed = best_cut(sweep, goal).cut
    plain, safe = row_counts(observed), row_counts(sweep.cuts_at(threshold))
    extra = safe.fp - plain.fp
    if safe.tp < (1 - _HIGH_PRICE) * plain.tp:
        price = msg(
            "catches only {tp:,} of {positive_rows:,} positives",
            tp=safe.tp,
            positive_rows=sweep.positive_rows,
        )
        against = msg("catches {tp:,}", tp=plain.tp)
    elif extra > _HIGH_PRICE * plain.tn or extra > max(plain.fp, safe.tp):
        price = msg(
            "flags {flagged:,} of all {rows:,} cases", flagged=safe.flagged, rows=sweep.rows
        )
        against = msg("flags {flagged:,}", flagged=plain.flagged)
    else:
        return ()
    # The margin that a guarantee needs shrinks with the root of the sample.
    kind, count = _scarce(sweep, floors)
    message = msg(
        "{count:,} {kind} are too few to guarantee {wanted} at a useful threshold: "
        "this one {price}. Without the guarantee, the threshold {threshold:g} "
        "{against}. {near_best}About {more:,} more labelled {kind} would halve "
        "the guarantee's safety margin.",
        count=count,
        kind=kind,
        wanted=_wanted(floors),
        price=price,
        threshold=observed.threshold(finite=True),
        against=against,
        near_best=_guarantee_near_best(goal, floors, plain),
        more=_round_up(3 * count),
    )
    return (Notice("guarantee_costly", message),)


def _floors(data: Data, goal: Goal) -> list[Floor]:
    floors = floors_of(goal, sweep_of(data))
    shares = {floor.share for floor in floors}
    if goal.confidence is None:
        raise InputError("A guarantee needs its confidence, such as --guarantee 0.95.")
    if not guarantee_scope(goal, sweep_of(data)).guaranteed:
        raise InputError(
            "A guarantee needs a requirement to guarantee: a floor on recall, precision or "
            "specificity, or a cap on alerts, fpr, fnr or fdr, such as --require 'recall>=0.9'."
            + (" From an alert log, only precision can be." if data.about.alert_log else "")
        )
    proved = {
        Feature.PRECISION_GUARANTEE: "precision" in shares,
        Feature.RATE_GUARANTEE: shares - {"precision"},
    }
    refuse_conflicts(data_features(data, goal) | proved)
    return floors


def _risk(goal: Goal) -> float:
    assert goal.confidence is not None
    return 1 - goal.confidence


def _best(sweep: Sweep, goal: Goal, floors: list[Floor]) -> Cuts | None:
    cuts = certified(sweep.candidates, floors, _risk(goal))
    best = best_among(cuts, cut_losses(goal, cuts)) if len(cuts) else None
    return None if best is None else best.cut


def _threshold(cut: Cuts, floors: list[Floor]) -> float:
    # Precision is proved only at this score. The other shares hold across the gap after it.
    if any(floor.share == "precision" for floor in floors):
        return cut.strictest_threshold()
    return cut.threshold(finite=True)


def _why_not(sweep: Sweep, goal: Goal, floors: list[Floor]) -> GoalNotMet:
    # A goal that fails even on these rows gets the search's own explanation.
    best_cut(sweep, goal)
    assert goal.confidence is not None
    lines = [
        msg(
            "The goal cannot be met: these rows are too few to guarantee {wanted} with "
            "{confidence:g}% confidence.",
            wanted=_wanted(floors),
            confidence=goal.confidence * 100,
        )
    ]
    nearest = None
    for floor in floors:
        if eased := _relaxed_floor(sweep, goal, floors, floor):
            limit, threshold = eased
            nearest = threshold if nearest is None else nearest
            opening = (
                msg("With the other requirements kept, they") if len(floors) > 1 else msg("They")
            )
            lines.append(
                msg(
                    "{opening} can guarantee {limit}, at the threshold {threshold:.6g}.",
                    opening=opening,
                    limit=limit,
                    threshold=threshold,
                )
            )
    kind, count = _scarce(sweep, floors)
    more = _more_needed(sweep, goal, floors, count)
    if more is None:
        lines.append(msg("More labelled cases are unlikely to help: ask for less."))
    else:
        lines.append(
            msg(
                "It would take about {more:,} more labelled {kind} (there are {count:,}), if "
                "they are like these.",
                more=more,
                kind=kind,
                count=count,
            )
        )
    return GoalNotMet(joined(lines), nearest)


def _relaxed_floor(
    sweep: Sweep, goal: Goal, floors: list[Floor], floor: Floor
) -> tuple[str, float] | None:
    """The highest round figure to which one floor can be lowered, and the threshold for it."""
    others = [other for other in floors if other is not floor]
    kept = [r for r in goal.requirements if provable(r, sweep) != floor.share]
    ladder = _lower_floors(floor)
    low, high, found = -1, len(ladder), None
    while high - low > 1:
        middle = (low + high) // 2
        lower = ladder[middle]
        require = [str(requirement) for requirement in (*kept, lower.requirement)]
        cut = _best(sweep, replace(goal, require=require, capacity=None), [*others, lower])
        if cut is None:
            high = middle
        else:
            low, found = middle, (lower.requirement.phrase, _threshold(cut, floors))
    return found


def _lower_floors(floor: Floor) -> list[Floor]:
    """Round figures that a message may offer in its place, from the least demanding up."""
    requirement = floor.requirement
    limits: list[float]
    if requirement.metric.unit == "count":
        counts = np.geomspace(floor.cases, max(requirement.limit, 1), 400)
        limits = list(dict.fromkeys(map(_round_up, counts)))
    else:
        is_floor = requirement.operator == ">="
        limits = [round(least if is_floor else 1 - least, 9) for least in _ROUND_FLOORS]
    floors = (replace(floor, requirement=replace(requirement, limit=limit)) for limit in limits)
    return [lower for lower in floors if 0 < lower.least < floor.least - 1e-9]


def _more_needed(sweep: Sweep, goal: Goal, floors: list[Floor], count: int) -> int | None:
    """How many more cases, if new rows fall as these did. None where no number would do."""
    if any(floor.least == 1 for floor in floors):
        return None
    risk, cuts = _risk(goal) / len(floors), sweep.outline
    counts = row_counts(cuts[np.isfinite(cut_losses(goal, cuts))])
    if len(floors) == 1 and floors[0].share != "precision":
        lacking = floors[0].fewest_trials(risk) - count
        if lacking > 0:
            return lacking
    # Precision is tested at several starts, and each gets only a part of the risk.
    risks = [risk / 4 if floor.share == "precision" else risk for floor in floors]
    for growth in _GROWTHS:
        grown = counts.scaled(growth, growth)
        passed = [floor.is_proved(grown, r) for floor, r in zip(floors, risks, strict=True)]
        if np.all(passed, axis=0).any():
            return _round_up(count * (growth - 1))
    return None


def _guarantee_near_best(goal: Goal, floors: list[Floor], counts: Counts) -> str:
    """What can be guaranteed near the threshold that the goal alone would choose."""
    limits = []
    for floor in floors:
        lower = [floor, *reversed(_lower_floors(floor))]
        shown = next((f for f in lower if f.is_proved(counts, _risk(goal) / len(floors))), None)
        if shown is None:
            return ""
        limits.append(shown)
    return msg("Near that threshold, {wanted} can be guaranteed. ", wanted=_wanted(limits))


def _scarce(sweep: Sweep, floors: list[Floor]) -> tuple[str, int]:
    if all(floor.share == "specificity" for floor in floors):
        return msg("negatives"), sweep.negative_rows
    if all(floor.share == "unflagged" for floor in floors):
        return msg("cases"), sweep.rows
    return msg("positives"), sweep.positive_rows


def _wanted(floors: list[Floor]) -> str:
    return all_phrases(floor.requirement for floor in floors)


def _round_up(count: float) -> int:
    """To two significant digits, because it is an estimate."""
    step = int(10 ** max(0, math.floor(math.log10(max(count, 1))) - 1))
    return max(1, math.ceil(count / step) * step)
