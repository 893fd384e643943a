"""A check as JSON, and as a one-page status for the business."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from dashboard.content.blocks import Text
from dashboard.content.check import check_blocks, settings_of, words_of
from dashboard.content.check_verdict import verdict
from metrics_core import METRICS
from metrics_core.language import msg
from metrics_core.saved import (
    Checked,
    Json,
    Move,
    breakdown_json,
    operating_point,
    rule_json,
    to_json,
)

if TYPE_CHECKING:
    from metrics_core.comparison import Breakdown

# The page says these in its own words.
_SAID = ("no_labels", "requirement_not_met", "rows_left_out", "alert_log")


def status_json(now: Checked, periods: "Breakdown | None") -> str:
    found = operating_point(now)
    found["goal"] = now.asked.given
    scored = now.scored.outcome
    for written, figures in ((found, scored.measured), (found.get("projected"), scored.projected)):
        if written and figures:
            for name, metric in METRICS.items():
                if metric.counts_alerts:
                    written["metrics"][name] = figures.value(metric)
                elif not now.coverage.can_measure(metric):
                    written["metrics"][name] = None
    found |= {
        "verdict": verdict(now, words_of(now)),
        "passed": not (now.unmet or now.unchecked),
        "unmet": now.unmet,
        "unchecked": now.unchecked,
        "labels": now.coverage.name.lower(),
        "changed": now.has_changed,
        "changes": {name: asdict(c) | {"real": c.is_real} for name, c in now.changes.items()},
        "shift": now.shift and asdict(now.shift) | {"real": now.shift.is_real},
        "restoring": _move(now.restoring),
        "best": _move(now.best),
        "saved": now.point.reported.model_dump(include={"counts", "metrics", "projected"}),
    }
    if periods is not None:
        found["periods"] = breakdown_json(now, periods)
        found["trends"] = {name: asdict(trend) for name, trend in periods.trends.items()}
    return to_json(found)


def _move(move: Move | None) -> Json | None:
    return move and move._asdict() | {"rule": rule_json(move.rule)}


def status_page(now: Checked, periods: "Breakdown | None") -> str:
    from dashboard.reports.html_report import page

    settings, file = settings_of(now), now.about.file
    title = msg("Status of the rule on {file}", file=file) if file else msg("Status of the rule")
    warnings = [Text(w.message, "warning") for w in now.warnings if w.code not in _SAID]
    return page(title, [*check_blocks(now, periods), *warnings], [], settings.report_voice)
