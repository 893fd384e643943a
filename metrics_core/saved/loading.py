"""Open a saved operating point."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from json import detect_encoding, dumps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core.decisions.choice import Choice
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.today import as_current, is_point_file
from metrics_core.options.declaring import NO_COLUMN, declared
from metrics_core.provenance.options import CARRIED_OVER, ReadOptions
from metrics_core.rules.rule import Rule
from metrics_core.rules.written import rule_from, rule_json
from metrics_core.scoring.conversion import PLAIN

if TYPE_CHECKING:
    from metrics_core.saved import schema

FORMAT = 2
MAX_POINT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class SavedPoint:
    rule: Rule
    goal: Goal
    content: "schema.OperatingPoint"
    # Who chose the rule, if it came from a reply.
    choice: Choice | None = None

    @property
    def size(self) -> float:
        """The rows, or their total weight, that the goal's limits were set for."""
        return self.content.data.total_weight or self.content.data.rows

    @property
    def reported(self) -> "schema.Outcome":
        """The saved headline figures: those of the held-out rows, if there were any."""
        return self.content.holdout or self.content

    @property
    def reported_data(self) -> "schema.Data":
        """The rows behind the saved headline figures: the held-out ones, if there were any."""
        held = self.content.holdout
        return held.data if held and held.data else self.content.data

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords with which `read` understands a file as the saved one was."""
        given = self.content.reading.model_dump(exclude_defaults=True)
        if self.content.format == 1:
            # It was saved with no question about a column of weights, and so declines them.
            given.setdefault("weight", NO_COLUMN)
        conversion, lower_is_positive = self.rule.own_score
        return {
            **{key: tuple(v) if isinstance(v, list) else v for key, v in given.items()},
            "rivals": tuple(given.get("rivals", ())),
            "label": self.content.data.label or NO_COLUMN,
            "positive": self.content.data.positive,
            "score": self.rule.score,
            # Format 1's reader inferred fewer conversions than this one.
            "conversion": conversion or (PLAIN if self.content.format == 1 else None),
            "lower_is_positive": lower_is_positive,
        }

    @property
    def goal_as_asked(self) -> Goal:
        """With `today` in place of the numbers that it stood for, where its rule was saved too."""
        if self.goal.current is None:
            return self.goal
        asked = {(text.removesuffix("today"), n): text for text, n in self.content.today.items()}
        limits = zip(self.goal.require, self.goal.requirements, strict=False)
        return replace(self.goal, require=[asked.get((r.start, r.limit), t) for t, r in limits])

    def as_current(self) -> str:
        """All that it takes to run this point as today's rule, so that its file is not needed."""
        rule, costs = rule_json(self.rule), self.goal.costs
        for cut in (rule, rule.get("review", {}), *rule.get("segments", {}).values()):
            if cut.get("flags", "some") != "some":
                cut["threshold"] = None
        point: dict[str, Any] = {"rule": rule, "positive": self.content.data.positive}
        if costs and self.rule.review_threshold is not None:
            point["review_cost"] = costs.review
        return dumps(point, ensure_ascii=False)

    @property
    def goal_for_check(self) -> Goal:
        """Without today's rule, which a later file need not hold."""
        return replace(self.goal, current=None)

    @property
    def reading_for_check(self) -> dict[str, Any]:
        """The keywords of `read` for a later file: only those that the rule and its goal need."""
        reading = {name: value for name, value in self.reading.items() if name in CARRIED_OVER}
        reading |= {"label": self.content.data.label, "labels_may_be_late": True}
        reading |= {"saved_group": group} if (group := self.reading.get("group")) else {}
        # The score is made as the rule makes it in production, and nothing is inferred.
        reading["conversion"] = reading["conversion"] or PLAIN
        return reading | ({"segment": self.rule.segment} if self.rule.segments else {})

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that a later file needs for a check."""
        reading, conversion = self.reading_for_check, self.rule.own_score[0]
        named = [reading.get(key) for key in ("label", "score", "segment", "weight", "count")]
        named += [*(conversion or PLAIN).class_columns, *self.goal.columns]
        return tuple(dict.fromkeys(name for name in named if name and name != NO_COLUMN))

    @property
    def scored_positives(self) -> int:
        """In the whole of the saved file, so with the rows held out from it."""
        held, reading = self.content.holdout, self.reading
        is_one_file = "split" in reading or "split_date" in reading
        more = held.data.positives if held and held.data and is_one_file else 0
        return (self.content.data.positives or 0) + (more or 0)

    @property
    def unscored_positives(self) -> int:
        """Format 1 does not say which number they lacked, so all count."""
        data = self.content.data
        if data.account is None:
            return data.excluded.positive
        return sum(
            part.positives
            for part in data.account.left_out
            if part.reason == "no_score"
            or (part.reason == "no_value" and part.column in self.rule.amounts)
        )


def resolved_current(current: Any) -> Any:
    """A `current` that names an operating point's file, as its rule. Any other stays as it is."""
    current = as_current(current)
    return load_point(current).as_current() if is_point_file(current) else current


