"""A rule to and from its JSON."""

import math
from typing import TYPE_CHECKING, Any

from metrics_core.errors import InputError
from metrics_core.rules.rule import Cut, Rule
from metrics_core.rules.verdicts import Verdict

if TYPE_CHECKING:
    from metrics_core.rules import schema


def rule_json(rule: Rule) -> dict[str, Any]:
    def cut(threshold: float) -> dict[str, Any]:
        return {"threshold": threshold, "flags": rule.flags(threshold)}

    written: dict[str, Any] = {
        "kind": "threshold",
        "score": rule.score,
        "conversion": rule.conversion and rule.conversion.saved(),
        "operator": rule.operator,
        **cut(rule.threshold),
    }
    if rule.review_threshold is not None:
        written |= {"kind": "band", "review": cut(rule.review_threshold)}
    if rule.segment is not None:
        written |= {"kind": "per_segment", "segment": rule.segment}
        written["segments"] = {name: cut(t) for name, t in rule.segment_thresholds.items()}
    return written


def rule_from(saved: "schema.Rule") -> Rule:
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


def rule_in(point: dict[str, Any]) -> Rule:
    """The rule of an operating point that is given as today's."""
    # Imported here because Pydantic is slow to load.
    from pydantic import ValidationError

    from metrics_core.rules import schema

    try:
        return rule_from(schema.Rule.model_validate(point.get("rule")))
    except ValidationError as error:
        raise InputError(
            f"Today's rule is damaged: {error.errors()[0]['msg']}. Give its operating point again."
        ) from None
