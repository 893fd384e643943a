"""`cutline apply`: a saved rule in production."""

from pathlib import Path

import numpy as np

from dashboard.cli import terminal
from dashboard.reports.files import refuse_overwriting, written_whole
from metrics_core import Verdict, engines, load_point
from metrics_core.reading import (
    from_codes,
    open_table,
    read_categories,
    read_scores,
    write_with_column,
)
from metrics_core.saved import ScoreFit, check_segments, fallback
from metrics_core.text import plural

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
    saved = load_point(point)
    rule, fit = saved.rule, ScoreFit(saved)
    decimal = decimal or saved.reading.get("decimal")
    with terminal.progress_bar("Reading") as progress:
        is_dataset = engines.is_dataset(file)
        table = (
            engines.whole_table(file, progress)
            if is_dataset
            else open_table(file, sheet=sheet, progress=progress, hashed=False)
        )
        scores = read_scores(table, score or rule.score, rule.own_score[0], decimal=decimal)
        amounts = {name: read_scores(table, name, decimal=decimal) for name in rule.amounts}
        fit.add(scores)
        fit.check(force=force)
        segments = read_categories(table, rule.segment or "") if rule.segments else None
        verdicts = rule.apply(scores, segments, amounts=amounts)
        scored = None if segments is None else segments[verdicts != Verdict.NO_SCORE]
        if scored is not None:
            check_segments(rule, scored, force=force)
        values = from_codes(verdicts, rule.outputs)
        with written_whole(out) as written:
            write_with_column(table, rule.output_column, values, written, out.suffix, decimal)
    rows = {verdict: np.count_nonzero(verdicts == verdict.value) for verdict in Verdict}
    sizes = [f"{rows[verdict]:,} {_DONE[output]}" for verdict, output in rule.outputs.items()]
    if unscored := rows[Verdict.NO_SCORE]:
        sizes.append(f"{unscored:,} with no {' or no '.join(['score', *rule.amounts])}")
    terminal.tell(f"Wrote {out}: {', '.join(sizes)}.")
    if below := len(table.source.footer):
        kept = plural(below, "row")
        terminal.tell(f"Note: Kept {kept} of totals or remarks below the table, with no decision.")
    if scored is not None:
        terminal.tell(fallback(rule, scored).message)
