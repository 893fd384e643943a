"""A decision and all that can be shown about it, each part computed when first asked for."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

import metrics_core as mc
from dashboard.analysis.cache import Cache
from dashboard.analysis.scale import Scale
from dashboard.analysis.value_grid import ValueGrid
from dashboard.analysis.words import Words
from metrics_core import (
    Decision,
    GoalNotMet,
    InputError,
    Predictions,
    Rule,
    Sweep,
    good_range,
    shortlist,
)
from metrics_core.choosing import Hull, cost_hull
from metrics_core.counting import Interval
from metrics_core.data import Data, has_column, sweep_of
from metrics_core.decisions import (
    GoodRange,
    Swaps,
    ThresholdTable,
    one_class_warning,
    swaps_of,
    threshold_tables,
    without_guarantee,
)
from metrics_core.language import msg
from metrics_core.options import Settings
from metrics_core.provenance import Notice
from metrics_core.scoring import ExpectedGain
from metrics_core.uncertainty import area_intervals, decision_intervals

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown, ModelComparison, SegmentThresholds, ValueOffer
    from metrics_core.uncertainty import Calibration, Expectation

_Part = TypeVar("_Part")


class Analysis:
    """It presents the decision that it is given, and never chooses another in its place.

    A part that the data or the goal rule out is the reason, as a string.
    """

    def __init__(
        self,
        decision: Decision,
        settings: Settings | None = None,
        cache: Cache | None = None,
        base: Decision | None = None,
    ) -> None:
        """`base` is the decision before its rule was moved, on which the slow parts depend."""
        self.decision, self.base = decision, base or decision.following()
        self.settings, self.cache = settings or Settings(), cache or Cache()
        self.goal, self.status = decision.goal, decision.status
        self.data, self.holdout = decision.data, decision.holdout_data
        if notice := one_class_warning(self.sweep):
            raise InputError(notice.message)
        # Moving the slider leaves it as it is.
        self.key = self.data, self.holdout, self.base.goal, self.base.rule
        self.chosen_on, self.reported_on = self.cache.get(
            "row sets",
            (self.key, self.goal.has_band),
            lambda: (decision.chosen_on, decision.reported_on),
        )
        # The headline figures.
        self.measured = self.reported_on.measure(decision.rule)
        self.words = Words.of(decision.about, self.goal, self.settings).against(
            self.measured, self.chosen_on
        )

    @property
    def has_slider(self) -> bool:
        """Whether one threshold can move the whole rule."""
        return not self.decision.rule.segments

    @property
    def is_recommended(self) -> bool:
        """Whether the rule on show is the one that the goal chose."""
        return self.decision.rule == self.base.recommended

    @property
    def warnings(self) -> tuple[Notice, ...]:
        """The decision's, and those that take a comparison: of segments, and over time."""
        found = self.decision.warnings
        is_limited = self.status == "following" and self.goal.per_segment and self.goal.requirements
        if is_limited and not isinstance(tried := self.per_segment, str):
            found = tried.decision.warnings
        return (*found, *self.time_warnings)

    @property
    def time_warnings(self) -> tuple[Notice, ...]:
        if not has_column(self.data, "time"):
            return ()
        from metrics_core.comparison import time_warnings

        period = self.settings.period
        key = self.key, self.decision.rule, period
        return self.cache.get("time warnings", key, lambda: time_warnings(self.decision, period))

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

    def intervals_on(self, data: Data) -> dict[str, Interval]:
        """For the decision's figures and for the two areas, under the library's names."""
        held_out, seed = data is self.holdout, self.settings.seed
        areas = self.cache.get(
            f"areas {held_out}", (data, seed), lambda: area_intervals(data, seed)
        )
        return areas | self.rule_intervals(self.decision, held_out)

    def rule_intervals(self, decision: Decision, held_out: bool) -> dict[str, Interval]:
        seed, is_base = self.settings.seed, decision.rule == self.base.rule
        return self.cache.get(
            f"intervals {held_out} {is_base}",
            (self.key, decision.rule, seed),
            lambda: decision_intervals(decision, held_out=held_out, seed=seed),
        )

    @property
    def intervals(self) -> dict[str, Interval]:
        """For the headline figures, in which `saving` is against the baseline."""
        found = self.intervals_on(self.reported)
        over = f"saving_over_{self.reported_on.baseline.name.lower()}"
        return found | {"saving": found[over]} if over in found else found

    @property
    def scale(self) -> Scale:
        return self.cache.get("scale", self.data, lambda: Scale.of(sweep_of(self.data)))

    @property
    def hull(self) -> Hull | None:
        goal = self.goal
        shape = goal.requirements, goal.prevalence, goal.columns, goal.has_band, goal.confidence
        key = self.sweep, shape, goal.volume, goal.per_segment
        return self.cache.get("hull", key, lambda: cost_hull(self.sweep, goal))

    @property
    def good_range(self) -> GoodRange | None:
        return self.cache.get("good range", self.key, lambda: good_range(self.base))

    @cached_property
    def shortlist(self) -> dict[str, Rule]:
        return shortlist(self.decision, self.settings.pinned)

    def tables(self, **shape: Any) -> list[ThresholdTable]:
        """With a column for each metric that the wording leads with."""
        tables = threshold_tables(self.decision, **shape)
        planned = "projected_" * self.goal.is_projected
        for table in tables:
            figures = table.outcome.planned
            table.columns.update({planned + n: figures.value(n) for n in self.words.leading})
        return tables

    @property
    def has_expectation(self) -> bool:
        """Whether `expectation` would answer at once."""
        return self.cache.has("expectation", self._seeded_key)

    def expectation(self, progress: Callable[[float], None] | None = None) -> "Expectation | str":
        if self.base.recommended is None and self.status != "saved":
            return msg("An estimate for new data needs a goal that can be met.")
        expect = partial(mc.expect, self.base, seed=self.settings.seed, progress=progress)
        return self._result_or_reason("expectation", self._seeded_key, expect)

    @property
    def calibration(self) -> "Calibration | None":
        calibrate = partial(mc.calibration, self.reported, self.goal)
        return self.cache.get("calibration", self.key, calibrate)

    @property
    def unguaranteed(self) -> Rule | None:
        return self.cache.get("unguaranteed", self.key, lambda: without_guarantee(self.decision))

    @property
    def models(self) -> "ModelComparison | str | None":
        if (rows := self.rows) is None or not rows.rivals:
            return None
        goal = self.goal.following() if self.goal.objective else None
        held = self.holdout if isinstance(self.holdout, Predictions) else None
        compare = partial(mc.compare_models, rows, goal, holdout=held, seed=self.settings.seed)
        return self._result_or_reason("models", self._seeded_key, compare)

    @property
    def segments(self) -> "Breakdown | str | None":
        if not has_column(self.data, "segment"):
            return None
        key = self.key, self.decision.rule
        return self._result_or_reason("segments", key, lambda: mc.by_segment(self.decision))

    @property
    def periods(self) -> "Breakdown | str | None":
        if not has_column(self.data, "time"):
            return None
        period = self.settings.period
        key = self.key, self.decision.rule, period
        return self._result_or_reason("periods", key, lambda: mc.by_period(self.decision, period))

    @property
    def per_segment(self) -> "SegmentThresholds | str":
        if self.base.recommended is None:
            return msg(
                "A threshold per segment is tried beside a recommended one, and here is none."
            )
        choose = partial(mc.choose_per_segment, self.base, self.settings.seed)
        return self._result_or_reason("per segment", self._seeded_key, choose)

    @property
    def has_tried_value(self) -> bool:
        """Whether `value_offer` would answer at once."""
        return self.cache.has("value offer", self._seeded_key)

    @property
    def value_offer(self) -> "ValueOffer | None":
        """It takes a moment, so it is asked for once the answer has been given."""
        if not self.goal.columns:
            return None
        offer = partial(mc.value_offer, self.base, self.settings.seed)
        return self.cache.get("value offer", self._seeded_key, offer)

    @property
    def swaps(self) -> Swaps | None:
        """On the rows of the headline."""
        rows, rule = self.reported_on, self.decision.rule
        return self.cache.get("swaps", (self.key, rule), lambda: swaps_of(rows, rule))

    @property
    def value_grid(self) -> ValueGrid | None:
        """None unless the rows are ranked by value."""
        rows, gain = self.rows, self.decision.rule.conversion
        if rows is None or not isinstance(gain, ExpectedGain):
            return None
        return self.cache.get("value grid", (rows, gain), lambda: ValueGrid.of(rows, gain))

    @property
    def _seeded_key(self) -> object:
        return self.key, self.settings.seed

    def _result_or_reason(
        self, name: str, key: object, compute: Callable[[], _Part]
    ) -> _Part | str:
        def attempt() -> _Part | str:
            try:
                return compute()
            except (InputError, GoalNotMet) as refusal:
                return str(refusal)

        return self.cache.get(name, key, attempt)
