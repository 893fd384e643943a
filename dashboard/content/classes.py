"""More than two classes, or predicted labels with no score."""

import math
from typing import Literal

import numpy as np

from dashboard.content.assumptions import left_out
from dashboard.content.blocks import (
    Block,
    Bullets,
    Cell,
    Charts,
    Column,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from dashboard.content.chart import MUTED, PRECISION, Axis, Chart, Series
from dashboard.content.figures import metric_help
from dashboard.content.stop_charts import thinned
from metrics_core import GoalNotMet
from metrics_core import text as show
from metrics_core.language import joined, msg
from metrics_core.multiclass import Automation, ClassReport

Shares = Literal["true", "predicted"] | None

NO_SCORES = msg(
    "This file has only hard predictions and no scores, so there is no threshold to choose. "
    "Export the model's probabilities to choose one."
)
TITLE = msg("How good is the model?")
AUTOMATION = msg("Send the unsure cases to a person")
# A larger matrix cannot be read, so its commonest mistakes are listed instead.
_LARGEST_MATRIX = 30
_OVERALL = {
    "accuracy": msg("Share correct (accuracy)"),
    "majority_accuracy": msg("Share correct by always guessing the largest class"),
    "balanced_accuracy": msg("Average share caught per class (balanced accuracy)"),
    "mcc": msg("Matthews correlation"),
    "kappa": msg("Agreement beyond chance (Cohen's kappa)"),
    "log_loss": msg("Log loss"),
    "top_2_accuracy": msg("True class among the likeliest 2"),
    "top_3_accuracy": msg("True class among the likeliest 3"),
    "top_5_accuracy": msg("True class among the likeliest 5"),
    "roc_auc_ovr": msg("AUC, each class against the rest"),
    "roc_auc_ovo": msg("AUC, each class against each other"),
}


def class_headline(report: ClassReport) -> list[Block]:
    metrics, about = report.metrics, report.about
    span = show.share_range(*report.intervals["accuracy"]) if report.intervals else ""
    lead = msg(
        "The model is right for {accuracy} of {rows:,} cases{likely}. Always guessing "
        "the largest class would be right for {majority_accuracy}.",
        accuracy=show.share(metrics["accuracy"]),
        rows=report.rows,
        likely=msg(" (likely {span})", span=span) if span else "",
        majority_accuracy=show.share(metrics["majority_accuracy"]),
    )
    reading = msg(
        'True class in "{label}", {classes} classes.{left_out}',
        label=about.label,
        classes=len(report.classes),
        left_out=left_out(about),
    )
    blocks: list[Block] = [Text(lead, "lead"), Text(joined([reading, *about.notes]), "note")]
    if report.roc_auc is None and not report.has_confidence:
        positive = (
            msg(' The positive class is "{positive}".', positive=about.positive)
            if about.positive
            else ""
        )
        blocks.append(Text(NO_SCORES + positive))
    return blocks


def matrix_section(report: ClassReport, shares: Shares = None) -> Section:
    names = list(show.clipped_apart(report.classes, 24).values())
    if len(names) > _LARGEST_MATRIX:
        wrong = report.matrix * (1 - np.eye(len(names)))
        worst = np.column_stack(np.unravel_index(np.argsort(-wrong, axis=None)[:25], wrong.shape))
        rows = [
            text_row(names[t], names[p], show.count(wrong[t, p])) for t, p in worst if wrong[t, p]
        ]
        heads = [name_column(msg("Really")), name_column(msg("Predicted")), Column(msg("Cases"))]
        return Section(msg("The commonest mistakes"), [Table(heads, rows)])
    shade = np.nan_to_num(report.shares(shares or "true"))
    values, as_text = (report.shares(shares), show.share) if shares else (report.matrix, show.count)
    rows = [
        text_row(
            name, *(Cell(as_text(v), shade=s) for v, s in zip(values[i], shade[i], strict=True))
        )
        for i, name in enumerate(names)
    ]
    heads = [Column(msg("True class ↓ / predicted →")), *map(Column, names)]
    return Section(msg("Confusion matrix"), [Table(heads, rows)])


def per_class_section(report: ClassReport) -> Section:
    counts, rows = report.per_class, []
    values = {name: counts.metric(name) for name in ("precision", "recall", "f1")}
    for i, label in enumerate(show.clipped_apart(report.classes).values()):
        cells = [Cell(label)]
        for metric, reason in (
            ("precision", msg("never predicted")),
            ("recall", msg("never occurs")),
        ):
            span = report.class_intervals.get(metric)
            detail = show.share_range(span.low[i], span.high[i]) if span else ""
            value = values[metric][i]
            cells.append(Cell(show.share(value), reason if math.isnan(value) else detail))
        areas = [] if report.roc_auc is None else [show.area(report.roc_auc[i])]
        rows.append(
            text_row(*cells, show.area(values["f1"][i]), show.count(report.support[i]), *areas)
        )
    columns = [
        name_column(msg("Class")),
        Column(msg("Predictions that are right (precision)"), metric_help("precision")),
        Column(msg("Share caught (recall)"), metric_help("recall")),
        Column("F1", metric_help("f1")),
        Column(msg("Cases (support)")),
        *([] if report.roc_auc is None else [Column(msg("AUC against the rest"))]),
    ]
    caption = msg("Small figures are likely ranges (95%).") if report.class_intervals else ""
    return Section(msg("Each class"), [Table(columns, rows, caption)])


def overall_section(report: ClassReport) -> Section:
    metrics = report.metrics
    meanings = {
        "macro": (msg("Macro"), msg("each class counts the same")),
        "weighted": (msg("Weighted"), msg("by class size")),
        "micro": (msg("Micro"), msg("each case counts the same")),
    }
    averages = [
        text_row(
            Cell(*meaning),
            *(show.area(metrics[f"{kind}_{name}"]) for name in ("precision", "recall", "f1")),
        )
        for kind, meaning in meanings.items()
    ]
    rows = [
        text_row(label, show.area(metrics[name]))
        for name, label in _OVERALL.items()
        if name in metrics
    ]
    blocks: list[Block] = [
        Table(
            [name_column(msg("Average")), *map(Column, (msg("Precision"), msg("Recall"), "F1"))],
            averages,
        ),
        Table([name_column(msg("Overall")), Column(msg("Value"))], rows),
    ]
    if report.left_out:
        left = report.left_out.items()
        blocks.append(
            Bullets(
                [
                    msg(
                        "{name} leaves out {classes}: it is undefined there.",
                        name=name,
                        classes=joined(classes, ", "),
                    )
                    for name, classes in left
                ]
            )
        )
    return Section(msg("Averages and overall figures"), blocks, is_folded=True)


def automation_blocks(automation: Automation, target: str | None = None) -> list[Block]:
    """A confidence threshold, below which a case goes to a person."""
    blocks: list[Block] = []
    if target:
        try:
            point = automation.for_accuracy(target)
            answer = msg(
                "Accept the model's answer when its confidence >= {threshold}: "
                "{share_automated} of cases are handled automatically, {accuracy} of those "
                "rightly, and {to_person} go to a person. Figures are measured on the rows "
                "that chose the threshold.",
                threshold=show.threshold(point.threshold),
                share_automated=show.share(point.share_automated),
                accuracy=show.share(point.accuracy),
                to_person=show.count(point.to_person),
            )
            blocks.append(Text(answer, "lead"))
        except GoalNotMet as unmet:
            blocks.append(Text(str(unmet), "warning"))
    counts, table = thinned(automation.sweep)[1:].counts, automation.table()
    series = [
        Series("", counts.flag_rate, counts.precision, PRECISION),
        Series(msg("With no person"), [0, 1], [counts.precision[-1]] * 2, MUTED, "dash"),
    ]
    axes = (
        Axis(msg("Share handled automatically"), (0, 1), "share"),
        Axis(msg("Share correct"), kind="share"),
    )
    formats = {
        "threshold": (msg("Confidence at least"), show.threshold),
        "share_automated": (msg("Handled automatically"), show.share),
        "accuracy": (msg("Share correct"), show.share),
        "mistakes": (msg("Mistakes let through"), show.count),
        "to_person": (msg("Sent to a person"), show.count),
    }
    rows = [
        text_row(*(as_text(table[name][i]) for name, (_, as_text) in formats.items()))
        for i in np.flatnonzero(table["automated"])
    ]
    chart = Chart(msg("Accuracy against share handled automatically"), *axes, series)
    return [*blocks, Charts([chart]), Table([Column(label) for label, _ in formats.values()], rows)]


def class_sections(report: ClassReport, shares: Shares = None) -> list[Block]:
    return [matrix_section(report, shares), per_class_section(report), overall_section(report)]