def read_bytes(source: str | PathLike[str] | bytes) -> bytes:
    """A file's bytes, up to one more than a point may have."""
    if isinstance(source, bytes):
        return source
    try:
        with Path(source).open("rb") as file:
            return file.read(MAX_POINT_BYTES + 1)
    except OSError as error:
        raise InputError(f'Cannot open "{source!s}": {error.strerror}.') from None


def load_point(source: str | PathLike[str] | bytes | dict[str, Any]) -> SavedPoint:
    """From a path, the file's bytes or `Decision.to_dict`. A newer format is refused."""
    # Imported here because Pydantic is slow to load, and only reading needs it.
    from pydantic import ValidationError
    from pydantic_core import to_json

    from metrics_core.saved import schema

    if isinstance(source, dict):
        source = to_json(source, serialize_unknown=True)
    raw = _parsed(read_bytes(source))
    try:
        content = schema.OperatingPoint.model_validate(raw)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        raise _damaged(place, first["msg"]) from None
    with _damaged_at("goal"):
        goal = Goal(**{k: v for k, v in content.goal.model_dump().items() if v != ""})
        if content.rule.segment is not None:
            # In format 1 only the rule says so.
            goal = replace(goal, per_segment=True)
    with _damaged_at("rule"):
        point = SavedPoint(rule_from(content.rule), goal, content)
    saved = content.scores.distribution if content.scores else None
    if saved and list(map(len, saved.flagged)) != list(map(len, point.rule.all_cuts)):
        raise _damaged("scores.distribution.flagged", "it needs a share for each threshold")
    if (said := content.choice) is not None:
        with _damaged_at("choice"):
            choice = choice_of(said, rule_from(said.rule), rule_from(said.proposed))
        point = replace(point, choice=choice if choice.rule == point.rule else None)
    with _damaged_at("reading"):
        ReadOptions(**{k: v for k, v in point.reading.items() if k in declared(ReadOptions)})
    return point


def _parsed(source: bytes) -> Any:
    """The JSON of an operating point, in a format that this version reads."""
    from pydantic_core import from_json

    if len(source) > MAX_POINT_BYTES:
        raise InputError(f"An operating point is at most {MAX_POINT_BYTES // 2**20} MB.")
    try:
        # The standard library knows JSON's encodings, which a shell's redirection may have used.
        raw = from_json(source.decode(detect_encoding(source)))
    except ValueError as error:
        raise InputError(f"This is not an operating point: it is not JSON ({error}).") from None
    if isinstance(raw, dict) and "reply" in raw and "format" not in raw:
        raise InputError(
            "This is a reply to a report, not an operating point. Make one from it with "
            "`cutline reply REPLY FILE --out point.json`."
        )
    version = raw.get("format") if isinstance(raw, dict) else None
    if not isinstance(version, int) or isinstance(version, bool):
        raise InputError('This is not an operating point: it has no "format" number.')
    if version > FORMAT:
        raise InputError(
            f"This operating point is format {version}, and this Cutline reads up to format "
            f"{FORMAT}. Upgrade Cutline to open it."
        )
    return raw


def choice_of(said: "schema.Answer", rule: Rule, proposed: Rule) -> Choice:
    costs = {str(name): value for name, value in said.costs.items()}
    return Choice(rule, proposed, said.name, said.reason, said.date, costs)


@contextmanager
def _damaged_at(part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _damaged(part, str(error)) from None


def _damaged(place: str, why: str) -> InputError:
    return InputError(
        f'The operating point is damaged at "{place}": {why.removesuffix(".")}. Undo the edit, or '
        "save the point again."
    )
