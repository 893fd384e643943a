"""`cutline choose`, `cutline table` and `cutline reply`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import metrics_core as mc
from dashboard import reports
from dashboard.analysis.analysis import Analysis
from dashboard.analysis.case_rows import rows_behind
from dashboard.analysis.choosing import analyse
from dashboard.analysis.given import settings_from
from dashboard.analysis.source import Opened, with_scores
from dashboard.cli import terminal
from dashboard.cli.loading import Request
from dashboard.content import compare, decide, memo, outlook, sensitivity
from dashboard.content import trust as trust_content
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Block, Text
from dashboard.content.field import field_sections
from dashboard.content.threshold_table import table_blocks
from dashboard.content.value import offer_warnings
from dashboard.reports.exports import SUFFIXES, check_outputs, export
from dashboard.reports.files import refuse_overwriting, written_whole
from metrics_core import GoalNotMet, InputError
from metrics_core.counting import Cell
from metrics_core.decisions import NO_GOAL, Side
from metrics_core.language import joined
from metrics_core.options import Settings

# A longer table is for a program to read, so it is printed as CSV.
_MOST_PRINTED_ROWS = 2000


def analysed(
    request: Request,
    files: Sequence[str],
    out: Sequence[Path],
    suffixes: tuple[str, ...],
    *,
    keeps_file: bool = False,
) -> tuple[Analysis, Opened | None]:
    """The file's bytes are let go before the sort, unless its rows are to be printed."""
    check_outputs(out, suffixes)
    opened: Opened | None
    source, opened = request.load(files, out)
    if not keeps_file:
        opened = None
    analysis = analyse(source, request.goal, request.settings)
    if analysis.status == "unmet" and (failure := analysis.decision.failure) is not None:
        nearest = (
            ""
            if failure.nearest is None or len(failure.offers) > 1
            else "\nThe nearest: "
            + joined([decide.sentence(analysis), decide.which_rows(analysis)])
        )
        raise GoalNotMet(request.settings.voice(str(failure) + nearest))
    return analysis, opened


def save(contents: dict[Path, bytes]) -> None:
    """Called with everything built, so that a refusal leaves no file behind."""
    for path, content in contents.items():
        with written_whole(path) as file:
            file.write(content)
        terminal.tell(f"Wrote {path}")


def choose(
    files: tuple[str, ...],
    out: tuple[Path, ...],
    as_json: bool,
    trust: bool,
    show: str | None,
    rows: Cell | Side | None,
    **given: Any,
) -> None:
    request = replace(Request.of(given), as_json=as_json)
    if request.goal.objective is None and request.goal.threshold is None:
        raise InputError(NO_GOAL)
    if as_json + bool(show) + bool(rows) > 1:
        raise InputError(
            "Only one of --json, --show and --rows can be printed. Use --out for files."
        )
    analysis, opened = analysed(request, files, out, SUFFIXES, keeps_file=bool(rows))
    behind = rows_behind(analysis, rows) if rows else None
    save({path: export(analysis, path.suffix, trust=trust) for path in out})
    terminal.warn(analysis.sweep.about, analysis.warnings, analysis.settings.voice)
    if as_json:
        terminal.write_bytes(export(analysis, ".json", trust=trust))
    elif behind is not None and opened:
        from dashboard.reports.csv_files import rows_csv

        terminal.write_bytes(rows_csv(opened.table.take(behind)))
    elif show:
        _print_code(analysis, show)
    else:
        terminal.print_blocks(_decision(analysis, trust), analysis.settings.voice)
    # After the answer, which does not wait for it.
    for offer in offer_warnings(analysis):
        terminal.tell(f"Warning: {offer.message}")
    if analysis.decision.unmet:
        sys.exit(1)


def reply(
    reply: str,
    files: tuple[str, ...],
    holdout: str | None,
    out: tuple[Path, ...],
    as_json: bool,
    show: str | None,
    dialect: str | None,
) -> None:
    if as_json and show:
        raise InputError("Only one of --json and --show can be printed. Use --out for files.")
    check_outputs(out, SUFFIXES)
    refuse_overwriting(out, [reply])
    answer = mc.load_reply(reply)
    settings = Settings(**answer.settings | settings_from({"dialect": dialect}).given)
    request = Request(answer.reading, answer.goal, settings, holdout)
    source, _ = request.load(files, out)
    decision = answer.decide(with_scores(source.data), holdout=source.holdout)
    if answer.point.content.holdout and decision.holdout is None:
        raise InputError("The report's figures came from a second file. Give it in --holdout.")
    analysis = Analysis(decision, request.settings)
    save({path: export(analysis, path.suffix) for path in out})
    terminal.warn(analysis.sweep.about, analysis.warnings, analysis.settings.voice)
    if as_json:
        terminal.write_bytes(export(analysis, ".json"))
    elif show:
        _print_code(analysis, show)
    else:
        terminal.print_blocks(_decision(analysis, trust=False), analysis.settings.voice)
    if decision.unmet:
        sys.exit(1)


def _print_code(analysis: Analysis, language: str) -> None:
    decision, dialect = analysis.decision, analysis.settings.dialect
    code = reports.sql(decision, dialect) if language == "sql" else reports.python(decision)
    terminal.write_bytes(f"{code.rstrip()}\n".encode())


def _decision(analysis: Analysis, trust: bool) -> list[Block]:
    # With --trust the verdict says it below, and a decline is among the warnings.
    line = "" if trust or analysis.time_warnings else outlook.guarantee_line(analysis)
    blocks = [*memo.memo(analysis, on_new_data=line), Text("\n" + decide.ranking_line(analysis))]
    if implied := sensitivity.implied_costs(analysis):
        blocks.append(Text(implied))
    if trust:
        blocks += [
            Text("\n" + outlook.verdict(analysis), "lead"),
            *trust_content.trust_sections(analysis),
        ]
    elif guarantee := trust_content.guarantee_section(analysis):
        blocks.append(guarantee)
    return [*blocks, *field_sections(analysis), *compare.compare_sections(analysis)]


def table(
    files: tuple[str, ...], out: tuple[Path, ...], step: float | None, every: bool, **given: Any
) -> None:
    analysis, _ = analysed(
        replace(Request.of(given), as_json=False), files, out, (".csv", ".xlsx", ".html")
    )
    save({path: export(analysis, path.suffix, step=step, every=every) for path in out})
    terminal.warn(analysis.sweep.about, analysis.warnings, analysis.settings.voice)
    if out:
        return
    tables = analysis.tables(step=step, every=every)
    if sum(len(table.thresholds) for table in tables) > _MOST_PRINTED_ROWS:
        from dashboard.reports.csv_files import table_csv

        terminal.write_bytes(table_csv(analysis, tables))
        return
    chosen = [Text(decide.sentence(analysis), "lead")] if analysis.decision.is_chosen else []
    if chosen and analysis.holdout is not None:
        chosen.append(Text(decide.which_rows(analysis)))
    shown = table_blocks(analysis, tables, intervals=terminal.is_wide())
    terminal.print_blocks(
        [*chosen, Text(reading_line(analysis.sweep), "note"), *shown], analysis.settings.voice
    )
