"""Open a saved operating point."""

import math
from dataclasses import dataclass, replace
from json import detect_encoding
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.rules.rule import Cut, Rule
from metrics_core.rules.verdicts import Verdict
from metrics_core.saved.writing import FORMAT

if TYPE_CHECKING:
    from metrics_core.saved import schema

MAX_POINT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class SavedPoint:
    rule: Rule
    goal: Goal
    content: "schema.OperatingPoint"

    @property
    def size(self) -> float:
        """The rows, or their total weight, that the goal's limits were set for."""
        return self.content.data.total_weight or self.content.data.rows

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords with which `read` understands a file as the saved one was."""
        given = self.content.reading.model_dump(exclude_defaults=True)
        return {
            **{key: tuple(v) if isinstance(v, list) else v for key, v in given.items()},
            "rivals": tuple(given.get("rivals", ())),
            "label": self.content.data.label,
            "positive": self.content.data.positive,
            "score": self.rule.score,
            "conversion": self.rule.conversion,
            "lower_is_positive": self.rule.lower_is_positive,
        }


def load_point(source: str | PathLike[str] | bytes) -> SavedPoint:
    """From a path or from the file's bytes. A newer format or an unknown kind is refused."""
    # Imported here because Pydantic is slow to load, and only reading needs it.
    from pydantic import ValidationError
    from pydantic_core import from_json

    from metrics_core.saved import schema

    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_POINT_BYTES + 1)
        except OSError as error:
            raise InputError(f'Cannot open "{source!s}": {error.strerror}.') from None
    if len(source) > MAX_POINT_BYTES:
        raise InputError(f"An operating point is at most {MAX_POINT_BYTES // 2**20} MB.")
    try:
        # The standard library knows JSON's encodings, which a shell's redirection may have used.
        raw = from_json(source.decode(detect_encoding(source)))
    except ValueError as error:
        raise InputError(f"This is not an operating point: it is not JSON ({error}).") from None
    version = raw.get("format") if isinstance(raw, dict) else None
    if not isinstance(version, int) or isinstance(version, bool):
        raise InputError('This is not an operating point: it has no "format" number.')
    if version > FORMAT:
        raise InputError(
            f"This operating point is format {version}, and this Cutline reads up to format "
            f"{FORMAT}. Upgrade Cutline to open it."
        )
    try:
        content = schema.OperatingPoint.model_validate(raw)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        raise InputError(f'The operating point is damaged at "{place}": {first["msg"]}.') from None
    goal = Goal(**content.goal.model_dump())
    if content.rule.segment is not None:
        # In format 1 only the rule says so.
        goal = replace(goal, per_segment=True)
    return SavedPoint(_rule(content.rule), goal, content)


def _rule(saved: "schema.Rule") -> Rule:
    lower = saved.operator == "<="

    def threshold(cut: "schema.Cut") -> float:
        if cut.threshold is not None:
            return cut.threshold
        return math.inf if (cut.flags == "none") != lower else -math.inf

    review = [Cut(threshold(saved.review), Verdict.REVIEW)] if saved.review else []
    return Rule(
        saved.score,
        (Cut(threshold(saved)), *review),
        lower,
        saved.conversion,
        saved.segment,
        {name: (Cut(threshold(cut)),) for name, cut in saved.segments.items()},
    )
