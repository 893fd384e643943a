"""Will it hold? Intervals, new data, guarantees and calibration."""

import math
from typing import TYPE_CHECKING

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.intervals import threshold_intervals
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
from dashboard.content.chart import COST, MUTED, POSITIVE, PRECISION, Axis, Chart, Series
from dashboard.content.decide import COUNTS, ranking_line, which_rows
from dashboard.content.figures import rule_table
from dashboard.content.outlook import expected_figures, own_expectation
from dashboard.content.ranges import Range, Ranges
from dashboard.content.stop_charts import FPR, PRECISION_AXIS, RECALL, SHARE, thinned
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.data import sweep_of
from metrics_core.language import msg

if TYPE_CHECKING:
    from metrics_core.uncertainty import Calibration


def range_picture(analysis: Analysis) -> Ranges | None:
    """The share caught, the alerts that are real, and each share that a requirement names."""
    words, planned = analysis.words, analysis.measured.outcome.planned
    limits = {r.metric.name: r.limit for r in analysis.goal.requirements}
    expected = own_expectation(analysis) if analysis.holdout is None else None
    corrected = expected.corrected if expected and analysis.settings.trained_on != "yes" else {}
    items = []
    for name in dict.fromkeys(["recall", *["precision"] * (not words.has_band), *limits]):
        if name not in analysis.intervals or METRICS[name].unit != "share":
            continue
        low, high = analysis.intervals[name]
        if not (span := show.share_range(low, high)):
            continue
        # A small share gets a line of its own length, on which its range can be seen.
        end = min(1.0, 10.0 ** math.ceil(math.log10(max(high, limits.get(name, 0), 1e-9))))
        value, marks = planned.value(name), (corrected.get(name), limits.get(name))
        items.append(
            Range(
                METRICS[name].label,
                msg("{value}, likely {span}", value=show.share(value), span=span),
                show.share(end),
                value / end,
                low / end,
                high / end,
                *(None if mark is None else mark / end for mark in marks),
            )
        )
    caption = msg(
        "{rule}. {which_rows}",
        rule=words.rule(analysis.decision.rule),
        which_rows=which_rows(analysis),
    )
    return Ranges(items, caption) if items else None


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
        ends = intervals.get(name, (math.nan, math.nan))
        if name == "cost":
            label, shown = (
                Cell(msg("{label}{per}", label=words.total_label, per=words.per_period)),
                words.money(words.total(value)),
            )
            span = words.money_range(name, ends)
        else:
            label, shown = (
                Cell(
                    metric.label,
                    msg("{name} = {formula}", name=metric.term, formula=metric.formula),
                ),
                show.share(value),
            )
            span = show.share_range(*ends)
        rows.append(text_row(label, shown, span or "–", basis))
    columns = [
        name_column(msg("Figure")),
        *map(Column, (msg("Value"), msg("Likely range (95%)"), msg("From"))),
    ]
    caption = msg(
        "{rule}. {which_rows}",
        rule=words.rule(analysis.decision.rule),
        which_rows=which_rows(analysis),
    )
    blocks: list[Block] = [Table(columns, rows, caption), Text(ranking_line(analysis))]
    if not words.is_alert_log:
        blocks += [Text(partial_auc_line(analysis)), *_bands(analysis)]
    return Section(msg("Ranges, curves and areas, for the analyst"), blocks, is_folded=True)


def partial_auc_line(analysis: Analysis) -> str:
    low, high = analysis.settings.min_fpr, analysis.settings.max_fpr
    partial = sweep_of(analysis.reported).partial_auc(high, low)
    return msg(
        "Partial AUC for false positive rates from {low:g}% to {high:g}%: {area} of a "
        "possible {other_high:g}, or {standardized} on the scale where chance is 0.5.",
        low=low * 100,
        high=high * 100,
        area=show.number(partial.area),
        other_high=high - low,
        standardized=show.area(partial.standardized),
    )


def _bands(analysis: Analysis) -> list[Block]:
    rows = analysis.reported_on
    along = rows.of_totals(None, thinned(rows.sweep).totals)
    counts, intervals = along.outcome.planned.counts, threshold_intervals(analysis, along)
    if not intervals:
        return []

    def chart(title: str, axes: tuple[Axis, Axis], x: str, y: str, colour: str) -> Chart:
        along = counts.metric(x)
        band = Series(
            msg("Likely range at each threshold"), along, None, colour, "band", *intervals[y]
        )
        series = [band, Series("", along, counts.metric(y), colour)]
        if axes[0] is FPR:
            series.append(Series(msg("Chance"), [0, 1], [0, 1], MUTED, "dash"))
        # A band's counts are after review, and so lie on no curve of one threshold.
        if not analysis.words.has_band:
            here = analysis.measured.outcome.planned.counts
            at = [here.metric(x)], [here.metric(y)]
            series.append(Series(msg("This choice"), *at, COST, "dots"))
        return Chart(title, *axes, series)

    roc = chart(msg("ROC curve"), (FPR, RECALL), "fpr", "recall", POSITIVE)
    pr = chart(
        msg("Precision-recall curve"), (RECALL, PRECISION_AXIS), "recall", "precision", PRECISION
    )
    return [
        Charts([roc, pr]),
        Text(msg("{source}, at every threshold.", source=rows.source), "note"),
    ]


