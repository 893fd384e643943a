"""Intervals for the headline figures: the areas, and what a fixed rule does."""

import math
from dataclasses import replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.counts import Counts
from metrics_core.counting.cuts import Cuts
from metrics_core.counting.proportions import (
    CONFIDENCE,
    Interval,
    count_intervals,
    share_intervals,
    widest,
    wilson,
    z_score,
)
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.totals import Totals, after_review
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.decisions.measured import RowSet
from metrics_core.decisions.today import today_verdicts
from metrics_core.goals.goal import Goal
from metrics_core.rules.rule import Rule
from metrics_core.uncertainty.bins import Bins, bin_edges
from metrics_core.uncertainty.delong import auc_interval
from metrics_core.uncertainty.resampling import (
    BIN_VERDICTS,
    Resampler,
    between_cuts,
    by_verdict,
    has_groups,
)

# An area needs only a standard error. Money needs the tails, and its resamples are cheap.
_AREA_RESAMPLES, _AREA_BINS, _RULE_RESAMPLES = 600, 150, 2000
_FEW_POSITIVES = 100
_UNKNOWN = Interval(math.nan, math.nan)


def area_intervals(data: Data, seed: int = 0) -> dict[str, Interval]:
    """For `roc_auc` and `average_precision`. Both are NaN where the area is undefined."""
    sweep = sweep_of(data)
    unknown = {"roc_auc": _UNKNOWN, "average_precision": _UNKNOWN}
    if math.isnan(sweep.roc_auc):
        return unknown
    cuts = bin_edges(sweep, _AREA_BINS)
    resampler = between_cuts(data, cuts, (), seed)
    if resampler.groups == 1:
        return unknown
    c = resampler.reweighted(_AREA_RESAMPLES).totals.counts
    # Bins are coarser than the scores, which moves an area but hardly changes its spread.
    gained = np.diff(c.recall)
    precisions = np.nansum(gained * c.precision[:, 1:], axis=1)
    auc = auc_interval(sweep)
    if resampler.groups is not None:
        aucs = np.sum(gained * (c.specificity[:, 1:] + c.specificity[:, :-1]) / 2, axis=1)
        auc = widest(auc, _wilson_from_spread(sweep.roc_auc, aucs, resampler))
    precision = _wilson_from_spread(sweep.average_precision, precisions, resampler)
    if sweep.is_weighted:
        precision = widest(precision, _precision_from_weighted(sweep, resampler, precisions))
    if sweep.positive.effective_rows < _FEW_POSITIVES or np.isnan(precision.low):
        precision = widest(precision, _precision_from_few(sweep, cuts))
    return {"roc_auc": auc, "average_precision": precision}


def _precision_from_weighted(sweep: Sweep, resampler: Resampler, samples: Floats) -> Interval:
    """Average precision turns on a few heavy negatives among the top scores.

    Resamples lack those that the sample missed, and so show too little spread and about half of
    the bias. It is taken as a share of the positives, in rows of a weight between the two classes'.
    """
    c, sides = resampler.whole.totals.counts, (sweep.positive, sweep.negative)
    bias = max(samples.mean() - np.nansum(np.diff(c.recall) * c.precision[:, 1:]), 0)
    unit = math.sqrt(math.prod(side.typical_weight(0, np.inf) for side in sides))
    trials = sweep.positive.total / unit
    low, high = wilson(sweep.average_precision * trials, trials)
    return Interval(max(low - 2 * bias, 0), high)


def _precision_from_few(sweep: Sweep, cuts: Cuts) -> Interval:
    """Average precision as a share of the positives, for when the resamples show too little."""
    c, positives = cuts.counts, sweep.positive.effective_rows
    # Precision at a positive counts that positive itself, which biases the average upwards.
    lift = np.sum(np.diff(c.tp) * c.fdr[1:] / c.flagged[1:])
    real = sweep.average_precision * positives
    return widest(wilson(real, positives), wilson(max(real - lift, 0), positives))


def rule_intervals(data: Data, goal: Goal, rule: Rule, seed: int = 0) -> dict[str, Interval]:
    """For the planned shares, and where the goal has costs for `cost` and `saving`.

    They hold for a rule that was fixed beforehand. Money is the long-run average for as many
    cases as the planned figures cover, not what one such batch of cases will come to.
    """
    totals = rule.totals(data)
    found = share_intervals(sweep_of(data), totals.counts, goal.true_prevalence)
    if not data.about.has_labels:
        return {} if has_groups(data) else found
    # The sweep knows the weights that a threshold flags, but not those that segments' do.
    resamples_shares = has_groups(data) or bool(rule.segments and sweep_of(data).is_weighted)
    if goal.costs is None and not resamples_shares:
        return found
    planned = goal.outcome(totals).planned
    # Reading the cost refuses a cost column that the data lack.
    money = _money(goal, totals, sweep_of(data).everything.totals) if goal.costs else {}
    resampler = by_verdict(data, rule, goal.columns, seed)
    samples = resampler.reweighted(_RULE_RESAMPLES)
    if isinstance(data, Predictions) and resamples_shares:
        resampled = goal.outcome(_by_rule(samples.resized(resampler.rows))).planned.counts
        alike = count_intervals(_one_per_group(data, totals.counts), goal.true_prevalence)
        for name, independent in found.items():
            value = planned.counts.metric(name)
            grouped = _wilson_from_spread(value, resampled.metric(name), resampler)
            found[name] = widest(independent, alike[name] if value in (0, 1) else grouped)
    if money:
        possible = np.array([rule.can_give(verdict) for verdict in BIN_VERDICTS])
        priced = [
            _money(goal, _by_rule(bins), bins.at(len(BIN_VERDICTS)))
            for bins in _with_extra_row(samples, resampler, possible)
        ]
        for name, value in money.items():
            found[name] = _percentile_interval(value, [p[name] for p in priced], resampler)
    if resampler.groups == 1:
        return dict.fromkeys(found, _UNKNOWN)
    return found


