"""The first screen and the reply, for report.html and brief.js."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content import brief
from dashboard.content.blocks import Column
from dashboard.content.chart import Chart
from dashboard.content.editable_costs import EditableCosts, editable_costs
from dashboard.content.goal_phrases import limits_phrase
from dashboard.content.options import LOOSER, STRICTER, Option, best_name, options
from dashboard.content.stop_charts import allowed_runs
from dashboard.web.band import allowed_bands, is_allowed
from dashboard.web.explorer import Explorer, build_explorer, slider_review, slider_threshold
from metrics_core import Rule
from metrics_core import text as show
from metrics_core.decisions import Baseline


@dataclass(frozen=True, eq=False)
class Card:
    option: Option
    texts: dict[str, str]
    # None for a rule of a kind that the slider cannot show.
    choice: dict[str, float | None] | None
    breaks: bool


@dataclass(frozen=True, eq=False)
class Brief:
    texts: dict[str, str]
    standing: str
    cautions: list[brief.Caution]
    tiles: list[Column]
    baseline: dict[str, str]
    cards: list[Card]
    chart: Chart
    editable: EditableCosts | None
    # None where each segment has its own threshold.
    explorer: Explorer | None
    # What the script reads.
    data: dict[str, Any]


def build_brief(analysis: Analysis, *, step: float | None = None, every: bool = False) -> Brief:
    found, editable, explorer = options(analysis), None, None
    cards = [_card(analysis, option) for option in found]
    thresholds = np.sort(analysis.scale.stops)
    today = brief.today_threshold(analysis)
    if analysis.has_slider:
        choices = [card.choice for card in cards if card.choice]
        acts = [slider_threshold(analysis), *(choice["threshold"] for choice in choices), today]
        editable = editable_costs(analysis)
        explorer = build_explorer(
            analysis,
            extra=[at for choice in choices if (at := choice["review"]) is not None],
            listed_too=[at for at in acts if at is not None],
            step=step,
            every=every,
            editable=editable,
        )
        if analysis.chosen_on.baseline is Baseline.TODAY and step is None and not every:
            explorer = _without_flagging_everything(analysis, explorer, acts)
        thresholds = explorer.thresholds
    texts, baselines = brief.said(analysis, analysis.measured), _baselines(analysis, editable)
    data = {
        "analyst": {"texts": texts, "choice": _choice(analysis, analysis.decision.rule)},
        "cards": [
            {"texts": c.texts, "choice": c.choice, "kind": c.option.kind, "breaks": c.breaks}
            for c in cards
        ],
        "sentences": [brief.sentences(analysis, brief.Slots(), loss) for loss in (False, True)],
        "nouns": brief.nouns(analysis),
        "baselines": baselines,
        "today": today,
        "names": {"stricter": STRICTER, "looser": LOOSER, "best": editable and best_name(analysis)},
        "limits": limits_phrase(analysis.words, analysis.goal),
        "heldOut": _allowed_held_out(analysis, explorer),
    }
    return Brief(
        texts,
        brief.standing(analysis),
        brief.cautions(analysis),
        brief.tiles(analysis),
        baselines[0],
        cards,
        brief.trade_off(analysis, thresholds, found),
        editable,
        explorer,
        data,
    )


def _without_flagging_everything(
    analysis: Analysis, explorer: Explorer, offered: Sequence[float | None]
) -> Explorer:
    """Once today's rule is known, that row of the table argues for nothing."""
    sweep, (*rows, last) = analysis.sweep, explorer.table.rows
    if last.threshold is None or last.threshold in offered:
        return explorer
    if sweep.cuts_at(np.array([last.threshold])).rank[0] != sweep.everything.rank:
        return explorer
    return replace(explorer, table=replace(explorer.table, rows=rows))


def _card(analysis: Analysis, option: Option) -> Card:
    breaks = bool(option.measured.unmet or analysis.chosen_on.measure(option.rule).unmet)
    texts = brief.said(analysis, option.measured)
    return Card(option, texts, _choice(analysis, option.rule), breaks)


def _choice(analysis: Analysis, rule: Rule) -> dict[str, float | None] | None:
    """A threshold per segment has no numbers, and stands for the analyst's own rule."""
    if rule.segments:
        return {"threshold": None, "review": None} if rule == analysis.decision.rule else None
    threshold, review = slider_threshold(analysis, rule), slider_review(analysis, rule)
    if analysis.decision.rule.review_threshold is not None:
        return {"threshold": threshold, "review": threshold if review is None else review}
    return {"threshold": threshold, "review": None} if review is None else None


def _baselines(analysis: Analysis, editable: EditableCosts | None) -> list[dict[str, str]]:
    """The baseline's texts, and then those of the one that other costs could put in its place."""
    rows, others = analysis.reported_on, [Baseline.NOTHING, Baseline.EVERYTHING]
    found = []
    for each in dict.fromkeys(
        [rows.baseline, *others * bool(editable and rows.baseline in others)]
    ):
        texts = brief.texts_of(analysis, replace(rows, baseline=each).measure_baseline())
        texts = {name: "–" if text == show.UNDEFINED else text for name, text in texts.items()}
        name = replace(analysis.words, baseline=each).baseline_name
        found.append(texts | {"other": name, "label": brief.baseline_label(analysis, each)})
    return found


def _allowed_held_out(analysis: Analysis, explorer: Explorer | None) -> dict[str, Any] | None:
    """The stops that meet the requirements on the held-out rows. The slider shades the others'."""
    if explorer is None or analysis.holdout is None:
        return None
    rows, rule = analysis.reported_on, analysis.decision.rule
    if rule.review_threshold is not None:
        return {"band": {"allowed": allowed_bands(rows, rule, explorer.thresholds)}}
    allowed = is_allowed(rows.goal, rows.along(rule, explorer.thresholds).outcome.planned)
    return {"allowed": None if allowed is None else allowed_runs(allowed)}
