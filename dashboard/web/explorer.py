"""The explorer's stops: everything that follows the slider, computed before it moves."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide
from dashboard.content.blocks import Table
from dashboard.content.chart import Chart
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.figures import Texts, all_texts, effects, listed
from dashboard.content.stop_charts import allowed_stretches, stop_charts
from dashboard.content.threshold_table import MOST_ROWS, TOO_LONG, threshold_rows
from metrics_core import Counts, InputError, Rule, Sweep
from metrics_core import text as show
from metrics_core.arrays import Floats
from metrics_core.decisions import Measured, finite_threshold, threshold_tables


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


def build_explorer(
    analysis: Analysis,
    *,
    extra: Sequence[float] = (),
    listed_too: Sequence[float] = (),
    step: float | None = None,
    every: bool = False,
    editable: EditableCosts | None = None,
) -> Explorer:
    """`extra` adds stops, and `listed_too` rows of the table as well.

    With `editable`, the stops hold the best threshold for every pair of costs.
    """
    sweep, goal, best = analysis.sweep, analysis.goal, analysis.base.recommended
    if every and not lists_every_threshold(sweep):
        raise InputError(TOO_LONG)
    # With the review threshold moved, no row of the table is the recommended band.
    rule = analysis.decision.rule
    is_on_table = best is not None and best.cuts[1:] == rule.cuts[1:]
    (table,) = threshold_tables(
        analysis.base if is_on_table else analysis.decision,
        step=step,
        every=every,
        also=listed_too,
        marks_rule=is_on_table,
    )
    if len(table.thresholds) > MOST_ROWS:
        raise InputError(TOO_LONG)
    hull = analysis.hull.thresholds if editable and analysis.hull else np.zeros(0)
    on_hull = [finite_threshold(sweep, threshold) for threshold in hull]
    named = [analysis.base.rule, *decide.baselines(analysis).values()]
    wanted = [slider_threshold(analysis, each) for each in named if isinstance(each, Rule)]
    thresholds = _stops(analysis, [*wanted, *extra, *table.thresholds, *on_hull])

    reported = chosen_on = analysis.chosen_on.along(rule, thresholds)
    if analysis.holdout is not None:
        reported = analysis.reported_on.along(rule, thresholds)
    texts = _texts(analysis, reported, thresholds)
    figures, positions = chosen_on.outcome.planned, analysis.scale.position(thresholds)
    allowed = goal.allows(figures) if goal.requirements else None

    review = rule.review_threshold
    data: dict[str, Any] = {
        "thresholds": thresholds.tolist(),
        "positions": positions.round(6).tolist(),
        "texts": texts,
        "tableTexts": None,
        "allowed": None if allowed is None else allowed.astype(int).tolist(),
        "stretches": [] if allowed is None else allowed_stretches(positions, allowed),
        "recommended": best and slider_threshold(analysis, best),
        "review": None if review is None else finite_threshold(sweep, review),
        "lowerIsPositive": sweep.about.lower_is_positive,
        "costs": None,
    }
    if data["review"] is not None:
        data["reviewPosition"] = analysis.scale.position(data["review"])
    if reported is not chosen_on:
        data["tableTexts"] = all_texts(
            chosen_on, analysis.words, analysis.quick_intervals(chosen_on.outcome)
        )
    if editable:
        data["costs"] = {
            "inputs": [asdict(each) for each in editable.inputs],
            "floors": editable.floors,
            "gainPerCatch": editable.gain_per_catch,
            "hull": np.searchsorted(thresholds, on_hull).tolist(),
            "reported": _coefficients(editable, reported),
            "chosenOn": _coefficients(editable, chosen_on),
            "templates": analysis.words.money_templates(goal),
            "currency": show.currency_affixes(analysis.words.currency),
        }
    plain = (
        figures
        if review is None
        else goal.outcome(sweep.exact_at(thresholds).cuts_at(thresholds).totals).planned
    )
    charts = stop_charts(analysis, positions, figures, plain.counts, allowed)
    return Explorer(thresholds, texts, charts, threshold_rows(analysis, table), data)


def _stops(analysis: Analysis, wanted: Sequence[float]) -> Floats:
    """The wanted thresholds, and each of the scale's whose counts differ from theirs."""
    spare = analysis.scale.stops
    sweep = analysis.sweep.exact_at([*wanted, *spare])
    ranks, first = np.unique(sweep.cuts_at(spare).rank, return_index=True)
    return np.union1d(wanted, spare[first[~np.isin(ranks, sweep.cuts_at(wanted).rank)]])


