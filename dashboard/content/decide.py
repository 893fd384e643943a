"""The decision itself: its sentence, what it is measured against, and the threshold table."""

import math
from collections.abc import Iterable
from dataclasses import replace

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import Cell, Column, Table, name_column, text_row
from dashboard.content.figures import (
    effects,
    money_texts,
    rule_table,
)
from dashboard.content.today import today_label
from metrics_core import METRICS, Rule
from metrics_core import text as show
from metrics_core.counting import average_precision, finite_threshold
from metrics_core.data import sweep_of
from metrics_core.decisions import Baseline, Measured
from metrics_core.language import joined, msg

COUNTS = ("alerts", "caught", "missed", "false_alarms")
MONEY = ("spent", "loss_prevented", "cost", "saving")
RARE = 0.1


def sentence(analysis: Analysis) -> str:
    measured, words = analysis.measured, analysis.words
    (effect,) = effects(measured.outcome.planned, words)
    (money,) = money_texts(measured, words).get("money", [""])
    return joined([words.rule(analysis.decision.rule), joined([effect, money])], ": ")


def which_rows(analysis: Analysis) -> str:
    """Which rows the headline figures come from, and whether they are projected."""
    source = analysis.reported_on.source
    if analysis.holdout is not None:
        return msg("{source}, which had no part in the choice.", source=source)
    chose = analysis.base.recommended and analysis.status != "saved"
    return (
        msg("{source}, which also chose the recommended threshold.", source=source)
        if chose
        else msg("{source}.", source=source)
    )


def baselines(analysis: Analysis) -> dict[str, Measured]:
    """What the result should be held against, on the rows of the headline."""
    sweep, rows, today = analysis.sweep, analysis.reported_on, analysis.goal.current_threshold
    found = {}
    if rows.baseline is Baseline.TODAY:
        found[today_label(analysis.goal)] = rows.measure_baseline()
    thresholds = {msg("Flag at 0.5"): 0.5} if sweep.is_probability and today != 0.5 else {}
    everything = msg("Flag every logged case") if sweep.about.alert_log else msg("Flag everything")
    thresholds |= {
        msg("Flag nothing"): sweep.nothing.threshold(),
        everything: sweep.everything.threshold(),
    }
    return found | {name: rows.measure(Rule.on(sweep.about, t)) for name, t in thresholds.items()}


def _selectable(analysis: Analysis, table: Table, options: Iterable[Measured]) -> Table:
    """The decision's row is marked, and a click on another moves the slider there."""
    rows = []
    for row, measured in zip(table.rows, options, strict=True):
        rule = measured.rule
        # Today's threshold may be on another score than the slider.
        is_on_slider = rule is not None and rule.amounts == analysis.decision.rule.amounts
        threshold = rule.only_threshold if rule and is_on_slider else None
        if threshold is not None:
            threshold = finite_threshold(analysis.sweep, threshold)
        rows.append(replace(row, is_marked=measured is analysis.measured, threshold=threshold))
    return replace(table, rows=rows)


def baseline_table(analysis: Analysis, *, with_chosen: bool = True) -> Table:
    """Accuracy stands here only, where flagging nothing or everything gives its baseline."""
    names = [*COUNTS, *([] if analysis.words.is_alert_log else ["accuracy"]), *MONEY]
    is_rare = analysis.measured.outcome.planned.counts.prevalence < RARE
    note = msg("With rare positives, flagging nothing has a high share correct and catches none.")
    options = ({msg("This choice"): analysis.measured} if with_chosen else {}) | baselines(analysis)
    named = [(Cell(name), measured) for name, measured in options.items()]
    table = rule_table(
        msg("Rule"), named, names, analysis.words, note=note if is_rare else "", lists_rules=False
    )
    return _selectable(analysis, table, options.values())


def change_from_today(analysis: Analysis) -> str:
    """In cases. The headline has the money."""
    measured, words = analysis.measured, analysis.words
    if measured.baseline is None or words.baseline is not Baseline.TODAY:
        return ""
    old, new = measured.baseline.planned, measured.outcome.planned

    def change(by: float, more: str, fewer: str, same: str) -> str:
        return same if show.count(abs(by)) == "0" else more if by > 0 else fewer

    alerts = new.workload - old.workload
    catches = new.counts.tp - old.counts.tp
    unmet = joined(analysis.reported_on.measure_baseline().unmet, " and ")
    broken = unmet and msg("Today's rule breaks the requirement of {unmet}.", unmet=unmet)
    more, fewer = show.plural(abs(alerts), "more alert"), show.plural(abs(alerts), "fewer alert")
    same = msg("as many alerts")
    if words.has_band:
        # A limit on a band's alerts does not count the negatives that a review clears.
        more, fewer = (
            show.plural(abs(alerts), "more action or review", "more actions and reviews"),
            show.plural(abs(alerts), "fewer action or review", "fewer actions and reviews"),
        )
        same = msg("as many actions and reviews")
    workload = change(alerts, more, fewer, same)
    if not words.has_labels:
        changes = msg("Against today: {alerts}{per}.", alerts=workload, per=words.per_period)
        return joined([changes, broken])
    changes = msg(
        "Against today: {alerts} and {catches}{per}.",
        alerts=workload,
        catches=change(
            catches,
            show.plural(abs(catches), "more catch", "more catches"),
            show.plural(abs(catches), "fewer catch", "fewer catches"),
            msg("as many catches"),
        ),
        per=words.per_period,
    )
    return joined([changes, broken])


