"""The settings that a browser tab keeps, to bring them back after its visit has ended.

They hold no row, and name their file only by its digest.
"""

import json
from dataclasses import dataclass

from dashboard.state.depending import BY_HAND
from dashboard.state.job import Job
from dashboard.state.work import Form

# Files and objects. A browser must never be able to name a file on the server.
_LEFT_OUT = ("holdout_files", "conversion", "point", "saved_rule", "choice")


@dataclass(frozen=True)
class Remembered:
    file: str
    sha256: str
    form: Form
    had_holdout_file: bool


def to_text(job: Job | None) -> str | None:
    if job is None or job.source is None or not (about := job.source.data.about).sha256:
        return None
    form = {name: value for name, value in job.work.form.items() if name not in _LEFT_OUT}
    if (rule := job.work.form.get("saved_rule")) and not rule.segments:
        form |= zip(BY_HAND, (rule.threshold, rule.review_threshold), strict=True)
    return json.dumps([about.file, about.sha256, form, job.holdout() is not None])


def from_text(text: str | None) -> Remembered | None:
    match json.loads(text or "null"):
        case [str(file), str(sha256), dict(given), bool(had_holdout_file)]:
            form = {name: value for name, value in given.items() if name not in _LEFT_OUT}
            pins = (form.get("pinned") or {}).items()
            form["pinned"] = {name: tuple(at) if isinstance(at, list) else at for name, at in pins}
            return Remembered(file, sha256, form, had_holdout_file)
    return None
