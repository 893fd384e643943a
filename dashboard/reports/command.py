"""The command that repeats an analysis."""

import shlex
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from dashboard.analysis.analysis import Analysis
from metrics_core.counting import finite_threshold
from metrics_core.options import NO_COLUMN


def command(analysis: Analysis, *, without: Collection[str] = ()) -> str:
    """For a POSIX shell. Files are named without their folders, which may be private."""
    decision, about = analysis.decision, analysis.decision.about.as_read
    reading = dict(about.reading)
    score = about.conversion.option(about.score) if about.conversion else about.score
    scores = [score, *reading.pop("rivals", ())]
    reading.pop("conversion", None)
    options: dict[str, Any] = reading | {
        "label": about.label or NO_COLUMN,
        "positive": about.positive if about.has_labels else about.reading.get("positive"),
        "score": scores,
        "lower_is_positive": about.lower_is_positive,
    }
    start = ["cutline", "choose"]
    if decision.status == "saved" and (decision.rule.amounts or not analysis.has_slider):
        # No option can spell a threshold for each segment, or a fit to other rows.
        start = ["cutline", "check", "POINT"]
    else:
        options |= _choice(analysis)
    parts = [*start, *(shlex.quote(_file(name)) for name in about.files or ["FILE"])]
    for name, given in options.items():
        if name in without or given is None or given is False:
            continue
        option = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list | tuple) else [given]:
            parts.append(option if value is True else f"{option}={shlex.quote(str(value))}")
    return " ".join(parts)


def _choice(analysis: Analysis) -> dict[str, Any]:
    rule, settings = analysis.decision.rule, analysis.settings.given
    options = analysis.goal.as_asked().given
    if analysis.status != "following":
        thresholds = (finite_threshold(analysis.sweep, cut.threshold) for cut in rule.cuts)
        options |= dict(zip(("threshold", "review_threshold"), thresholds, strict=False))
    if analysis.holdout is not None and analysis.holdout.about.files != analysis.data.about.files:
        options["holdout"] = [_file(name) for name in analysis.holdout.about.files]
    repeated = ("trained_on", "seed", "period", "dialect")
    return options | {name: settings[name] for name in repeated if name in settings}


def _file(name: str) -> str:
    base = PurePath(name).name
    return f"./{base}" if base.startswith("-") and base != "-" else base
