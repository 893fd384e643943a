"""What moved between a saved operating point and new data."""

import math
from typing import TYPE_CHECKING

from dashboard.analysis.words import Words
from dashboard.content.assumptions import reading_line, requirement_text
from dashboard.content.blocks import Block, Column, Row, Section, Table, Text, name_column, text_row
from metrics_core import METRICS, Decision
from metrics_core import text as show
from metrics_core.choosing import review_load
from metrics_core.options import Settings
from metrics_core.saved import fallback_of

if TYPE_CHECKING:
    from metrics_core.saved import SavedPoint

_COMPARED = ("recall", "precision", "fpr", "flag_rate", "flagged", "false_alarms", "missed", "cost")


def check_blocks(point: "SavedPoint", now: Decision) -> list[Block]:
    goal, saved = now.goal, point.content.holdout or point.content
    words = Words.of(now.about, goal, Settings())
    figures, before = now.outcome.planned, (saved.projected or saved).metrics
    verdict = (
        "Every requirement holds."
        if goal.requirements or goal.review_limit
        else (
            "The saved goal has no requirement, so nothing can fail. `cutline check` can add "
            "one, with --require."
        )
    )
    if now.unmet:
        verdict = (
            f"The check failed: {len(now.unmet)} of the requirements below no longer "
            f"{'holds' if len(now.unmet) == 1 else 'hold'}."
        )
    blocks: list[Block] = [
        Text(f"{verdict} The rule: {words.rule(now.rule)}.", "lead"),
        Text(reading_line(now.sweep), "note"),
    ]
    if took := fallback_of(now):
        blocks.append(Text(took.message))
    if goal.true_prevalence:
        projected = (
            f"Figures are projected to a prevalence of {goal.true_prevalence * 100:g}%. "
            "This file has "
            f"{show.share(now.counts.prevalence)}; if the true share has moved, "
            "`cutline check` takes it as --prevalence."
        )
        blocks.append(Text(projected, "note"))

    then = saved.counts
    size = sum(cell or 0 for cell in (then.tp, then.fp, then.fn, then.tn))
    positives = (then.tp or 0) + (then.fn or 0)
    sizes = (
        []
        if words.is_alert_log
        else [
            text_row(
                "Total weight" if now.sweep.is_weighted else "Rows",
                show.count(size),
                show.count(now.counts.total),
                "",
            ),
            _moved("Share that is positive", positives / size, now.counts.prevalence),
        ]
    )
    rows = []
    for name in _COMPARED:
        metric, old = METRICS[name], before.get(name)
        if old is None or math.isnan(new := figures.value(metric)):
            continue
        if metric.unit == "share":
            rows.append(_moved(f"{metric.label} ({name})", old, new))
        else:
            shown = (show.in_unit(metric, value, words.currency) for value in (old, new))
            rows.append(text_row(metric.label + words.per_period, *shown, ""))
    if (auc := saved.metrics.get("roc_auc")) is not None:
        rows.append(
            text_row(
                "ROC AUC",
                show.area(auc),
                show.area(now.sweep.roc_auc),
                f"{now.sweep.roc_auc - auc:+.3f}",
            )
        )
    heads = [name_column("Figure"), *map(Column, ("When saved", "Now", "Change"))]
    blocks.append(Section("What moved", [Table(heads, [*sizes, *rows])]))

    limits = [(requirement_text(r, words), r, figures.value(r.metric)) for r in goal.requirements]
    if review := goal.review_limit:
        text = f"Reviews: at most {show.in_unit(review.metric, review.limit)}{words.per_period}"
        limits.append((text, review, review_load(goal, figures)))
    results = [
        text_row(
            text,
            show.in_unit(r.metric, value, words.currency),
            "holds" if r.is_met(value) else "FAILS",
        )
        for text, r, value in limits
    ]
    if results:
        scaled = "" if goal.volume else "Limits on counts and money are scaled to this file's rows."
        heads = [name_column("Requirement"), Column("Now"), Column("Result")]
        blocks.append(Section("Requirements", [Table(heads, results, scaled)]))
    return blocks


def _moved(label: str, old: float, new: float) -> Row:
    return text_row(label, show.share(old), show.share(new), f"{(new - old) * 100:+.1f} points")
