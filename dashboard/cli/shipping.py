"""`cutline apply`: a saved rule in production."""

from pathlib import Path

from dashboard.cli import terminal
from dashboard.reports.files import refuse_overwriting, written_whole
from metrics_core import InputError, Verdict, engines, load_point
from metrics_core.reading import (
    open_table,
    write_with_column,
)
from metrics_core.saved import Application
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
    if not out.suffix:
        raise InputError(f'The result is one file, so "{out}" needs an ending, such as .parquet.')
    saved = load_point(point)
    rule, decimal = saved.rule, decimal or saved.reading.get("decimal")
    run = Application(saved, score, decimal)
    with terminal.progress_bar("Reading") as progress:
        if engines.is_dataset(file):
            engines.refuse_adding_to(file, out)
            table = engines.whole_table(file, progress)
            values = engines.StreamedColumn(table, run.columns, run.outputs)
        else:
            table = open_table(file, sheet=sheet, progress=progress, hashed=False)
            values = run.outputs(table)
            run.check(force=force)
        with written_whole(out) as written:
            write_with_column(table, rule.output_column, values, written, out.suffix, decimal)
            # A dataset's scores are known only now. A refusal here leaves no file.
            fallback = run.check(force=force)
    rows = run.rows
    sizes = [f"{rows[verdict]:,} {_DONE[output]}" for verdict, output in rule.outputs.items()]
    if unscored := rows[Verdict.NO_SCORE]:
        sizes.append(f"{unscored:,} with no {' or no '.join(['score', *rule.amounts])}")
    terminal.tell(f"Wrote {out}: {', '.join(sizes)}.")
    if below := len(table.source.footer):
        kept = plural(below, "row")
        terminal.tell(f"Note: Kept {kept} of totals or remarks below the table, with no decision.")
    if fallback is not None:
        terminal.tell(fallback.message)