def new_data_section(analysis: Analysis) -> Section | None:
    """None where the verdict has said all that there is to say."""
    title, words, rule = msg("What to expect on new data"), analysis.words, analysis.decision.rule
    if analysis.settings.trained_on == "yes":
        return None
    if analysis.holdout is not None:
        both = [
            (Cell(msg("Choosing")), analysis.chosen_on.measure(rule)),
            (Cell(msg("Testing")), analysis.measured),
        ]
        names = [*COUNTS, "precision", "recall", "cost", "saving"]
        return Section(title, [rule_table(msg("Step"), both, names, words)])
    if not analysis.is_recommended or analysis.goal.confidence:
        return None
    if isinstance(expected := analysis.expectation(), str):
        return Section(title, [Text(expected, "note")])
    labels = {
        "recall": msg("Share caught"),
        "precision": msg("Alerts that are real"),
        "cost": msg("{label}{per}", label=words.total_label, per=words.per_period),
        "saving": msg(
            "{gain_label}{per} against {baseline_name}",
            gain_label=words.gain_label,
            per=words.per_period,
            baseline_name=words.baseline_name,
        ),
    }
    seen, new = (expected_figures(analysis, f) for f in (expected.apparent, expected.corrected))
    rows = []
    for name in (name for name in labels if name in seen):
        as_text = show.share if name in ("recall", "precision") else words.money
        rows.append(text_row(labels[name], as_text(seen[name]), as_text(new[name])))
    heads = [
        name_column(
            msg("At {label}", label=rule.label)
            if rule.only_threshold is not None
            else msg("This rule")
        ),
        Column(msg("On {name}", name=analysis.chosen_on.name)),
        Column(msg("Expected on new data")),
    ]
    caption = msg(
        "A threshold looks best on the rows that chose it. The estimate makes the "
        "whole choice again on half of the rows, {resamples:,} times, and tests it on "
        "the other half.",
        resamples=expected.resamples,
    )
    return Section(title, [Table(heads, rows, caption)])


def guarantee_section(analysis: Analysis) -> Section | None:
    goal, best = analysis.goal, analysis.base.recommended
    if not goal.confidence or analysis.status == "saved":
        return None
    failure = analysis.base.failure
    blocks: list[Block] = [Text(str(failure), "warning")] if failure else []
    blocks += [Text(notice.message, "warning") for notice in analysis.base.notices]
    rules = {
        msg("Guaranteed at {confidence:g}% confidence", confidence=goal.confidence * 100): best,
        msg("With no guarantee"): analysis.unguaranteed,
    }
    options = [
        (Cell(name), analysis.chosen_on.measure(rule)) for name, rule in rules.items() if rule
    ]
    names = ["alerts", "recall", "precision", "fpr", "cost"]
    caption = msg("The gap between the two is the room that the guarantee leaves for chance.")
    if analysis.settings.trained_on == "yes":
        caption = msg("The guarantee is void, because these rows trained the model.")
    if options:
        blocks.append(rule_table(msg("Choice"), options, names, analysis.words, note=caption))
    return Section(msg("Guarantee"), blocks)


def calibration_section(
    found: "Calibration | None", source: str = msg("Measured on all rows")
) -> Section | None:
    if found is None:
        return None
    scores = msg(
        "{source}. For the analyst: Brier score {brier} and log loss {log_loss}; lower "
        "is better for both.",
        source=source,
        brier=show.number(found.brier),
        log_loss=show.number(found.log_loss),
    )
    scores = msg("{source}.", source=source) if math.isnan(found.brier) else scores
    blocks: list[Block] = [Text(found.verdict)]
    if found.implied_threshold is not None:
        implied = show.number(found.implied_threshold)
        blocks.append(
            Text(
                msg(
                    "If the scores were true chances, your costs would put the threshold at "
                    "{implied}.",
                    implied=implied,
                )
            )
        )
    top = float(np.nanmax([*found.predicted, *found.observed, *found.high], initial=0))
    span = SHARE if top > 0.4 else (0, top * 1.1 or 1)
    series = [
        Series(msg("True chances"), [0, 1], [0, 1], MUTED, "dash"),
        Series(
            msg("Observed"),
            found.predicted,
            found.observed,
            POSITIVE,
            "points",
            found.low,
            found.high,
        ),
    ]
    axes = Axis(msg("Score"), span), Axis(msg("Share that is positive"), span, "share")
    chart = Charts([Chart(msg("Reliability diagram"), *axes, series)])
    return Section(
        msg("Does 0.8 mean 80%?"),
        [*blocks, *[chart] * bool(len(found.predicted)), Text(scores, "note")],
    )


def trust_sections(analysis: Analysis) -> list[Block]:
    """What follows the verdict: one picture, and then the reasons."""
    if not analysis.words.has_labels:
        return []
    blocks = [
        range_picture(analysis),
        guarantee_section(analysis),
        new_data_section(analysis),
        calibration_section(analysis.calibration, analysis.reported_on.source),
        interval_section(analysis),
    ]
    return [block for block in blocks if block is not None]
