"""One data set in the dashboard. A change is applied whole or not at all, and can be undone."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from threading import RLock
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.given import is_blank
from dashboard.analysis.source import Opened, Progress, Source, read_options
from dashboard.state.changing import apply_change
from dashboard.state.depending import Part, cause, dependents, part_of
from dashboard.state.work import Files, Form, Results, Work, compute, open_work
from metrics_core import ClassPredictions, Goal, InputError
from metrics_core.language import listed
from metrics_core.options import NO_COLUMN


@dataclass(frozen=True)
class Refused:
    """Values that stay in their controls, and have no effect until they can be used."""

    values: Form
    error: InputError


@dataclass(frozen=True)
class Undo:
    text: str
    before: Work
    after: Work


@dataclass(eq=False)
class Job:
    """`results` are always those of `work`. Controls call `change`, and each run `refresh`."""

    work: Work
    cache: Cache = field(default_factory=Cache)
    # None until the files have been read.
    results: Results | None = None
    refused: dict[Part, Refused] = field(default_factory=dict)
    last: Undo | None = None
    # A typed threshold, which the slider needs as a stop of its own.
    typed: float | None = None
    # Keeps its controls apart from another job's.
    number: int = field(default_factory=count().__next__)
    _queue: list[Form | Undo] = field(default_factory=list)
    # A newer run of the page starts before the older one has stopped.
    _lock: RLock = field(default_factory=RLock)

    @staticmethod
    def of(files: Files, form: Form | None = None, origin: str = "") -> "Job":
        job = Job(Work(files, origin=origin))
        job.change(form or {})
        return job

    @property
    def form(self) -> Form:
        """What the controls show: the work, and all that has yet to take effect."""
        form = dict(self.work.form)
        for values in (*(each.values for each in self.refused.values()), *self._queue):
            form |= {} if isinstance(values, Undo) else values
        return form

    @property
    def source(self) -> Source | None:
        return self.results.source if self.results else None

    @property
    def analysis(self) -> Analysis | None:
        return self.results.analysis if self.results else None

    def problem(self, part: Part) -> InputError | None:
        return self.refused[part].error if part in self.refused else None

    def opened(self, progress: Progress | None = None) -> Opened:
        if self.results is not None:
            return self.results.opened
        return open_work(replace(self.work, form=self.form), self.cache, progress)

    def holdout(self) -> Opened | None:
        return self.results.holdout if self.results else None

    def change(self, values: Form) -> None:
        """The one way to change a setting. None clears it."""
        self._queue.append(values)

    def begin_with(self, values: Form) -> None:
        """Make these part of the first reading, so that the files are never read without them."""
        self._queue.insert(0, values)

    def undo(self) -> None:
        if self.last is not None:
            self._queue.append(self.last)

    def withdraw(self, part: Part) -> None:
        """Put the controls of a refused change back."""
        self.refused.pop(part, None)

    def copy(self) -> "Job":
        return replace(self, refused=dict(self.refused), _queue=list(self._queue), _lock=RLock())

    def forget(self) -> None:
        """Let go of the data, even while Streamlit still holds this object."""
        self.work, self.cache, self.refused, self._queue = Work(), Cache(), {}, []
        self.results = self.last = None

    def refresh(self, progress: Progress | None = None) -> None:
        """Apply what was asked for. A step that `progress` interrupts is taken again next time."""
        with self._lock:
            source = self.source
            while self._queue:
                try:
                    self._take(self._queue[0], progress)
                except Exception:
                    # It would fail again on every run. An interruption is no `Exception`.
                    del self._queue[:1]
                    raise
                del self._queue[:1]
            is_replaced = source is not None and source is not self.source
        if is_replaced:
            del source
            gc.collect()

    def _take(self, step: Form | Undo, progress: Progress | None) -> None:
        if isinstance(step, Undo):
            self._go_back(step, progress)
        elif self.results is None:
            self._start(step, progress)
        else:
            self._change(step, progress)

    def _go_back(self, undo: Undo, progress: Progress | None) -> None:
        later, self.results = self.work, compute(undo.before, self.cache, progress)
        self.work, self.refused, self.last = undo.before, {}, None
        if later is not undo.after:
            self.last = Undo("Undone, along with the changes made since.", later, self.work)

    def _start(self, values: Form, progress: Progress | None) -> None:
        """A first reading is not held up by a goal that these data cannot serve."""
        asked = self._merged(Part.READING, values)
        if (error := self._try(asked, progress)) is None:
            self.refused = {}
            return
        parts = {part: {k: v for k, v in asked.items() if part_of(k) is part} for part in Part}
        reading = parts.pop(Part.READING)
        if problem := (self._try(reading, progress) if reading != asked else error):
            self.refused = {Part.READING: Refused(asked, problem)}
            return
        self.refused = {part: Refused(rest, error) for part, rest in parts.items() if rest}
        self._retry(list(self.refused), progress)

    def _change(self, values: Form, progress: Progress | None) -> None:
        part = min(map(part_of, values), key=list(Part).index, default=Part.OTHER)
        asked = self._merged(part, values)
        if (error := self._try(asked, progress)) is None:
            self.withdraw(part)
        elif asked != values and self._try(values, progress) is None:
            waiting = self.refused.pop(part).values if part in self.refused else {}
            if rest := {k: v for k, v in waiting.items() if k in asked and k not in values}:
                self.refused[part] = Refused(rest, error)
                self._retry([part], progress)
        else:
            self.refused[part] = Refused(asked, error)
            return
        if part is not Part.OTHER:
            # The reading and the goal can each be what the other was refused for.
            self._retry([other for other in self.refused if other is not part], progress)

    def _retry(self, parts: Sequence[Part], progress: Progress | None) -> None:
        for part in parts:
            if (waiting := self.refused.get(part)) is None:
                continue
            if error := self._try(waiting.values, progress):
                self.refused[part] = Refused(waiting.values, error)
            else:
                self.withdraw(part)

    def _merged(self, part: Part, values: Form) -> Form:
        """With the refused values that it may complete, less the answers that it outdates."""
        waiting = self.refused[part].values if part in self.refused else {}
        stale = dependents(
            name
            for name in values
            if not is_blank(was := waiting.get(name)) and was != values[name]
        )
        kept = {k: v for k, v in waiting.items() if k not in stale or part_of(k) is not part}
        return {**kept, **values}

    def _try(self, values: Form, progress: Progress | None) -> InputError | None:
        try:
            changed = apply_change(self.work, self.results, values, self.cache, progress)
        except InputError as error:
            # Its traceback would keep a refused reading's arrays alive.
            return error.with_traceback(None)
        if changed.cleared:
            text = f"Changing {cause(values, changed.names)} cleared {listed(changed.cleared)}."
            self.last = Undo(text, self.work, changed.work)
        self.work, self.results = changed.work, changed.results
        # A value that waits was meant for the reading that it was typed under.
        stale = dependents(changed.names)
        for part, waiting in list(self.refused.items()):
            if rest := {k: v for k, v in waiting.values.items() if k not in stale}:
                self.refused[part] = replace(waiting, values=rest)
            else:
                self.withdraw(part)
        return None

    def classes(self) -> ClassPredictions | None:
        """All the classes, also while one of them is set against the rest."""
        if self.source is None:
            return None
        if isinstance(self.source.data, ClassPredictions):
            return self.source.data
        about, opened = self.source.data.about, self.opened()
        if about.negative != f"not {about.positive}" or opened.dataset:
            return None
        reading: dict[str, Any] = {"label": about.label, "weight": about.weight or NO_COLUMN}

        def read() -> ClassPredictions | None:
            try:
                data = opened.read(read_options(reading, Goal()))
            except InputError:
                return None
            return data if isinstance(data, ClassPredictions) else None

        return self.cache.get("classes", (opened, about.label, about.weight), read)