def saving_over_today(rows: RowSet, rule: Rule, seed: int = 0) -> Interval:
    """What the rule saves over today's. Only the rows on which the two differ add to its spread."""
    data, goal, value = rows.data, rows.goal, rows.measure(rule).gain
    today = rows.baseline_rule or today_verdicts(data, goal)
    resampler, width = by_verdict(data, rule, goal.columns, seed, today), len(BIN_VERDICTS)
    possible = resampler.whole.sums[0, 0].any(axis=0)

    def gained(bins: Bins) -> Numbers:
        by_today = bins.sums.reshape(*bins.sums.shape[:-1], -1, width)
        new = goal.outcome(_by_rule(replace(bins, sums=by_today.sum(axis=-2)))).planned
        acted = bins.at(width - 1)
        has_band = by_today.shape[-2] == width
        old = goal.outcome(
            after_review(bins.at(2 * width - 1), acted) if has_band else acted
        ).planned
        return new.saving - old.saving

    samples = _with_extra_row(resampler.reweighted(_RULE_RESAMPLES), resampler, possible)
    return _percentile_interval(value, [gained(bins) for bins in samples], resampler)


def _by_rule(bins: Bins) -> Totals:
    return after_review(bins.at(1), bins.at(0))


def _money(goal: Goal, totals: Totals, everything: Totals) -> dict[str, Numbers]:
    own, all_flagged = goal.outcome(totals).planned, goal.outcome(everything).planned
    over_everything = own.saving - all_flagged.saving
    return {"cost": own.cost, "saving": own.saving, "saving_over_everything": over_everything}


def _with_extra_row(samples: Bins, resampler: Resampler, possible: Bools) -> list[Bins]:
    """The samples with one more row in each possible cell, as in the gamma interval for a sum.

    A resample can only repeat the rows that it has, so with no misses it would call the cost of
    misses certain. For counts it is enough to add the row half of the time (mid-p). Costs of
    their own have long tails, so the interval has to hold both with the row and without it.
    """
    shape = (len(samples), 1, *samples.sums.shape[2:])
    extra = resampler.rng.standard_exponential(shape) * _largest_row(resampler) * possible
    added: list[Numbers]
    added = [0, extra] if samples.columns else [extra * (resampler.rng.random(shape) < 0.5)]
    return [replace(samples, sums=samples.sums + more).resized(resampler.rows) for more in added]


def _largest_row(resampler: Resampler) -> Floats:
    """For each cell, a row or group of the kind that a small sample lacks.

    It is the largest in the cell, and at least its class's average where each row counts by size.
    """
    blocks, whole = resampler.blocks, resampler.whole.sums[0].sum(axis=-1)
    if blocks is None:
        return np.ones(1)
    by_class = blocks.sum(axis=-1)
    total = np.maximum(np.abs(by_class).sum(axis=0), np.abs(whole))
    # The blocks' variance gives the rows' sum of squares, however many rows are in a block.
    by_size = ratio(by_class.var(axis=0) * len(blocks), total)
    usual = np.fmax(by_size, np.abs(ratio(whole, whole[0])))
    largest = np.fmax(np.abs(blocks - blocks.mean(axis=0)).max(axis=0), usual[..., None])
    return np.asarray(np.copysign(largest, whole[..., None]))


def _one_per_group(data: Predictions, counts: Counts) -> Counts:
    """The counts as if each group's rows of one class always went the same way."""
    codes = np.arange(len(data)) if data.groups is None else data.groups.codes.astype(np.int64)
    sizes = np.bincount(2 * codes + data.is_positive, data.mass, 2 * codes.max() + 2).reshape(-1, 2)
    negatives, positives = np.nan_to_num(ratio(sizes.sum(axis=0), np.sum(sizes**2.0, axis=0)))
    return counts.scaled(positives, negatives)


def _small_sample_factor(resampler: Resampler) -> float:
    """How much a few groups understate the spread, and Student's t over the normal for them."""
    if resampler.groups is None:
        return 1.0
    if resampler.groups < 2:
        return math.nan
    z, free = z_score(), resampler.groups - 1
    student = 1 + (z**2 + 1) / (4 * free) + (5 * z**4 + 16 * z**2 + 3) / (96 * free**2)
    return student * math.sqrt((free + 2) / free)


def _wilson_from_spread(value: float, samples: Floats, resampler: Resampler) -> Interval:
    """Wilson's interval, for as many trials as would give a share this resampled spread."""
    variance = np.var(samples) * _small_sample_factor(resampler) ** 2
    trials = ratio(value * (1 - value), variance) if variance > 1e-24 else math.nan
    return wilson(value * trials, trials)


def _percentile_interval(value: float, samples: list[Floats], resampler: Resampler) -> Interval:
    """The widest over several sets of samples."""
    low, high = np.quantile(samples, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=1)
    reach = np.array([np.minimum(low.min() - value, 0), np.maximum(high.max() - value, 0)])
    return Interval(*(value + reach * _small_sample_factor(resampler)).tolist())
