"""One visitor's data set, and the next one, which takes its place only once it has been read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from threading import RLock
from typing import TYPE_CHECKING

from dashboard.analysis.given import is_blank
from dashboard.analysis.source import File, Opened, Progress
from dashboard.state import points
from dashboard.state.depending import Part, named, part_of, stale_in
from dashboard.state.goal_form import TARGET, WITHOUT_LABELS, question_of, to_form
from dashboard.state.job import Job, Undo
from dashboard.state.remembering import Remembered, from_text, to_text
from dashboard.state.work import OPENING, Files, Form, Work, open_work
from metrics_core import InputError, load_point, load_reply
from metrics_core import text as show
from metrics_core.options import FILE
from metrics_core.saved import Reply

if TYPE_CHECKING:
    from metrics_core.saved import SavedPoint

# Rough memory: of an empty visit, of an upload and its table for each byte, and of each row read.
_VISIT_BYTES, _PER_BYTE, _PER_ROW = 5_000_000, 2, 100
_MOST_REPLACED = 5


@dataclass(eq=False)
class Workspace:
    job: Job | None = None
    pending: Job | None = None
    # An operating point that waits for data, or for the pending data to open.
    next_point: "SavedPoint | None" = None
    # A reply to a report, until the data that it answers are open.
    reply: Reply | None = None
    # From a visit that has ended, until its file is opened again.
    remembered: Remembered | None = None
    # Why the last operating point was refused.
    error: str = ""
    # What was brought back, until it is dismissed.
    news: str = ""
    # Pasted cells stay in their box until they have been read.
    pasted: str = ""
    # Whether the pending job has had the settings of the point or of the ended visit.
    _is_filled: bool = False
    # The settings of files that were replaced, by digest, in case that was a mistake.
    _replaced: dict[str, Form] = field(default_factory=dict)
    _lock: RLock = field(default_factory=RLock)

    @property
    def point(self) -> "SavedPoint | None":
        """It applies to each file until it is put away."""
        job = self.pending or self.job
        return self.next_point or (job.form.get("point") if job else None)

    @property
    def is_empty(self) -> bool:
        return not (self.job or self.pending or self.next_point or self.reply)

    @property
    def size(self) -> int:
        """An estimate of the memory that it holds, in bytes."""
        jobs = [job for job in (self.job, self.pending) if job]
        works = [*(job.work for job in jobs), *(job.last.before for job in jobs if job.last)]
        uploads = {
            id(file): len(file[1])
            for work in works
            for files in (work.files, work.form.get("holdout_files") or ())
            for file in (() if isinstance(files, Opened) else files)
            if not isinstance(file, str)
        }
        rows = sum(len(job.analysis.rows or ()) for job in jobs if job.analysis)
        return _VISIT_BYTES + _PER_BYTE * sum(uploads.values()) + _PER_ROW * rows

    def open(self, files: Files, options: Form | None = None, origin: str = "") -> None:
        """`options` are named as on the command line. A sample has an `origin`."""
        self.next_point = None if origin else self.point
        self._await(Job.of(files, to_form(options) if options else None, origin))

    def add(self, files: Sequence[File]) -> None:
        """More files for the pending or else the open data, such as the labels for its scores."""
        if (job := self.pending or self.job) is None or isinstance(first := job.work.files, Opened):
            return
        self.open([*first, *files])
        if job is self.job and self.pending is not None and self.next_point is None:
            self.pending.change({k: v for k, v in job.work.form.items() if k != "label"})

    def load_point(self, content: bytes) -> None:
        try:
            point = load_point(content)
        except InputError as error:
            self.error = str(error)
            return
        self.next_point, self.error = point, ""
        if (job := self.pending or self.job) is not None:
            self._reopen(job)

    def load_reply(self, content: bytes) -> None:
        try:
            reply = load_reply(content)
        except InputError as error:
            self.error = str(error)
            return
        if reply.point.content.data.sha256 is None:
            self.error = (
                "This reply answers a report that was made from no file. Open it in Python, with "
                "load_reply."
            )
            return
        self.reply, self.error = reply, ""
        if self.pending is not None:
            self._reopen(self.pending)
        elif self.job is not None and points.is_own_data(reply.point, self.job.opened().table):
            self._reopen(self.job)

    def put_point_away(self) -> None:
        self.next_point = None
        if self.pending is not None:
            self._reopen(self.pending)
        if self.job is not None:
            self.job.change({"point": None})

    def cancel(self) -> None:
        """Give up the pending data."""
        self.next_point = None if self.job else self.point
        self.pending = None

    def remember(self, remembered: Remembered) -> None:
        self.remembered = remembered
        # A file that the server opens for every visitor is there already.
        if self.job is not None and self.job.opened().table.sha256 == remembered.sha256:
            self._reopen(self.job)

    def copy(self) -> "Workspace":
        job, pending = (each and each.copy() for each in (self.job, self.pending))
        return replace(self, job=job, pending=pending, _lock=RLock())

    def forget(self) -> None:
        for job in filter(None, (self.job, self.pending)):
            job.forget()
        self.job = self.pending = self.next_point = self.reply = None
        self.pasted = ""

    def refresh(self, progress: Progress | None = None) -> None:
        with self._lock:
            if self.job is not None:
                self.job.refresh(progress)
            try:
                if self.pending is not None:
                    self._advance(self.pending, progress)
            except Exception:
                # Such as too little memory. The work from before must stay within reach.
                self.cancel()
                raise

    def _advance(self, new: Job, progress: Progress | None) -> None:
        if not self._is_filled:
            self._fill(new, progress)
        new.refresh(progress)
        if new.results is None:
            return
        if self.next_point is not None:
            points.fall_back(new, self.next_point)
            new.refresh(progress)
            points.adapt(new, self.next_point)
            new.refresh(progress)
            new.last = None
        if self.job is not None:
            self._keep_settings(self.job)
            _carry_over(self.job, new, progress)
            self.job.forget()
        is_usable = (
            new.results.source.data.about.has_labels or question_of(new.form) in WITHOUT_LABELS
        )
        if not (is_usable or new.refused):
            new.change({"question": TARGET})
            new.refresh(progress)
        self.job, self.pending, self.next_point, self.pasted = new, None, None, ""
        self._announce_restored(new)
        if self.reply is not None and new.form.get("choice") is self.reply.choice:
            lacks_holdout = (
                self.reply.point.content.holdout and new.analysis and new.analysis.holdout is None
            )
            self.news = "Add the holdout file again on the Trust page." if lacks_holdout else ""
            self.reply = None

    def _keep_settings(self, job: Job) -> None:
        if (kept := from_text(to_text(job))) is not None and job.work.form:
            self._replaced = dict(
                [*self._replaced.items(), (kept.sha256, kept.form)][-_MOST_REPLACED:]
            )

    def _await(self, job: Job) -> None:
        self.pending, self._is_filled, self.error, self.news = job, False, "", ""

    def _reopen(self, job: Job) -> None:
        kept = {name: job.form[name] for name in (*OPENING, "holdout_files") if name in job.form}
        self._await(replace(Job.of(job.work.files, kept, job.work.origin), cache=job.cache))

    def _fill(self, job: Job, progress: Progress | None) -> None:
        """What they give depends on the table, so this waits until the files can be opened."""
        point, remembered, reply = self.next_point, self.remembered, self.reply
        saved = reply or point
        earlier = saved.reading if saved else remembered.form if remembered else {}
        for opening in ({name: earlier[name] for name in OPENING if name in earlier}, {}):
            try:
                work = Work(job.work.files, {**opening, **job.form})
                table = open_work(work, job.cache, progress).table
            except InputError:
                continue
            if reply is not None and points.is_own_data(reply.point, table):
                # It takes the place of a loaded point, and of a sample's own options.
                self.next_point = None
                cleared = dict.fromkeys(job.form.keys() - {*OPENING, "holdout_files"})
                job.change({**cleared, **points.form_of_reply(reply)})
            elif point is not None:
                job.begin_with({**points.form_of(point, table), **work.form})
            elif remembered is not None and table.sha256 == remembered.sha256:
                job.change(remembered.form)
            elif table.sha256 in self._replaced and not (job.work.origin or job.form):
                job.begin_with(self._replaced.pop(table.sha256))
                self.news = "Your settings for this file are back."
            elif opening:
                continue
            self._is_filled = True
            return

    def _announce_restored(self, job: Job) -> None:
        if (was := self.remembered) is not None and job.opened().table.sha256 == was.sha256:
            self.remembered = None
            if job.form.get("point") is None:
                self.news = "Your goal, threshold and pins are back."
                self.news += " Add the holdout file again on the Trust page." * was.had_holdout_file


def _carry_over(old: Job, new: Job, progress: Progress | None) -> None:
    """The visitor's own goal carries over to a file with the same columns. All else is cleared."""
    assert old.results is not None and new.results is not None
    before, said = old.work.form, []
    if new.work.files is old.work.files:
        said.append("The saved settings are in use.")
    else:
        names = (show.clipped(job.opened().table.name) for job in (new, old))
        said.append('Opened "{}" in place of "{}".'.format(*names))
    stale = stale_in(before, [FILE])
    goal = {k: v for k, v in before.items() if part_of(k) is Part.GOAL and k not in stale}
    has_goal = old.analysis is not None and old.analysis.goal.objective is not None
    is_bare = all(part_of(name) is Part.READING for name in new.form)
    if is_bare and not old.work.origin and old.results.columns == new.results.columns and has_goal:
        # A column of costs is part of the goal, and is asked for again if this file lacks it.
        new.change(goal | {"amount": before.get("amount")})
        new.refresh(progress)
        said.append("It has the same label and score, so the goal is kept.")
    lost = [k for k, v in before.items() if not is_blank(v) and new.form.get(k) != v]
    is_replaced = new.analysis is not None and new.analysis.goal.objective is not None
    name = "the earlier goal" if is_replaced else "the goal"
    cleared = [name] if has_goal and {*lost} & {*goal} else []
    # The new file has a reading of its own, which the sidebar shows.
    kinds = (Part.OTHER,) if cleared else (Part.GOAL, Part.OTHER)
    cleared += named(before, [k for k in lost if part_of(k) in kinds or k == "holdout_files"])
    if cleared:
        said.append(f"That cleared {show.listed(cleared)}.")
    new.last = Undo(" ".join(said), old.work, new.work)
