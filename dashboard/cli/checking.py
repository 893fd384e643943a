"""`cutline check`: a saved rule, measured on new data."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from dashboard.analysis.source import with_scores
from dashboard.cli import terminal
from dashboard.cli.deciding import save
from dashboard.cli.loading import Request
from dashboard.content.check import check_blocks, settings_of
from dashboard.content.check_periods import periods_of
from dashboard.reports.exports import check_outputs
from dashboard.reports.files import refuse_overwriting
from dashboard.reports.status import status_json, status_page
from metrics_core import check_point, load_point


def check(
    point: str,
    files: tuple[str, ...],
    require: tuple[str, ...],
    prevalence: str | None,
    out: tuple[Path, ...],
    as_json: bool,
    force: bool,
    **given: Any,
) -> None:
    check_outputs(out, (".json", ".html"))
    refuse_overwriting(out, [point])
    saved, request = load_point(point), Request.of(given)
    reading = saved.reading_for_check | request.reading
    # A label that is named here must be there.
    reading["labels_may_be_late"] = "label" not in request.reading
    source, _ = replace(request, reading=reading, goal=saved.goal_for_check).load(files, out)
    data = with_scores(source.data)
    now = check_point(saved, data, require=require, prevalence=prevalence, force=force)
    periods = periods_of(now, request.settings.period)
    writers = {".json": status_json, ".html": status_page}
    save({path: writers[path.suffix.lower()](now, periods).encode() for path in out})
    voice = settings_of(now).voice
    terminal.warn(now.about, now.warnings, voice)
    if as_json:
        terminal.write_bytes(status_json(now, periods).encode())
    else:
        terminal.print_blocks(check_blocks(now, periods), voice)
    if now.unmet or now.unchecked:
        sys.exit(1 if now.unmet else 3)
