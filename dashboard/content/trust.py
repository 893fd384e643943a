"""Will it hold? Intervals, new data, guarantees and calibration."""

import math
from typing import TYPE_CHECKING

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from dashboard.content.chart import MUTED, POSITIVE, PRECISION, Axis, Chart, Series
from dashboard.content.decide import COUNTS, ranking_line, which_rows
from dashboard.content.figures import rule_table
from dashboard.content.outlook import TRAINED, assuming
from dashboard.content.stop_charts import FPR, PRECISION_AXIS, RECALL, SHARE, thinned
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.counting import why_no_intervals
from metrics_core.data import sweep_of

if TYPE_CHECKING:
    from metrics_core.uncertainty import Calibration


def interval_section(analysis: Analysis) -> Section:
    sweep, words = sweep_of(analysis.reported), analysis.words
    outcome, intervals = analysis.measured.outcome, analysis.intervals
    measured, rows = outcome.measured.counts, []
    bases = {
        "recall": show.plural(measured.positives, "positive"),
        "precision": show.plural(measured.flagged, "alert"),
        "fdr": show.plural(measured.flagged, "alert"),
        "fpr": show.plural(measured.negatives, "negative"),
        "cost": show.plural(sweep.rows, "row"),
    }
    for name, basis in bases.items():
        metric = METRICS[name]
        if math.isnan(value := outcome.planned.value(metric)):
            continue
        ends = [end for end in intervals.get(name, ()) if not math.isnan(end)]
        span = " to ".join(show.in_unit(metric, end, words.currency) for end in ends)
        label = metric.label + (words.per_period if name == "cost" else "")
        shown = show.in_unit(metric, value, words.currency)
        rows.append(text_row(Cell(label, f"{name} = {metric.formula}"), shown, span or "–", basis))
    columns = [name_column("Figure"), *map(Column, ("Value", "Likely range (95%)", "From"))]
    caption = which_rows(analysis)
    if analysis.holdout is None and analysis.base.recommended:
        caption += (
            " The ranges hold for a threshold fixed beforehand; here they are a little hopeful."
        )
    blocks: list[Block] = [Table(columns, rows, caption)]
    if reason := why_no_intervals(sweep):
        blocks.append(Text(reason, "note"))
    blocks.append(Text(ranking_line(analysis)))
    if not words.is_alert_log:
        blocks += [Text(partial_auc_line(analysis)), *_bands(analysis)]
    return Section("How sure are the figures?", blocks)


def partial_auc_line(analysis: Analysis) -> str:
    low, high = analysis.settings.min_fpr, analysis.settings.max_fpr
    partial = sweep_of(analysis.reported).partial_auc(high, low)
    return (
        f"Partial AUC for false positive rates from {low * 100:g}% to {high * 100:g}%: "
        f"{show.number(partial.area)} of a possible {high - low:g}, or "
        f"{show.area(partial.standardized)} on the scale where chance is 0.5."
    )


def _bands(analysis: Analysis) -> list[Charts]:
    outcome = analysis.goal.outcome(thinned(sweep_of(analysis.reported)).totals)
    counts, intervals = outcome.planned.counts, analysis.quick_intervals(outcome)
    if not intervals:
        return []

    def chart(title: str, axes: tuple[Axis, Axis], x: str, y: str, colour: str) -> Chart:
        along = counts.metric(x)
        band = Series("Likely range at each threshold", along, None, colour, "band", *intervals[y])
        return Chart(title, *axes, [band, Series("", along, counts.metric(y), colour)])

    roc = chart("ROC curve", (FPR, RECALL), "fpr", "recall", POSITIVE)
    pr = chart("Precision-recall curve", (RECALL, PRECISION_AXIS), "recall", "precision", PRECISION)
    return [Charts([roc, pr])]


