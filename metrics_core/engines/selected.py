"""Sweeps and groups of an engine's rows, for the whole and for each part that is asked for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from threading import RLock
from typing import Any

from metrics_core.counting.sweep import Sweep
from metrics_core.data.predictions import Predictions
from metrics_core.engines.bounded import sweep_of_steps
from metrics_core.engines.counter import StepCounter
from metrics_core.engines.engine import Engine, Selection
from metrics_core.engines.steps import DATA_CHANGED
from metrics_core.errors import InputError
from metrics_core.provenance.about import About
from metrics_core.provenance.options import Needs
from metrics_core.rules.rule import Rule
from metrics_core.scoring.conversion import Conversion

# The rule on show, the recommended one and today's, each by segment and by day.
_KEPT_GROUPINGS = 6
# Each segment keeps a summary of its own. Where the scores are many, it gets a tenth of the steps.
_SEGMENT_SHARE, _FEWEST_STEPS = 10, 1000


def sweep_of_engine(
    engine: Engine, recount: Callable[[Needs], Engine], max_steps: int, *, knows_needs: bool = False
) -> Sweep:
    """Until a goal says which are needed, all rows need every cost. Then they are counted again."""

    def lacks_costs(own: Engine) -> bool:
        return any(part.column in own.amounts for part in own.about.account.left_out)

    def counted(own: Engine) -> Sweep:
        unpriced = partial(again, ()) if lacks_costs(own) else None
        sweep = SelectedRows(own, Selection(), own.about, max_steps, RLock(), unpriced).sweep()
        assert sweep is not None
        return sweep

    @cache
    def again(needs: Needs) -> Sweep:
        return counted(recount(needs))

    sweep = counted(engine)
    return replace(sweep, with_costs=again) if lacks_costs(engine) and not knows_needs else sweep


class SelectedRows:
    """An engine's `StoredRows`."""

    def __init__(
        self,
        engine: Engine,
        selection: Selection,
        about: About,
        max_steps: int,
        lock: RLock,
        unpriced: Callable[[], Sweep] | None,
    ) -> None:
        """`unpriced` counts the whole with the rows that lack a cost, if there are any."""
        self._engine, self._selection, self._about = engine, selection, about
        self._unpriced = unpriced
        # An engine's connection serves one query at a time.
        self._max_steps, self._lock = max_steps, lock
        self._rows, self._is_exact = 0, False
        self._parts: dict[Selection, Sweep | None] = {}
        self._groupings: list[tuple[list[Rule], bool, Predictions]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """An engine cannot be pickled or copied. A sweep that needs no more of it does without."""
        about = self._about
        has_other_rows = self._engine.is_split or self.unlabelled or self._unpriced
        if about.segment or about.time or has_other_rows:
            raise TypeError("This sweep needs its engine. Keep decision.to_dict() in its place.")
        return type(None), ()

    def sweep(self) -> Sweep | None:
        counter = StepCounter(self._engine, self._selection, self._max_steps, self._lock)
        steps = counter.first_steps()
        self._rows, self._is_exact = int(steps.rows_before[-1]), not steps.unresolved.any()
        return sweep_of_steps(steps, counter, self._about, self) if len(steps) else None

    @property
    def unlabelled(self) -> int:
        own = self._selection
        if own.every_scored or own.segments is not None:
            return 0
        sides = self._engine.unlabelled.items()
        return sum(rows for side, rows in sides if own.held_out in (None, side))

    def with_unpriced(self) -> Sweep | None:
        side = self._selection.held_out
        if self._unpriced is None or self._selection != Selection(held_out=side):
            return None
        whole = self._unpriced()
        sides = whole.stored and whole.stored.split()
        return sides[side] if sides and side is not None else whole

    def split(self) -> tuple[Sweep | None, Sweep | None] | None:
        if not self._engine.is_split or self._selection.held_out is not None:
            return None
        choosing, held = (
            self._part(
                replace(self._selection, held_out=side), replace(self._about, is_held_out=side)
            )
            for side in (False, True)
        )
        return choosing, held

    def every_scored(self) -> Sweep:
        sweep = self._part(replace(self._selection, every_scored=True), self._without_labels)
        assert sweep is not None
        return sweep

    def scored_as(self, fitted: Conversion | None) -> Sweep:
        about = self._about.as_read.with_fit(fitted)
        sweep = self._part(replace(self._selection, fitted=fitted), about)
        assert sweep is not None
        return sweep

    def in_segments(self, names: Collection[str]) -> Sweep | None:
        steps = max(self._max_steps // _SEGMENT_SHARE, min(self._max_steps, _FEWEST_STEPS))
        selection = replace(self._selection, segments=frozenset(names))
        return self._part(selection, self._about, self._max_steps if self._is_exact else steps)

    def grouped(self, rules: Sequence[Rule], *, by_day: bool = False) -> Predictions:
        by_day = by_day and self._about.time is not None
        needs_segment = not by_day or any(rule.segments for rule in rules)
        by_segment = needs_segment and self._about.segment is not None
        with self._lock:
            for *known, rows in self._groupings:
                if known == [[*rules], by_day]:
                    return replace(rows, stored=self)
            rows = self._engine.grouped(
                self._selection, rules, by_segment=by_segment, by_day=by_day
            )
            assert rows.repeats is not None
            if rows.repeats.sum() != self._rows:
                raise InputError(DATA_CHANGED)
            if (waiting := rows.unlabelled) is not None:
                waiting = replace(waiting, about=self._without_labels)
            rows = replace(rows, about=self._about, unlabelled=waiting)
            self._groupings = [([*rules], by_day, rows), *self._groupings][:_KEPT_GROUPINGS]
            return replace(rows, stored=self)

    @property
    def _without_labels(self) -> About:
        is_log = bool(self._about.reading.get("alert_log"))
        return replace(self._about, has_labels=False, alert_log=is_log, known_misses=None)

    def _part(self, selection: Selection, about: About, max_steps: int = 0) -> Sweep | None:
        with self._lock:
            if selection not in self._parts:
                steps = max_steps or self._max_steps
                rows = SelectedRows(
                    self._engine, selection, about, steps, self._lock, self._unpriced
                )
                self._parts[selection] = rows.sweep()
            return self._parts[selection]
