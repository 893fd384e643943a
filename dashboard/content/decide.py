"""The decision itself: its sentence, what it is measured against, and the threshold table."""

import math

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import Cell, Column, Row, Table, name_column, text_row
from dashboard.content.figures import (
    all_texts,
    effects,
    figure_cells,
    figure_columns,
    money_texts,
)
from metrics_core import METRICS, Rule
from metrics_core import text as show
from metrics_core.counting import average_precision
from metrics_core.data import sweep_of
from metrics_core.decisions import (
    finite_threshold,
    unmet_requirements,
)
from metrics_core.goals import Outcome

COUNTS = ("alerts", "caught", "missed", "false_alarms")
MONEY = ("spent", "loss_prevented", "cost", "saving")
RARE = 0.1


def sentence(analysis: Analysis, rule: Rule | None = None) -> str:
    rule, words = rule or analysis.decision.rule, analysis.words
    figures = analysis.outcome_of(rule).planned
    money = money_texts(figures, analysis.goal, words).get("money", [""])
    return f"{words.rule(rule)}: {effects(figures, words)[0]} {money[0]}".strip()


def which_rows(analysis: Analysis) -> str:
    """Which rows the headline figures come from, and whether they are projected."""
    if analysis.holdout is not None:
        rows = f"{sweep_of(analysis.holdout).rows:,} held-out rows, which had no part in the choice"
    elif analysis.base.recommended and analysis.status != "saved":
        rows = "the same rows that chose the recommended threshold"
    else:
        rows = "all of these rows"
    return (
        f"Figures are {'projected from' if analysis.goal.is_projected else 'measured on'} {rows}."
    )


def baselines(analysis: Analysis) -> dict[str, Rule | Outcome]:
    """What the result should be held against."""
    sweep, goal = analysis.sweep, analysis.goal
    found: dict[str, Rule | Outcome] = {}
    if goal.current_threshold is not None:
        today = f"Today's rule ({show.threshold(goal.current_threshold)})"
        found[today] = Rule.on(sweep.about, goal.current_threshold)
    elif (current := analysis.decision.current_on(analysis.reported)) is not None:
        found["Today's decisions"] = current
    if sweep.is_probability and goal.current_threshold != 0.5:
        found["Flag at 0.5"] = Rule.on(sweep.about, 0.5)
    found["Flag nothing"] = Rule.on(sweep.about, sweep.nothing.threshold())
    everything = "Flag every logged case" if sweep.about.alert_log else "Flag everything"
    found[everything] = Rule.on(sweep.about, sweep.everything.threshold())
    return found


def option_rows(
    analysis: Analysis, columns: list[Column], options: dict[str, Rule | Outcome]
) -> list[Row]:
    rows = []
    for name, option in options.items():
        is_rule = isinstance(option, Rule)
        outcome = analysis.outcome_of(option) if isinstance(option, Rule) else option
        texts = all_texts(outcome, analysis.goal, analysis.words, {})
        threshold = option.only_threshold if isinstance(option, Rule) else None
        if threshold is not None:
            threshold = finite_threshold(analysis.sweep, threshold)
        is_chosen = is_rule and option is analysis.decision.rule
        rows.append(
            Row([Cell(name), *figure_cells(columns, texts)], is_chosen, threshold=threshold)
        )
    return rows


def baseline_table(analysis: Analysis, *, with_chosen: bool = True) -> Table:
    """Accuracy stands here only, where flagging nothing or everything gives its baseline."""
    names = [*COUNTS, *([] if analysis.words.is_alert_log else ["accuracy"]), *MONEY]
    columns = figure_columns(names, analysis.goal, analysis.words)
    chosen: dict[str, Rule | Outcome] = {"This choice": analysis.decision.rule}
    counts = analysis.outcome_of(analysis.decision.rule).planned.counts
    caption = (
        "With rare positives, flagging nothing has a high share correct and catches none."
        if counts.prevalence < RARE
        else ""
    )
    options = (chosen if with_chosen else {}) | baselines(analysis)
    return Table([name_column("Rule"), *columns], option_rows(analysis, columns, options), caption)


def change_from_today(analysis: Analysis, rule: Rule | None = None) -> str:
    today = analysis.decision.current_on(analysis.reported)
    if today is None:
        return ""
    words, old = analysis.words, today.planned
    new = analysis.outcome_of(rule or analysis.decision.rule).planned

    def more(change: float, one: str, many: str) -> str:
        if show.count(abs(change)) == "0":
            return f"as many {many}"
        size, noun = show.plural(abs(change), one, many).split(" ", 1)
        return f"{size} {'more' if change > 0 else 'fewer'} {noun}"

    handled = [figures.acted + figures.reviews for figures in (new, old)]
    text = (
        f"Against today: {more(handled[0] - handled[1], 'alert', 'alerts')} and "
        f"{more(new.counts.tp - old.counts.tp, 'catch', 'catches')}{words.per_period}"
    )
    if new.costs is None:
        return f"{text}."
    gain = new.saving - old.saving
    return f"{text}, {'saving' if gain >= 0 else 'costing'} {words.money(abs(gain))} more."


