"""Rows assigned to folds, so that each can be judged by a rule that never saw it."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.choosing.per_segment import best_per_segment
from metrics_core.counting.sorting import in_order
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import needed_rows
from metrics_core.decisions.deciding import choose
from metrics_core.decisions.limits import rescaled
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.rules.rule import Rule


def assign_folds(rows: Predictions, seed: int, count: int) -> tuple[Predictions, Ints]:
    """The rows and each one's fold, whatever order they came in.

    A group stays together. Otherwise each segment's positives and negatives are spread evenly,
    and an entry that stands for many rows comes back as one entry in each fold.
    """
    rng = np.random.default_rng(seed)
    if rows.groups is not None:
        present = np.flatnonzero(np.bincount(rows.groups.codes))
        by_name = present[np.argsort(np.array(rows.groups.names)[present])]
        folds = np.zeros(len(rows.groups.names), np.int8)
        folds[rng.permutation(by_name)] = np.arange(len(present)) % count
        return rows, folds[rows.groups.codes]

    stratum: Ints = rows.is_positive.view(np.uint8)
    if rows.segments is not None:
        names = rows.segments.names
        place = np.argsort(np.argsort(names)).astype(np.min_scalar_type(2 * len(names)))
        stratum = 2 * place[rows.segments.codes] + rows.is_positive
    others = [v for v in (rows.weights, rows.repeats, *rows.amounts.values()) if v is not None]
    order = (
        np.lexsort([*others, rows.scores])
        if others
        else in_order(rows.scores, np.arange(len(rows)), 1)[1]
    )
    order = order[np.argsort(stratum[order], kind="stable")]
    if rows.repeats is not None:
        repeats = rng.multinomial(rows.repeats[order], np.full(count, 1 / count)).ravel()
        parted = replace(rows.take(np.repeat(order, count)), repeats=repeats)
        return parted, np.tile(np.arange(count), len(order))

    turns = (np.arange(len(order)) % count).astype(np.int8)
    for own in np.split(turns, np.cumsum(np.bincount(stratum))):
        rng.shuffle(own)
    # In this order, each fold's segments lie together and are already sorted.
    return rows.take(order), turns


def refitted(part: Predictions, goal: Goal, size: float, free: Bools | None) -> Rule | None:
    """The rule as a part of data of this `size` chooses it, with any fit of the score made again.

    The `free` segments, if there are any, get thresholds of their own. None
    where the part cannot meet the goal, or lacks a class or has no rows.
    """
    try:
        own = len(part) if part.mass is None else float(part.mass.sum())
        shared = choose(part, replace(rescaled(goal, size, own), per_segment=False))
        if free is None:
            return shared.rule
        return best_per_segment(needed_rows(shared.data, "A fold"), shared.goal, shared.rule, free)
    except (GoalNotMet, InputError):
        return None
