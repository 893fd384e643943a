"""The explorer's stops: everything that follows the slider, computed before it moves."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.intervals import threshold_intervals
from dashboard.content import decide
from dashboard.content.blocks import Table
from dashboard.content.chart import Chart
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.effects import money_templates
from dashboard.content.figures import Texts, all_texts, as_list
from dashboard.content.stop_charts import allowed_runs, stop_charts
from dashboard.content.threshold_table import MOST_ROWS, TOO_LONG, threshold_rows
from dashboard.content.today import swaps_line
from dashboard.web.band import band_data, is_allowed
from dashboard.web.stop_texts import stop_texts
from metrics_core import InputError, Rule, Sweep
from metrics_core import text as show
from metrics_core.arrays import Floats
from metrics_core.counting import finite_threshold
from metrics_core.decisions import Baseline, Measured, threshold_tables
from metrics_core.errors import Offer
from metrics_core.language import joined, msg


@dataclass(frozen=True, eq=False)
class Explorer:
    thresholds: Floats
    texts: Texts
    charts: list[Chart]
    table: Table
    # What the script reads.
    data: dict[str, Any]

    def index(self, threshold: float) -> int | None:
        found = np.flatnonzero(self.thresholds == threshold)
        return int(found[0]) if len(found) else None


def lists_every_threshold(sweep: Sweep) -> bool:
    return (
        max(len(sweep.positive), len(sweep.negative)) < MOST_ROWS
        and len(sweep.candidates) < MOST_ROWS
    )


def slider_threshold(analysis: Analysis, rule: Rule | None = None) -> float:
    return finite_threshold(analysis.sweep, (rule or analysis.decision.rule).threshold)


def slider_review(analysis: Analysis, rule: Rule | None = None) -> float | None:
    review = (rule or analysis.decision.rule).review_threshold
    return None if review is None else finite_threshold(analysis.sweep, review)


def offers(analysis: Analysis) -> tuple[Offer, ...]:
    """A threshold for each side of a goal that cannot be met."""
    return () if analysis.base.failure is None else analysis.base.failure.offers


def build_explorer(
    analysis: Analysis,
    *,
    extra: Sequence[float] = (),
    listed_too: Sequence[float] = (),
    step: float | None = None,
    every: bool = False,
    editable: EditableCosts | None = None,
) -> Explorer:
    """`extra` adds stops, and `listed_too` rows of the table, which crowd around the first.

    With `editable`, the stops hold the best threshold for every pair of costs.
    """
    sweep, goal, best = analysis.sweep, analysis.goal, analysis.base.recommended
    if every and not lists_every_threshold(sweep):
        raise InputError(TOO_LONG)
    # With the review threshold moved, no row of the table is the recommended band.
    rule, words = analysis.decision.rule, analysis.words
    is_on_table = best is not None and best.cuts[1:] == rule.cuts[1:]
    (table,) = threshold_tables(
        analysis.base if is_on_table else analysis.decision,
        step=step,
        every=every,
        also=listed_too,
        around=listed_too[0] if listed_too and analysis.decision.is_chosen else None,
        marks_rule=is_on_table,
    )
    if len(table.thresholds) > MOST_ROWS:
        raise InputError(TOO_LONG)
    hull = analysis.hull.thresholds if editable and analysis.hull else np.zeros(0)
    on_hull = [finite_threshold(sweep, threshold) for threshold in hull]
    named = [analysis.base.rule, *decide.baselines(analysis).values()]
    wanted = [slider_threshold(analysis, each) for each in named if isinstance(each, Rule)]
    review = slider_review(analysis)
    best_review = None if best is None else slider_review(analysis, best)
    offered = [offer.threshold for offer in offers(analysis)]
    wanted += [*offered, *(each for each in (review, best_review) if each is not None)]
    thresholds = _stops(analysis, [*wanted, *extra, *table.thresholds, *on_hull])

    reported = chosen_on = analysis.chosen_on.along(rule, thresholds)
    if analysis.holdout is not None:
        reported = analysis.reported_on.along(rule, thresholds)
    texts = stop_texts(analysis, reported, [rule.moved_to(each) for each in as_list(thresholds)])
    figures, positions = chosen_on.outcome.planned, analysis.scale.position(thresholds)
    allowed = is_allowed(goal, figures)

    data: dict[str, Any] = {
        "thresholds": thresholds.tolist(),
        "positions": positions.round(6).tolist(),
        "texts": texts,
        "tableTexts": None,
        "allowed": None if allowed is None else allowed_runs(allowed),
        "recommended": best and slider_threshold(analysis, best),
        "recommendedReview": best_review,
        "proposed": [slider_threshold(analysis, analysis.base.rule), *offered],
        "review": review,
        "band": None if review is None else band_data(analysis, thresholds),
        "higherIsBetter": goal.costs is not None and (words.is_alert_log or words.is_profit),
        "lowerIsPositive": sweep.about.lower_is_positive,
        "costs": None,
    }
    if reported is not chosen_on:
        data["tableTexts"] = all_texts(chosen_on, words, threshold_intervals(analysis, chosen_on))
    if editable:
        data["costs"] = {
            "inputs": [asdict(each) for each in editable.inputs],
            "floors": editable.floors,
            "gainPerCatch": editable.gain_per_catch,
            "hull": np.searchsorted(thresholds, on_hull).tolist(),
            "reported": _coefficients(editable, reported),
            "chosenOn": _coefficients(editable, chosen_on),
            "baselines": _baselines(analysis, editable),
            "currency": show.currency_affixes(words.currency),
        }
    plain = (
        figures
        if review is None
        else goal.outcome(sweep.exact_at(thresholds).cuts_at(thresholds).totals).planned
    )
    charts = stop_charts(analysis, positions, chosen_on, plain.counts, allowed)
    return Explorer(thresholds, texts, charts, threshold_rows(analysis, table), data)


def _stops(analysis: Analysis, wanted: Sequence[float]) -> Floats:
    """The wanted thresholds, and each of the scale's whose counts differ from theirs."""
    spare = analysis.scale.stops
    sweep = analysis.sweep.exact_at([*wanted, *spare])
    ranks, first = np.unique(sweep.cuts_at(spare).rank, return_index=True)
    return np.union1d(wanted, spare[first[~np.isin(ranks, sweep.cuts_at(wanted).rank)]])