def shortlist_table(analysis: Analysis) -> Table | None:
    options = analysis.shortlist
    if len(options) < 2:
        return None
    names = [*COUNTS, "precision", "cost", "saving"]
    columns = figure_columns(names, analysis.goal, analysis.words)
    rows = []
    for row, (name, rule) in zip(
        option_rows(analysis, columns, dict(options)), options.items(), strict=True
    ):
        detail = option_note(analysis, name, rule)
        cells = [Cell(show.clipped(name), detail), Cell(rule.label), *row.cells[1:]]
        rows.append(Row(cells, rule == analysis.decision.rule, threshold=row.threshold))
    return Table([name_column("Option"), Column("Threshold"), *columns], rows)


def option_note(analysis: Analysis, name: str, rule: Rule) -> str:
    why = {"Cautious": "half the false alarms", "Aggressive": "half the misses"}
    outcome = analysis.goal.outcome(rule.totals(analysis.base.data))
    breaks = "breaks a requirement" if unmet_requirements(analysis.goal, outcome) else ""
    return "; ".join(part for part in (why.get(name), breaks) if part)


def band_table(analysis: Analysis) -> Table | None:
    rule, words = analysis.decision.rule, analysis.words
    if rule.review_threshold is None:
        return None
    names = {"act": words.steps.act, "review": words.steps.review, "pass": "Pass"}
    rows = [
        text_row(names[name], *(show.count(n) for n in (sum(sizes), *sizes)))
        for name, sizes in analysis.outcome_of(rule).planned.totals.bands().items()
    ]
    labels = (f"All {words.cases}{words.per_period}", show.capital(words.positives), "Others")
    return Table([name_column("Band"), *map(Column, labels)], rows)


def ranking_line(analysis: Analysis) -> str:
    """How good the scores are before any threshold. Rare positives put average precision first."""
    sweep, intervals, goal = sweep_of(analysis.reported), analysis.intervals, analysis.goal
    if sweep.about.alert_log:
        return "AUC and average precision are unknown: they need the cases that were not flagged."

    def figure(name: str) -> str:
        text = show.area(getattr(sweep, name))
        if name in sweep.bounds:
            return f"{text} (between {' and '.join(f'{v:.5f}' for v in sweep.bounds[name])})"
        if name in intervals and not math.isnan(intervals[name].low):
            return f"{text} (likely {' to '.join(map(show.area, intervals[name]))})"
        return text

    prevalence = sweep.nothing.counts.prevalence
    precision = (
        f"Average precision {figure('average_precision')}; chance is {show.area(prevalence)}."
    )
    auc = f"ROC AUC {figure('roc_auc')}; chance is 0.5."
    if true := goal.true_prevalence:
        counts = sweep.nothing.counts
        projected = average_precision(sweep, goal.projection(counts.positives, counts.negatives))
        precision = (
            f"Average precision {show.area(projected)} at the true prevalence, where chance is "
            f"{true:g}; in the file it is {figure('average_precision')}."
        )
    both = f"{precision} {auc}" if (true or prevalence) < RARE else f"{auc} {precision}"
    return f"{both} AUC measures ranking, not the share correct."


def metric_table(analysis: Analysis) -> Table:
    figures, intervals = analysis.outcome_of(analysis.decision.rule).planned, analysis.intervals
    words, rows = analysis.words, []
    for metric in METRICS.values():
        if metric.unit == "money" and figures.costs is None:
            continue
        value, note = figures.value(metric), ""
        text = show.in_unit(metric, value, words.currency)
        if math.isnan(value) and words.is_alert_log and (metric.uses("fn") or metric.uses("tn")):
            text, note = show.UNKNOWN, "needs the unflagged cases"
        elif math.isnan(value):
            note = metric.undefined_when
        elif metric.name in intervals and not math.isnan(intervals[metric.name].low):
            ends = (show.in_unit(metric, end, words.currency) for end in intervals[metric.name])
            note = f"likely {' to '.join(ends)}"
        if metric.name == "accuracy" and not math.isnan(value):
            baseline = (
                f"always guessing the larger class: {show.share(figures.counts.majority_accuracy)}"
            )
            note = f"{note}; {baseline}" if note else baseline
        rows.append(text_row(Cell(metric.label, metric.name), Cell(text, note), metric.formula))
    return Table([name_column("Metric"), Column("Value"), name_column("Formula")], rows)
