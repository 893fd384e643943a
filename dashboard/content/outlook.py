"""What can be said about new data, in a line and in a short verdict."""

import math
from typing import TYPE_CHECKING

from dashboard.analysis.analysis import Analysis
from metrics_core import text as show
from metrics_core.counting import why_no_intervals
from metrics_core.data import sweep_of

if TYPE_CHECKING:
    from metrics_core.uncertainty import Expectation

# A threshold right at a limit holds on unseen rows about half of the time.
_USUALLY = 0.8
TRAINED = (
    "These rows were used to train the model, so the figures flatter it and say nothing about new "
    "data. Score rows that the model has never seen."
)


def training_answer(analysis: Analysis) -> str:
    return {
        "yes": "Were these rows used to train the model? Yes.",
        "no": "Were these rows used to train the model? No.",
        None: "Were these rows used to train the model? Not answered.",
    }[analysis.settings.trained_on]


def assuming(analysis: Analysis) -> str:
    return "" if analysis.settings.trained_on else ", if these rows did not train the model"


def _outlook(analysis: Analysis, figures: dict[str, float]) -> str:
    words = analysis.words
    parts = [
        f"{show.share(figures[name])} {label}"
        for name, label in (("recall", "caught"), ("precision", "of alerts real"))
        if not math.isnan(figures[name]) and not (name == "precision" and words.has_band)
    ]
    costs = analysis.goal.costs
    name = "saving" if costs and (costs.acting or words.is_alert_log) else "cost"
    if costs:
        parts.append(f"a {name} of {words.money(figures[name])}{words.per_period}")
    return ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + "".join(parts[-1:])


def trust_line(analysis: Analysis) -> str:
    """The one line that the Decide page and the memo carry."""
    best, confidence = analysis.base.recommended, analysis.goal.confidence
    if analysis.settings.trained_on == "yes":
        return TRAINED
    for warning in analysis.warnings:
        if warning.code == "holdout_requirement_not_met":
            return warning.message
    if best is None or analysis.status == "saved":
        return ""
    if confidence:
        return (
            f"The recommended threshold meets the requirements on new data with "
            f"{confidence * 100:g}% confidence{assuming(analysis)}."
        )
    if analysis.holdout is not None:
        if analysis.status == "by_hand":
            return "A threshold tuned by hand on the held-out figures is no longer tested by them."
        return f"The held-out figures are a fair guide to new data{assuming(analysis)}."
    expected = analysis.expectation()
    if isinstance(expected, str) or not (outlook := _outlook(analysis, expected.corrected)):
        return ""
    subject = " at the recommended threshold" if analysis.status == "by_hand" else ""
    risk = "; it may well break a requirement there" if _is_tight(expected) else ""
    return f"On new data{subject}, expect about {outlook}{assuming(analysis)}{risk}."


def _is_tight(expected: "Expectation") -> bool:
    return expected.requirements_hold is not None and expected.requirements_hold < _USUALLY


def verdict(analysis: Analysis) -> str:
    """Two or three sentences for a reader with no statistics."""
    if analysis.settings.trained_on == "yes":
        return TRAINED
    sweep, intervals = sweep_of(analysis.reported), analysis.intervals
    sentences = [trust_line(analysis)]
    name = "precision" if analysis.words.is_alert_log else "recall"
    if name in intervals and (span := show.share_range(*intervals[name])):
        what = "share caught" if name == "recall" else "share of alerts that are real"
        basis = show.plural(sweep.positive_rows, "positive case")
        caveat = "" if sentences[0] else assuming(analysis)
        sentences.append(f"With {basis} to go on, the true {what} is likely {span}{caveat}.")
    if analysis.status == "saved":
        sentences.append("The rule was saved earlier, and was not chosen on these rows here.")
    elif analysis.base.recommended is None:
        sentences.append("Set a goal that can be met to see what to expect on new data.")
    elif not isinstance(expected := analysis.expectation(), str):
        if _is_tight(expected) and analysis.holdout is None:
            sentences.append(
                "It only just meets the requirements: in trials on unseen rows they held "
                f"{expected.requirements_hold:.0%} of the time."
            )
        elif expected.stability and expected.stability.low != expected.stability.high:
            low, high = map(show.threshold, expected.stability)
            sentences.append(
                f"Another sample could have put the threshold anywhere between {low} and {high}."
            )
    return " ".join(filter(None, sentences)) or why_no_intervals(sweep) or ""
