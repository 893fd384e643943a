"""`cutline check`: a saved rule, measured on new labelled data."""

import sys
from dataclasses import replace
from typing import Any

from dashboard.analysis.source import refuse_stray_labels, with_scores
from dashboard.cli import terminal
from dashboard.cli.loading import Request
from dashboard.content.check import check_blocks
from metrics_core import check_point, load_point
from metrics_core.provenance import CARRIED_OVER
from metrics_core.saved import operating_point, to_json


def check(
    point: str,
    files: tuple[str, ...],
    require: tuple[str, ...],
    prevalence: str | None,
    as_json: bool,
    force: bool,
    **given: Any,
) -> None:
    saved, request = load_point(point), Request.of(given)
    reading = {name: value for name, value in saved.reading.items() if name in CARRIED_OVER}
    if saved.rule.segment:
        reading["segment"] = saved.rule.segment
    request = replace(
        request, reading=reading | request.reading, goal=replace(saved.goal, current=None)
    )
    source, _ = request.load(files)
    data, then = with_scores(source.data), saved.content.data
    if then.negative is not None:
        refuse_stray_labels(data, then.positive, then.negative)
    now = check_point(saved, data, require=require, prevalence=prevalence, force=force)
    terminal.warn(now.about, now.warnings)
    if as_json:
        before = saved.content.holdout or saved.content
        result = {
            "passed": not now.unmet,
            "unmet": now.unmet,
            "saved": before.model_dump(include={"counts", "metrics", "projected"}),
        }
        terminal.write_bytes(to_json(operating_point(now) | result).encode())
    else:
        terminal.print_blocks(check_blocks(saved, now))
    if now.unmet:
        sys.exit(1)
