"""Models against each other."""

import math
from typing import TYPE_CHECKING

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content.blocks import (
    Block,
    Bullets,
    Cell,
    Charts,
    Column,
    Row,
    Section,
    Table,
    Text,
    name_column,
)
from dashboard.content.chart import MODELS, MUTED, Axis, Chart, Series
from dashboard.content.figures import all_texts, figure_cells, figure_columns
from dashboard.content.stop_charts import FPR, PRECISION_AXIS, RECALL, thinned
from metrics_core import text as show
from metrics_core.counting import Interval
from metrics_core.language import joined, msg
from metrics_core.uncertainty import decision_intervals

if TYPE_CHECKING:
    from metrics_core.comparison import ModelComparison, ModelPair, ModelResult, Winner

_FIGURES = (
    "alerts",
    "caught",
    "false_alarms",
    "precision",
    "recall",
    "cost",
    "spent",
    "loss_prevented",
)


def models_section(analysis: Analysis, *, has_buttons: bool = False) -> Section | None:
    """With `has_buttons`, the page puts the verdict and any question above its own controls."""
    if (found := analysis.models) is None or isinstance(found, str):
        return None if found is None else Section(msg("Models"), [Text(found, "warning")])
    blocks: list[Block] = [] if has_buttons else [Text(found.verdict, "lead")]
    if found.unclear_direction and not has_buttons:
        name = found.unclear_direction[0]
        answers = msg('Answer with --lower-for "{name}" or --higher-for "{name}".', name=name)
        blocks.append(Text(answers, "warning"))
    if found.left_out:
        note = msg(
            "Left out here for lack of a model's score: {rows}. The decision itself keeps "
            "every row that the main model scored, so may differ.",
            rows=show.plural(found.left_out, "row"),
        )
        blocks.append(Text(note, "note"))
    blocks += [_models_table(analysis, found), _charts(analysis, found)]
    if found.pairs:
        blocks.append(_pairs_table(analysis.words, found))
    if found.winners and analysis.goal.costs:
        where = msg("the rows used for choosing") if found.held_out else found.rows_name
        note = msg(
            "On {where}, each at its best threshold for those costs. A narrow lead may be chance.",
            where=where,
        )
        lines = Bullets([_winner(winner) for winner in found.winners])
        blocks.append(
            Section(
                msg("The best model at other costs"), [Text(note, "note"), lines], is_folded=True
            )
        )
    return Section(msg("Models"), blocks)


def _labels(found: "ModelComparison", length: int = 40) -> dict[str, str]:
    return show.clipped_apart([model.name for model in found.models], length)


def _name(found: "ModelComparison", model: "ModelResult") -> Cell:
    details = [msg("main model")] * (model is found.models[0])
    if model.name in found.unclear_direction:
        details.append(msg("direction not known"))
    elif model.sweep.about.lower_is_positive:
        details.append(msg("lower means positive"))
    return Cell(_labels(found)[model.name], joined(details, ", "))


def _intervals(analysis: Analysis, found: "ModelComparison") -> dict[str, dict[str, Interval]]:
    """By model. They allow for each threshold having been chosen."""
    seed = analysis.settings.seed
    return analysis.cache.get(
        "intervals of models",
        (found, seed),
        lambda: {
            model.name: decision_intervals(model.decision, held_out=found.held_out, seed=seed)
            for model in found.models
            if model.decision
        },
    )


def _models_table(analysis: Analysis, found: "ModelComparison") -> Table:
    goal, words = analysis.goal, analysis.words
    decided = any(model.decision for model in found.models)
    columns = figure_columns(_FIGURES, goal, words) if decided else []
    heads = [name_column(msg("Model")), Column(msg("ROC AUC")), Column(msg("Average precision"))]
    heads += [Column(msg("Its best threshold"))] * decided + columns
    rows = []
    for model in found.models:
        cells, sweep = [_name(found, model)], model.reported
        if model.name not in found.unclear_direction:
            ends = [show.area(end) for end in model.reported_auc_interval if not math.isnan(end)]
            cells += [Cell(show.area(sweep.roc_auc), joined(ends, " to "))]
            cells += [Cell(show.area(sweep.average_precision))]
            if decision := model.decision:
                measured = decision.reported_on.measure(decision.rule)
                texts = all_texts(measured, words, _intervals(analysis, found)[model.name])
                cells += [Cell(decision.rule.label), *figure_cells(columns, texts)]
            elif decided:
                cells.append(Cell(msg("goal not met")))
        rows.append(Row(cells + [Cell("–")] * (len(heads) - len(cells))))
    is_projected = found.goal.is_projected
    caption = (
        msg("Projected from {rows}.", rows=found.rows_name)
        if is_projected
        else msg("Measured on {rows}.", rows=found.rows_name)
    )
    if decided and found.held_out:
        caption += msg(" Each model's threshold was chosen on the other rows.")
    elif decided:
        caption += msg(
            " The same rows chose each model's threshold, which flatters them all a little."
        )
    return Table(heads, rows, caption)


