"""The status of a saved rule on new data, for the terminal, the page and the status report."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from dashboard.analysis.words import Words
from dashboard.content.assumptions import reading_line, requirement_text
from dashboard.content.blocks import (
    Block,
    Bullets,
    Column,
    Row,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from dashboard.content.check_periods import check_charts, periods_section
from dashboard.content.check_verdict import advice, advice_note, verdict
from dashboard.content.goal_phrases import metric_name
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.counting import Metric
from metrics_core.language import joined, msg
from metrics_core.options import Settings
from metrics_core.saved import LEAST_PSI, Change, Checked, Result, fallback_of

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

_COMPARED = ("recall", "precision", "fpr", "flagged", "false_alarms", "missed", "cost")
_SCALED = msg("Saved counts and money are scaled to the size of this file.")
_REAL = msg("more than chance")
_STATES = {
    "holds": msg("holds"),
    "fails": msg("FAILS"),
    "unproven": msg("FAILS"),
    "unchecked": msg("unchecked"),
}


def settings_of(now: Checked) -> Settings:
    """The saved point's wording, for its check too."""
    saved = now.point.content.settings.model_dump(
        include={"cases_noun", "positives_noun", "warn_and_block", "wording", "language", "title"}
    )
    return Settings(**saved)


def words_of(now: Checked) -> Words:
    """A file with no labels takes the saved names of the classes."""
    saved, about = now.point.content.data, now.about
    if not about.has_labels and saved.label and saved.positive:
        about = replace(about, label=saved.label, positive=saved.positive)
    return Words.of(about, now.asked, settings_of(now))


def check_blocks(now: Checked, periods: "Breakdown | None" = None) -> list[Block]:
    words = words_of(now)
    rule = msg("The rule: {rule}.", rule=words.rule(now.rule))
    blocks: list[Block] = [
        Text(verdict(now, words), "failure" if now.unmet else "lead"),
        Text(joined([rule, now.coverage.value, _basis(now)])),
    ]
    if (charts := check_charts(now, periods)).charts:
        blocks.append(charts)
    if now.results:
        adds_up = any(r.requirement.metric.is_total for r in now.results)
        scaled = msg("Limits on counts and money were adjusted to the size of this file.")
        heads = [name_column(msg("Requirement")), Column(msg("Now")), Column(msg("Result"))]
        rows = [_result(result, words) for result in now.results]
        blocks.append(
            Section(
                msg("Requirements"),
                [Table(heads, rows, scaled * (adds_up and not now.asked.volume))],
            )
        )
    if lines := advice(now, words):
        blocks.append(
            Section(
                msg("If the threshold were moved"), [Bullets(lines), Text(advice_note(now), "note")]
            )
        )
    heads = [
        name_column(msg("Figure")),
        *map(Column, (msg("When saved"), msg("Now"), msg("Change"))),
    ]
    moved = Table(heads, _changes(now, words), _SCALED * (not now.asked.volume))
    if periods is not None:
        blocks.append(periods_section(periods))
    # Open, it would not fit on one printed page beside the periods or the requirements.
    blocks.append(Section(msg("What moved"), [moved], bool(periods or now.results)))
    return [*blocks, Text(joined(_notes(now)), "note")]


def _basis(now: Checked) -> str:
    """Which rows the alerts are counted on, where other figures have another basis."""
    if now.workload is None or not now.about.has_labels:
        return ""
    if now.scored.data is not now.data:
        return msg(
            "Alerts and the share flagged count all {rows:,} scored rows as they are.",
            rows=now.scored.sweep.rows,
        )
    if (true := now.goal.true_prevalence) is None:
        return ""
    measured = now.outcome.measured
    return msg(
        "Alerts and the share flagged assume that {true:g}% of cases are positive. Of the labelled "
        "rows as they are, the rule flags {share}.",
        true=true * 100,
        share=show.share(float(measured.workload / measured.counts.total)),
    )


def _notes(now: Checked) -> list[str]:
    notes = [reading_line(now.sweep)]
    if took := fallback_of(now.scored):
        notes.append(took.message)
    if now.workload and now.shift is None:
        notes.append(
            msg("The point was saved without its scores' distribution, so that is not compared.")
        )
    if true := now.goal.true_prevalence:
        notes.append(
            msg(
                "The figures assume that {true:g}% of real cases are positive. In this file "
                "{found} are. If the real share has changed, give it to `cutline check` as "
                "--prevalence.",
                true=true * 100,
                found=show.share(now.counts.prevalence),
            )
        )
    return notes


