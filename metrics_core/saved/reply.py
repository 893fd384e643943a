"""The reply file, in which a report's reader sends back their choice."""

import re
import zlib
from dataclasses import dataclass, replace
from json import detect_encoding
from os import PathLike
from typing import Any

import numpy as np

from metrics_core.counting.cells import CELLS
from metrics_core.data.rows_or_sweep import Data
from metrics_core.decisions.choice import Choice
from metrics_core.decisions.deciding import by_hand, propose
from metrics_core.decisions.decision import Decision
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.rules.rule import Cut
from metrics_core.rules.verdicts import Verdict
from metrics_core.saved.loading import (
    SavedPoint,
    choice_of,
    load_point,
    read_bytes,
)
from metrics_core.saved.writing import Json, operating_point, strict

_AGAIN = "Ask its reader to save it from the report again."


@dataclass(frozen=True)
class Reply:
    """A reader's `choice`, with the analyst's `point` that it answers."""

    point: SavedPoint
    choice: Choice
    # The analyst's, with the reader's costs and thresholds.
    goal: Goal

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords with which `read` understands the file as the analyst did."""
        return self.point.reading

    @property
    def settings(self) -> dict[str, Any]:
        return self.point.content.settings.model_dump(exclude_defaults=True)

    def decide(self, data: Data, *, holdout: Data | None = None) -> Decision:
        """The reader's decision, counted afresh. Data other than the report's are refused."""
        saved = self.point.content.data
        if saved.sha256 and data.about.sha256 and data.about.sha256 != saved.sha256:
            raise self._other_data()
        fitted = self.point.rule.conversion if self.goal.by_value else None
        decision = by_hand(propose(data, self.goal, holdout=holdout, fitted=fitted), self.goal)
        # Arrays have no hash, and a file can be read in another way.
        counts, then = self.point.rule.totals(decision.data).counts, self.point.content.counts
        now, was = np.array(
            [[getattr(each, cell) for cell in CELLS] for each in (counts, then)], float
        )
        if decision.sweep.rows != saved.rows or not np.allclose(
            now, was, rtol=1e-9, equal_nan=True
        ):
            raise self._other_data()
        if decision.rule != self.choice.rule:
            decision = decision.at(self.choice.rule, "saved")
        return replace(decision, choice=self.choice)

    def _other_data(self) -> InputError:
        saved = self.point.content.data
        named = f'"{saved.file}"' if saved.file else "other data"
        return InputError(
            f"This reply answers a report on {named} ({saved.rows:,} rows), and these data differ. "
            "Open it with those data; the operating point that it gives can then be checked on any."
        )


def point_for_reply(decision: Decision, settings: dict[str, Any]) -> Json:
    """What a reply carries to be opened: the analyst's rule, goal, reading and settings."""
    point: Json = strict(operating_point(decision) | {"warnings": [], "settings": settings})
    point.pop("choice", None)
    return point


def is_reply(content: bytes) -> bool:
    """By its first key, in UTF-8 or UTF-16."""
    return bool(re.match(rb'[^\w\[]*\{\s*"reply"\s*:', content[:200].replace(b"\0", b"")))


def load_reply(source: str | PathLike[str] | bytes) -> Reply:
    """From a path or from the file's bytes. One that has been edited is refused."""
    # Imported here because Pydantic is slow to load, and only reading needs it.
    from pydantic import ValidationError

    from metrics_core.saved import schema

    try:
        said = schema.Reply.model_validate_json(_unedited(source))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the start"
        raise InputError(f'The reply is damaged at "{place}": {first["msg"]}. {_AGAIN}') from None
    point = load_point(said.point)
    changed: dict[str, Any] = {str(name): value for name, value in said.costs.items()}
    if said.costs:
        # The reader's costs are bare numbers, in the analyst's currency.
        changed["currency"] = point.goal_as_asked.shown_currency
    rule = point.rule
    if said.threshold is not None:
        changed |= {"threshold": said.threshold, "review_threshold": said.review}
        changed["per_segment"] = False
        review = () if said.review is None else (Cut(said.review, Verdict.REVIEW),)
        rule = replace(rule.for_segment(None), cuts=(Cut(said.threshold), *review))
    return Reply(point, choice_of(said, rule, point.rule), replace(point.goal_as_asked, **changed))


def _unedited(source: str | PathLike[str] | bytes) -> str:
    """The checksum ignores white space and the encoding, which mail and editors may change."""
    source = read_bytes(source)
    if not is_reply(source):
        raise InputError('This is not a reply. A report saves one with "Save the reply file".')
    text = source.decode(detect_encoding(source), errors="replace")
    checked, key, end = re.sub(r"[ \t\r\n]", "", text).rpartition('"checksum":')
    if end != f"{zlib.crc32((checked + key).encode())}}}":
        raise InputError(f"This reply was changed or cut short after it was saved. {_AGAIN}")
    return text