def _texts(analysis: Analysis, measured: Measured, thresholds: Floats) -> Texts:
    words, rule, outcome = analysis.words, analysis.decision.rule, measured.outcome
    texts = all_texts(measured, words, analysis.quick_intervals(outcome))
    texts["label"] = [show.threshold(threshold) for threshold in thresholds]
    texts["effect"] = effects(outcome.planned, words)
    if outcome.measured.totals.reviewed is not None:
        for band, sizes in outcome.measured.totals.bands().items():
            for name, size in zip(("positives", "negatives"), sizes, strict=True):
                texts[f"{band}_{name}"] = [show.count(value) for value in listed(size)]
        for band, (real, others) in outcome.planned.totals.bands().items():
            shares = listed(Counts(real, others, 0, 0).precision)
            texts[f"{band}_detail"] = [
                "" if np.isnan(s) else f"{show.share(s)} of them are {words.positives}"
                for s in shares
            ]
    texts["rule"] = [words.rule(rule.moved_to(threshold)) for threshold in listed(thresholds)]
    if (base := analysis.base.rule).only_threshold is not None:
        # Flagging nothing or everything stands at a finite stop, and is still named as it is.
        texts["rule"][np.searchsorted(thresholds, slider_threshold(analysis, base))] = words.rule(
            base
        )

    counts = outcome.measured.counts
    positives = show.plural(listed(counts.positives)[0], "positive")
    alone = "needs the unflagged cases" if texts["recall"][0] == show.UNKNOWN else f"of {positives}"
    texts["recall_detail"] = [
        f"likely {span}, from {positives}" if span else alone for span in texts["recall_range"]
    ]
    if analysis.goal.costs is None:
        negatives = show.plural(listed(counts.negatives)[0], "negative")
        texts["fpr_detail"] = [
            f"likely {span}, from {negatives}" if span else "" for span in texts["fpr_range"]
        ]
    texts["alerts_detail"] = [
        ""
        if words.is_alert_log
        else f"{share} of all {words.cases}{f', likely {span}' if span else ''}"
        for share, span in zip(texts["flag_rate"], texts["flag_rate_range"], strict=True)
    ]
    texts["precision_detail"] = [
        "nothing is flagged"
        if not alerts
        else f"{f'likely {span}, ' if span else ''}from {show.plural(alerts, 'alert')}"
        for span, alerts in zip(texts["precision_range"], listed(counts.flagged), strict=True)
    ]
    return texts


def _coefficients(editable: EditableCosts, measured: Measured) -> dict[str, list[list[float]]]:
    return {
        name: [listed(part) for part in parts]
        for name, parts in editable.coefficients(measured).items()
        if not np.isnan(parts).any()
    }


def position(analysis: Analysis) -> dict[str, Any]:
    """Where the slider stands, with the figures that are computed only where it comes to rest."""
    words, intervals = analysis.words, analysis.intervals
    notes = {"today": decide.change_from_today(analysis)}
    if analysis.status in ("by_hand", "saved") and (unmet := analysis.decision.unmet):
        notes["unmet"] = f"This threshold breaks the requirement of {' and of '.join(unmet)}."
    for name in ("cost", "saving"):
        if name in intervals and not np.isnan(intervals[name]).any():
            notes[f"{name}_range"] = f"likely {words.money_range(name, intervals[name])}"
    if analysis.is_grouped:
        for name in ("recall", "precision"):
            if name in intervals and (span := show.share_range(*intervals[name])):
                notes[f"{name}_grouped"] = f"; likely {span}"
    return {"threshold": slider_threshold(analysis), "status": analysis.status, "notes": notes}