def shortlist_options(analysis: Analysis) -> list[tuple[Cell, Measured]]:
    """Each with a word on what it does, and on any requirement that its figures break."""
    why = {msg("Cautious"): msg("half the false alarms"), msg("Aggressive"): msg("half the misses")}
    options, labels = [], show.clipped_apart(list(analysis.shortlist), 60)
    for name, rule in analysis.shortlist.items():
        is_chosen = rule == analysis.decision.rule
        measured = analysis.measured if is_chosen else analysis.reported_on.measure(rule)
        notes = (why.get(name), msg("breaks a requirement") if measured.unmet else "")
        options.append((Cell(labels[name], joined(notes, "; ")), measured))
    return options


def shortlist_table(analysis: Analysis) -> Table | None:
    if len(options := shortlist_options(analysis)) < 2:
        return None
    table = rule_table(
        msg("Option"), options, [*COUNTS, "precision", "cost", "saving"], analysis.words
    )
    return _selectable(analysis, table, (measured for _, measured in options))


def band_table(analysis: Analysis) -> Table | None:
    rule, words = analysis.decision.rule, analysis.words
    if rule.review_threshold is None:
        return None
    names = {"act": words.steps.act, "review": words.steps.review, "pass": msg("Pass")}
    rows = [
        text_row(names[name], *(show.count(n) for n in (sum(sizes), *sizes)))
        for name, sizes in analysis.measured.outcome.planned.totals.bands().items()
    ]
    labels = (
        msg("All {cases}{per}", cases=words.cases, per=words.per_period),
        show.capital(words.positives),
        msg("Others"),
    )
    return Table(
        [name_column(msg("Band")), *map(Column, labels)],
        rows,
        msg("{source}.", source=analysis.reported_on.source),
    )


def ranking_line(analysis: Analysis) -> str:
    """How good the scores are before any threshold. Rare positives put average precision first."""
    if not analysis.words.has_labels:
        return msg("With no labels, how well the scores rank is unknown.")
    sweep, intervals, goal = sweep_of(analysis.reported), analysis.intervals, analysis.goal
    if sweep.about.alert_log:
        return msg(
            "AUC and average precision are unknown: they need the cases that were not flagged."
        )

    def figure(name: str) -> str:
        text = show.area(getattr(sweep, name))
        if name in sweep.bounds:
            return msg(
                "{text} (between {bounds})",
                text=text,
                bounds=joined((f"{v:.5f}" for v in sweep.bounds[name]), " and "),
            )
        if name in intervals and not math.isnan(intervals[name].low):
            return msg(
                "{text} (likely {intervals})",
                text=text,
                intervals=joined(map(show.area, intervals[name]), " to "),
            )
        return text

    prevalence = sweep.nothing.counts.prevalence
    precision = msg(
        "Average precision {figure}; chance is {prevalence}.",
        figure=figure("average_precision"),
        prevalence=show.area(prevalence),
    )
    auc = msg("ROC AUC {figure}; chance is 0.5.", figure=figure("roc_auc"))
    if true := goal.true_prevalence:
        counts = sweep.nothing.counts
        projected = average_precision(sweep, goal.projection(counts.positives, counts.negatives))
        precision = msg(
            "Average precision {projected} at the true prevalence, where chance is "
            "{true:g}; in the file it is {figure}.",
            projected=show.area(projected),
            true=true,
            figure=figure("average_precision"),
        )
    both = joined([precision, auc]) if (true or prevalence) < RARE else joined([auc, precision])
    whose = "" if analysis.holdout is None else msg("On {name}: ", name=analysis.reported_on.name)
    by_value = msg("Both are for the ranking by expected gain.") if goal.by_value else ""
    return whose + joined([both, by_value, msg("AUC measures ranking, not the share correct.")])


def metric_table(analysis: Analysis) -> Table:
    figures, intervals = analysis.measured.outcome.planned, analysis.intervals
    words, rows = analysis.words, []
    for metric in METRICS.values():
        if metric.unit == "money" and figures.costs is None:
            continue
        value, note = figures.value(metric), ""
        text = show.in_unit(metric, value, words.currency)
        label = metric.label
        if metric.unit == "money":
            label, text = words.total_label, words.money(words.total(value))
        if math.isnan(value) and words.is_alert_log and (metric.uses("fn") or metric.uses("tn")):
            text, note = show.UNKNOWN, msg("needs the unflagged cases")
        elif math.isnan(value):
            note = metric.undefined_when
        elif metric.name in intervals and not math.isnan(intervals[metric.name].low):
            ends = (show.in_unit(metric, end, words.currency) for end in intervals[metric.name])
            span = words.money_range("cost", intervals["cost"]) if metric.unit == "money" else ""
            note = msg("likely {span}", span=span or joined(ends, " to "))
        if metric.name == "accuracy" and not math.isnan(value):
            baseline = msg(
                "always guessing the larger class: {majority_accuracy}",
                majority_accuracy=show.share(figures.counts.majority_accuracy),
            )
            note = joined([note, baseline], "; ")
        rows.append(text_row(Cell(label, metric.name), Cell(text, note), metric.formula))
    return Table(
        [name_column(msg("Metric")), Column(msg("Value")), name_column(msg("Formula"))],
        rows,
        msg(
            "{rule}. {source}.",
            rule=words.rule(analysis.decision.rule),
            source=analysis.reported_on.source,
        ),
    )