def new_data_section(analysis: Analysis) -> Section:
    title, words = "What to expect on new data", analysis.words
    if analysis.settings.trained_on == "yes":
        return Section(title, [Text(TRAINED)])
    blocks: list[Block] = []
    if analysis.decision.holdout is not None:
        both = [
            (Cell("Choosing"), analysis.chosen_on.measure(analysis.decision.rule)),
            (Cell("Testing"), analysis.measured),
        ]
        blocks.append(
            rule_table("Step", both, [*COUNTS, "precision", "recall", "cost", "saving"], words)
        )
    if isinstance(expected := analysis.expectation(), str):
        return Section(title, [*blocks, Text(expected, "note")])

    if analysis.holdout is None:
        labels = {"recall": "Share caught", "precision": "Alerts that are real"}
        if analysis.goal.costs:
            labels |= {"cost": f"Cost{words.per_period}", "saving": f"Saving{words.per_period}"}
        rows = []
        for name, label in labels.items():
            as_text = show.share if name in ("recall", "precision") else words.money
            values = expected.apparent[name], expected.corrected[name]
            if not math.isnan(values[0]):
                rows.append(text_row(label, *map(as_text, values)))
        heads = [
            name_column("At the recommended threshold"),
            Column("On these rows"),
            Column("Expected on new data"),
        ]
        caption = (
            "A threshold looks best on the rows that chose it. The estimate repeats the "
            "whole choice "
            f"on {expected.resamples:,} resamples and tests each on the rows left out. It holds "
            f"for new data like these{assuming(analysis)}."
        )
        blocks.append(Table(heads, rows, caption))
    if expected.stability is not None:
        between = " and ".join(map(show.threshold, expected.stability))
        blocks.append(
            Text(f"Stability range: in 95% of the resamples the threshold lay between {between}.")
        )
    if expected.indistinguishable is not None:
        low, high = map(show.threshold, expected.indistinguishable)
        blocks.append(
            Text(f"These data cannot tell the thresholds from {low} to {high} from the best.")
        )
    return Section(title, blocks)


def guarantee_section(analysis: Analysis) -> Section | None:
    goal, best = analysis.goal, analysis.base.recommended
    if not goal.confidence or analysis.status == "saved":
        return None
    failure = analysis.base.failure
    blocks: list[Block] = [Text(str(failure), "warning")] if failure else []
    blocks += [Text(notice.message, "warning") for notice in analysis.base.notices]
    rules = {
        f"Guaranteed at {goal.confidence * 100:g}% confidence": best,
        "With no guarantee": analysis.unguaranteed,
    }
    options = [
        (Cell(name), analysis.chosen_on.measure(rule)) for name, rule in rules.items() if rule
    ]
    names = ["alerts", "recall", "precision", "fpr", "cost"]
    caption = f"A guarantee holds for new data drawn as these were{assuming(analysis)}."
    if analysis.settings.trained_on == "yes":
        caption = "The guarantee is void, because these rows trained the model."
    if options:
        blocks.append(rule_table("Choice", options, names, analysis.words, note=caption))
    return Section("Guarantee", blocks)


def calibration_section(found: "Calibration | None") -> Section | None:
    if found is None:
        return None
    scores = (
        f"Brier score {show.number(found.brier)} and log loss {show.number(found.log_loss)}; "
        "lower is better for both."
    )
    blocks: list[Block] = [Text(found.verdict), Text(scores)]
    if found.implied_threshold is not None:
        implied = show.number(found.implied_threshold)
        blocks.append(
            Text(
                f"If the scores were true chances, your costs would put the threshold at {implied}."
            )
        )
    top = float(np.nanmax([*found.predicted, *found.observed, *found.high], initial=0))
    span = SHARE if top > 0.4 else (0, top * 1.1 or 1)
    series = [
        Series("True chances", [0, 1], [0, 1], MUTED, "dash"),
        Series(
            "Observed", found.predicted, found.observed, POSITIVE, "points", found.low, found.high
        ),
    ]
    axes = Axis("Score", span), Axis("Share that is positive", span, "share")
    chart = Charts([Chart("Reliability diagram", *axes, series)])
    return Section("Does 0.8 mean 80%?", [*blocks, chart] if len(found.predicted) else blocks)


def trust_sections(analysis: Analysis) -> list[Section]:
    sections = [
        guarantee_section(analysis),
        new_data_section(analysis),
        interval_section(analysis),
        calibration_section(analysis.calibration),
    ]
    return [section for section in sections if section is not None]