def _coefficients(editable: EditableCosts, measured: Measured) -> dict[str, list[list[float]]]:
    return {
        name: [as_list(part) for part in parts]
        for name, parts in editable.coefficients(measured).items()
        if not np.isnan(parts).any()
    }


def _baselines(analysis: Analysis, editable: EditableCosts) -> list[dict[str, Any]]:
    """Those that other costs could make the baseline, in the order that breaks a tie."""
    possible = [Baseline.NOTHING, Baseline.EVERYTHING]
    found = []
    for baseline in possible if analysis.words.baseline in possible else [analysis.words.baseline]:
        words = replace(analysis.words, baseline=baseline)
        entry: dict[str, Any] = {
            "name": words.baseline_name,
            "templates": money_templates(words, analysis.goal),
        }
        for name, rows in (("reported", analysis.reported_on), ("chosenOn", analysis.chosen_on)):
            other = replace(rows, baseline=baseline)
            measured = rows.of_totals(other.baseline_rule, other.baseline_totals)
            entry[name] = _coefficients(editable, measured)
        found.append(entry)
    return found


def position(analysis: Analysis) -> dict[str, Any]:
    """Where the slider stands, with the figures that are computed only where it comes to rest."""
    words, intervals = analysis.words, analysis.intervals
    notes = {"today": decide.change_from_today(analysis), "swaps": swaps_line(analysis)}
    if analysis.status in ("by_hand", "saved") and (unmet := analysis.decision.unmet):
        notes["unmet"] = msg(
            "This threshold breaks the requirement of {unmet}.", unmet=joined(unmet, " and of ")
        )
    for name in ("cost", "saving"):
        if name in intervals and not np.isnan(intervals[name]).any():
            notes[f"{name}_range"] = msg(
                "likely {money_range}", money_range=words.money_range(name, intervals[name])
            )
    if analysis.is_grouped:
        for name in ("recall", "precision"):
            if name in intervals and (span := show.share_range(*intervals[name])):
                notes[f"{name}_grouped"] = msg("; likely {span}", span=span)
    return slider_choice(analysis) | {"status": analysis.status, "notes": notes}


def slider_choice(analysis: Analysis) -> dict[str, Any]:
    return {"threshold": slider_threshold(analysis), "review": slider_review(analysis)}
