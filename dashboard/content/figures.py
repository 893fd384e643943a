"""Outcomes as text, for one rule or for thousands of slider stops at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from dashboard.analysis.words import Words
from dashboard.content.blocks import Cell, Column, Row, Table, name_column
from dashboard.content.effects import band_effect, effect, money_templates, workload
from metrics_core import METRICS, Goal
from metrics_core import text as show
from metrics_core.arrays import Numbers
from metrics_core.counting import CELLS, Interval, find_metric, ratio_intervals
from metrics_core.decisions import Measured
from metrics_core.decisions import figure_columns as table_figures
from metrics_core.goals import Figures, Outcome
from metrics_core.language import joined, msg

# A figure's name, and its text for each rule.
Texts = dict[str, list[str]]
DIAGNOSTIC = ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative")
_USUAL_SHARES = ("precision", "recall", "fpr", "flag_rate", "accuracy", "extra")
_MONEY = ("amount_caught", "amount_missed", "spent", "loss_prevented", "cost", "saving", "in_file")


def as_list(values: Numbers) -> list[float]:
    found: list[float] = np.atleast_1d(values).tolist()
    return found


def count_texts(outcome: Outcome, words: Words, intervals: Mapping[str, Interval]) -> Texts:
    """Everything that does not depend on the costs."""
    planned, measured = outcome.planned.counts, outcome.measured.counts
    texts: Texts = {
        cell: [show.count(v) for v in as_list(getattr(measured, cell))] for cell in CELLS
    }
    for name, cell in (
        ("caught", "tp"),
        ("false_alarms", "fp"),
        ("missed", "fn"),
        ("cleared", "tn"),
    ):
        values = as_list(getattr(planned, cell))
        texts[name] = [show.count(v) for v in values] if outcome.projected else texts[cell]
    texts["alerts"] = [show.count(value) for value in as_list(planned.flagged)]
    intervals = {**intervals, **ratio_intervals(measured, intervals)}
    added = DIAGNOSTIC * (words.has_all_cells and "likelihood_ratios" in words.field.adds)
    for name in dict.fromkeys(
        ("recall", "precision", "fpr", "flag_rate", "accuracy", *words.tiles, *added)
    ):
        unknown = words.is_alert_log and name != "precision"
        shown = words.figures(name, as_list(planned.metric(name)))
        texts[name] = [show.UNKNOWN if unknown and s == show.UNDEFINED else s for s in shown]
        bounds = [as_list(bound) for bound in intervals.get(name, ())] if name != "accuracy" else []
        ranges = [
            show.metric_range(find_metric(name), low, high)
            for low, high in zip(*bounds, strict=True)
        ]
        texts[f"{name}_range"] = ranges or [""] * len(shown)
    for index in np.flatnonzero(np.atleast_1d(planned.flagged) == 0):
        texts["precision_range"][index] = METRICS["precision"].undefined_when
    if words.has_band:
        texts["acted"] = [show.count(value) for value in as_list(outcome.planned.acted)]
        reviews = np.broadcast_to(outcome.planned.reviews, np.shape(planned.tp))
        texts["reviews"] = [show.count(value) for value in as_list(reviews)]
    return texts


def sums(measured: Measured, words: Words) -> dict[str, Numbers]:
    """Each sum of money that is shown, by name. `saving` is against the baseline."""
    figures = measured.outcome.planned
    if figures.costs is None:
        return {}
    cost = figures.cost
    found = {"cost": words.total(cost)}
    if measured.baseline is not None:
        gain = measured.gain
        found |= {"saving": gain, "baseline": words.total(cost + gain)}
    if figures.costs.acting:
        found |= {"spent": figures.spent, "loss_prevented": figures.prevented}
    if figures.costs.columns:
        amounts = figures.totals.amounts[figures.costs.columns[0]]
        found |= {"amount_caught": amounts.tp, "amount_missed": amounts.fn}
    return found


def money_texts(measured: Measured, words: Words) -> Texts:
    found = sums(measured, words)
    texts = {name: [words.money(v) for v in as_list(values)] for name, values in found.items()}
    if "saving" not in found:
        return texts
    saves, loses = money_templates(words, measured.rows.goal)
    texts["money"] = [
        (loses if saving < 0 else saves).format(
            change=words.money(abs(saving)), **{name: texts[name][i] for name in found}
        )
        for i, saving in enumerate(as_list(found["saving"]))
    ]
    return texts


def effects(figures: Figures, words: Words) -> list[str]:
    if not words.has_labels:
        shares = words.figures("flag_rate", as_list(figures.counts.flag_rate))
        return list(map(partial(workload, words), as_list(figures.counts.flagged), shares))
    counts, reviewed = figures.counts, figures.totals.reviewed
    columns = [counts.tp, counts.fp, counts.positives]
    sentence: Callable[..., str] = effect if reviewed is None else band_effect
    if reviewed is not None:
        columns += [reviewed.tp, reviewed.fp]
    shown = {name: words.figures(name, as_list(counts.metric(name))) for name in words.tiles}
    return [
        sentence(words, *row, {name: texts[i] for name, texts in shown.items()})
        for i, row in enumerate(zip(*map(as_list, columns), strict=True))
    ]


def all_texts(
    measured: Measured, words: Words, intervals: Mapping[str, Interval] | None = None
) -> Texts:
    """The one way from figures to text, so that each has a rule and rows to be named by."""
    return count_texts(measured.outcome, words, intervals or {}) | money_texts(measured, words)


def metric_help(name: str) -> str:
    metric = find_metric(name)
    return msg(
        "{question} {name} = {formula}",
        question=metric.question,
        name=metric.term,
        formula=metric.formula,
    )


def figure_columns(names: Sequence[str], goal: Goal, words: Words) -> list[Column]:
    """Those of the named columns that this goal has figures for."""
    if not words.has_labels:
        names = ["alerts", "flag_rate"] * (not set(names) <= set(_MONEY))
    costs, per = goal.costs, words.per_period
    labels: dict[str, tuple[str, str]] = {
        "alerts": (msg("Alerts{per}", per=per), metric_help("flagged")),
        "caught": (msg("Caught{per}", per=per), msg("Positives that are flagged (TP).")),
        "missed": (msg("Missed{per}", per=per), msg("Positives that are not flagged (FN).")),
        "false_alarms": (
            msg("False alarms{per}", per=per),
            msg("Negatives that are flagged (FP)."),
        ),
        "precision": (msg("Alerts that are real"), metric_help("precision")),
        "recall": (msg("Share caught"), metric_help("recall")),
        "fpr": (msg("False positive rate"), metric_help("fpr")),
        "flag_rate": (msg("Share flagged"), metric_help("flag_rate")),
        "accuracy": (msg("Share correct"), metric_help("accuracy")),
        "extra": (
            msg("Extra alerts per extra catch"),
            msg("Against the row above: how many more alerts each further catch takes."),
        ),
    }
    if goal.has_band:
        # A band has two kinds of alert, which no one count or precision describes.
        labels["acted"] = (
            msg("{label}{per}", label=words.steps.acted, per=per),
            msg("From the stricter threshold."),
        )
        labels["reviews"] = (
            msg("{label}{per}", label=words.steps.reviewed, per=per),
            msg("Between the two thresholds."),
        )
        del labels["precision"], labels["extra"]
        names = [
            n for name in names for n in (("acted", "reviews") if name == "alerts" else (name,))
        ]
    labels |= {name: (words.metric_label(name), metric_help(name)) for name in words.tiles}
    if goal.is_projected:
        labels["in_file"] = (
            msg("In the file: caught / false alarms"),
            msg("Measured, not projected."),
        )
    if costs:
        labels["saving"] = (
            msg("{label}{per}", label=words.gain_label, per=per),
            msg("Against {baseline_name}.", baseline_name=words.baseline_name),
        )
    if costs and costs.acting:
        labels["spent"] = (msg("Spent{per}", per=per), msg("On acting, and on any reviews."))
        labels["loss_prevented"] = (
            msg("Loss prevented{per}", per=per),
            msg("By acting on the real alerts."),
        )
    elif costs:
        labels["cost"] = (
            msg("{label}{per}", label=words.total_label, per=per),
            msg("Of all the outcomes together."),
        )
    if costs and costs.columns:
        amount = show.clipped(costs.columns[0], 24)
        labels["amount_caught"] = (
            msg("{amount} caught", amount=amount),
            msg("The sum of {amount} over the catches.", amount=amount),
        )
        labels["amount_missed"] = (
            msg("{amount} missed", amount=amount),
            msg("The sum of {amount} over the misses.", amount=amount),
        )
    return [Column(*labels[name], slot=name) for name in _with_own(names, words) if name in labels]


def _with_own(names: Sequence[str], words: Words) -> list[str]:
    """A wording's metrics replace the usual shares, and required ones come before the money."""
    if set(names) <= set(_MONEY):
        return list(names)
    kept = [name for name in names if not (words.leading and name in _USUAL_SHARES)]
    counted = [name for name in kept if name not in _MONEY]
    return list(dict.fromkeys([*words.leading, *counted, *words.tiles, *kept]))


