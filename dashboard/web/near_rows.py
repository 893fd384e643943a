"""The rows near the threshold, as HTML. They are for the dashboard only, never for a report."""

from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.nearby import Nearby
from dashboard.web.explorer import slider_choice
from dashboard.web.render import render
from metrics_core import text as show
from metrics_core.arrays import Floats
from metrics_core.language import msg

_LONGEST_CELL = 1200


def has_rows(analysis: Analysis) -> bool:
    return analysis.rows is not None and analysis.rows.repeats is None


def near_rows(analysis: Analysis, nearby: Nearby, likely: Floats) -> dict[str, Any]:
    """What `Explorer.showRows` takes. They are rows that choose, so held-out ones stay unseen."""
    choice, words, about = slider_choice(analysis), analysis.words, analysis.sweep.about
    lines = [(choice["threshold"], msg("Flagged"), msg("Not flagged"))]
    if choice["review"] is not None:
        acted, reviewed = words.steps.acted, words.steps.reviewed
        lines = [
            (choice["threshold"], acted, reviewed),
            (choice["review"], reviewed, msg("Passed")),
        ]
        if choice["review"] == choice["threshold"]:
            lines = [(choice["threshold"], acted, msg("Passed"))]
    groups = []
    for threshold, strict, loose in sorted(lines, reverse=True):
        above, below = (loose, strict) if about.lower_is_positive else (strict, loose)
        line = msg(
            "↑ {above}  ·  threshold {threshold}  ·  {below} ↓",
            above=above,
            threshold=show.threshold(threshold),
            below=below,
        )
        groups.append((threshold, line, *nearby.around(threshold, likely)))
    html = render(
        "near.html",
        analysis.settings.voice,
        groups=groups,
        columns=nearby.columns,
        about=about,
        words=words,
        score_text=_score_text,
        cell_text=lambda cell: show.clipped("" if cell is None else str(cell), _LONGEST_CELL),
        rows="" if analysis.holdout is None else analysis.chosen_on.name,
    )
    return choice | {"html": html}


def _score_text(score: float, threshold: float) -> str:
    """Six digits, or as many more as keep it on its own side of the threshold."""
    side = np.sign(float(score) - threshold)
    texts = (f"{score:.{digits}g}" for digits in range(6, 18))
    return next(text for text in texts if np.sign(float(text) - threshold) == side)