def _pairs_table(words: Words, found: "ModelComparison") -> Table:
    heads = [
        name_column(msg("Difference")),
        Column(msg("In ROC AUC")),
        Column(msg("p (paired DeLong)")),
    ]
    if any(pair.cost_difference is not None for pair in found.pairs):
        heads.append(
            Column(
                msg(
                    "In {total_label}{per}",
                    total_label=words.total_label.lower(),
                    per=words.per_period,
                )
            )
        )
    caption = msg(
        "On {rows_name}. Small figures are likely ranges (95%); one that takes in 0 "
        "may be chance. p is how often equally good models would differ this much in "
        "AUC.",
        rows_name=found.rows_name,
    )
    return Table(
        heads,
        [Row(_pair_cells(words, p, _labels(found))[: len(heads)]) for p in found.pairs],
        caption,
    )


def _pair_cells(words: Words, pair: "ModelPair", labels: dict[str, str]) -> list[Cell]:
    span = joined((f"{end:+.3f}" for end in pair.auc_interval if not math.isnan(end)), " to ")
    cost = Cell("–")
    if pair.cost_difference is not None:
        ends = words.money_range("cost", pair.cost_interval or ())
        cost = Cell(words.money(words.total(pair.cost_difference)), ends)
    return [
        Cell(msg("{one} minus {other}", one=labels[pair.a], other=labels[pair.b])),
        Cell("–" if math.isnan(pair.auc_difference) else f"{pair.auc_difference:+.3f}", span),
        Cell(msg("below 0.001") if pair.p_value < 0.001 else show.number(pair.p_value, 2)),
        cost,
    ]


def _winner(winner: "Winner") -> str:
    name = f'"{winner.model}"' if winner.model else msg("a tie")
    low, high = show.number(winner.low), show.number(winner.high)
    if winner.low == 0 and math.isinf(winner.high):
        return msg("Whatever a miss costs: {name}.", name=name)
    span = (
        msg("more than {low}", low=low)
        if math.isinf(winner.high)
        else msg("{low} to {high}", low=low, high=high)
    )
    span = msg("less than {high}", high=high) if winner.low == 0 else span
    return msg(
        "If a miss costs {span} times what a false alarm does: {name}.", span=span, name=name
    )


def _charts(analysis: Analysis, found: "ModelComparison") -> Charts:
    words = analysis.words
    roc, pr, cost, ends = [], [], [], []
    for index, model in enumerate(found.models):
        figures = analysis.goal.outcome(thinned(model.reported).totals).planned
        counts, name = figures.counts, _labels(found, 24)[model.name]
        colour = MODELS[index % len(MODELS)]
        roc.append(Series(name, counts.fpr, counts.recall, colour))
        pr.append(Series(name, counts.recall, counts.precision, colour))
        if model.outcome is not None and not words.has_band:
            here = model.outcome.planned.counts
            roc.append(Series("", [here.fpr], [here.recall], colour, "dots"))
            pr.append(Series("", [here.recall], [here.precision], colour, "dots"))
        if figures.costs:
            cost.append(Series(name, counts.recall, words.total(figures.cost), colour))
            ends += [figures.cost.min(), min(figures.cost[0], figures.cost[-1])]
    charts = [
        Chart(msg("ROC curve"), FPR, RECALL, [*roc, Series("", [0, 1], [0, 1], MUTED, "dash")]),
        Chart(msg("Precision-recall curve"), RECALL, PRECISION_AXIS, pr),
    ]
    if cost:
        reach = max(ends) - min(ends)
        low, high = sorted(words.total(min(ends) + part * reach) for part in (-0.1, 1.6))
        y = Axis(
            msg(
                "{label}{per}",
                label=words.total_label,
                per=words.per_period,
            ),
            (low, high) if reach else None,
        )
        charts.append(
            Chart(
                msg("{total_label} by share caught", total_label=words.total_label), RECALL, y, cost
            )
        )
    return Charts(charts)
