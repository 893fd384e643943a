"""A command's options, sorted into a reading, a goal and settings, and its files loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dashboard.analysis.given import goal_from, reading_from, settings_from
from dashboard.analysis.source import Opened, Source, open_files, read_options, read_source
from dashboard.cli.terminal import progress_bar
from dashboard.reports.files import refuse_overwriting
from metrics_core import Goal, InputError
from metrics_core.goals import is_point_file, parse_number
from metrics_core.options import Settings


@dataclass(frozen=True)
class Request:
    reading: dict[str, Any]
    goal: Goal
    settings: Settings
    holdout: str | None
    # The operating point that was given as today's rule.
    today_file: str | None = None
    # Whether JSON is printed. Only it, a written file and a holdout need the data's hash.
    as_json: bool = True

    @staticmethod
    def of(given: dict[str, Any]) -> "Request":
        if given.get("period") and not given.get("time"):
            raise InputError("--period needs the date column in --time.")
        scores = given.get("score") or (None,)
        pinned = dict(_pin(text) for text in given.get("pinned", ()))
        given = given | {"score": scores[0], "rivals": scores[1:], "pinned": pinned}
        if (current := given.get("current")) is not None:
            from metrics_core.saved import resolved_current

            given = given | {"current": resolved_current(current)}
        return Request(
            reading_from(given),
            goal_from(given),
            settings_from(given),
            given.get("holdout"),
            current if is_point_file(current) else None,
        )

    def opened(self, files: Sequence[str]) -> Opened:
        return open_files(files, self.reading)

    def load(self, files: Sequence[str], outputs: Sequence[Path] = ()) -> tuple[Source, Opened]:
        """The data, and the table that the headline figures come from."""
        held = [self.holdout] if self.holdout else []
        refuse_overwriting(outputs, [*files, *held, *filter(None, [self.today_file])])
        with progress_bar("Reading") as progress:
            hashed = bool(self.as_json or outputs or held)
            opened = open_files(files, self.reading, progress, hashed=hashed)
            holdout = open_files(held, self.reading, progress) if held else None
            options = read_options(self.reading, self.goal)
            return read_source(opened, holdout, options, progress), holdout or opened


def _pin(text: str) -> tuple[str, float | tuple[float, float]]:
    name, _, threshold = text.rpartition("=")
    if not name:
        raise InputError(
            f'--pin takes a name and a threshold, such as "Finance=0.4", not "{text}".'
        )
    act, is_band, review = threshold.partition(":")
    first = parse_number(act, f'The threshold for "{name}"')
    if not is_band:
        return name, first
    return name, (first, parse_number(review, f'The review threshold for "{name}"'))
