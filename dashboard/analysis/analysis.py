"""A decision and all that can be shown about it, each part computed when first asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from dashboard.analysis.cache import Cache
from dashboard.analysis.scale import Scale
from dashboard.analysis.settings import Settings
from dashboard.analysis.source import Source, with_scores
from dashboard.analysis.words import Words
from metrics_core import (
    Decision,
    Goal,
    GoalNotMet,
    InputError,
    Predictions,
    Rule,
    Sweep,
    choose,
    good_range,
    shortlist,
)
from metrics_core.arrays import Ints
from metrics_core.choosing import Hull, cost_hull
from metrics_core.counting import Cell, Interval, count_intervals, why_no_intervals
from metrics_core.data import Data, split_holdout, sweep_of
from metrics_core.decisions import (
    Columns,
    GoodRange,
    by_hand,
    data_warnings,
    review_thresholds,
    threshold_table,
)
from metrics_core.goals import Outcome
from metrics_core.provenance import Notice
from metrics_core.rules import rows_in_cell
from metrics_core.uncertainty import area_intervals, rule_intervals

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown, ModelComparison, SegmentThresholds
    from metrics_core.uncertainty import Calibration, Expectation

Status = Literal["following", "by_hand", "no_goal", "unmet"]
_Part = TypeVar("_Part")


class Analysis:
    """Unlike `choose`, it also stands with no goal or an impossible one, and says so in `status`.

    A part that the data or the goal rule out is the reason, as a string.
    """

    def __init__(
        self,
        source: Source,
        goal: Goal,
        settings: Settings | None = None,
        cache: Cache | None = None,
        *,
        per_segment: Decision | None = None,
    ) -> None:
        self.source, self.goal = source, goal
        self.settings, self.cache = settings or Settings(), cache or Cache()
        self.data, self.holdout = self.cache.get(
            "split", source, lambda: split_holdout(with_scores(source.data), source.holdout)
        )
        for warning in data_warnings(sweep_of(self.data)):
            if warning.code == "one_class":
                raise InputError(warning.message)
        # What the recommendation depends on. Moving the slider leaves it as it is.
        self.key = source, {k: v for k, v in goal.given.items() if "threshold" not in k}
        self.base, self.unmet = self.cache.get("base", self.key, self._recommend)
        self.decision = by_hand(self.base, goal)
        if per_segment is not None:
            self.decision = replace(self.base, rule=per_segment.rule, notices=per_segment.notices)
        self.words = Words.of(self.sweep.about, goal, self.settings)
        # A missing column should stop the analysis, not a page halfway down.
        _ = self.decision.outcome, self.decision.current

    def _recommend(self) -> tuple[Decision, GoalNotMet | None]:
        goal, unmet = self.goal, None
        if goal.objective is not None:
            try:
                return choose(self.data, goal.following(), holdout=self.holdout), None
            except GoalNotMet as error:
                unmet = error.with_traceback(None)
        # The slider has to stand somewhere: where the alerts are as many as the positives.
        start = self._flagging(sweep_of(self.data).everything.counts.tp)
        if unmet is not None and unmet.nearest is not None and not goal.has_band:
            start = unmet.nearest
        review = self.looser_than(start) if goal.has_band else None
        goal = replace(goal, threshold=start, review_threshold=review)
        rule = Rule.on(self.data.about, start, goal.review_threshold)
        notices = () if unmet is None else (Notice("goal_not_met", str(unmet)),)
        return Decision(self.data, goal, rule, None, self.holdout, notices), unmet

    def _flagging(self, alerts: float) -> float:
        outline = sweep_of(self.data).outline
        place = np.searchsorted(outline.counts.flagged, alerts).clip(1, len(outline) - 1)
        return outline[place].threshold(finite=True)

    def looser_than(self, threshold: float) -> float:
        """A starting point for a review threshold that nothing has chosen."""
        sweep = sweep_of(self.data).exact_at([threshold])
        start = self._flagging(1.5 * sweep.at(threshold).flagged)
        return float(review_thresholds(sweep, threshold, start))

    @property
    def status(self) -> Status:
        if self.goal.threshold is not None:
            return "by_hand"
        return "following" if self.base.recommended else "unmet" if self.unmet else "no_goal"

    @property
    def chosen_rule(self) -> Rule | None:
        """None where the slider only stands at its starting point."""
        return self.decision.rule if self.status in ("following", "by_hand") else None

    @property
    def sweep(self) -> Sweep:
        return self.base.sweep

    @property
    def reported(self) -> Data:
        """The rows that the headline figures come from: the held-out ones, if there are any."""
        return self.base.data if self.holdout is None else self.holdout

    @property
    def rows(self) -> Predictions | None:
        return self.data if isinstance(self.data, Predictions) else None

    @property
    def is_grouped(self) -> bool:
        """Whether rows come in groups, whose intervals need resampling and not only counts."""
        return self.rows is not None and self.rows.groups is not None

    def outcome_of(self, rule: Rule) -> Outcome:
        return self.goal.outcome(rule.totals(self.reported))

    def quick_intervals(self, outcome: Outcome, goal: Goal | None = None) -> dict[str, Interval]:
        """Those that need only the counts, for many thresholds at once."""
        if self.is_grouped or why_no_intervals(self.sweep):
            return {}
        return count_intervals(outcome.measured.counts, (goal or self.goal).true_prevalence)

    def intervals_on(self, data: Data) -> dict[str, Interval]:
        """For the decision's figures and for the two areas."""
        name, seed, rule = (
            "held" if data is self.holdout else "chosen",
            self.settings.seed,
            self.decision.rule,
        )
        areas = self.cache.get(f"areas {name}", (data, seed), lambda: area_intervals(data, seed))
        return areas | self.cache.get(
            f"intervals {name}",
            (self.key, rule, seed),
            lambda: rule_intervals(data, self.goal, rule, seed),
        )

    @property
    def intervals(self) -> dict[str, Interval]:
        return self.intervals_on(self.reported)

    @property
    def scale(self) -> Scale:
        return self.cache.get("scale", self.data, lambda: Scale.of(sweep_of(self.data)))

    @property
    def hull(self) -> Hull | None:
        goal = self.goal
        shape = goal.requirements, goal.prevalence, goal.columns, goal.has_band, goal.confidence
        key = self.sweep, shape, goal.volume
        return self.cache.get("hull", key, lambda: cost_hull(self.sweep, goal))

    @property
    def good_range(self) -> GoodRange | None:
        return self.cache.get("good range", self.key, lambda: good_range(self.base))

    @cached_property
    def shortlist(self) -> dict[str, Rule]:
        return shortlist(self.decision, self.settings.pinned)

    def table(self, rule: Rule | None, **shape: Any) -> Columns:
        shape["review"] = self.decision.rule.review_threshold
        return threshold_table(self.sweep, self.goal, rule, intervals=not self.is_grouped, **shape)

    @property
    def has_expectation(self) -> bool:
        """Whether `expectation` would answer at once."""
        return self.cache.has("expectation", (self.key, self.settings.seed))

    def expectation(self, progress: Callable[[float], None] | None = None) -> "Expectation | str":
        from metrics_core import expect

        def compute() -> "Expectation | str":
            if self.base.recommended is None:
                return "An estimate for new data needs a goal that can be met."
            return _or_reason(lambda: expect(self.base, seed=self.settings.seed, progress=progress))

        return self.cache.get("expectation", (self.key, self.settings.seed), compute)

    @property
    def calibration(self) -> "Calibration | None":
        from metrics_core import calibration

        return self.cache.get(
            "calibration", self.key, lambda: calibration(self.reported, self.goal)
        )

    @property
    def unguaranteed(self) -> Rule | None:
        """What the goal would choose on the observed figures alone."""

        def compute() -> Rule | None:
            try:
                return choose(self.data, replace(self.goal.following(), guarantee=None)).rule
            except GoalNotMet:
                return None

        return self.cache.get("unguaranteed", self.key, compute)

    @property
    def models(self) -> "ModelComparison | str | None":
        from metrics_core import compare_models

        if (rows := self.rows) is None or not rows.rivals:
            return None
        goal, seed = self.goal.following() if self.goal.objective else None, self.settings.seed
        held = self.holdout if isinstance(self.holdout, Predictions) else None
        return self.cache.get(
            "models",
            (self.key, seed),
            lambda: _or_reason(lambda: compare_models(rows, goal, holdout=held, seed=seed)),
        )

    @property
    def segments(self) -> "Breakdown | str | None":
        from metrics_core import by_segment

        if self.rows is None or self.rows.segments is None:
            return None
        key = self.key, self.decision.rule
        return self.cache.get(
            "segments", key, lambda: _or_reason(lambda: by_segment(self.decision))
        )

    @property
    def per_segment(self) -> "SegmentThresholds | str":
        from metrics_core import choose_per_segment

        if self.base.recommended is None:
            return "A threshold per segment needs a goal that can be met."
        seed = self.settings.seed
        return self.cache.get(
            "per segment",
            (self.key, seed),
            lambda: _or_reason(lambda: choose_per_segment(self.base, seed)),
        )

    def with_own_thresholds(self) -> "Analysis":
        """The same analysis, deciding by a threshold per segment."""
        if isinstance(found := self.per_segment, str):
            raise InputError(found)
        goal = self.goal.following()
        return Analysis(self.source, goal, self.settings, self.cache, per_segment=found.decision)

    def rows_behind(self, cell: Cell) -> Ints:
        """Their positions in the file, or in the holdout file where there is one."""
        if not isinstance(self.reported, Predictions) or self.reported.repeats is not None:
            raise InputError("These data are counts, so there are no rows to show.")
        return rows_in_cell(self.reported, self.decision.rule, cell)

    @property
    def periods(self) -> "Breakdown | str | None":
        from metrics_core import by_period

        if self.rows is None or self.rows.times is None:
            return None
        period = self.settings.period
        return self.cache.get(
            "periods",
            (self.key, self.decision.rule, period),
            lambda: _or_reason(lambda: by_period(self.decision, period)),
        )


def _or_reason(compute: Callable[[], _Part]) -> _Part | str:
    try:
        return compute()
    except (InputError, GoalNotMet) as refusal:
        return str(refusal)
