"""Rows assigned to folds, so that each can be judged by a rule that never saw it."""

from dataclasses import replace

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.choosing.per_segment import best_per_segment
from metrics_core.counting.sorting import gathered, lexical_order
from metrics_core.counting.tallies import Grouping
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import needed_rows
from metrics_core.decisions.deciding import choose
from metrics_core.decisions.limits import rescaled
from metrics_core.errors import GoalNotMet, InputError
from metrics_core.goals.goal import Goal
from metrics_core.parallel import each, looked_up
from metrics_core.rules.rule import Rule

# Optimism falls as the rows to the power of minus this.
OPTIMISM_DECAY = 2 / 3
# Beyond this many rows, a fold drawn for each is within about 1% of even, and much faster.
_MOST_SHUFFLED = 50_000


def assign_folds(rows: Predictions, seed: int, count: int) -> tuple[Predictions, Ints]:
    """The rows and each one's fold, whatever order they came in.

    A group stays together. Otherwise each segment's positives and negatives are spread evenly,
    and an entry that stands for many rows comes back as one entry in each fold.
    """
    rng = np.random.default_rng(seed)
    rows = replace(rows, rivals={}, times=None, unlabelled=None, unpriced=None)
    if rows.groups is not None:
        present = np.flatnonzero(np.bincount(rows.groups.codes))
        by_name = present[np.argsort(np.array(rows.groups.names)[present])]
        folds = np.zeros(len(rows.groups.names), np.int8)
        folds[rng.permutation(by_name)] = np.arange(len(present)) % count
        return rows, folds[rows.groups.codes]

    rows, sizes = _in_strata(rows)
    if rows.repeats is not None:
        repeats = rng.multinomial(rows.repeats, np.full(count, 1 / count)).ravel()
        split = replace(rows.take(np.repeat(np.arange(len(rows)), count)), repeats=repeats)
        return split, np.tile(np.arange(count), len(rows))

    turns = np.tile(np.arange(count, dtype=np.int8), len(rows) // count + 1)[: len(rows)]
    for own in np.split(turns, np.cumsum(sizes)):
        if len(own) <= _MOST_SHUFFLED:
            rng.shuffle(own)
        else:
            own[:] = rng.integers(count, size=len(own), dtype=np.int8)
    return rows, turns


def _in_strata(rows: Predictions) -> tuple[Predictions, list[int]]:
    """The rows by segment, class and score, and the size of each segment's two classes.

    In this order each fold's segments lie together and are already sorted.
    """
    stratum: Ints = rows.is_positive.view(np.uint8)
    by_name = np.zeros(1, np.intp)
    if rows.segments is not None:
        by_name = np.argsort(rows.segments.names)
        place = np.argsort(by_name).astype(np.min_scalar_type(2 * len(by_name)))
        stratum = looked_up(2 * place, rows.segments.codes) + rows.is_positive
    columns = (rows.current, rows.weights, rows.repeats, *rows.amounts.values())
    if others := [values for values in columns if values is not None]:
        order = lexical_order([*others, rows.scores])
        grouping = Grouping.of(gathered(stratum, order), 2 * len(by_name))
        return rows.take(grouping.arranged(order)), grouping.sizes

    # A row is only its stratum and its score, and to sort values is faster than to order rows.
    grouping = Grouping.of(stratum, 2 * len(by_name))
    scores = grouping.arranged(rows.scores)
    scores = scores.copy() if scores is rows.scores else scores
    each(np.ndarray.sort, [scores[part] for part in grouping.parts], len(rows))
    codes = np.repeat(by_name.astype(np.min_scalar_type(len(by_name))), 2)
    segments = rows.segments and Categories(np.repeat(codes, grouping.sizes), rows.segments.names)
    is_positive = np.repeat(np.tile([False, True], len(by_name)), grouping.sizes)
    return Predictions(is_positive, scores, rows.about, segments=segments), grouping.sizes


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
