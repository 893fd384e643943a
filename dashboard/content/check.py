"""What moved between a saved operating point and new data."""

import math

from dashboard.analysis.words import Words
from dashboard.content.assumptions import reading_line, requirement_text
from dashboard.content.blocks import Block, Column, Row, Section, Table, Text, name_column, text_row
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.choosing import review_load
from metrics_core.counting import Metric
from metrics_core.options import Settings
from metrics_core.saved import Checked, SavedPoint, fallback_of

_COMPARED = ("recall", "precision", "fpr", "flag_rate", "flagged", "false_alarms", "missed", "cost")


def check_blocks(point: SavedPoint, now: Checked) -> list[Block]:
    goal, words = now.goal, Words.of(now.about, now.goal, Settings())
    blocks: list[Block] = [
        Text(f"{_verdict(now)} The rule: {words.rule(now.rule)}.", "lead"),
        Text(reading_line(now.sweep), "note"),
    ]
    if took := fallback_of(now):
        blocks.append(Text(took.message))
    if goal.true_prevalence:
        projected = (
            f"The figures assume that {goal.true_prevalence * 100:g}% of real cases are positive. "
            f"In this file {show.share(now.counts.prevalence)} are. If the real share has changed, "
            "give it to `cutline check` as --prevalence."
        )
        blocks.append(Text(projected, "note"))
    heads = [name_column("Figure"), *map(Column, ("When saved", "Now", "Change"))]
    blocks.append(Section("What moved", [Table(heads, _changes(point, now, words))]))
    if results := _results(now, words):
        adds_up = any(metric.unit in ("count", "money") for metric in _limited(now))
        scaled = "Limits on counts and money were adjusted to the size of this file."
        heads = [name_column("Requirement"), Column("Now"), Column("Result")]
        table = Table(heads, results, scaled if adds_up and not goal.volume else "")
        blocks.append(Section("Requirements", [table]))
    return blocks


def _limited(now: Checked) -> list[Metric]:
    return [r.metric for r in (*now.goal.requirements, now.goal.review_limit) if r]


def _verdict(now: Checked) -> str:
    if not _limited(now):
        return (
            "Nothing was tested, because the saved goal has no requirement. To test one, give it "
            "to `cutline check` as --require."
        )
    if not now.unmet:
        return "The check passed. Every requirement holds."
    why = "The rule does not meet"
    if any(map(now.is_unproven, now.goal.requirements)):
        lacking = show.plural(now.about.account.unscored_positives, "positive")
        why = f"With {lacking} that the model did not score, the rule cannot be said to meet"
    return f"The check failed. {why} the requirement of {' or of '.join(now.unmet)}."


def _changes(point: SavedPoint, now: Checked, words: Words) -> list[Row]:
    saved, rows = point.content.holdout or point.content, []
    figures, before, then = now.outcome.planned, (saved.projected or saved).metrics, saved.counts
    size = sum(cell or 0 for cell in (then.tp, then.fp, then.fn, then.tn))
    if size > 0 and not words.is_alert_log:
        name = "Total weight" if now.sweep.is_weighted else "Rows"
        share = ((then.tp or 0) + (then.fn or 0)) / size
        rows.append(text_row(name, show.count(size), show.count(now.counts.total), ""))
        rows.append(_moved("Share that is positive", share, now.counts.prevalence))
    unscored = (point.unscored_positives, now.about.account.unscored_positives)
    if any(unscored):
        rows.append(text_row("Positives with no score", *map(show.count, unscored), ""))
    for name in _COMPARED:
        metric, old = METRICS[name], before.get(name)
        if old is None or math.isnan(new := figures.value(metric)):
            continue
        if metric.unit == "share":
            rows.append(_moved(f"{metric.label} ({name})", old, new))
        else:
            shown = (_amount(metric, value, words) for value in (old, new))
            rows.append(text_row(metric.label + words.per_period, *shown, ""))
    if (auc := saved.metrics.get("roc_auc")) is not None and not math.isnan(now.sweep.roc_auc):
        areas = (show.area(auc), show.area(now.sweep.roc_auc), f"{now.sweep.roc_auc - auc:+.3f}")
        rows.append(text_row("Ranking quality (ROC AUC)", *areas))
    return rows


def _results(now: Checked, words: Words) -> list[Row]:
    goal, figures = now.goal, now.outcome.planned
    limits = [(requirement_text(r, words), r, figures.value(r.metric)) for r in goal.requirements]
    if review := goal.review_limit:
        text = f"Reviews: at most {show.in_unit(review.metric, review.limit)}{words.per_period}"
        limits.append((text, review, review_load(goal, figures)))
    return [
        text_row(
            text,
            _amount(r.metric, value, words) + (" (scored rows only)" if now.is_unproven(r) else ""),
            "holds" if r.is_met(value) and not now.is_unproven(r) else "FAILS",
        )
        for text, r, value in limits
    ]


def _amount(metric: Metric, value: float, words: Words) -> str:
    if metric.unit == "money" and value < 0:
        return f"a profit of {show.in_unit(metric, -value, words.currency)}"
    return show.in_unit(metric, value, words.currency)


def _moved(label: str, old: float, new: float) -> Row:
    return text_row(label, show.share(old), show.share(new), f"{(new - old) * 100:+.1f} points")
