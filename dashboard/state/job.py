"""One data set in the dashboard: its files, the form that the controls fill, and its results."""

import gc
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.choosing import analyse
from dashboard.analysis.given import goal_from, reading_from, settings_from
from dashboard.analysis.source import (
    File,
    Opened,
    Progress,
    Source,
    open_files,
    read_options,
    read_source,
)
from dashboard.state.goal_form import extras_of, goal_options, to_form
from metrics_core import ClassPredictions, CutlineError, Goal, InputError, NeedsChoice, Rule
from metrics_core.decisions import finite_threshold, starting_band


@dataclass(eq=False)
class Job:
    files: Sequence[File] | Opened
    form: dict[str, Any] = field(default_factory=dict)
    # A sample's origin.
    origin: str = ""
    holdout_files: Sequence[File] = ()
    cache: Cache = field(default_factory=Cache)
    # The last reading that worked, which stays in place while another fails.
    source: Source | None = None
    analysis: Analysis | None = None
    problem: CutlineError | None = None
    goal_problem: CutlineError | None = None
    # A typed threshold, which the slider needs as a stop of its own.
    typed: float | None = None
    # The rule of a loaded operating point, and whether the slider has yet to be put there.
    saved_rule: Rule | None = None
    restores_rule: bool = False
    # The slider cannot hold a threshold per segment, so that rule stays until this goal changes.
    saved_goal: Goal | None = None
    # Keeps its controls apart from another job's.
    number: int = field(default_factory=count().__next__)

    def fill(self, options: Mapping[str, Any]) -> None:
        """Replace the form with options as the command line names them."""
        self.form = to_form(options)
        self.analysis = None

    def change(self, values: Mapping[str, Any]) -> None:
        """The one way to change a setting. None clears it."""
        self.form |= values

    def copy(self) -> "Job":
        return replace(self, form=deepcopy(self.form))

    def forget(self) -> None:
        """Let go of the data, even while Streamlit still holds this object."""
        self.files, self.holdout_files, self.cache = (), (), Cache()
        self.source = self.analysis = self.problem = self.goal_problem = None

    def opened(self, progress: Progress | None = None) -> Opened:
        if isinstance(files := self.files, Opened):
            return files
        key = self.form.get("sheet"), self.form.get("id")
        return self.cache.get("opened", key, lambda: open_files(files, self.form, progress))

    def holdout(self, progress: Progress | None = None) -> Opened | None:
        if not (files := self.holdout_files):
            return None
        key = files, self.form.get("sheet")
        return self.cache.get("holdout", key, lambda: open_files(files, self.form, progress))

    def refresh(self, progress: Progress) -> None:
        """Bring the results up to date with the form. What cannot be used is named."""
        goal, goal_problem, problem, before = Goal(), None, None, self.source
        try:
            goal = goal_from(goal_options(self.form))
        except InputError as error:
            goal_problem = error
        try:
            try:
                self.source = self._read(goal, progress)
            except InputError as error:
                if isinstance(error, NeedsChoice) or not (goal.columns or goal.current_column):
                    raise
                self.source = self._read(Goal(), progress)
                goal_problem = error
        except InputError as error:
            problem = error
        analysis = None
        if self.source is not None and not isinstance(self.source.data, ClassPredictions):
            try:
                analysis = None if goal_problem else self._analyse(goal)
            except InputError as error:
                goal_problem = error
            try:
                analysis = analysis or self._analyse(Goal(threshold=self.form.get("threshold")))
            except InputError as error:
                problem, goal_problem = error, None
        self.analysis, self.problem, self.goal_problem = analysis, problem, goal_problem
        if before is not None and before is not self.source:
            gc.collect()

    def _read(self, goal: Goal, progress: Progress) -> Source:
        reading = reading_from(self.form)
        opened, holdout = self.opened(progress), self.holdout(progress)
        options = read_options(reading, goal)
        return self.cache.get(
            "source",
            (opened, holdout, options),
            lambda: read_source(opened, holdout, options, progress),
        )

    def _analyse(self, goal: Goal) -> Analysis:
        if self.restores_rule:
            self.saved_goal = goal
        kept = self.saved_rule if goal.per_segment and goal == self.saved_goal else None
        analysis = self._analysis_of(goal, kept)
        if self.restores_rule and (saved := self.saved_rule) is not None:
            self.restores_rule = False
            if saved.cuts != analysis.decision.rule.cuts:
                return self._set_by_hand(analysis, saved)
        is_band = "Review band" in extras_of(self.form)
        if is_band and not goal.has_band:
            # With no price on a review there is no best band, so both thresholds start by hand.
            band = starting_band(analysis.sweep, analysis.decision.threshold)
            return self._set_by_hand(analysis, band)
        had_no_goal = self.analysis is not None and self.analysis.base.recommended is None
        is_answered = analysis.base.recommended and is_band == analysis.base.goal.has_band
        if had_no_goal and is_answered and goal.threshold is not None:
            # The first goal moves the slider to its recommendation, wherever it was left.
            self.form["threshold"] = self.form["review_threshold"] = None
            return self._analysis_of(goal.following())
        return analysis

    def _analysis_of(self, goal: Goal, saved: Rule | None = None) -> Analysis:
        assert self.source is not None
        return analyse(self.source, goal, settings_from(self.form), self.cache, saved=saved)

    def _set_by_hand(self, analysis: Analysis, rule: Rule) -> Analysis:
        act, review = (
            None if t is None else finite_threshold(analysis.sweep, t)
            for t in (rule.threshold, rule.review_threshold)
        )
        goal = replace(analysis.goal, threshold=act, review_threshold=review)
        found = self._analysis_of(goal)
        self.form |= {"threshold": act, "review_threshold": review}
        return found

    def classes(self) -> ClassPredictions | None:
        """All the classes, also while one of them is set against the rest."""
        if self.source is None:
            return None
        if isinstance(self.source.data, ClassPredictions):
            return self.source.data
        about, opened = self.source.data.about, self.opened()
        if about.negative != f"not {about.positive}" or opened.dataset:
            return None

        def read() -> ClassPredictions | None:
            try:
                data = opened.read(
                    read_options({"label": about.label, "weight": about.weight}, Goal())
                )
            except InputError:
                return None
            return data if isinstance(data, ClassPredictions) else None

        return self.cache.get("classes", (opened, about.label, about.weight), read)
