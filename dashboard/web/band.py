"""A review band's figures for any two stops, as a part from each threshold."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.effects import band_template, money_templates
from dashboard.content.figures import as_list, sums
from dashboard.content.stop_charts import allowed_runs, first_curves
from dashboard.web.stop_texts import stop_texts
from metrics_core import Goal, Rule
from metrics_core import text as show
from metrics_core.arrays import Floats, Ints, Numbers
from metrics_core.counting import Metric, after_review, find_metric
from metrics_core.decisions import Measured, RowSet, meets_limits
from metrics_core.goals import Figures

# The texts that depend on the review threshold alone.
_BY_REVIEW = (
    *("tp", "fn", "caught", "missed", "catches", "pass_positives", "pass_negatives"),
    *("recall", "recall_range", "recall_detail"),
)
# How many review thresholds are tried against every stop at once, to bound the memory.
_BLOCK = 64

# The figures for an array of stops to act from, and one of stops to review from.
_Bands = Callable[[Ints, Ints], Measured]


def is_allowed(goal: Goal, figures: Figures) -> Numbers:
    """Where the requirements and the review capacity hold, or None if the goal has neither."""
    return meets_limits(goal, figures) if goal.has_limits else None


def band_data(analysis: Analysis, thresholds: Floats) -> dict[str, Any]:
    """What band.js reads."""
    words, about, stops = analysis.words, analysis.sweep.about, np.arange(len(thresholds))
    reported, chosen_on = (
        _bands(rows, analysis.decision.rule, thresholds)
        for rows in (analysis.reported_on, analysis.chosen_on)
    )
    strictest = np.full_like(stops, 0 if about.lower_is_positive else stops[-1])

    def parts(
        bands: _Bands, values: Callable[[Measured], Mapping[str, Numbers]]
    ) -> dict[str, dict[str, Any]]:
        by_act, by_review = values(bands(stops, strictest)), values(bands(strictest, stops))
        return {
            name: _parts(by_act[name] - review[strictest], review)
            for name, review in by_review.items()
        }

    empty = [Rule.on(about, threshold, threshold) for threshold in as_list(thresholds)]
    texts = stop_texts(analysis, reported(stops, stops), empty)
    widest = [rule.moved_to(thresholds[strictest[0]]) for rule in empty]
    measures: dict[str, Callable[[Measured], Mapping[str, Numbers]]] = {
        "count": _counts,
        "share": lambda measured: {"accuracy": measured.outcome.planned.counts.accuracy},
        "money": lambda measured: sums(measured, words),
    }
    curves = parts(chosen_on, lambda measured: first_curves(measured, words))
    return {
        "byReview": {name: texts[name] for name in _BY_REVIEW}
        | {"reviewing": [words.rule_steps(rule)[1] for rule in widest]},
        "sums": {
            name: found | {"unit": unit}
            for unit, values in measures.items()
            for name, found in parts(reported, values).items()
            if found
        },
        "shares": {
            name: list(parts(reported, partial(_part_and_whole, metric)).values())
            for name in words.tiles
            if (metric := find_metric(name)).share_cells and name not in _BY_REVIEW
        },
        # What follows from no sum, and so is known only for the band that Python drew.
        "undrawn": [
            f"{name}{part}"
            for name in words.tiles
            if name not in _BY_REVIEW
            for part in ("", "_range", "_detail")
        ],
        "sentences": {"rule": "{acting}{reviewing}", "effect": band_template(words)},
        "emptyRule": texts["rule"],
        "money": {
            "templates": money_templates(words, analysis.goal),
            "currency": show.currency_affixes(words.currency),
        },
        "curves": [found or None for found in curves.values()],
        "allowed": allowed_bands(analysis.chosen_on, analysis.decision.rule, thresholds),
    }


def _bands(rows: RowSet, rule: Rule, thresholds: Floats) -> _Bands:
    totals = rows.sweep.exact_at(thresholds).cuts_at(thresholds).totals
    return lambda act, review: rows.of_totals(rule, after_review(totals[review], totals[act]))


def _counts(measured: Measured) -> dict[str, Numbers]:
    planned = measured.outcome.planned
    in_file, projected = (
        figures.totals.bands()["review"] for figures in (measured.outcome.measured, planned)
    )
    return {
        "alerts": planned.counts.flagged,
        "reviews": planned.reviews,
        **dict(zip(("review_positives", "review_negatives"), in_file, strict=True)),
        **dict(zip(("reviewed_real", "reviewed_others"), projected, strict=True)),
    }


def _part_and_whole(metric: Metric, measured: Measured) -> dict[str, Numbers]:
    return dict(
        zip(("part", "whole"), metric.definition(measured.outcome.planned.counts), strict=True)
    )


def _parts(act: Numbers, review: Numbers) -> dict[str, Any]:
    """Empty for a figure that these data cannot give."""
    size = float(np.abs([act, review]).max())
    if np.isnan(size):
        return {}
    return {"act": as_list(act), "review": as_list(review), "noise": size * 1e-14}


def allowed_bands(rows: RowSet, rule: Rule, thresholds: Floats) -> list[list[list[int]]] | None:
    """For each stop to review from, the runs of stops to act from that the goal allows."""
    bands, stops, runs = _bands(rows, rule, thresholds), np.arange(len(thresholds)), []
    for start in range(0, len(stops), _BLOCK):
        review = rule.looser(stops[start : start + _BLOCK, None], stops)
        figures = bands(np.broadcast_to(stops, review.shape), review).outcome.planned
        if (allowed := is_allowed(rows.goal, figures)) is None:
            return None
        runs += [allowed_runs(row) for row in allowed]
    return runs
