"""`cutline check`: a saved rule, measured on new labelled data."""

import sys
from dataclasses import replace
from typing import Any

from dashboard.analysis.source import with_scores
from dashboard.cli import terminal
from dashboard.cli.loading import Request
from dashboard.content.check import check_blocks
from metrics_core import check_point, load_point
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
    reading = saved.reading_for_check | request.reading
    source, _ = replace(request, reading=reading, goal=saved.goal_for_check).load(files)
    data = with_scores(source.data)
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
