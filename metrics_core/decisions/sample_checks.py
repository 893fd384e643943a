"""What would make a guarantee, a holdout or a requirement on misses untrue of the real cases."""

import math
from typing import ClassVar

import numpy as np

from metrics_core.counting.cuts import key_at
from metrics_core.counting.sweep import Sweep
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.goals.goal import Goal

# In fewer rows a log cannot be told from a sample of all cases.
_FEWEST_ROWS = 12
_SMALL = 50


class MaybeAlertLog(NeedsChoice):
    """`answers` holds, for each of the candidates, the keywords of `read` that give it."""

    answers: ClassVar[dict[str, dict[str, bool]]] = {
        "Yes, only flagged cases": {"alert_log": True},
        "No, all cases": {"no_alert_log": True},
    }

    def __init__(self, edge: float) -> None:
        question = (
            f"The scores stop abruptly at {edge:.3g}, as in an alert log, which lacks the misses "
            "and so overstates the share caught. Does this file hold only flagged cases?"
        )
        super().__init__(question, "alert_log", list(self.answers))
        self.args = (
            f"{question} Answer with --alert-log or --no-alert-log (in Python, alert_log=True or "
            "alert_log=False).",
        )


def check_sample(sweep: Sweep, goal: Goal) -> None:
    """Refuse a guarantee on repeated rows, and ask whether cut-off scores are an alert log."""
    copies = sweep.about.copies if goal.confidence is not None else None
    if copies is not None and copies.rows:
        raise InputError(
            f'{copies.rows:,} rows repeat the label, the score and the id in "{copies.column}" of '
            "another row. A guarantee needs independent cases: remove the copies."
        )
    if copies is not None and any(side.is_clustered for side in copies.classes):
        raise InputError(
            f'Rows with the same id in "{copies.column}" have similar scores. A guarantee needs '
            "independent cases: keep one row for each id, or leave out the guarantee."
        )
    limits_misses = any(requirement.metric.limits_misses for requirement in goal.requirements)
    if (goal.confidence is not None or limits_misses) and (edge := cut_off_at(sweep)) is not None:
        raise MaybeAlertLog(edge)


def refuse_overlap(data: Sweep, holdout: Sweep) -> None:
    """Refuse a holdout with far more of the data's own scores than new rows would have.

    The share of rows that are alone at their score estimates the share of new ones (Good-Turing).
    """
    alone = shared = 0
    is_same = True
    for own, held in ((data.positive, holdout.positive), (data.negative, holdout.negative)):
        sizes, held_sizes = (np.diff(side.rows(np.arange(len(side) + 1))) for side in (own, held))
        alone += int(np.count_nonzero(sizes == 1))
        is_known = key_at(own.keys, np.searchsorted(own.keys, held.keys)) == held.keys
        shared += int(held_sizes[is_known].sum())
        is_same &= np.array_equal(own.keys, held.keys) and np.array_equal(sizes, held_sizes)
    expected = 1 - alone / data.rows
    is_clear = min(alone, holdout.rows * (1 - expected)) >= _SMALL
    is_part = is_clear and shared / holdout.rows > (1 + expected) / 2
    if is_part or (is_same and len(data.positive) + len(data.negative) >= _SMALL):
        raise InputError(
            f"{shared:,} of the holdout's {holdout.rows:,} rows have the label and the score of a "
            "row in the data, so they seem to be the same cases. Hold out rows that the data lack."
        )


def cut_off_at(sweep: Sweep) -> float | None:
    """Where probabilities end abruptly, unless the user has said whether this is an alert log.

    A model's scores thin out towards their lowest, or reach nearly 0. A log's are densest there.
    """
    about, rows = sweep.about, sweep.rows
    lowest, highest = sweep.score_range
    is_settled = about.alert_log or about.no_alert_log or not about.has_labels
    if is_settled or lowest < 0 or highest > 1:
        return None
    # The least suspect score, and the gap from it to the end of the scale.
    edge, gap = (highest, 1 - highest) if about.lower_is_positive else (lowest, lowest)
    # A small sample's lowest score is often well above its model's, so each test is then stricter.
    if rows < _FEWEST_ROWS or gap < (0.01 if rows >= 300 else 0.02 if rows >= _SMALL else 0.04):
        return None
    cuts = sweep.outline[1:]
    # From the least suspect score on: its distance from that end, and the rows so far.
    distance, so_far = np.abs(cuts.scores - edge)[::-1], rows - np.append(0, cuts.rows[:-1])[::-1]
    tenth, quarter, half = distance[np.searchsorted(so_far, np.multiply([0.1, 0.25, 0.5], rows))]
    # A tree or an isotonic calibration has few values, and its lowest is often the commonest.
    if len(distance) < min(20, rows / 2) or so_far[0] > 3 * (so_far[1] - so_far[0]) + 0.05 * rows:
        return None
    if rows < _SMALL:
        # Too few rows to estimate the density at the edge, so the gap alone must be wide.
        return edge if gap > 70 / rows * quarter else None
    stops_short = gap > max(1.5, 40 / math.sqrt(rows)) * tenth
    is_densest = tenth / 0.1 <= (1.5 - 7 / math.sqrt(rows)) * (half - tenth) / 0.4
    return edge if stops_short and is_densest else None