def figure_cells(columns: Sequence[Column], texts: Texts, index: int = 0) -> list[Cell]:
    def cell(slot: str) -> Cell:
        if slot == "in_file":
            return Cell(msg("{tp} / {fp}", tp=texts["tp"][index], fp=texts["fp"][index]))
        ranges = texts.get(f"{slot}_range")
        return Cell(texts[slot][index] if slot in texts else "", ranges[index] if ranges else "")

    return [cell(column.slot) for column in columns]


def baseline_note(columns: Sequence[Column], words: Words) -> str:
    has_saving = any(column.slot == "saving" for column in columns)
    return (
        msg(
            "{gain_label} is against {baseline_name}.",
            gain_label=words.gain_label,
            baseline_name=words.baseline_name,
        )
        * has_saving
    )


def rule_table(
    heading: str,
    options: Sequence[tuple[Cell, Measured]],
    names: Sequence[str],
    words: Words,
    *,
    note: str = "",
    lists_rules: bool = True,
) -> Table:
    """A row of figures for each option. It names each one's rule, and the rows that they are on.

    Without `lists_rules`, the options' own names must say what their rules are.
    """
    sources = {measured.rows.part: measured.rows for _, measured in options}
    rows = next(iter(sources.values()))
    if any(measured.baseline is None for _, measured in options):
        names = [name for name in names if name != "saving"]
    columns = figure_columns(names, rows.goal, words)
    body = []
    for name, measured in options:
        cells = figure_cells(columns, all_texts(measured, words))
        if measured.outcome.measured.counts.total == 0:
            cells = [Cell("–")] * len(cells)
        rule = [Cell(measured.rule.label if measured.rule else "–")] * lists_rules
        source = [Cell(measured.rows.source)] * (len(sources) > 1)
        body.append(Row([name, *rule, *source, *cells]))
    heads = [name_column(heading), *[Column(msg("Threshold"))] * lists_rules]
    heads += [name_column(msg("Rows"))] * (len(sources) > 1)
    caption = [
        msg("{source}.", source=rows.source) * (len(sources) == 1),
        baseline_note(columns, words),
        note,
    ]
    return Table([*heads, *columns], body, joined(caption))


def figure_values(measured: Measured, words: Words) -> dict[str, Numbers]:
    """The numbers of `figure_columns`, for a spreadsheet."""
    values = table_figures(measured.outcome.planned, has_band=words.has_band)
    values |= {name: measured.outcome.planned.value(name) for name in words.tiles}
    return {name: value for name, value in values.items() if name != "saving"} | sums(
        measured, words
    )
