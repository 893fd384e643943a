"""What a notebook's page is sent: counts and sentences, and never a row."""

from collections.abc import Sequence

from dashboard.analysis.analysis import Analysis
from dashboard.content.decide import change_from_today
from dashboard.content.memo import standing
from dashboard.content.threshold_table import segment_sections
from dashboard.content.value import value_blocks
from dashboard.web.decide import decide_html, segment_blocks
from dashboard.web.explorer import Explorer, build_explorer, slider_threshold
from dashboard.web.render import render, render_blocks
from metrics_core.options import GOAL_OPTIONS

_MISTAKES = ("cost_fp", "cost_fn")
COSTS = (*_MISTAKES, "cost_tp", "cost_tn", "action_cost", "loss", "effectiveness", "review_cost")
_NO_GOAL = "No goal yet. Say above what mistakes cost, to get a recommended threshold."
_NO_LABELS = "No goal yet. Give explore a capacity=, to get a recommended threshold."


def widget_html(analysis: Analysis) -> str:
    voice = analysis.settings.voice
    boxes = [(GOAL_OPTIONS[name], getattr(analysis.goal, name)) for name in _costs(analysis)]
    return render("cost_boxes.html", voice, boxes=boxes) + _answer(analysis)


def _costs(analysis: Analysis) -> Sequence[str]:
    """Those that the goal has, and the two mistakes unless it has the costs of acting."""
    goal = analysis.goal
    if not analysis.sweep.about.has_labels:
        return ()
    offered = _MISTAKES if goal.action_cost is None else ()
    return [name for name in COSTS if name in offered or getattr(goal, name) is not None]


def _answer(analysis: Analysis) -> str:
    if not analysis.has_slider:
        lines = [standing(analysis), change_from_today(analysis)]
        blocks = segment_blocks(analysis, segment_sections(analysis), lines)
        return render_blocks([block for block in blocks if block], analysis.settings.voice)
    cache, threshold, rule = analysis.cache, slider_threshold(analysis), analysis.decision.rule

    def build() -> tuple[Explorer, str]:
        stops = build_explorer(analysis, extra=[threshold])
        asks = _NO_GOAL if analysis.sweep.about.has_labels else _NO_LABELS
        by_value = value_blocks(analysis)
        return stops, decide_html(
            "widget.html", analysis, stops, asks, has_rows=False, by_value=by_value
        )

    # A move to another stop changes nothing here, so it is not sent again.
    # The table of a rule by value is the exception: it is for one threshold.
    key = analysis.key, analysis.words, rule if analysis.goal.by_value else rule.review_threshold
    stops, html = cache.get("widget", key, build)
    if stops.index(threshold) is None:
        cache.forget("widget")
        stops, html = cache.get("widget", key, build)
    return html