def _changes(now: Checked, words: Words) -> list[Row]:
    point, changes = now.point, now.changes
    sizes = [point.reported_data.rows, now.sweep.rows]
    is_part = now.scored.data is not now.data
    rows = [
        text_row(msg("Rows with a label") if is_part else msg("Rows"), *map(show.count, sizes), "")
    ]
    unscored = (point.unscored_positives, now.unscored_positives)
    if any(unscored) and now.about.has_labels:
        rows.append(text_row(msg("Positives with no score"), *map(show.count, unscored), ""))
    labels = {
        "flag_rate": msg("Share acted on or reviewed")
        if words.has_band
        else METRICS["flag_rate"].label,
        "act_rate": msg("Share acted on"),
        "prevalence": msg("Share that is positive"),
    }

    def marked(label: str, name: str) -> str:
        is_on_all = name in ("flagged", "flag_rate", "act_rate")
        return msg("{label}, labelled rows", label=label) if is_part and not is_on_all else label

    rows += [_tested(marked(label, n), changes[n]) for n, label in labels.items() if n in changes]
    for metric in (METRICS[name] for name in _COMPARED):
        old, new = now.as_saved(metric), _value(now, metric)
        label = marked(metric_name(metric), metric.name)
        if metric.name in changes:
            rows.append(_tested(label, changes[metric.name]))
        elif math.isnan(new):
            continue
        elif math.isnan(old):
            rows.append(
                text_row(marked(metric.label, metric.name), "–", _amount(metric, new, words), "")
            )
        elif metric.unit == "share":
            rows.append(text_row(label, show.share(old), show.share(new), _points(new - old)))
        else:
            shown = (_amount(metric, value, words) for value in (old, new))
            label = msg("{label}{per}", label=metric.label, per=words.per_period)
            rows.append(text_row(marked(label, metric.name), *shown, ""))
    return rows + _score_changes(now)


def _score_changes(now: Checked) -> list[Row]:
    """How well the scores rank, and where they lie, whatever the rule."""
    rows = []
    auc = now.point.reported.metrics.get("roc_auc")
    if auc is not None and now.coverage.is_fair and not math.isnan(new := now.sweep.roc_auc):
        rows.append(
            text_row(
                msg("Ranking quality (ROC AUC)"),
                show.area(auc),
                show.area(new),
                f"{new - auc:+.3f}",
            )
        )
    if shift := now.shift:
        for level, label in (
            ("0.5", msg("Median score")),
            ("0.9", msg("Score at the 90th percentile")),
        ):
            if level in shift.saved_quantiles:
                rows.append(
                    text_row(
                        label,
                        *(f"{q[level]:.3g}" for q in (shift.saved_quantiles, shift.quantiles)),
                        "",
                    )
                )
        label = msg("Shift in the scores (PSI; under {limit:g} is stable)", limit=LEAST_PSI)
        rows.append(
            text_row(label, "", f"{shift.psi:.2f}", _REAL * shift.is_real, is_marked=shift.is_real)
        )
    return rows


def _value(now: Checked, metric: Metric) -> float:
    """NaN where the labels would give a false one."""
    if metric.counts_alerts:
        return float(now.scored.outcome.planned.value(metric))
    return float(now.outcome.planned.value(metric)) if now.coverage.is_fair else math.nan


def _result(result: Result, words: Words) -> Row:
    limit, metric = result.requirement, result.requirement.metric
    text = requirement_text(limit, words)
    if result.is_on_reviews:
        per = words.per_period * (metric.unit == "count")
        text = msg(
            "Reviews: at most {limit}{per}", limit=show.in_unit(metric, limit.limit), per=per
        )
    value = (
        msg("needs labels") if result.state == "unchecked" else _amount(metric, result.value, words)
    )
    value += msg(" (scored rows only)") * (result.state == "unproven")
    return text_row(text, value, _STATES[result.state])


def _amount(metric: Metric, value: float, words: Words) -> str:
    if metric.unit == "money" and value < 0:
        return msg("a profit of {money}", money=show.in_unit(metric, -value, words.currency))
    return show.in_unit(metric, value, words.currency)


def _points(change: float) -> str:
    points = round(change * 100, 1)
    return msg("{change:+.1f} points", change=points) if points else "–"


def _tested(label: str, change: Change) -> Row:
    moved = joined([_points(change.now - change.saved), _REAL * change.is_real], ", ")
    return text_row(
        label, show.share(change.saved), show.share(change.now), moved, is_marked=change.is_real
    )
