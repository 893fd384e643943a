"""`cutline apply` and `cutline check`: a saved rule in production."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dashboard.analysis.source import refuse_stray_labels, with_scores
from dashboard.cli import terminal
from dashboard.cli.loading import Request
from dashboard.content.check import check_blocks
from dashboard.reports.files import refuse_overwriting, written_whole
from metrics_core import Verdict, check_point, engines, load_point
from metrics_core.provenance import CARRIED_OVER
from metrics_core.reading import open_table, read_categories, read_scores, write_with_column
from metrics_core.saved import check_segments, fallback, operating_point, to_json

_DONE = {
    1: "flagged",
    0: "not flagged",
    "act": "to act on",
    "review": "to review",
    "pass": "passed",
}


def apply(
    point: str,
    file: str,
    out: Path,
    score: str | None,
    sheet: str | None,
    decimal: str | None,
    force: bool,
) -> None:
    refuse_overwriting([out], [point, file])
    rule = load_point(point).rule
    with terminal.progress_bar("Reading") as progress:
        is_dataset = engines.is_dataset(file)
        table = (
            engines.whole_table(file, progress)
            if is_dataset
            else open_table(file, sheet=sheet, progress=progress)
        )
        scores = read_scores(table, score or rule.score, rule.conversion, decimal=decimal)
        segments = read_categories(table, rule.segment or "") if rule.segments else None
        verdicts = rule.apply(scores, segments)
        scored = None if segments is None else segments[verdicts != Verdict.NO_SCORE]
        if scored is not None:
            check_segments(rule, scored, force=force)
        names = pa.array([rule.outputs.get(verdict) for verdict in sorted(Verdict)])
        values = names.take(pa.array(verdicts - Verdict.NO_SCORE))
        with written_whole(out) as written:
            write_with_column(table, rule.output_column, values, written, out.suffix)
    rows = {verdict: np.count_nonzero(verdicts == verdict.value) for verdict in Verdict}
    sizes = [f"{rows[verdict]:,} {_DONE[output]}" for verdict, output in rule.outputs.items()]
    if unscored := rows[Verdict.NO_SCORE]:
        sizes.append(f"{unscored:,} with no score")
    terminal.tell(f"Wrote {out}: {', '.join(sizes)}.")
    if scored is not None:
        terminal.tell(fallback(rule, scored).message)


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
