"""The widget: one decision, which the slider and Python both change."""

import json
from dataclasses import replace
from math import inf
from os import PathLike
from threading import RLock
from typing import Any

import traitlets
from anywidget import AnyWidget

from dashboard import reports
from dashboard.analysis.analysis import Analysis
from dashboard.analysis.choosing import analyse, moved
from dashboard.analysis.given import typed_number
from dashboard.analysis.source import Source
from dashboard.notebook.showing import COSTS, widget_html
from dashboard.web.explorer import position, slider_review, slider_threshold
from dashboard.web.render import EXPLORER_SCRIPTS, assets, packed_plotly, scripts
from metrics_core import CutlineError, Decision, Goal, InputError
from metrics_core.counting import finite_threshold


class View(AnyWidget):
    """Read or set `decision`, `goal`, `threshold` and `review_threshold`.

    `view.observe(callback, "decision")` hears of every change. One that fails changes nothing.
    """

    _css = assets("style.css", "ranges.css", "widget.css")
    _html = traitlets.Unicode().tag(sync=True)
    _position: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)
    _event: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)

    def __init__(self, source: Source, analysis: Analysis) -> None:
        self._source, self._analysis = source, analysis
        # A kernel may take the slider's events on another thread than the cells.
        self._changing = RLock()
        self._esm = scripts(analysis.settings.voice, *EXPLORER_SCRIPTS, "widget.js")
        super().__init__(_html=widget_html(analysis), _position=_resting(analysis, 0))
        self.observe(self._heard, "_event")
        self.on_msg(self._send_plotly)

    @property
    def decision(self) -> Decision:
        with self._changing:
            return self._analysis.decision

    @decision.setter
    def decision(self, decision: Decision) -> None:
        if not isinstance(decision, Decision):
            raise InputError(f"A view shows a Decision, not a {type(decision).__name__}.")
        with self._changing:
            analysis = Analysis(decision, self._analysis.settings)
            self._show(analysis, source=Source(decision.data, decision.holdout_data))

    @property
    def goal(self) -> Goal:
        return self.decision.goal

    @goal.setter
    def goal(self, goal: Goal) -> None:
        if not isinstance(goal, Goal):
            raise InputError(f"A view's goal is a Goal, not a {type(goal).__name__}.")
        with self._changing:
            self._show(self._aimed_at(goal))

    @property
    def threshold(self) -> float:
        """Set it to None to go back to the recommendation."""
        return self.decision.threshold

    @threshold.setter
    def threshold(self, threshold: float | None) -> None:
        with self._changing:
            review = slider_review(self._analysis)
            self._show(_at(self._analysis, threshold, review))

    @property
    def review_threshold(self) -> float | None:
        return self.decision.rule.review_threshold

    @review_threshold.setter
    def review_threshold(self, review: float | None) -> None:
        with self._changing:
            now = self._analysis
            self._show(moved(now, slider_threshold(now), _finite(now, review)))

    def save(self, path: str | PathLike[str], **settings: Any) -> None:
        """As `reports.save`, with the title, wording and pins that this view was given."""
        reports.save(self.decision, path, **self._analysis.settings.given | settings)

    def _aimed_at(self, goal: Goal) -> Analysis:
        return analyse(self._source, goal, self._analysis.settings, self._analysis.cache)

    def _show(
        self, analysis: Analysis, answers: float | None = None, source: Source | None = None
    ) -> None:
        html = widget_html(analysis)
        rest = _resting(analysis, answers or self._position["answers"])
        old, self._analysis = self._analysis.decision, analysis
        self._source = source or self._source
        with self.hold_sync():
            self._html, self._position = html, rest
        change = {"name": "decision", "old": old, "new": analysis.decision}
        self.notify_change(traitlets.Bunch(change, owner=self, type="change"))

    def _heard(self, change: traitlets.Bunch) -> None:
        event = change.new
        with self._changing:
            try:
                self._show(self._after(event), event["number"])
            except CutlineError as error:
                problem = f"{error} The figures below are as they were."
                self._position = self._position | {"answers": event["number"], "problem": problem}

    def _after(self, event: dict[str, Any]) -> Analysis:
        analysis = self._analysis
        typed = {name: text for name, text in event.get("costs", {}).items() if name in COSTS}
        if typed and (goal := _with_costs(analysis.goal, typed)) != analysis.goal:
            analysis = self._aimed_at(goal)
        if "threshold" in event:
            analysis = _at(analysis, event["threshold"], event["review"])
        return analysis

    def _send_plotly(self, *_: object) -> None:
        self.send({"sends": "plotly"}, [packed_plotly()])

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """With the decision as HTML too, for wherever the widget cannot run."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/html": self.decision._repr_html_()}, metadata

    def __repr__(self) -> str:
        return repr(self.decision)


def _resting(analysis: Analysis, answers: float) -> dict[str, Any]:
    rest = analysis.settings.voice(position(analysis)) if analysis.has_slider else {}
    # In plain types, because marimo sends a subclass of `str` as an object.
    plain: dict[str, Any] = json.loads(json.dumps(rest))
    costs = {name: str(cost) for name, cost in analysis.goal.given.items() if name in COSTS}
    return plain | {"costs": costs, "answers": answers, "problem": ""}


def _finite(analysis: Analysis, threshold: float | None) -> float | None:
    """A decision that flags nothing has an infinite threshold, which a goal does not take."""
    if threshold is None or threshold not in (inf, -inf):
        return threshold
    return finite_threshold(analysis.sweep, threshold)


def _at(analysis: Analysis, threshold: float | None, review: float | None) -> Analysis:
    """The threshold pushes along a review threshold that it passes, as on the slider."""
    act = Goal(threshold=_finite(analysis, threshold)).threshold
    if act is None or review is None:
        return moved(analysis, act, None)
    return moved(analysis, act, float(analysis.decision.rule.looser(act, review)))


def _with_costs(goal: Goal, typed: dict[str, str]) -> Goal:
    costs: dict[str, Any] = {name: typed_number(text or None) for name, text in typed.items()}
    # By value, a threshold is on a score that is made from the costs.
    return replace(goal.following() if goal.by_value else goal, **costs)
